"""The stored inverted lists: partitions, each cut into blocks. Both multiply as the lists grow."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from vidmine_db.algorithms.copies import lists
from vidmine_db.algorithms.copies.lists import Filed
from vidmine_db.db import Connection, queries, scalar
from vidmine_db.db.bulk import write_rows
from vidmine_db.db.locks import Lock, lock_until_commit
from vidmine_db.pipeline.copies.recipe import Recipe, hold_recipe

PARTITION_POSTINGS = 8_000_000
"""Partitions double before they hold more. It bounds the memory of joining one, and of linking."""
SLICE_DEPTH = 10
"""Blocks are handled 2 ** this at a time, so that their postings stay in the CPU's cache."""
BATCH = 100_000
"""For the same reason, postings are dealt into those slices this many at a time."""
POSTINGS_A_READ = 64
"""Rewriting this many postings costs as much as reading one row from the disk. Each round leaves a
row in its blocks, so a partition is rewritten when its joins have spent that much on such rows."""
ROW_BYTES, PIECES = 4000, 64
"""What a round adds to a block is stored in rows of this size, but in no more than so many. The
server would keep a long row in another table, which it cannot read ahead in."""
LOOKED_UP = 20_000
"""Blocks that a look-up fetches at once. It bounds memory."""
POSTINGS_COLUMNS = {"widths": "bytea", "postings": "bytea"}
_COLUMNS = dict.fromkeys(["block", "recipe_id", "round"], "int4") | POSTINGS_COLUMNS


@dataclass
class Partition:
    """A row of `list_partitions` and its blocks, which no other transaction is changing."""

    conn: Connection
    recipe: Recipe
    number: int
    generation: int
    depth: int
    round: int
    """Each change starts a new round. It has `PIECES` numbers for its rows, from this one on."""
    rows_read: int
    postings: int
    rewritten: int = 0
    """The postings whose old rows this transaction has left for a vacuum."""

    @classmethod
    def locked(cls, conn: Connection, recipe: Recipe, number: int) -> "Partition | None":
        """Wait for a partition, and hold it until the transaction ends. None before any mining."""
        lock_until_commit(conn, Lock.PARTITION, recipe.id << 16 | number)
        conn.execute(queries("copies")["plan_for_blocks"])
        row = conn.execute(queries("copies")["partition"], [recipe.scheme, number]).fetchone()
        return cls(conn, recipe, number, *row) if row else None

    def save(self) -> None:
        state = self.generation, self.depth, self.round, self.rows_read, self.postings
        where = self.recipe.scheme, self.number
        self.conn.execute(queries("copies")["save_partition"], [*state, *where])

    def is_outgrown(self, entering: int) -> bool:
        """Whether it should be rewritten before it takes so many more postings."""
        return lists.depth_for(self.postings + entering) > self.depth + bool(self.postings)

    @property
    def is_scattered(self) -> bool:
        """Whether its lists lie in so many rounds that a rewrite will pay for itself."""
        return self.rows_read * POSTINGS_A_READ > self.postings

    def rewrite(self, depth: int) -> Iterator[list[int]]:
        """Leave one row for each block, at a new depth. Yields the blocks as they are written."""
        # Slices that are smaller than a block, old or new, would write one row twice.
        shares = min(max(0, self.depth - SLICE_DEPTH), depth)
        starts = lists.blocks_of(self.number, shares, self.recipe.partitions)
        self.rewritten += self.postings
        self.depth, self.round, self.rows_read, self.postings = depth, self.round + PIECES, 0, 0
        for start in starts:
            where = {"first": start, "last": start + starts.step - 1} | self.this_round
            rows = self.conn.execute(queries("copies")["take_range"], where, binary=True)
            yield self._write(lists.unpack(rows))

    def add(self, filed: Filed) -> Iterator[list[int]]:
        """File postings as a new round. Yields the blocks as they are written."""
        self.round += PIECES
        return map(self._write, self._slices(filed))

    def remove(self, filed: Filed) -> None:
        """Take the contents of these postings out of the blocks that they lie in."""
        self.round += PIECES
        for share in self._slices(filed):
            blocks = np.unique(lists.block_of(share[:, 0], self.depth, self.recipe.partitions))
            where = {"blocks": blocks} | self.this_round
            rows = self.conn.execute(queries("copies")["take_blocks"], where, binary=True)
            stored = lists.unpack(rows)
            self.postings -= len(stored)
            owners = lists.contents_of(stored[:, 1])
            self._write(stored[~np.isin(owners, lists.contents_of(share[:, 1]))])

    @property
    def this_round(self) -> dict[str, int]:
        return {"recipe": self.recipe.id, "round": self.round}

    def _slices(self, filed: Filed) -> Iterator[Filed]:
        batches = (filed[start : start + BATCH] for start in range(0, len(filed), BATCH))
        # A few postings lie in as few blocks, however many the partition has.
        touched = min(self.depth, len(filed).bit_length())
        return lists.partitioned(batches, self.recipe.partitions << max(0, touched - SLICE_DEPTH))

    def _write(self, filed: Filed) -> list[int]:
        if not len(filed):
            return []
        cells = lists.partition_of(filed[:, 0], self.recipe.partitions << self.depth)
        first = int(cells.min())
        blocks = lists.blocks_of(self.number, self.depth, self.recipe.partitions)
        blocks = blocks[first - (self.number << self.depth) :]
        rows = [
            (blocks[n], self.recipe.id, self.round + number, widths, piece)
            for n, widths, data in lists.pack(filed, cells - first)
            for number, piece in enumerate(_pieces(data, sum(widths)))
        ]
        write_rows(self.conn, "vidmine_data.list_blocks", _COLUMNS, rows)
        self.postings += len(filed)
        return [block for block, _, round_, _, _ in rows if round_ == self.round]


def _pieces(postings: bytes, width: int) -> list[bytes]:
    if len(postings) <= ROW_BYTES:
        return [postings]
    size = width * max(ROW_BYTES // width, len(postings) // width // PIECES + 1)
    return [postings[start : start + size] for start in range(0, len(postings), size)]


def make_room(conn: Connection, medium: str) -> None:
    """Double the partitions until they can take the signatures that wait. No large one is moved."""
    with conn.transaction():
        if not _doublings(conn, hold_recipe(conn, medium)):
            return
    with conn.transaction():
        lock_until_commit(conn, Lock.SETTINGS)
        recipe = hold_recipe(conn, medium)
        if not (doublings := _doublings(conn, recipe)):
            return
        for number in range(recipe.partitions):
            partition = Partition.locked(conn, recipe, number)
            if partition and partition.depth < doublings:  # Each new partition needs whole blocks.
                list(partition.rewrite(doublings))
                partition.save()
        where = {"scheme": recipe.scheme, "doublings": doublings}
        conn.execute(queries("copies")["split_partitions"], where)


def _doublings(conn: Connection, recipe: Recipe) -> int:
    sql, where = queries("copies"), {"scheme": recipe.scheme}
    if scalar(conn, sql["any_under_way"], where):
        return 0
    postings: int = sum(conn.execute(sql["postings_held_and_waiting"], where).fetchall()[0])
    return (postings // (recipe.partitions * PARTITION_POSTINGS)).bit_length()


def look_up(conn: Connection, recipe: Recipe, filed: Filed) -> Filed:
    """The stored postings of these postings' sentences, and a few more. It needs one snapshot."""
    sql = queries("copies")
    conn.execute(sql["plan_for_blocks"])
    depths = np.array(scalar(conn, sql["depths"], [recipe.scheme]) or [0])
    depth = depths[lists.partition_of(filed[:, 0], len(depths))]
    blocks = np.unique(lists.block_of(filed[:, 0], depth, len(depths)))
    stored = [filed[:0]]
    for some in np.array_split(blocks, 1 + len(blocks) // LOOKED_UP):
        rows = conn.execute(sql["look_up"], [some, recipe.id], binary=True)
        stored.append(lists.of_sentences(lists.unpack(rows), filed[:, 0]))
    return np.concatenate(stored)
