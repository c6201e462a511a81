"""Candidates on their way from the join to the linker.

They are sharded by side b, so that one job sees all the better partners of a content.
"""

from collections.abc import Iterable, Iterator

import numpy as np

from vidmine_db.algorithms.copies import lists
from vidmine_db.algorithms.copies.buckets import COLUMNS, DOUBT, Candidates
from vidmine_db.db import Connection, queries
from vidmine_db.db.bulk import write_rows
from vidmine_db.db.locks import Lock, lock_until_commit
from vidmine_db.pipeline.copies.recipe import Recipe

FEWEST_SHARDS = 32
"""There is one for each partition, and no fewer than this: a few copies make many candidates."""
SENT_AT_ONCE = 2_000_000
TAKEN_BYTES = 64 << 20
"""Shards are linked together up to this size. It bounds memory."""
_DOUBT_SHIFT = 24
"""A stored candidate is its first four numbers, with the doubt in the top byte of the last."""


def send_candidates(conn: Connection, recipe: Recipe, found: Iterable[Candidates]) -> None:
    """Store candidates as they come, many at a time."""
    waiting: list[Candidates] = []
    for some in found:
        stored = some[:, :DOUBT].astype("<i4")
        stored[:, -1] |= some[:, DOUBT] << _DOUBT_SHIFT
        waiting.append(stored)
        if sum(map(len, waiting)) > SENT_AT_ONCE:
            _send(conn, recipe, waiting)
            waiting = []
    if any(map(len, waiting)):
        _send(conn, recipe, waiting)


def _send(conn: Connection, recipe: Recipe, waiting: list[Candidates]) -> None:
    stored = np.concatenate(waiting)
    shards = lists.split(stored, stored[:, 1] % max(FEWEST_SHARDS, recipe.partitions))
    rows = ((recipe.scheme, shard, pairs.tobytes()) for shard, pairs in shards)
    columns = {"scheme": "text", "shard": "int2", "pairs": "bytea"}
    write_rows(conn, "vidmine_data.candidates", columns, rows)


def waiting_shards(conn: Connection, recipe: Recipe, part: int, parts: int) -> Iterator[list[int]]:
    """This part's share of the shards that can be taken, in groups to take together."""
    rows = conn.execute(queries("copies")["link_backlog"], {"scheme": recipe.scheme})
    group: list[int] = []
    total = 0
    for shard, size in sorted(row for row in rows if row[0] % parts == part):
        if group and total + size > TAKEN_BYTES:
            yield group
            group, total = [], 0
        group.append(shard)
        total += size
    if group:
        yield group


def take_candidates(conn: Connection, recipe: Recipe, shards: list[int]) -> Candidates:
    """Remove and return some shards' candidates, and hold the shards until the transaction ends."""
    for shard in shards:
        lock_until_commit(conn, Lock.SHARD, recipe.id << 16 | shard)
    where = {"scheme": recipe.scheme, "shards": shards}
    rows = conn.execute(queries("copies")["take_candidates"], where, binary=True)
    stored = np.frombuffer(b"".join(pairs for (pairs,) in rows), "<i4").reshape(-1, DOUBT)
    found = np.empty((len(stored), COLUMNS), np.int32)
    found[:, :DOUBT] = stored
    found[:, DOUBT], found[:, DOUBT - 1] = np.divmod(stored[:, -1], 1 << _DOUBT_SHIFT)
    return found
