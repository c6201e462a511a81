"""Operations on flat and ragged numpy arrays that several areas use."""

from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

Ints: TypeAlias = NDArray[np.integer[Any]]
Floats: TypeAlias = NDArray[np.floating[Any]]
Flags: TypeAlias = NDArray[np.bool_]


class Lists(NamedTuple):
    """A ragged array: row i is values[starts[i]:starts[i + 1]]."""

    starts: Ints
    values: NDArray[Any]

    @classmethod
    def of(cls, lengths: Ints, values: NDArray[Any]) -> "Lists":
        """Make one from the length of each row."""
        return cls(starts_of(lengths), values)

    @property
    def lengths(self) -> Ints:
        return np.diff(self.starts)

    def only(self, kept: Flags) -> "Lists":
        """Keep the elements that `kept` marks."""
        return Lists(starts_of(kept)[self.starts], self.values[kept])

    def take(self, rows: Ints) -> "Lists":
        """Give these rows, in this order."""
        lengths = self.lengths[rows]
        return Lists.of(lengths, self.values[ranges(self.starts[rows], lengths)])


def starts_of(lengths: Ints | Flags) -> NDArray[np.int64]:
    """Where each row starts if rows of these lengths lie end to end, and where the last ends."""
    return np.concatenate([[0], np.cumsum(lengths, dtype=np.int64)])


def rows_of(starts: Ints) -> Ints:
    """The row of each element, given where the rows start."""
    return np.repeat(np.arange(len(starts) - 1, dtype=np.int32), np.diff(starts))


def ranges(firsts: Ints | int, lengths: Ints, step: int = 1) -> Ints:
    """Join the ranges that start at `firsts`. From 0, that is each element's place in its row."""
    before = np.cumsum(lengths) - lengths
    joined: Ints = np.repeat(firsts - step * before, lengths) + step * np.arange(lengths.sum())
    return joined


def run_bounds(values: NDArray[Any]) -> NDArray[np.int64]:
    """Where each run of equal values starts, and lastly where the last one ends."""
    edge = np.ones(len(values) + 1, np.bool_)
    edge[1:-1] = values[1:] != values[:-1]
    return np.flatnonzero(edge)


def stable_order(keys: NDArray[np.int64]) -> NDArray[np.int64]:
    """A stable `argsort`, several times as fast. Numpy sorts values far faster than places."""
    shift = len(keys).bit_length()
    if keys.view(np.uint64).max(initial=0) >> np.uint64(63 - shift):
        order = np.argsort(keys)
        ranks = rows_of(run_bounds(keys[order])).astype(np.int64)
        return np.sort(ranks << shift | order) & (1 << shift) - 1
    return np.sort(keys << shift | np.arange(len(keys))) & (1 << shift) - 1


def numbered(labels: Ints) -> Ints:
    """Number the distinct labels from 0."""
    return np.unique(labels, return_inverse=True)[1]


def look_up(keys: Ints, values: NDArray[Any], asked: Ints) -> NDArray[Any]:
    """The value of each key in `asked`, or zero where there is no such key."""
    order = np.argsort(keys)
    places = np.searchsorted(keys[order], asked)
    found = np.append(keys[order], 0)[places] == asked
    return np.append(values[order], np.zeros(1, values.dtype))[np.where(found, places, len(keys))]


def heaviest_first(groups: Ints, weights: Floats) -> Ints:
    """The order by group, and within a group by falling weight. Weights may not be negative."""
    # Such floats sort as their bits do, and one key sorts far faster than two.
    bits = weights.astype(np.float32, copy=False).view(np.int32)
    return np.argsort((groups.astype(np.int64) << 32) - bits, kind="stable")
