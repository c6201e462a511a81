"""Which pairs of contents are worth verifying. The rules keep that work linear."""

from collections.abc import Callable
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from vidmine_db.algorithms.arrays import Ints, ranges, rows_of, run_bounds
from vidmine_db.algorithms.copies.buckets import REPRESENTATIVES, Candidates
from vidmine_db.algorithms.copies.lists import Longs

NEARBY_KEYFRAMES = 12
"""Two shared sentences support each other when they lie within this many keyframes."""
LONE = 1.0
"""A content's lone collisions are verified if it has at most this many for each keyframe."""
WINDOW_KEYFRAMES = 16
"""Crowds are counted in windows this long, so that each part of a compilation has its own."""
CROWD = 32
"""Up to this many copies of a moment are all linked to one another."""


def _pair_keys(a: NDArray[np.integer], b: NDArray[np.integer]) -> Longs:
    return b.astype(np.int64) << 32 | a


def in_order(candidates: Candidates, least: int = 1) -> Candidates:
    """Order by pair and then by time, without the pairs of fewer than `least` rows."""
    pair = _pair_keys(candidates[:, 0], candidates[:, 1])
    order = np.argsort(pair)
    size = np.diff(run_bounds(pair[order]))
    rows = candidates.take(order[np.repeat(size >= least, size)], axis=0)
    size = size[size >= least]
    # One key sorts far faster than lexsort does. 19 bits hold the keyframes of four days.
    number = np.repeat(np.arange(len(size)), size)
    times = rows[:, 3].astype(np.int64) << 19 | rows[:, 2]
    return rows.take(np.argsort(number << 38 | times), axis=0)


def supported(candidates: Candidates) -> Candidates:
    """Keep the pairs that share two sentences at about the same offset in time, and a few others.

    Lone collisions grow with the square of the collection, and in a large one nearly all are
    chance. So they are kept only for the contents that have few, which bounds their cost.
    """
    own = candidates[:, 1]
    keyframes = np.zeros(own.max(initial=0) + 1, np.int32)
    np.maximum.at(keyframes, own, candidates[:, 3] + NEARBY_KEYFRAMES)
    rows = in_order(candidates)
    pair = _pair_keys(rows[:, 0], rows[:, 1])
    seconded = np.zeros(len(rows), np.bool_)
    for lag in (1, 2, 3):
        step_a, step_b = (rows[lag:, 2:] - rows[:-lag, 2:]).T
        near = (step_b <= NEARBY_KEYFRAMES) & (np.abs(step_a - step_b) <= 2 + step_b / 2)
        seconded[lag:] |= near & (pair[lag:] == pair[:-lag])
    kept = np.isin(pair, pair[seconded])
    lone = np.bincount(rows[~kept, 1], minlength=len(keyframes))
    return rows[kept | (lone <= LONE * keyframes)[rows[:, 1]]]


def distinct(candidates: Candidates, least: int) -> Candidates:
    """Keep each keyframe pair once, and the pairs of contents that have `least` of them."""
    rows = in_order(candidates, least)
    repeated = np.zeros(len(rows), np.bool_)
    repeated[1:] = (rows[1:] == rows[:-1]).all(axis=1)
    return in_order(rows[~repeated], least)


def thin_crowds(
    candidates: Candidates, linked: Longs, precedence: Callable[[Longs], Longs]
) -> Candidates:
    """Where a moment of b has a crowd of partners, keep the best few and the closest few.

    `candidates` are sorted as `supported` and `distinct` leave them. `linked` holds the links
    that exist already, as rows of a, b, and b's first and last keyframe.
    """
    pair = _pair_keys(candidates[:, 0], candidates[:, 1])
    window = candidates[:, 3] // WINDOW_KEYFRAMES
    bounds = np.union1d(run_bounds(pair), run_bounds(window))

    first, last = linked[:, 2] // WINDOW_KEYFRAMES, linked[:, 3] // WINDOW_KEYFRAMES
    spanned = last - first + 1
    old = np.repeat(_pair_keys(linked[:, 0], linked[:, 1]), spanned)
    old_window = ranges(first, spanned)
    old, old_window = np.unique(np.stack([old, old_window]), axis=1)

    partner = np.r_[pair[bounds[:-1]], old]
    moment = partner >> 32 << 32 | np.r_[window[bounds[:-1]], old_window]
    shared = np.r_[np.diff(bounds), np.full(len(old), len(candidates) + 1)]
    rank = precedence(partner & 0xFFFFFFFF)

    kept = np.zeros(len(partner), np.bool_)
    for order in np.lexsort((rank, moment)), np.lexsort((rank, -shared, moment)):
        size = np.diff(run_bounds(moment[order]))
        kept[order] |= (ranges(0, size) < REPRESENTATIVES) | np.repeat(size < CROWD, size)
    return candidates[np.isin(pair, partner[kept])]


def pair_numbers(candidates: Candidates) -> Ints:
    """For each of some sorted candidates, the number of its pair of contents."""
    return rows_of(run_bounds(_pair_keys(candidates[:, 0], candidates[:, 1])))


def by_pair(candidates: Candidates) -> list[tuple[int, int, NDArray[np.int32]]]:
    """Split sorted candidates into content a, content b and their keyframe pairs."""
    bounds = run_bounds(_pair_keys(candidates[:, 0], candidates[:, 1]))
    keyframes = np.ascontiguousarray(candidates[:, 2:])
    spans = zip(candidates[bounds[:-1], :2].tolist(), pairwise(bounds.tolist()), strict=True)
    return [(a, b, keyframes[start:stop]) for (a, b), (start, stop) in spans]
