"""What mining needs to know of contents, read from the tables as it is needed."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

from vidmine_db.algorithms.copies.buckets import (
    GONE,
    NO_CANDIDATES,
    Buckets,
    Candidates,
    PairFilter,
    mine_buckets,
)
from vidmine_db.algorithms.copies.lists import Longs
from vidmine_db.algorithms.signatures.registry import PICTURE, load_scheme
from vidmine_db.algorithms.signatures.scheme import HEAD_BYTES, KeyframeRow, Signature
from vidmine_db.db import Connection, bulk, queries
from vidmine_db.pipeline.copies import settings
from vidmine_db.pipeline.copies.recipe import Recipe, ValueOf
from vidmine_db.pipeline.settings import Setting

BATCH_BYTES = 32 << 20
"""Signatures are fetched about this much at a time. It bounds memory; more saves round trips."""
_UNKNOWN = -2

Job = TypeVar("Job")


@dataclass(frozen=True)
class Footage:
    """A content's signature and its length."""

    signature: Signature
    seconds: float


def signature_of(width: int, seconds: list[float], glocal: bytes, trace: bytes = b"") -> Signature:
    """Turn a table's columns back into arrays."""
    rows = np.frombuffer(glocal, np.uint8).reshape(len(seconds), width)
    return Signature(np.array(seconds, np.float32), rows, trace)


class Contents:
    """The contents that have a signature under one recipe. It caches, so keep it for one job."""

    def __init__(self, conn: Connection, recipe: Recipe, value_of: ValueOf = Setting.get) -> None:
        self.conn, self.recipe = conn, recipe
        self.scheme = load_scheme(recipe.scheme, recipe.sentence_length)
        asked = {
            setting.name.removeprefix("copies."): value
            for setting in settings.OF_LINKS
            if recipe.medium == PICTURE and (value := value_of(setting, conn))
        }
        self.cap: int = asked.pop("bucket_cap", self.scheme.bucket_cap)
        self.thresholds = replace(self.scheme.thresholds, **asked)
        self._precedence = np.zeros(0, np.int64)
        self._first_row = np.zeros(0, np.int64)
        self._admitted: dict[int, Footage] = {}
        self._bit_sets: list[NDArray[np.uint8]] = []

    def precedence(self, contents: Longs) -> Longs:
        """A number for each content that is lower for more detail, and then for a lower digest."""
        self._precedence, unknown = _grow(self._precedence, contents)
        if unknown:
            self._precedence[unknown] = GONE
            query = queries("copies")["precedence"]
            (packed,) = bulk.read_packed(self.conn, query, [np.array(unknown)], "u4")
            content, detail, digest = packed.astype(np.int64).reshape(-1, 3).T
            # The bits of a float that is not negative sort as the float does.
            self._precedence[content] = (0x7FFFFFFF - (detail & 0x7FFFFFFF)) << 32 | digest
        return self._precedence[contents]

    def admit(self, content: int, footage: Footage) -> None:
        """Let a signature that is not in the tables take part, after all those that are."""
        self._precedence, _ = _grow(self._precedence, np.array([content]))
        self._first_row, _ = _grow(self._first_row, np.array([content]))
        self._precedence[content] = np.iinfo(np.int64).max
        self._add_bit_sets([(content, footage.signature)])
        self._admitted[content] = footage

    def mine(self, buckets: Buckets, cap: int | None = None, leeway: int = 0) -> Candidates:
        """Find the candidates in buckets, screened as the scheme asks but for `leeway` bits."""
        if not len(buckets.place):
            return NO_CANDIDATES
        if self.scheme.check_distance is None:
            screen = PairFilter.by_dice(self._bit_sets_of(buckets), self.thresholds.similarity)
        else:
            screen = PairFilter.by_check(buckets.check, self.scheme.check_distance + leeway)
        return mine_buckets(buckets, self.precedence(buckets.contents), screen, cap or self.cap)

    def load(self, contents: Iterable[int], *, traces: bool = True) -> dict[int, Footage]:
        """Fetch signatures. Contents that have been removed are left out."""
        wanted = [traces, self.recipe.scheme, list(contents)]
        rows = self.conn.execute(queries("copies")["signatures"], wanted, binary=True)
        stored = {id_: Footage(signature_of(*columns), seconds) for id_, seconds, *columns in rows}
        return self._admitted | stored

    def keyframe_rows(self, places: NDArray[np.int32]) -> list[KeyframeRow | None]:
        """Fetch single keyframes, given as rows of content and keyframe. None is a removed one."""
        wanted = [HEAD_BYTES, *places.T, self.recipe.scheme]
        rows = self.conn.execute(queries("copies")["keyframe_rows"], wanted, binary=True)
        found = [KeyframeRow(row, head) if row else None for row, head in rows.fetchall()]
        for content, footage in self._admitted.items():
            glocal, head = footage.signature.glocal, footage.signature.trace[:HEAD_BYTES]
            for at in np.flatnonzero(places[:, 0] == content):
                found[at] = KeyframeRow(glocal[places[at, 1]].tobytes(), head)
        return found

    def in_batches(
        self, jobs: Sequence[Job], needs: Sequence[Sequence[int]]
    ) -> Iterator[tuple[Job, list[Footage]]]:
        """Yield each job with the footage that it needs, unless some has been removed."""
        wanted = list({content for contents in needs for content in contents})
        rows = self.conn.execute(queries("copies")["signature_sizes"], [self.recipe.scheme, wanted])
        sizes: dict[int, int] = dict(rows.fetchall())
        held: dict[int, Footage] = {}
        start = 0
        while start < len(jobs):
            batch: set[int] = set()
            stop, total = start, 0
            while stop < len(jobs) and total < BATCH_BYTES:
                total += sum(sizes.get(content, 0) for content in set(needs[stop]) - batch)
                batch.update(needs[stop])
                stop += 1
            held = {content: held[content] for content in batch & held.keys()}
            held |= self.load(batch - held.keys())
            for job, contents in zip(jobs[start:stop], needs[start:stop], strict=True):
                if all(content in held for content in contents):
                    yield job, [held[content] for content in contents]
            start = stop

    def _bit_sets_of(self, buckets: Buckets) -> NDArray[np.uint8]:
        contents = buckets.contents
        self._first_row, unknown = _grow(self._first_row, contents)
        if unknown:
            self._first_row[unknown] = 0  # Any row will do for one that is gone.
            self._add_bit_sets([(id_, one.signature) for id_, one in self.load(unknown).items()])
        if not self._bit_sets:
            return np.zeros((len(contents), 8), np.uint8)
        rows = self._first_row[contents] + (buckets.place >> 32)
        return self._bit_sets[0].take(rows, axis=0, mode="clip")

    def _add_bit_sets(self, signatures: list[tuple[int, Signature]]) -> None:
        rows = sum(map(len, self._bit_sets))
        for content, signature in signatures:
            self._first_row[content] = rows
            self._bit_sets.append(signature.glocal)
            rows += len(signature.glocal)
        self._bit_sets = [np.concatenate(self._bit_sets)] if rows else []


def _grow(table: Longs, contents: Longs) -> tuple[Longs, list[int]]:
    """Extend a table that is indexed by content id, and list the contents not yet looked up."""
    lacking = int(contents.max(initial=-1)) + 1 - len(table)
    if lacking > 0:
        table = np.r_[table, np.full(lacking, _UNKNOWN)]
    return table, np.unique(contents[table[contents] == _UNKNOWN]).tolist()
