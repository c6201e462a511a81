"""Candidates on their way from the join to the linker.

They are sharded by side b, so that one job sees all the better partners of a content. They are
packed as postings are, after the four widths: content b with the doubt in its low bits, content a,
the keyframe of a and that of b.
"""

from collections.abc import Iterable, Iterator

import numpy as np

from vidmine_db.algorithms.copies import lists
from vidmine_db.algorithms.copies.buckets import DOUBT, DOUBT_BITS, NO_CANDIDATES, Candidates
from vidmine_db.algorithms.copies.lists import Longs
from vidmine_db.db import Connection, queries
from vidmine_db.db.bulk import write_rows
from vidmine_db.db.locks import Lock, lock_until_commit
from vidmine_db.pipeline.copies.recipe import Recipe

FEWEST_SHARDS = 32
"""There is one for each partition, and no fewer than this: a few copies make many candidates."""
SENT_AT_ONCE = 1_000_000
TAKEN_BYTES = 64 << 20
"""Shards are linked together up to this size. It bounds memory."""
_COLUMNS = {"scheme": "text", "shard": "int2", "pairs": "bytea"}


def send_candidates(conn: Connection, recipe: Recipe, found: Iterable[Candidates]) -> None:
    """Store candidates as they come, many at a time."""
    waiting: list[Longs] = []
    for some in found:
        content_a, content_b, in_a, in_b, doubt = some.T.astype(np.int64)
        numbers = content_b << DOUBT_BITS | doubt, in_a << 32 | content_a, in_b
        waiting.append(np.column_stack(numbers))
        if sum(map(len, waiting)) > SENT_AT_ONCE:
            _send(conn, recipe, waiting)
            waiting = []
    if any(map(len, waiting)):
        _send(conn, recipe, waiting)


def _send(conn: Connection, recipe: Recipe, waiting: list[Longs]) -> None:
    numbers = np.concatenate(waiting)
    shards = (numbers[:, 0] >> DOUBT_BITS) % max(FEWEST_SHARDS, recipe.partitions)
    rows = ((recipe.scheme, n, widths + data) for n, widths, data in lists.pack(numbers, shards))
    write_rows(conn, "vidmine_data.candidates", _COLUMNS, rows)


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
    return np.concatenate([NO_CANDIDATES, *(_unpacked(pairs) for (pairs,) in rows)])


def _unpacked(pairs: bytes) -> Candidates:
    numbers = lists.unpack([(pairs[:4], pairs[4:])])
    found = numbers.view(np.int32).take([2, 0, 3, 4, 0], axis=1)
    found[:, 1], found[:, DOUBT] = numbers[:, 0] >> DOUBT_BITS, numbers[:, 0] & 2**DOUBT_BITS - 1
    return found
