"""From the candidate keyframe pairs of two videos to their links.

A candidate's points propose a placement of one picture in the other. Under that placement the
traces give the line in time, the speed and both ends. This module chooses which candidates to
follow and which of the matches to believe.
"""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from vidmine_db.algorithms.signatures.default import codes, geometry
from vidmine_db.algorithms.signatures.default.belief import SHORTEST_S, STILL, STILL_S, SURE_CHANGE
from vidmine_db.algorithms.signatures.default.judging import BETTER, SETTLED_CHANGE, verify
from vidmine_db.algorithms.signatures.default.layout import KEYFRAME, SENTENCES, Unpacked, backwards
from vidmine_db.algorithms.signatures.default.matches import Match, Seed
from vidmine_db.algorithms.signatures.default.moments import RATE
from vidmine_db.algorithms.signatures.default.placements import apart
from vidmine_db.algorithms.signatures.default.walk import (
    FAINT,
    PLAIN,
    SLACK,
    TRACKED,
    WINDOW,
    Interval,
    Way,
)
from vidmine_db.algorithms.signatures.repeats import REPEAT_S
from vidmine_db.algorithms.signatures.scheme import Thresholds

TRIES, TRIES_A_MINUTE = 9, 3
"""Comparisons of traces that may fail for a pair of videos. It bounds the cost of fixed cameras."""
DEAR = 2
"""A comparison that could only add to a good match uses this many tries."""
DROPPED_COST = 0.1
"""A candidate that is dropped on its points alone uses this much of a try."""
SAME_PLACEMENT = 0.04
"""Placements that differ by less, in units of the frame, would give the same comparison."""
SLIP_S, SAME_SPEED, DRIFTED = 0.27, 0.12, 0.4
"""One match continues another if their lines meet within the first value, their slopes differ by
less than the second share, and their placements by less than the third."""
PAN = 0.25
"""Changes that agree within this as well out of step are a steady pan, or a loop."""
REPLAY = 0.4
"""This similarity is enough for any replay to be tried."""
EXACT, TWIN = 0.97, 0.2
"""Keyframes of the first similarity have the same sentences. A later one that has the second share
of them may be a replay."""
FEWEST_BACKWARDS = 6
"""If this many candidates are left unexplained, b is also tried backwards."""
BACKWARDS_TRIES = 0.3
"""The share of the usual tries that this gets."""


def find_matches(
    a: Unpacked, b: Unpacked, candidates: NDArray[np.int32], thresholds: Thresholds
) -> list[Match]:
    """The matches that some candidates lead to, none of them in another's way."""
    matches = _follow(a, b, candidates, thresholds)
    if replays := [pair for match in matches for pair in _hidden_replays(a, b, match)]:
        matches = _follow(a, b, np.vstack([candidates, replays]), thresholds)
    left = candidates
    for match in matches:
        if match.change >= SURE_CHANGE or match.motion < STILL or match.seconds > 0.9 * a.length:
            for side, (video, (start, end)) in enumerate(((a, match.in_a), (b, match.in_b))):
                times = video.seconds[left[:, side]]
                left = left[(times < start) | (times > end)]
    if len(left) >= FEWEST_BACKWARDS:
        found = _follow_backwards(a, b, left, thresholds)
        matches += [match for match in found if _is_believed_backwards(match, matches)]
    kept: list[Match] = []
    for match in sorted(matches, key=lambda match: -match.worth):
        if _adds_to(match, kept):
            kept.append(match)
    return _joined(kept, thresholds.gap)


def _hidden_replays(a: Unpacked, b: Unpacked, match: Match) -> Iterator[NDArray[np.int32]]:
    """Candidates that an exact match hides: a sentence that soon recurs is not indexed again."""
    if match.best_similarity < EXACT or not _is_clear(match):
        return
    for side, (video, end) in enumerate(((a, match.in_a[1]), (b, match.in_b[1]))):
        later = np.flatnonzero((video.seconds > end + 1 / RATE) & (video.seconds < end + REPEAT_S))
        shown, again = (
            codes.sentences(video.keyframes[keyframes].view(KEYFRAME)["code"][:, 0, :SENTENCES])[0]
            for keyframes in (match.pairs[:, side], later)
        )
        # A table of the low bits rules out nearly all keyframes, far faster than `isin` would.
        known = np.zeros(1 << 16, np.bool_)
        known[shown.astype(np.uint16)] = True
        for keyframe in np.flatnonzero(known[again.astype(np.uint16)].mean(1) > TWIN):
            if np.isin(again[keyframe], shown).mean() > TWIN:
                pair = match.pairs[np.isin(shown, again[keyframe]).sum(1).argmax()].copy()
                pair[side] = later[keyframe]
                yield pair


def _joined(matches: list[Match], gap: float) -> list[Match]:
    """Make one of the matches that continue each other, as the parts of a long zoom do."""
    joined: list[Match] = []
    for match in sorted(matches, key=lambda match: match.in_a):
        if joined and _continues(joined[-1], match, gap):
            first = joined.pop()
            match = replace(
                max(first, match, key=lambda it: it.worth),
                in_a=(first.in_a[0], match.in_a[1]),
                in_b=(first.in_b[0], match.in_b[1]),
                pairs=np.vstack([first.pairs, match.pairs]),
                similarity=np.r_[first.similarity, match.similarity],
            )
        joined.append(match)
    return joined


def _continues(first: Match, second: Match, gap: float) -> bool:
    between_a, between_b = second.in_a[0] - first.in_a[1], second.in_b[0] - first.in_b[1]
    return (
        -1 / RATE <= between_a < min(gap, SHORTEST_S)
        and first.slope > 0
        and abs(second.slope / first.slope - 1) < SAME_SPEED
        and abs(between_b - between_a * first.slope) < SLIP_S
        and apart(first.placement, second.placement) < DRIFTED
    )


def _follow_backwards(
    a: Unpacked, b: Unpacked, candidates: NDArray[np.int32], thresholds: Thresholds
) -> list[Match]:
    """The matches in which b plays from its end to its start."""
    end = len(b.moments) / RATE

    def flipped(pairs: NDArray[np.int32]) -> NDArray[np.int32]:
        return np.column_stack([pairs[:, 0], len(b.seconds) - 1 - pairs[:, 1]])

    return [
        replace(
            match,
            in_b=(end - match.in_b[1], min(end - match.in_b[0], b.length)),
            slope=-match.slope,
            pairs=flipped(match.pairs),
        )
        for match in _follow(a, backwards(b), flipped(candidates), thresholds, (), BACKWARDS_TRIES)
    ]


def _is_believed_backwards(match: Match, forwards: list[Match]) -> bool:
    """Much that moves also moves back, so only a sure match of some length is believed.

    Less will do if it is far better than the forward matches in its way: a slow shot looks much
    the same in both directions, and one of the two is true.
    """
    rivals = [other for other in forwards if _share(other.in_a, [match.in_a]) > 0.5]
    wins = all(match.worth > BETTER * it.worth and match.change > it.change for it in rivals)
    least = SURE_CHANGE if rivals and wins else SETTLED_CHANGE
    return match.change >= least and match.seconds >= STILL_S


def _follow(
    a: Unpacked,
    b: Unpacked,
    candidates: NDArray[np.int32],
    thresholds: Thresholds,
    ways: Collection[Way] = (FAINT, TRACKED),
    share: float = 1.0,
) -> list[Match]:
    """Follow the candidates that share most sentences first, skipping what is settled."""
    votes = Counter(map(tuple, candidates.tolist()))
    times_a, times_b = a.seconds.tolist(), b.seconds.tolist()
    matches: list[Match] = []
    failed: list[Seed] = []
    covered_a, covered_b = _Covered(a.length), _Covered(b.length)
    tries = share * (TRIES + TRIES_A_MINUTE * (a.length + b.length) / 60)
    for _, i, j in sorted((-count, i, j) for (i, j), count in votes.items()):
        free_a, free_b = covered_a.free_around(times_a[i]), covered_b.free_around(times_b[j])
        if not (free_a or free_b):
            continue
        if tries <= 0:
            break
        agreeing, similarity, placement = geometry.propose(a, b, i, j)
        seed = Seed(times_a[i], times_b[j], placement, similarity)
        # With one side already linked, this is a replay or, more likely, a scene at rest.
        replay = not (free_a and free_b)
        if (
            agreeing < geometry.FEWEST_AGREEING
            or (replay and similarity < _needed_of_replay(matches))
            or any(_covers(other, seed) for other in failed)
        ):
            tries -= DROPPED_COST
            continue
        within = free_a or (0, a.length), free_b or (0, b.length)
        # A copy is altered in much the same way throughout.
        sure = any(
            _is_clear(match) and match.way == PLAIN and match.seconds > STILL_S for match in matches
        )
        match = verify(a, b, seed, within, thresholds, () if replay or sure else ways)
        if match and matches:
            match = _unhindered(a, b, seed, match, thresholds)
        if match and _adds_to(match, matches):
            matches.append(match)
            if _is_ambiguous(match):  # Another candidate may lead to a better line.
                failed.append(seed)
                tries -= DEAR
                continue
            covered_a.add(match.in_a)
            covered_b.add(match.in_b)
        else:
            failed.append(seed)
            tries -= DEAR if replay or sure else 1
    return matches


def _needed_of_replay(matches: list[Match]) -> float:
    """The similarity from which a candidate is tried as a replay of these."""
    return min(REPLAY, *(0.6 * match.best_similarity for match in matches))


def _unhindered(
    a: Unpacked, b: Unpacked, seed: Seed, match: Match, thresholds: Thresholds
) -> Match:
    """In footage that repeats itself, a lesser match may have come first and be in the way."""
    whole = verify(a, b, seed, ((0, a.length), (0, b.length)), thresholds, {match.way} - {PLAIN})
    if whole and whole.worth > BETTER * match.worth and whole.change > match.change - 0.02:
        shares = _share(match.in_a, [whole.in_a]), _share(match.in_b, [whole.in_b])
        return whole if min(shares) > 0.9 else match
    return match


def _adds_to(match: Match, others: list[Match]) -> bool:
    """Whether better matches leave most of both its sides open, or of one for a clear replay."""
    better = [other for other in others if other.worth * 1.1 > match.worth]
    shares = (
        _share(match.in_a, (other.in_a for other in better)),
        _share(match.in_b, (other.in_b for other in better)),
    )
    if _is_clear(match):
        return min(shares) < 0.5
    # A pause in a still shot could be anywhere in it, so both parts claim that shot on one side.
    seconds_left = (1 - max(shares)) * match.seconds
    return max(shares) < 0.5 or (
        match.change >= SURE_CHANGE and not min(shares) and seconds_left > 0.7
    )


def _is_clear(match: Match) -> bool:
    return match.change >= SURE_CHANGE and match.motion >= 2 * STILL and not _is_ambiguous(match)


def _is_ambiguous(match: Match) -> bool:
    """Whether the footage would match nearly as well out of step, as a drift or a loop does."""
    return match.rivalry > STILL and match.change < min(match.rivalry + PAN, SETTLED_CHANGE)


def _share(interval: Interval, others: Iterable[Interval]) -> float:
    start, end = interval
    return sum(max(0.0, min(end, high) - max(start, low)) for low, high in others) / (end - start)


def _covers(searched: Seed, seed: Seed) -> bool:
    """Whether the search from one seed has already looked where another points."""
    later_a, later_b = seed.seconds_a - searched.seconds_a, seed.seconds_b - searched.seconds_b
    return (
        abs(later_a) < 0.75 * WINDOW / RATE
        and abs(later_b - later_a) < 0.75 * SLACK / RATE
        and apart(searched.placement, seed.placement) < SAME_PLACEMENT
    )


class _Covered:
    """The parts of one video that are linked so far."""

    def __init__(self, length: float) -> None:
        self._length = length
        self._free: list[Interval] = [(0.0, length)]

    def add(self, linked: Interval) -> None:
        pieces = [
            piece
            for start, end in self._free
            for piece in ((start, min(end, linked[0])), (max(start, linked[1]), end))
        ]
        self._free = [(start, end) for start, end in pieces if end - start >= SHORTEST_S]

    def free_around(self, seconds: float) -> Interval | None:
        """A keyframe at a link's very end belongs to that link."""
        for start, end in self._free:
            if start + (start > 0) / RATE <= seconds <= end - (end < self._length) / RATE:
                return start, end
        return None
