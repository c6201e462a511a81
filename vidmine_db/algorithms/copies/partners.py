"""Which pairs of contents are worth verifying. The rules keep that work linear."""

from collections.abc import Callable
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from vidmine_db.algorithms.arrays import (
    Flags,
    Ints,
    numbered,
    ranges,
    rows_of,
    run_bounds,
    stable_order,
)
from vidmine_db.algorithms.compiled import kernel
from vidmine_db.algorithms.copies.buckets import DOUBT, KEYFRAMES, REPRESENTATIVES, Candidates
from vidmine_db.algorithms.copies.lists import Longs, sorted_by

NEARBY_KEYFRAMES = 16
"""Two shared sentences support each other when they lie within this many keyframes on both sides.
They need not be in step: footage may play backwards, and a lasting point is indexed only once."""
LONE, LONE_A_PAIR = 5000, 4
"""So many lone collisions are kept, or so many for each pair that has support if that is more."""
WORTH, LEAST_WORTH = 22, 7
"""A shared sentence is evidence of the first, less its doubt, and no less than the second."""
WINDOW_KEYFRAMES = 16
"""Crowds are counted in windows this long, so that each part of a compilation has its own."""


class Crowd(NamedTuple):
    """Up to `size` copies of a moment are all linked to one another.

    Past that, each is linked to so many of the best, and so many of the closest.
    """

    size: int = 32
    representatives: int = REPRESENTATIVES
    all_at_once: bool = False
    """Whether every content's candidates are at hand. If not, a content knows only of the better
    copies, and so the best `size` of any crowd are all linked to one another."""


CROWD = Crowd()


def _pairs_of(rows: Candidates) -> Longs:
    """A key for each row's contents, b << 32 | a, which is how they lie in memory."""
    return np.ascontiguousarray(rows)[:, :2].view(np.int64)[:, 0]


def in_order(candidates: Candidates) -> Candidates:
    """Order by content b, content a, the keyframe of b and that of a."""
    for column in (2, 3, 0, 1):
        candidates = sorted_by(candidates, candidates[:, column])[0]
    return candidates


def _digits(high: Ints, low: Ints) -> Longs:
    """Numbers that sort as these pairs of natural numbers do."""
    joined = high.astype(np.int64)
    joined *= int(low.max(initial=0)) + 1
    joined += low
    return joined


@kernel
def seconded(rows: Candidates) -> Flags:
    """Mark the sorted candidates that have another of their pair nearby."""
    marked = np.zeros(len(rows), np.bool_)
    for lag in range(1, 4):
        for j in range(lag, len(rows)):
            i = np.uint64(j - lag)
            apart = max(abs(rows[j, 2] - rows[i, 2]), rows[j, 3] - rows[i, 3])
            near = (
                (rows[j, 0] == rows[i, 0])
                & (rows[j, 1] == rows[i, 1])
                & (apart <= NEARBY_KEYFRAMES)
            )
            marked[i] |= near
            marked[j] |= near
    return marked


def supported(candidates: Candidates) -> Candidates:
    """Keep the pairs that share two nearby sentences, and the least doubtful other collisions.

    In a large collection nearly all lone collisions are chance, so their number is bounded.
    """
    rows = in_order(candidates)
    pair = pair_numbers(rows)
    has_support = _any_of_pair(pair, seconded(rows))
    kept, room = has_support.take(pair), max(LONE, LONE_A_PAIR * int(has_support.sum()))
    lone = np.flatnonzero(~kept)
    if len(lone) > room:
        lone = sorted_by(lone, rows[lone, DOUBT])[0][:room]
    kept[lone] = True
    return rows.compress(kept, axis=0)


def _any_of_pair(pair: Ints, marked: Flags) -> Flags:
    found = np.zeros(pair[-1] + 1 if len(pair) else 0, np.bool_)
    found[pair[marked]] = True
    return found


def speaking_for(candidates: Candidates) -> Flags:
    """Mark the sorted candidates that speak for their pairs.

    They are those that are seconded, or without any the least doubtful one.
    """
    pair, speaking = pair_numbers(candidates), seconded(candidates)
    unseconded = np.flatnonzero((~_any_of_pair(pair, speaking)).take(pair))
    order = unseconded[stable_order(_digits(pair[unseconded], candidates[unseconded, DOUBT]))]
    speaking[order[run_bounds(pair[order])[:-1]]] = True
    return speaking


def evidence(candidates: Candidates) -> tuple[Flags, Longs]:
    """Mark those candidates, and say how strongly they speak for each pair."""
    speaking = speaking_for(candidates)
    worth = np.maximum(WORTH - candidates[:, DOUBT], LEAST_WORTH)
    return speaking, np.bincount(pair_numbers(candidates), worth * speaking).astype(np.int64)


def most_at_once(candidates: Candidates) -> Longs:
    """For each pair of some sorted candidates, the most sentences that two keyframes share."""
    pair = pair_numbers(candidates)
    bounds = run_bounds(_digits(_digits(pair, candidates[:, 3]), candidates[:, 2]))
    most: Longs = np.maximum.reduceat(np.diff(bounds), run_bounds(pair[bounds[:-1]])[:-1])
    return most


def distinct(candidates: Candidates, least: int) -> Candidates:
    """Keep each keyframe pair once, and the pairs of contents that have `least` of them."""
    rows = in_order(candidates)
    repeated = np.zeros(len(rows), np.bool_)
    repeated[1:] = (rows[1:, :DOUBT] == rows[:-1, :DOUBT]).all(axis=1)
    rows = rows[~repeated]
    pair = pair_numbers(rows)
    return rows.compress(np.bincount(pair)[pair] >= least, axis=0)


def thin_crowds(
    candidates: Candidates,
    linked: Longs,
    precedence: Callable[[Longs], Longs],
    crowd: Crowd = CROWD,
) -> Candidates:
    """Where a moment of b has a crowd of partners, keep the best few and the closest few.

    `candidates` are sorted as `supported` and `distinct` leave them. `linked` holds the links
    that exist already, as rows of a, b, and b's first and last keyframe.
    """
    rows = candidates.compress(speaking_for(candidates), axis=0)
    pair, window = _pairs_of(rows), rows[:, 3] // WINDOW_KEYFRAMES
    bounds = run_bounds(_digits(pair_numbers(rows), window))

    first, last = linked[:, 2] // WINDOW_KEYFRAMES, linked[:, 3] // WINDOW_KEYFRAMES
    spanned = last - first + 1
    old = np.repeat(linked[:, 1] << 32 | linked[:, 0], spanned)
    old_window = ranges(first, spanned)
    old, old_window = np.unique(np.stack([old, old_window]), axis=1)

    # There is an entry for each partner in each window of b.
    partner, window = np.r_[pair[bounds[:-1]], old], np.r_[window[bounds[:-1]], old_window]
    number, moment = numbered(partner), numbered(partner >> 32 << 32 | window)
    shared = np.r_[np.diff(bounds), np.full(len(old), len(candidates) + 1)]
    rank = precedence(partner & 0xFFFFFFFF)

    # One shared sentence is mostly chance, so such partners make no crowd, and come last in one.
    lone = shared < 2
    crowded = np.bincount(moment, ~lone)[moment] >= crowd.size
    if crowd.all_at_once:
        entry = rows_of(bounds)
        popular = _followers(rows[~lone[entry]]) >= crowd.size
        crowded |= np.isin(moment, moment[entry[~lone[entry]][popular]])
    # Only some of a crowd reach into the windows at its ends, which must not let them back in.
    place = number.astype(np.int64) << 32 | window
    kept = ~(crowded | np.isin(place - 1, place[crowded]) | np.isin(place + 1, place[crowded]))
    in_all, members = np.bincount(number, shared)[number], np.flatnonzero(crowded)
    leading = ranges(0, np.bincount(moment[members])) < crowd.representatives
    for keys in (rank, lone, moment), (rank, -in_all, lone, moment):
        kept[members[np.lexsort([key[members] for key in keys])[leading]]] = True
    return candidates.compress(_among(candidates, partner[kept]), axis=0)


def _followers(rows: Candidates) -> Ints:
    """For each row, how many contents share its window of side a."""
    moment = numbered(_digits(rows[:, 0], rows[:, 2] // WINDOW_KEYFRAMES))
    first = np.unique(_digits(moment, rows[:, 1]), return_index=True)[1]
    return np.bincount(moment[first])[moment]


def of_pairs(candidates: Candidates, others: Candidates) -> Flags:
    """Mark the candidates whose pair of contents is also among the others."""
    return _among(candidates, _pairs_of(others))


def _among(candidates: Candidates, pairs: Longs) -> Flags:
    own = _pairs_of(candidates)
    bounds = run_bounds(own)
    return np.repeat(np.isin(own[bounds[:-1]], pairs), np.diff(bounds))


def pair_numbers(candidates: Candidates) -> Ints:
    """For each of some sorted candidates, the number of its pair of contents."""
    return rows_of(run_bounds(_pairs_of(candidates)))


def by_pair(candidates: Candidates) -> list[tuple[int, int, NDArray[np.int32]]]:
    """Split sorted candidates into content a, content b and their keyframe pairs."""
    bounds = run_bounds(_pairs_of(candidates))
    keyframes = np.ascontiguousarray(candidates[:, KEYFRAMES])
    spans = zip(candidates[bounds[:-1], :2].tolist(), pairwise(bounds.tolist()), strict=True)
    return [(a, b, keyframes[start:stop]) for (a, b), (start, stop) in spans]
