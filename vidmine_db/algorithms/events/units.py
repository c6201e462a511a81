"""What is grouped: videos into events, and events into topics."""

from dataclasses import dataclass

import numpy as np

from vidmine_db.algorithms.arrays import Flags, Floats, Ints
from vidmine_db.algorithms.sparse import Matrix, stacked, sums


@dataclass(frozen=True)
class Units:
    """Videos, events or topics, one a row."""

    # The sum of the keyword vectors of each one's videos, and their number.
    vectors: Matrix
    sizes: Ints
    # The least, greatest and mean of its videos' days since the epoch, and their variance; or NaN.
    first: Floats
    last: Floats
    middle: Floats
    variance: Floats
    # Whether it is a group that exists already. Others may join it, but two never merge.
    fixed: Flags

    @classmethod
    def of_videos(cls, vectors: Matrix, days: Floats) -> "Units":
        """One unit for each video."""
        sizes, fixed = np.ones(len(days), np.int64), np.zeros(len(days), bool)
        return cls(vectors, sizes, days, days, days, 0 * days, fixed)

    def __len__(self) -> int:
        return len(self.sizes)

    def __getitem__(self, rows: Ints) -> "Units":
        return Units(*(column[rows] for column in vars(self).values()))

    def __add__(self, other: "Units") -> "Units":
        vectors, *flat = zip(vars(self).values(), vars(other).values(), strict=True)
        return Units(stacked(*vectors), *(np.concatenate(pair) for pair in flat))

    def grouped(self, groups: Ints, keywords: int | None = None) -> "Units":
        """One unit for each group, cut to its top `keywords`. Groups count from 0 without gaps."""
        count = int(groups.max(initial=-1)) + 1
        first, last = np.full(count, np.nan), np.full(count, np.nan)
        np.fmin.at(first, groups, self.first)
        np.fmax.at(last, groups, self.last)
        dated = np.where(np.isnan(self.middle), 0, self.sizes)

        def mean(values: Floats) -> Floats:
            weights = np.where(np.isnan(first), np.nan, np.bincount(groups, dated))
            return np.bincount(groups, dated * np.nan_to_num(values)) / weights

        middle = mean(self.middle)
        return Units(
            sums(self.vectors, groups, count, keywords),
            np.bincount(groups, self.sizes).astype(np.int64),
            first,
            last,
            middle,
            mean(self.variance + (self.middle - middle[groups]) ** 2),
            np.bincount(groups, self.fixed) > 0,
        )


def reuse_ids(groups: Ints, old_ids: Ints, sizes: Ints, ids: Ints) -> Ints:
    """Pass each old id to the group that got most of its videos, unless either is in use.

    `groups`, `old_ids` and `sizes` have an entry for each member, and `ids` one for each group,
    which is 0 where it has none yet. An old id of 0 is none.
    """
    known = (old_ids > 0) & ~np.isin(old_ids, ids)
    pairs, inverse = np.unique(np.c_[groups[known], old_ids[known]], axis=0, return_inverse=True)
    overlaps = np.bincount(inverse.ravel(), sizes[known])
    ids, used = ids.copy(), set()
    for group, old_id in pairs[np.argsort(-overlaps, kind="stable")].tolist():
        if not ids[group] and old_id not in used:
            ids[group] = old_id
            used.add(old_id)
    return ids
