"""Bucket mining: from keyframes that share a sentence to the candidates worth verifying."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from vidmine_db.algorithms.arrays import ranges, run_bounds, starts_of
from vidmine_db.algorithms.compiled import kernel, popcount
from vidmine_db.algorithms.copies.lists import Filed, Longs, contents_of

Candidates = NDArray[np.int32]
"""A row for each shared sentence: content a, content b, keyframe of a, keyframe of b."""

REPRESENTATIVES = 4
"""In a bucket past the cap, every keyframe meets just the first of this many best contents."""
GONE = -1
"""The precedence of a content that has been removed."""


class Buckets(NamedTuple):
    """Postings grouped by sentence. Each bucket starts with those that are not yet mined."""

    bounds: Longs
    fresh: Longs
    place: Longs
    check: Longs

    @classmethod
    def of(cls, fresh: Filed, mined: Filed | None = None, limit: int | None = None) -> "Buckets":
        """Join in memory. With a `limit`, a bucket that is full takes no further postings."""
        filed = fresh if mined is None else np.concatenate([fresh, mined])
        order = np.argsort(filed[:, 0])
        size = np.diff(run_bounds(filed[order, 0]))
        order, size = order[np.repeat(size > 1, size)], size[size > 1]
        # Restore the given order within each bucket. That is faster than one stable sort.
        order = np.sort(np.repeat(np.arange(len(size)), size) << 32 | order) & 0xFFFFFFFF
        if limit is not None:
            order = order[ranges(0, size) < limit]
            size = np.minimum(size, limit)
        bounds = starts_of(size)
        counts = np.diff(starts_of(order < len(fresh))[bounds])
        return cls(bounds, counts, filed[order, 1], filed[order, 2])

    @property
    def contents(self) -> Longs:
        """The content of each posting."""
        return contents_of(self.place)


class PairFilter(NamedTuple):
    """Two postings pass when their bits differ in at most `distance + share × bits set` places."""

    bits: NDArray[np.uint64]
    distance: float
    share: float

    @classmethod
    def by_check(cls, check: Longs, distance: int) -> "PairFilter":
        """Pass postings whose check bits are close."""
        return cls(np.ascontiguousarray(check).view(np.uint64)[:, None], float(distance), 0.0)

    @classmethod
    def by_dice(cls, signatures: NDArray[np.uint8], least: float) -> "PairFilter":
        """Pass postings whose bit sets reach a Dice coefficient, which is 1 - differing / set."""
        return cls(signatures.view(np.uint64), 1e-3, 1 - least)


def mine_buckets(buckets: Buckets, precedence: Longs, screen: PairFilter, cap: int) -> Candidates:
    """Pair the postings of each bucket, unless both are mined already or of one content.

    `precedence` has a value for each posting. The content with the lower one becomes side a.
    """
    # Numba would compile the kernel again for read-only or strided arrays, so it gets copies.
    buckets, screen = Buckets(*map(np.array, buckets)), screen._replace(bits=np.array(screen.bits))
    room = 2 * len(precedence)
    while True:
        found = np.empty((room, 4), np.int32)
        count = _pair(buckets, precedence, screen, cap, found)
        if count <= room:
            return found[:count].copy()
        room = count


@kernel
def _pair(
    buckets: Buckets, precedence: Longs, screen: PairFilter, cap: int, found: Candidates
) -> int:
    """Fill `found` as far as it has room, and return the number of pairs there are."""
    (bounds, fresh, place, _check), (bits, distance, share) = buckets, screen
    allowance = np.empty(len(place), np.float32)
    for i in range(len(place)):
        ones = 0
        for word in range(bits.shape[1]):
            ones += popcount(bits[i, word])
        allowance[i] = distance / 2 + share * ones if precedence[i] != GONE else -1e9

    count = 0
    led = np.zeros(len(place), np.bool_)
    for bucket in range(len(fresh)):
        start, stop = bounds[bucket], bounds[bucket + 1]
        mined, hot = start + fresh[bucket], stop - start > cap
        if mined == start:
            continue
        i, passed = start - 1, GONE
        for _ in range(REPRESENTATIVES if hot else fresh[bucket]):
            i = _next_best(place, precedence, start, stop, passed) if hot else i + 1
            if i < 0:
                break
            led[i], passed = True, precedence[i]
            for j in range(start if hot else i + 1, stop if i < mined else mined):
                differing = 0
                for word in range(bits.shape[1]):
                    differing += popcount(bits[i, word] ^ bits[j, word])
                if differing > allowance[i] + allowance[j] or led[j]:
                    continue
                a, b = (i, j) if precedence[i] < precedence[j] else (j, i)
                if (place[a] ^ place[b]) & 0xFFFFFFFF:
                    if count < len(found):
                        found[count, 0] = place[a] & 0xFFFFFFFF
                        found[count, 1] = place[b] & 0xFFFFFFFF
                        found[count, 2], found[count, 3] = place[a] >> 32, place[b] >> 32
                    count += 1
    return count


@kernel
def _next_best(place: Longs, precedence: Longs, start: int, stop: int, passed: int) -> int:
    """The earliest posting of the content that ranks next after `passed`, or -1."""
    best = -1
    for i in range(start, stop):
        if precedence[i] > passed and (
            best < 0 or (precedence[i], place[i]) < (precedence[best], place[best])
        ):
            best = i
    return best
