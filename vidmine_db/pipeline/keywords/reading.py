"""The `words` stage: split videos' texts into words, and keep the vocabulary."""

from functools import lru_cache

import numpy as np
import psycopg

from vidmine_db.algorithms.arrays import Ints, Lists, rows_of
from vidmine_db.algorithms.keywords.words import Tokeniser, Word, split_texts
from vidmine_db.db import Connection, bulk, due, queries, scalar
from vidmine_db.db.locks import Lock, lock_until_commit
from vidmine_db.pipeline.keywords.loading import VIDEO_COLUMNS, current_method, snapshot
from vidmine_db.pipeline.stage import refresh_statistics

SQL = queries("keywords")


def read_texts(conn: Connection, first: int, last: int) -> None:
    """Store the words of the videos in a range of ids that are marked as unread."""
    with snapshot(conn):
        marks = due.between(conn, "words", first, last)
        video_ids = np.array(marks.items, np.int32)
        entries = conn.execute(SQL["dictionary"]).fetchall()
        method, learnt = current_method(conn), _learnt_words(conn)
        videos = bulk.read(conn, SQL["videos"], [video_ids], *VIDEO_COLUMNS.values())
        texts: dict[int, list[tuple[int, list[str]]]] = {video: [] for video in videos[0].tolist()}
        for video, kind, some in conn.execute(SQL["texts"], [video_ids], binary=True).fetchall():
            texts[video].append((kind, some))
    if not marks.ids:
        return
    tokeniser = _tokeniser(tuple(entries), method.modifiers, learnt if method.refined else ())
    words, starts, indexes, fields = split_texts(texts.values(), tokeniser)

    with conn.transaction():
        # Counts of videos are shared by all jobs, and by the trigger that forgets a video.
        lock_until_commit(conn, Lock.VOCABULARY)
        # If another job took some of these marks, what it stored may be newer.
        if not due.answer(conn, marks) or _learnt_words(conn) != learnt:
            raise psycopg.Rollback
        # New uses are counted before old ones are dropped, so that keywords keep their ids.
        spelling_ids = _count_words(conn, words, indexes, rows_of(starts))
        conn.execute(SQL["forget_words"], [first, last, video_ids])
        plain = dict(zip(VIDEO_COLUMNS, videos, strict=True))
        lists = {
            "spelling_ids": Lists(starts, spelling_ids[indexes]),
            "fields": Lists(starts, fields),
        }
        bulk.write(conn, "vidmine_data.video_words", {**plain, **lists})
        conn.execute(SQL["count_videos"], np.unique(plain["time_window"], return_counts=True))


def _learnt_words(conn: Connection) -> tuple[str, ...]:
    return tuple(scalar(conn, queries("lexicon")["words"]))


@lru_cache(maxsize=1)
def _tokeniser(
    entries: tuple[tuple[str, bool], ...], modifiers: bool, learnt: tuple[str, ...]
) -> Tokeniser:
    whole = [entry for entry, stop in entries if not stop]
    return Tokeniser(whole, [entry for entry, stop in entries if stop], modifiers, learnt)


def _count_words(conn: Connection, words: list[Word], indexes: Ints, rows: Ints) -> Ints:
    """Add the words' uses to the vocabulary, and give the id of each word's spelling."""
    numbers: dict[str, int] = {}
    stems = np.array([numbers.setdefault(word.stem, len(numbers)) for word in words], np.int64)
    videos = np.bincount(np.unique(stems[indexes] << 32 | rows) >> 32, minlength=len(numbers))
    uses = np.bincount(indexes, minlength=len(words))
    conn.execute(SQL["create_new_words"])
    columns = dict.fromkeys(["stem", "folded", "spelling", "kind"], "text")
    columns |= dict.fromkeys(["number", "uses", "videos"], "int4")
    counts = zip(range(len(words)), uses.tolist(), videos[stems].tolist(), strict=True)
    new = ((*word[:4], *count) for word, count in zip(words, counts, strict=True))
    bulk.write_rows(conn, "new_words", columns, new)
    conn.execute("ANALYZE new_words")
    refresh_statistics(conn)  # Other jobs may have added words while this one waited its turn.
    (spelling_ids,) = bulk.read_packed(conn, SQL["count_words"], [], "i4")
    refresh_statistics(conn)
    conn.execute(SQL["name_new_words"])
    return spelling_ids
