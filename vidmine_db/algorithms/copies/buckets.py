"""Bucket mining: from keyframes that share a sentence to the candidates worth verifying."""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from vidmine_db.algorithms.compiled import inner_kernel, kernel, popcount
from vidmine_db.algorithms.copies.lists import Filed, Longs, contents_of

Candidates = NDArray[np.int32]
"""A row for each shared sentence: content a, content b, keyframe of a, keyframe of b, and doubt."""
NO_CANDIDATES: Candidates = np.zeros((0, 5), np.int32)
KEYFRAMES, DOUBT = slice(2, 4), 4
"""The doubt is the bits in which two checks differ, plus the penalty of their neighbourhood. Rows
of equal doubt are about equally likely to be chance."""
DOUBT_BITS = 5
IN_CROWD = 2**DOUBT_BITS - 1
"""The doubt of a sentence that a crowd shares. It may as well be of a logo as of their footage."""

NEAR_MISS = 4
"""Postings that fail the check by at most this many bits show how many pass it by chance."""
BITS_A_DOUBLING = 1.25
"""A posting's penalty for each doubling of those. So many bits fewer let half as many through."""
GRACE = 3
"""Past this penalty, checks must be closer by the rest of it. So a posting has about one chance
candidate in a collection of any size. Each bit more finds fainter copies, for twice as many."""
FEW, SAMPLE = 8, 512
"""Neighbours are counted in buckets of more than the first, among at most the second."""
REPRESENTATIVES = 4
"""In a crowd, every keyframe meets just the first of this many best contents."""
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
        """Group postings. With a `limit`, a bucket that is full takes no further ones."""
        mined = fresh[:0] if mined is None else mined
        slots = np.full(2 << len(fresh).bit_length(), len(fresh), np.int32)
        return cls(*_group(fresh, mined, slots, limit or len(fresh) + len(mined)))

    @property
    def contents(self) -> Longs:
        """The content of each posting."""
        return contents_of(self.place)


class PairFilter(NamedTuple):
    """Two postings are alike if their bits differ in at most `distance` and the two's `extra`."""

    bits: NDArray[np.uint64]
    """The words of one posting after another."""
    distance: float
    extra: NDArray[np.float32]
    """Empty where the bits are checks, which have one word and no extra."""

    @classmethod
    def by_check(cls, check: Longs, distance: int) -> "PairFilter":
        """Pass postings whose check bits are close."""
        return cls(check.view(np.uint64), float(distance), np.zeros(0, np.float32))

    @classmethod
    def by_dice(cls, signatures: NDArray[np.uint8], least: float) -> "PairFilter":
        """Pass postings whose bit sets reach a Dice coefficient, which is 1 - differing / set."""
        bits = signatures.view(np.uint64)
        ones = np.bitwise_count(bits).sum(axis=1, dtype=np.float32)
        return cls(bits.ravel(), 1e-3, ones * np.float32(1 - least))


def mine_buckets(buckets: Buckets, precedence: Longs, screen: PairFilter, cap: int) -> Candidates:
    """Pair the alike postings of each bucket, unless both are mined already or of one content.

    `precedence` has a value for each posting. The content with the lower one becomes side a.
    Over `cap` alike postings more than chance explains are a crowd, in which each meets only the
    representatives.
    """
    room = 4 * len(precedence)
    while True:
        found = np.empty((room, 3), np.int64)
        count = _pair(buckets.bounds, buckets.fresh, buckets.place, precedence, *screen, cap, found)
        if count <= room:
            break
        room = count
    places = found[:count].view(np.int32)  # Content a, its keyframe, content b, its keyframe.
    return places.take([0, 2, 1, 3, 4], axis=1)


@kernel
def _group(
    fresh: Filed, mined: Filed, slots: NDArray[np.int32], limit: int
) -> tuple[Longs, Longs, Longs, Longs]:
    """The fields of `Buckets`, in linear time. A bucket is known by its first fresh posting.

    `slots` is an empty hash table of those, whose length is a power of two.
    """
    none, total, last = len(fresh), len(fresh) + len(mined), len(slots) - 1
    first = np.empty(total, np.int64)
    size, new = np.zeros(none + 1, np.int64), np.zeros(none + 1, np.int64)
    for i in range(total):
        sentence = fresh[i, 0] if i < none else mined[i - none, 0]
        slot = (sentence ^ sentence >> 31) * 0x2545F4914F6CDD1D >> 32 & last
        while slots[slot] != none and fresh[slots[slot], 0] != sentence:
            slot = slot + 1 & last
        if slots[slot] == none and i < none:
            slots[slot] = i
        first[i] = slots[slot]
        size[first[i]] += 1
        new[first[i]] += i < none

    count = 0
    bounds, at = np.zeros(none + 1, np.int64), np.zeros(none + 1, np.int64)
    for i in range(none + 1):
        size[i] = min(size[i], limit) if size[i] > 1 and i < none else 0
        if size[i]:
            at[i], new[count] = bounds[count], min(new[i], limit)
            bounds[count + 1] = bounds[count] + size[i]
            count += 1

    place, check = np.empty(bounds[count], np.int64), np.empty(bounds[count], np.int64)
    for i in range(total):
        if size[first[i]]:
            to = at[first[i]]
            place[to] = fresh[i, 1] if i < none else mined[i - none, 1]
            check[to] = fresh[i, 2] if i < none else mined[i - none, 2]
            at[first[i]] += 1
            size[first[i]] -= 1
    return bounds[: count + 1], new[:count], place, check


@kernel
def _pair(
    bounds: Longs,
    fresh: Longs,
    place: Longs,
    precedence: Longs,
    bits: NDArray[np.uint64],
    distance: float,
    extra: NDArray[np.float32],
    cap: int,
    found: Longs,
) -> int:
    """Fill `found` with two places and their doubt as far as it has room, and count the pairs."""
    count = 0
    alike, penalty = np.empty(len(place), np.int64), np.zeros(len(place), np.int64)
    crowded = np.zeros(len(place), np.bool_)
    for bucket in range(len(fresh)):
        start, stop = bounds[bucket], bounds[bucket + 1]
        mined, any_crowd = start + fresh[bucket], False
        for i in range(start, mined):
            passing, missing = stop - start, 0
            if passing > min(cap, FEW) and not len(extra):
                passing, missing = _neighbours(bits, i, start, stop, int(distance))
            if passing <= cap + missing:
                if missing:
                    penalty[i] = int(BITS_A_DOUBLING * math.log2(1 + min(passing, missing)))
                continue
            any_crowd = crowded[i] = True
            for other in range(_find_alike(bits, extra, i, mined, stop, distance, alike)):
                crowded[alike[other]] = True

        # Each fresh posting outside a crowd has a turn, and after them the crowd's representatives.
        passed = GONE
        for turn in range(start, mined + REPRESENTATIVES * any_crowd):
            i, leading = turn, turn >= mined
            if leading:
                i = _next_best(place, precedence, crowded, start, stop, passed)
                if i < 0:
                    break
                passed, crowded[i] = precedence[i], False
            elif crowded[i]:
                continue
            first, allowed = start if any_crowd else i + 1, distance - max(0, penalty[i] - GRACE)
            for other in range(_find_alike(bits, extra, i, first, stop, allowed, alike)):
                j = alike[other]
                due = (crowded[j] and min(i, j) < mined) if leading else (j > i or crowded[j])
                a, b = (i, j) if precedence[i] < precedence[j] else (j, i)
                if not due or precedence[a] == GONE or not (place[a] ^ place[b]) & 0xFFFFFFFF:
                    continue
                differing = 0 if len(extra) else popcount(bits[i] ^ bits[j])
                doubt = differing + max(penalty[i], penalty[j])
                if doubt <= int(distance) + GRACE:
                    if count < len(found):
                        found[count, 0], found[count, 1] = place[a], place[b]
                        found[count, 2] = IN_CROWD if leading and not len(extra) else doubt
                    count += 1
    return count


@inner_kernel
def _neighbours(
    checks: NDArray[np.uint64], i: int, start: int, stop: int, distance: int
) -> tuple[int, int]:
    """About how many postings of a bucket pass the check with posting i, and how many just miss."""
    size, first = min(stop - start, SAMPLE), max(start, min(i - SAMPLE // 2, stop - SAMPLE))
    own, passing, near = checks[i], 0, 0
    for j in range(np.uint64(first), np.uint64(first + size)):  # Unsigned, the loop vectorises.
        differing = popcount(own ^ checks[j])
        passing += differing <= distance
        near += differing <= distance + NEAR_MISS
    stands_for = max(1.0, (stop - start) / SAMPLE)
    return int(passing * stands_for), int((near - passing) * stands_for)


@inner_kernel
def _find_alike(
    bits: NDArray[np.uint64],
    extra: NDArray[np.float32],
    i: int,
    start: int,
    stop: int,
    distance: float,
    alike: Longs,
) -> int:
    """Put the postings in a range that are like posting i into `alike`, and count them."""
    count = 0
    if len(extra):
        words = len(bits) // len(extra)
        for j in range(start, stop):
            differing = 0
            for word in range(words):
                differing += popcount(bits[i * words + word] ^ bits[j * words + word])
            alike[count] = j
            count += differing <= distance + extra[i] + extra[j]
        return count
    own, most, one = bits[i], int(distance), np.uint64(1)
    for first in range(start, stop, 64):
        close = np.uint64(0)  # A bit for each of 64 postings, which are compared side by side.
        for step in range(np.uint64(min(64, stop - first))):
            close |= np.uint64(popcount(own ^ bits[np.uint64(first) + step]) <= most) << step
        while close:
            alike[count] = first + popcount(close ^ (close - one)) - 1
            close &= close - one
            count += 1
    return count


@kernel
def _next_best(
    place: Longs, precedence: Longs, crowded: NDArray[np.bool_], start: int, stop: int, passed: int
) -> int:
    """In a crowd, the earliest posting of the content that ranks next after `passed`, or -1."""
    best = -1
    for i in range(start, stop):
        if not crowded[i] or precedence[i] <= passed:
            continue
        if best < 0 or (precedence[i], place[i]) < (precedence[best], place[best]):
            best = i
    return best
