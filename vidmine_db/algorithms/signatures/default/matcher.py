"""From the candidate keyframe pairs of two videos to their links.

A candidate's points propose a placement of one picture in the other. Under that placement the
traces give the line in time, the speed and both ends. This module chooses which candidates to
follow and which of the matches to believe.
"""

from collections import Counter
from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

from vidmine_db.algorithms.signatures.default import geometry
from vidmine_db.algorithms.signatures.default.geometry import Placement
from vidmine_db.algorithms.signatures.default.layout import RATE, Unpacked
from vidmine_db.algorithms.signatures.default.matches import (
    SLACK,
    WINDOW,
    Interval,
    Match,
    Seed,
    follow_seed,
)
from vidmine_db.algorithms.signatures.scheme import Thresholds

FEWEST_AGREEING = 3
"""Points that must agree on a placement before the traces are compared."""
TRIES, TRIES_A_MINUTE = 4, 3
"""Comparisons of traces that may fail for a pair of videos. It bounds the cost of fixed cameras."""
DROPPED_COST = 0.1
"""A candidate that is dropped on its points alone uses this much of a try."""
SAME_PLACEMENT = 0.04
"""Placements that differ by less, in units of the frame, would give the same comparison."""

OUTGROWN = 1.2
"""A match may run into what is linked already if that makes it worth so many times as much."""

SHORTEST_S = 1.2
"""A shorter match counts only if it is nearly all of a video."""
BRIEF_S, BRIEF_SIMILARITY = 2.5, 0.4
"""A brief match needs a keyframe pair this similar: a gesture that is repeated looks much alike."""
APPEARANCE = 0.5
"""The least mean correlation of two moving pictures."""
CHANGE, CHANGE_SECONDS = 0.4, 0.6
"""Their changes must correlate by the first plus the second over the match's length, since a short
match is more easily chance. With lower values, a scene is linked to its other moments."""
SURE_CHANGE = 0.75
"""From here on, one keyframe pair is enough, and the placement needs no second try."""
STILL = 0.25
"""Below this `Match.motion` the footage counts as still, and its changes as noise."""
STILL_APPEARANCE, STILL_SIMILARITY = 0.93, 0.7
"""What a still must reach. With lower values, different slides on one template are linked, and so
are test cards with other captions."""
STILL_S = 4.0
"""A shorter still counts only if it is nearly all of a video, or every pause would be a link."""


def find_matches(
    a: Unpacked, b: Unpacked, candidates: NDArray[np.int32], thresholds: Thresholds
) -> list[Match]:
    """Follow the candidates that share most sentences first, skipping what is settled."""
    votes = Counter(map(tuple, candidates.tolist()))
    times_a, times_b = a.seconds.tolist(), b.seconds.tolist()
    matches: list[Match] = []
    failed: list[Seed] = []
    covered_a, covered_b = _Covered(a.length), _Covered(b.length)
    tries = TRIES + TRIES_A_MINUTE * (a.length + b.length) / 60
    for _, i, j in sorted((-count, i, j) for (i, j), count in votes.items()):
        free_a, free_b = covered_a.free_around(times_a[i]), covered_b.free_around(times_b[j])
        if not (free_a or free_b):
            continue
        if tries <= 0:
            break
        agreeing, similarity, orientation, placement = geometry.propose(a, b, i, j)
        seed = Seed(times_a[i], times_b[j], orientation, placement)
        # With one side already linked, this is a replay or, more likely, a scene at rest.
        replay = not (free_a and free_b)
        if (
            agreeing < FEWEST_AGREEING
            or (replay and similarity < min(match.best_similarity for match in matches) * 0.9)
            or any(_covers(other, seed) for other in failed)
        ):
            tries -= DROPPED_COST
            continue
        match = _verify(a, b, seed, free_a or (0, a.length), free_b or (0, b.length), thresholds)
        if match and matches:
            match = _unhindered(a, b, seed, match, thresholds)
        if match and _adds_to(match, matches):
            matches.append(match)
            covered_a.add(match.in_a)
            covered_b.add(match.in_b)
        else:
            failed.append(seed)
            tries -= 1

    kept: list[Match] = []
    for match in sorted(matches, key=lambda match: -match.worth):
        if _adds_to(match, kept):
            kept.append(match)
    return kept


def can_seed(a: Unpacked, b: Unpacked) -> bool:
    """Whether `find_matches` would follow the first keyframes of these, whichever is its side a."""
    return any(geometry.propose(*sides, 0, 0)[0] >= FEWEST_AGREEING for sides in ((a, b), (b, a)))


def _verify(
    a: Unpacked, b: Unpacked, seed: Seed, in_a: Interval, in_b: Interval, thresholds: Thresholds
) -> Match | None:
    match = follow_seed(a, b, seed, in_a, in_b, thresholds)
    if match is None:
        return None
    # Keyframes of different moments mistake the camera's movement for a shift of the picture.
    if match.change < SURE_CHANGE and _apart(match.placement, seed.placement) > SAME_PLACEMENT / 3:
        again = follow_seed(a, b, seed._replace(placement=match.placement), in_a, in_b, thresholds)
        if again and again.worth > match.worth:
            match = again
    return match if _is_copy(match, min(a.length, b.length)) else None


def _unhindered(
    a: Unpacked, b: Unpacked, seed: Seed, match: Match, thresholds: Thresholds
) -> Match:
    """In footage that repeats itself, a lesser match may have come first and be in the way."""
    whole = _verify(a, b, seed, (0, a.length), (0, b.length), thresholds)
    if whole and whole.worth > OUTGROWN * match.worth:
        shares = _share(match.in_a, [whole.in_a]), _share(match.in_b, [whole.in_b])
        return whole if min(shares) > 0.9 else match
    return match


def _is_copy(match: Match, shorter_video: float) -> bool:
    nearly_all = 0.8 * shorter_video
    if not len(match.pairs) or match.seconds < min(SHORTEST_S, nearly_all):
        return False
    if match.seconds < BRIEF_S and match.best_similarity < BRIEF_SIMILARITY:
        return False
    if match.change >= SURE_CHANGE:
        return match.appearance > APPEARANCE
    if match.motion < STILL:
        # What faint change the two share makes up for some points that they do not.
        similar = match.best_similarity + max(match.change, 0) / 2 > STILL_SIMILARITY
        return (
            similar
            and match.appearance > STILL_APPEARANCE
            and match.seconds >= min(STILL_S, nearly_all)
        )
    alike = match.change > CHANGE + CHANGE_SECONDS / match.seconds
    return alike and match.appearance > APPEARANCE and len(match.pairs) > 1


def _adds_to(match: Match, others: list[Match]) -> bool:
    """Whether better matches leave most of both its sides open, or of one for a clear replay."""
    better = [other for other in others if other.worth * 1.1 > match.worth]
    shares = (
        _share(match.in_a, (other.in_a for other in better)),
        _share(match.in_b, (other.in_b for other in better)),
    )
    clear = match.change >= SURE_CHANGE and match.motion >= 2 * STILL
    return (min(shares) if clear else max(shares)) < 0.5


def _share(interval: Interval, others: Iterable[Interval]) -> float:
    start, end = interval
    return sum(max(0.0, min(end, high) - max(start, low)) for low, high in others) / (end - start)


def _covers(searched: Seed, seed: Seed) -> bool:
    """Whether the search from one seed has already looked where another points."""
    later_a, later_b = seed.seconds_a - searched.seconds_a, seed.seconds_b - searched.seconds_b
    return (
        abs(later_a) < 0.75 * WINDOW / RATE
        and abs(later_b - later_a) < 0.75 * SLACK / RATE
        and _apart(searched.placement, seed.placement) < SAME_PLACEMENT
    )


def _apart(one: Placement, other: Placement) -> float:
    return float(np.abs(one - other).max())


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
