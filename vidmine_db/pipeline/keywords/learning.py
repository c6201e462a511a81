"""The `lexicon` stage: learn the collection's own words, before its texts are split."""

from collections import Counter
from collections.abc import Iterator

import numpy as np

from vidmine_db.algorithms.arrays import Ints
from vidmine_db.algorithms.keywords.lexicon import holders, learn_words
from vidmine_db.db import Connection, bulk, due, queries, scalar
from vidmine_db.db.locks import Lock, lock_until_commit
from vidmine_db.pipeline.keywords.windows import LAST_WINDOW

SQL = queries("lexicon")

# Videos whose texts are counted together. More finds rarer words, and costs memory.
VIDEOS_AT_ONCE = 250_000


def learn(conn: Connection) -> None:
    """Bring the learnt words up to date, and mark the texts that are now split differently.

    While a large collection has changed little, words are only added, and only the time windows
    near the change are read. The rest catches up when the whole collection is next read.
    """
    marks = due.between(conn, "lexicon", -LAST_WINDOW, LAST_WINDOW)
    if not marks.ids:
        return
    total, whole = conn.execute(SQL["size"]).fetchall()[0]
    scope = {"whole": whole, "windows": marks.items}
    found: Counter[str] = Counter()
    for block in _blocks(bulk.read_packed(conn, SQL["videos"], scope, "i4")[0]):
        found.update(learn_words([text for (text,) in conn.execute(SQL["texts"], [block])]))

    with conn.transaction():
        # No texts are stored meanwhile, so none is left that was split by the former words.
        lock_until_commit(conn, Lock.VOCABULARY)
        due.answer(conn, marks)
        words = {"words": list(found), "uses": list(found.values()), "total": total}
        changed = scalar(conn, SQL["replace" if whole else "add"], words)
        if changed:
            _mark_holders(conn, bulk.read_packed(conn, SQL["split"], scope, "i4")[0], changed)


def _blocks(video_ids: Ints) -> Iterator[Ints]:
    if len(video_ids):
        yield from np.array_split(np.sort(video_ids), -(-len(video_ids) // VIDEOS_AT_ONCE))


def _mark_holders(conn: Connection, video_ids: Ints, words: list[str]) -> None:
    for block in _blocks(video_ids):
        ids, texts = bulk.read(conn, SQL["whole_texts"], [block], int, object)
        due.mark(conn, "words", ids[holders(texts, words)].tolist())
