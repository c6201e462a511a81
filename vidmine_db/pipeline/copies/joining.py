"""The `join` stage: file a partition's arrivals, and join them to the lists, themselves included.

One worker at a time holds a partition. Whichever of two copies is filed later meets the other,
so it does not matter who indexed them or when.
"""

from collections.abc import Iterable, Iterator
from itertools import count

import numpy as np

from vidmine_db.algorithms.copies import lists
from vidmine_db.algorithms.copies.buckets import Buckets, Candidates
from vidmine_db.algorithms.copies.lists import Filed
from vidmine_db.db import Connection, queries
from vidmine_db.pipeline.copies.blocks import PIECES, Partition
from vidmine_db.pipeline.copies.candidates import send_candidates
from vidmine_db.pipeline.copies.contents import Contents
from vidmine_db.pipeline.copies.recipe import hold_recipe

ROUND_BYTES = 160 << 20
"""One transaction files at most about this much of a partition's arrivals. It bounds memory."""
VACUUMED_POSTINGS = 30_000_000
"""The room of rewritten postings is freed this many at a time. Partitions fall due together, and
autovacuum would let the lists take twice their room."""


def join_partitions(conn: Connection, medium: str, part: int, parts: int) -> None:
    """Bring this part's share of the partitions up to date, one transaction each."""
    contents, rewritten = None, 0
    for number in count(part, parts):
        with conn.transaction():
            recipe = hold_recipe(conn, medium)
            if number >= recipe.partitions:
                return
            if contents is None or contents.recipe != recipe:
                contents = Contents(conn, recipe)
            if partition := Partition.locked(conn, recipe, number):
                send_candidates(conn, recipe, _catch_up(partition, contents))
                rewritten += partition.rewritten
        if rewritten > VACUUMED_POSTINGS:
            conn.execute("VACUUM (TRUNCATE false) vidmine_data.list_blocks")
            rewritten = 0


def _catch_up(partition: Partition, contents: Contents) -> Iterator[Candidates]:
    """File and join what has arrived. Under a new recipe, join all the lists again first."""
    entering, leaving = _take_arrivals(partition)
    stale = partition.generation < partition.recipe.generation
    if not (stale or len(entering) or len(leaving)):
        return
    if stale or partition.is_outgrown(len(entering)):
        for blocks in partition.rewrite(lists.depth_for(partition.postings + len(entering))):
            if stale:
                yield _join(partition, contents, blocks)
    for blocks in partition.add(entering):
        yield _join(partition, contents, blocks)
    partition.remove(leaving)
    if partition.is_scattered:
        list(partition.rewrite(lists.depth_for(partition.postings)))
    partition.generation = partition.recipe.generation
    partition.save()


def _take_arrivals(partition: Partition) -> tuple[Filed, Filed]:
    where = {"scheme": partition.recipe.scheme, "partition": partition.number, "bytes": ROUND_BYTES}
    return _in_two(partition.conn.execute(queries("copies")["take_arrivals"], where, binary=True))


def _join(partition: Partition, contents: Contents, blocks: list[int]) -> Candidates:
    """Mine the buckets where the postings of this round meet each other, and earlier ones."""
    where = {"blocks": np.array(blocks), "pieces": PIECES} | partition.this_round
    rows = partition.conn.execute(queries("copies")["self_join"], where, binary=True).fetchall()
    partition.rows_read += sum(rounds for earlier, _, _, rounds in rows if earlier)
    return contents.mine(Buckets.of(*_in_two(row[:3] for row in rows)))


def _in_two(rows: Iterable[tuple[bool, bytes, bytes]]) -> tuple[Filed, Filed]:
    """Unpack the rows that start with false, and those that start with true."""
    sides: tuple[list[tuple[bytes, bytes]], ...] = [], []
    for side, widths, postings in rows:
        sides[side].append((widths, postings))
    return lists.unpack(sides[0]), lists.unpack(sides[1])
