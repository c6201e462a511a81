"""The `join` stage: file a partition's arrivals, and join them to the lists, themselves included.

One worker at a time holds a partition. Whichever of two copies is filed later meets the other,
so it does not matter who indexed them or when.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import count

import numpy as np

from vidmine_db.algorithms.arrays import starts_of
from vidmine_db.algorithms.copies import lists
from vidmine_db.algorithms.copies.buckets import Buckets, Candidates
from vidmine_db.algorithms.copies.lists import Filed
from vidmine_db.db import Connection, bulk, queries
from vidmine_db.db.bulk import write_rows
from vidmine_db.db.locks import Lock, lock_until_commit
from vidmine_db.pipeline.copies.contents import Contents
from vidmine_db.pipeline.copies.recipe import hold_recipe

ROUND_BYTES = 192 << 20
"""One transaction files at most about this much of a partition's arrivals. It bounds memory."""
SLICE_DEPTH = 9
"""Blocks are joined 2 ** this at a time, so that their postings stay in the CPU's cache."""
ROWS_A_BLOCK = 3
"""A partition is rewritten when small rounds have left this many rows for each block."""
FLUSH_CANDIDATES = 2_000_000


def join_partitions(conn: Connection, medium: str, part: int, parts: int) -> None:
    """Bring this part's share of the partitions up to date, one transaction each."""
    sql, contents = queries("copies"), None
    for number in count(part, parts):
        with conn.transaction():
            recipe = hold_recipe(conn, medium)
            if number >= recipe.partitions:
                return
            if contents is None or contents.recipe != recipe:
                contents = Contents(conn, recipe)
            lock_until_commit(conn, Lock.PARTITION, recipe.id << 16 | number)
            if row := conn.execute(sql["partition"], [recipe.scheme, number]).fetchone():
                conn.execute(sql["plan_for_blocks"])
                Partition(contents, number, *row).catch_up()


@dataclass
class Partition:
    """A partition that this transaction has locked, with its row of `list_partitions`."""

    _contents: Contents
    _number: int
    _stale: bool
    _depth: int
    _round: int
    _rows: int
    _postings: int

    def __post_init__(self) -> None:
        self._conn, self._recipe = self._contents.conn, self._contents.recipe
        self._sql = queries("copies")
        self._found: list[Candidates] = []

    def catch_up(self) -> None:
        """File and join what has arrived. Under a new recipe, join all the lists again first."""
        entering, leaving = self._take_arrivals()
        if not (self._stale or len(entering) or len(leaving)):
            return
        depth = lists.depth_for(self._postings + len(entering))
        if self._stale or depth > self._depth + 1 or self._rows > ROWS_A_BLOCK << self._depth:
            self._rewrite(depth)
        self._round += 1
        for filed in self._slices(entering):
            self._join(self._write(filed))
        self._round += 1
        for filed in self._slices(leaving):
            blocks = lists.block_of(filed[:, 0], self._depth, self._recipe.partitions)
            stored = self._remove(np.unique(blocks).tolist())
            owners = lists.contents_of(stored[:, 1])
            self._write(stored[~np.isin(owners, lists.contents_of(filed[:, 1]))])
        self._send_candidates()
        state = self._recipe.generation, self._depth, self._round, self._rows, self._postings
        self._conn.execute(self._sql["save_partition"], [*state, self._recipe.scheme, self._number])

    def _take_arrivals(self) -> tuple[Filed, Filed]:
        where = {"scheme": self._recipe.scheme, "partition": self._number, "bytes": ROUND_BYTES}
        rows = self._conn.execute(self._sql["take_arrivals"], where, binary=True).fetchall()
        entering, leaving = (
            np.frombuffer(b"".join(data for leaves, data in rows if leaves is wanted), "<i8")
            for wanted in (False, True)
        )
        return entering.reshape(-1, 3), leaving.reshape(-1, 3)

    def _rewrite(self, depth: int) -> None:
        """Leave one row for each block, at a new depth."""
        blocks = lists.blocks_of(self._number, self._depth, self._recipe.partitions)
        self._depth, self._round = depth, self._round + 1
        # Slices of a shallower partition would share blocks, and so write one row twice.
        step = max(1 << SLICE_DEPTH, len(blocks) >> depth)
        for start in range(0, len(blocks) if self._rows else 0, step):
            written = self._write(self._remove(list(blocks[start : start + step])))
            if self._stale:
                self._join(written, since=self._round)

    def _slices(self, filed: Filed) -> Iterator[Filed]:
        depth = max(0, self._depth - SLICE_DEPTH)
        blocks = lists.block_of(filed[:, 0], depth, self._recipe.partitions)
        return (share for _, share in lists.split(filed, blocks % (1 << depth)))

    def _write(self, filed: Filed) -> list[int]:
        """Add postings as rows of this round, and return their blocks."""
        if not len(filed):
            return []
        blocks, *columns = lists.pack_blocks(filed, self._depth, self._recipe.partitions)
        key = {"recipe_id": self._recipe.id, "round": self._round}
        filled = {name: np.full_like(blocks, value) for name, value in key.items()}
        packed = dict(zip(("sentences", "bounds", "postings"), columns, strict=True))
        bulk.write(self._conn, "vidmine_data.list_blocks", {"block": blocks, **filled, **packed})
        self._rows, self._postings = self._rows + len(blocks), self._postings + len(filed)
        return [int(block) for block in blocks]

    def _remove(self, blocks: list[int]) -> Filed:
        """Take the rows of earlier rounds out of some blocks, and return their postings."""
        where = {"recipe": self._recipe.id, "round": self._round, "blocks": blocks}
        packed = bulk.read_packed(self._conn, self._sql["read_blocks"], where, "i8", "<i8")
        filed = lists.unpack_lists(*packed)
        self._rows -= self._conn.execute(self._sql["delete_blocks"], where).rowcount
        self._postings -= len(filed)
        return filed

    def _join(self, blocks: list[int], since: int = 0) -> None:
        """Mine the buckets where this round's postings meet others, of the rounds from `since`."""
        where = {"recipe": self._recipe.id, "blocks": blocks, "round": self._round, "since": since}
        sizes, postings = bulk.read_packed(self._conn, self._sql["self_join"], where, "i4", "<i8")
        fresh, mined = sizes.astype(np.int64).reshape(-1, 2).T
        buckets = Buckets(starts_of(fresh + mined), fresh, postings[::2], postings[1::2])
        self._found.append(self._contents.mine(buckets))
        if sum(map(len, self._found)) > FLUSH_CANDIDATES:
            self._send_candidates()

    def _send_candidates(self) -> None:
        """Shard the candidates by side b, so that one job sees all of its better partners."""
        if not self._found:
            return
        found, self._found = np.concatenate(self._found), []
        shards = lists.split(found, found[:, 1].astype(np.int64) % self._recipe.partitions)
        rows = ((self._recipe.scheme, n, pairs.astype("<i4").tobytes()) for n, pairs in shards)
        columns = {"scheme": "text", "shard": "int2", "pairs": "bytea"}
        write_rows(self._conn, "vidmine_data.candidates", columns, rows)
