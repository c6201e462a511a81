"""The `search` stage: file videos' texts as they were written."""

from collections.abc import Iterator
from itertools import groupby

import psycopg

from vidmine_db.algorithms.keywords.letters import foldings
from vidmine_db.algorithms.keywords.stop_words import STOP_WORDS
from vidmine_db.algorithms.search.lexemes import document, stem_key
from vidmine_db.db import Connection, bulk, due, queries, scalar
from vidmine_db.db.locks import Lock, lock_until_commit

SQL = queries("search")

# A sentence in the descriptions of this many videos of one channel is the channel's footer.
FOOTER_VIDEOS = 3
# Texts are read in batches of about this many bytes, which bounds a job's memory.
BATCH_BYTES = 8_000_000


def file_texts(conn: Connection, first: int, last: int) -> None:
    """File the videos in a range of ids that are marked as due."""
    marks = due.between(conn, "search", first, last)
    if not marks.ids:
        return
    with conn.transaction():
        lock_until_commit(conn, Lock.SEARCH)
        _share_rules(conn)
        conn.execute(SQL["note_sentences"], {"ids": marks.items, "footer": FOOTER_VIDEOS})
    with conn.transaction():
        # If another job took some of these marks, what it stored may be newer.
        if not due.answer(conn, marks):
            raise psycopg.Rollback
        conn.execute(SQL["create_new_texts"])
        for batch in _batches(conn, marks.items):
            _write_batch(conn, batch)
        conn.execute(SQL["forget_lines"], [marks.items])
        bulk.upsert(conn, "search_lines", SQL["new_lines"])
        bulk.upsert(conn, "search_texts", SQL["new_texts"])
        conn.execute("SELECT vidmine_data.tidy_search_index()")


def _share_rules(conn: Connection) -> None:
    """Give SQL the folding and the stop words, with which it reads a query."""
    if not scalar(conn, "SELECT EXISTS (SELECT FROM vidmine_data.letters)"):
        bulk.append_rows(conn, "vidmine_data.letters", foldings().items())
    own = {f"~{stem_key(entry)}" for (entry,) in conn.execute(SQL["own_stop_words"])}
    conn.execute(SQL["share_stop_words"], {"words": sorted(STOP_WORDS | own)})


def _batches(conn: Connection, video_ids: list[int]) -> Iterator[list[int]]:
    sizes = conn.execute(SQL["bytes_so_far"], [video_ids]).fetchall()
    for _, batch in groupby(sizes, lambda size: size[1] // BATCH_BYTES):
        yield [video for video, _ in batch]


def _write_batch(conn: Connection, video_ids: list[int]) -> None:
    lines = conn.execute(SQL["lines"], [video_ids]).fetchall()
    spoken = {video: [it[3] for it in some] for video, some in groupby(lines, lambda it: it[0])}
    bulk.append_rows(conn, "new_lines", ((*key, document([("D", line)])) for *key, line in lines))

    videos = conn.execute(SQL["texts"], {"ids": video_ids, "footer": FOOTER_VIDEOS}).fetchall()
    rows = []
    for video, title, tags, channel, category, description in videos:
        texts = [("A", title), *(("B", tag) for tag in tags), ("C", channel)]
        texts += [("D", text) for text in (description, *spoken.get(video, ()))]
        labels = [("channel", channel), ("category", category)]
        rows.append(
            (video, document((it for it in texts if it[1]), (it for it in labels if it[1])))
        )
    bulk.append_rows(conn, "new_texts", rows)
