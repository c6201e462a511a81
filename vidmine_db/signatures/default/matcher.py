"""From candidate keyframe pairs to links.

A candidate's points propose a placement of one picture in the other. Under it the traces give the
line in time, the speed and both ends. The keyframes along that line are then compared and chained.
"""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from vidmine_db.compiled import kernel
from vidmine_db.signatures.default import geometry, timeline, trace
from vidmine_db.signatures.default.geometry import Placement
from vidmine_db.signatures.default.layout import BOX_STEPS, POINTS, RATE, Floats, Video
from vidmine_db.signatures.default.timeline import AT_A, AT_B, CHANGE, LOOK, STIR_A, STIR_B, Steps
from vidmine_db.signatures.linking import chain
from vidmine_db.signatures.scheme import Link, Thresholds

FEWEST_AGREEING = 3
"""Points that must agree on a placement before the traces are compared."""
WINDOW = 12 * RATE
"""Moments of a on each side of a candidate in which a line is sought."""
SLACK = 32 * RATE
"""Moments by which a candidate may be off: a sentence is indexed once in 30 s of a still scene."""
SLOPES = 1.03 ** np.array(sorted(range(-24, 25), key=abs), np.float64)
"""From half speed to double, the plain speed first."""
DRIFTS = np.array([1, 0.99, 1.01, 0.98, 1.02])
"""How the slope may change from one window to the next."""
TRIES, TRIES_A_MINUTE = 4, 2
"""Comparisons of traces that may fail for a pair of videos. It bounds the cost of fixed cameras."""
SHORTEST_S = 1.75
"""A shorter link counts only if it is nearly all of a video."""
DEBUG = None


@dataclass
class Match:
    """A stretch on which the traces agree, with the keyframe pairs along it."""

    orientation: int
    placement: Placement
    steps: Steps
    slope: float
    pairs: NDArray[np.int32]
    similarity: Floats
    span: tuple[float, float, float, float]
    look: float
    change: float
    stir: float

    @property
    def seconds(self) -> float:
        return min(self.span[1] - self.span[0], self.span[3] - self.span[2])

    @property
    def worth(self) -> float:
        return self.seconds * (self.look + 2 * self.change * self.stir)


class Matcher:
    """Links one pair of videos."""

    def __init__(self, a: Video, b: Video, thresholds: Thresholds) -> None:
        self._a, self._b, self._thresholds = a, b, thresholds
        self._matches: list[Match] = []

    def links(self, candidates: NDArray[np.int32]) -> list[Link]:
        a, b = self._a, self._b
        agreeing = screen(a, b, candidates)
        order = np.lexsort((candidates[:, 1], candidates[:, 0], -agreeing))
        candidates = candidates[order[: np.count_nonzero(agreeing)]]
        if not len(candidates):
            return []
        times_a, times_b = a.seconds[candidates[:, 0]], b.seconds[candidates[:, 1]]
        waiting = np.ones(len(candidates), np.bool_)
        covered_a, covered_b = ~waiting, ~waiting
        tries = TRIES + TRIES_A_MINUTE * (a.length + b.length) / 60
        while tries > 0 and waiting[next_ := int(waiting.argmax())]:
            waiting[next_] = False
            i, j = candidates[next_].tolist()
            count, orientation, placement = geometry.propose(a, b, i, j, 0)
            if count < FEWEST_AGREEING:
                tries -= 0.1
                continue
            match = self._match(i, j, orientation, placement)
            if match is None or not self._is_new(match):
                tries -= 1
                continue
            self._matches.append(match)
            start_a, end_a, start_b, end_b = match.span
            covered_a |= (times_a >= start_a - 0.5) & (times_a <= end_a + 0.5)
            covered_b |= (times_b >= start_b - 0.5) & (times_b <= end_b + 0.5)
            waiting &= ~(covered_a & covered_b)

        found, self._matches = sorted(self._matches, key=lambda match: -match.worth), []
        for match in found:
            if self._is_new(match):
                self._matches.append(match)
        return [self._link(match) for match in self._matches]

    def _is_new(self, match: Match) -> bool:
        shares = [0.0, 0.0]
        for other in self._matches:
            if other.worth * 1.1 < match.worth:
                continue
            for side in (0, 1):
                start, end = match.span[2 * side : 2 * side + 2]
                low, high = other.span[2 * side : 2 * side + 2]
                shares[side] += max(0.0, min(end, high) - max(start, low)) / (end - start)
        replay = match.change > 0.8 and match.stir > 0.5
        return (min(shares) if replay else max(shares)) < 0.5

    def _match(self, i: int, j: int, orientation: int, placement: Placement) -> Match | None:
        a, b = self._a, self._b
        at_a = min(int(a.seconds[i] * RATE), len(a.moments) - 1)
        at_b = min(int(b.seconds[j] * RATE), len(b.moments) - 1)
        best = None
        for _ in range(2):
            match = self._trace(at_a, at_b, orientation, placement)
            if match is None or (best and match.worth <= best.worth):
                break
            best = match
            moved = np.abs(match.placement - placement).max()
            if moved < 0.01 or (match.change > 0.9 and match.look > 0.9):
                break
            placement = match.placement
        if DEBUG is not None and best:
            DEBUG.append((best, self._holds(best)))
        return best if best and self._holds(best) else None

    def _holds(self, match: Match) -> bool:
        shortest = min(SHORTEST_S, 0.8 * min(self._a.length, self._b.length))
        if not len(match.pairs) or match.seconds < shortest:
            return False
        if match.stir < 0.25 and match.change < 0.6:
            return match.look > 0.85 and match.similarity.mean() > 0.45
        return match.look > 0.55 and match.change > 0.6

    def _trace(self, at_a: int, at_b: int, orientation: int, placement: Placement) -> Match | None:
        a, b, thresholds = self._a, self._b, self._thresholds
        grid = trace.shared_grid(a, b, placement, at_a, at_b)
        if not len(grid):
            return None
        steps, slope = self._window(grid, at_a - WINDOW, at_a + WINDOW, at_a, at_b, SLOPES, SLACK)
        if len(steps) < 2:
            return None
        gap = thresholds.gap * RATE
        parts = [steps]
        for direction in (-1, 1):
            edge, last, tilt = at_a + direction * WINDOW, steps[-(direction > 0)], slope
            while abs(edge - last[AT_A]) <= gap and 0 < edge < len(a.moments):
                row = int(last[AT_A])
                low, high = (row + 1, row + 2 * WINDOW) if direction > 0 else (row - 2 * WINDOW, row)
                slack = max(1.0, thresholds.jitter * RATE)
                more, tilt = self._window(grid, low, high, row, last[AT_B], tilt * DRIFTS, slack)
                if not len(more) or abs(more[-(direction < 0), AT_A] - row) > gap:
                    break
                parts.insert(len(parts) if direction > 0 else 0, more)
                edge, last = high if direction > 0 else low, more[-(direction > 0)]
        if len(parts) > 1:
            steps = np.concatenate(parts)
            slope = (steps[-1, AT_B] - steps[0, AT_B]) / (steps[-1, AT_A] - steps[0, AT_A])
            if slope <= 0:
                return None
        pairs, similarity, placement = pair_keyframes(
            a, b, steps, orientation, placement, thresholds.jitter, thresholds.similarity
        )
        times_a, times_b = a.seconds[pairs[:, 0]], b.seconds[pairs[:, 1]]
        kept = chain(times_a, times_b, similarity, thresholds.gap, thresholds.jitter, thresholds.length) >= 0
        span, look, change, stir = summarise(steps, slope, a.length, b.length)
        return Match(
            orientation, placement, steps, slope, pairs[kept], similarity[kept], span, look, change, stir
        )

    def _window(
        self,
        grid: Floats,
        first: int,
        end: int,
        at_a: int,
        at_b: float,
        slopes: NDArray[np.float64],
        slack: float,
    ) -> tuple[Steps, float]:
        """Follow the best line near (at_a, at_b) through a's moments from `first` to `end`."""
        a, b = self._a, self._b
        first, end = max(0, first), min(len(a.moments), end)
        first_b = max(0, math.floor(at_b + slopes[0] * (first - at_a) - slack) - 2)
        end_b = min(len(b.moments), math.ceil(at_b + slopes[0] * (end - at_a) + slack) + 2)
        if first >= end or first_b >= end_b:
            return np.empty((0, 6)), slopes[0]
        table = trace.compare(
            trace.features(a, grid[0], first, end), trace.features(b, grid[1], first_b, end_b)
        )
        slack = min(slack, end_b - first_b + end - first)
        steps, slope = timeline.follow(
            table, slopes, at_a - first, float(at_b - first_b), float(slack), self._thresholds.gap * RATE
        )
        steps[:, AT_A] += first
        steps[:, AT_B] += first_b
        return steps, slope

    def _link(self, match: Match) -> Link:
        a, b = self._a, self._b
        middle = match.steps[len(match.steps) // 2]
        shown_a, shown_b = shown(a, b, match.placement, int(middle[AT_A]), int(middle[AT_B]))
        mirrored, turns = MIRROR_AND_TURNS[match.orientation]
        return Link(
            *match.span,
            speed=1 / match.slope,
            mirrored=mirrored,
            turns=turns,
            shown_a=shown_a,
            shown_b=shown_b,
            keyframes_a=match.pairs[:, 0],
            keyframes_b=match.pairs[:, 1],
            similarity=match.similarity,
        )


MIRROR_AND_TURNS = (False, 0), (True, 0), (True, 2), (False, 2), (True, 3), (False, 3), (False, 1), (True, 1)


@kernel
def screen(a: Video, b: Video, candidates: NDArray[np.int32]) -> NDArray[np.int64]:
    """How promising each candidate is: 0 if too few of its points are alike."""
    promise = np.zeros(len(candidates), np.int64)
    for index in range(len(candidates)):
        promise[index] = geometry.likeness(a.keyframes[candidates[index, 0]], b.keyframes[candidates[index, 1]])
    return promise


@kernel
def pair_keyframes(
    a: Video, b: Video, steps: Steps, orientation: int, placement: Placement, jitter: float, least: float
) -> tuple[NDArray[np.int32], Floats, Placement]:
    """Compare the keyframes near a line, and fit the placement again to those of one moment."""
    pairs = np.empty((4 * len(steps) + 8, 2), np.int32)
    similarity = np.empty(len(pairs), np.float32)
    matches = np.empty((32 * POINTS, 5))
    count = matched = step = nearest = 0
    for i in range(len(a.seconds)):
        at = a.seconds[i] * RATE - 0.5
        if not steps[0, AT_A] - 0.5 <= at <= steps[-1, AT_A] + 0.5:
            continue
        while step + 1 < len(steps) and steps[step + 1, AT_A] <= at + 0.5:
            step += 1
        due = (steps[step, AT_B] + at - steps[step, AT_A] + 0.5) / RATE
        while nearest < len(b.seconds) and b.seconds[nearest] < due - jitter:
            nearest += 1
        for j in range(nearest, len(b.seconds)):
            if b.seconds[j] > due + jitter or count == len(pairs):
                break
            agreed, dice = geometry.match_points(a, b, i, j, orientation, placement, matches[matched:])
            if dice >= least and agreed:
                pairs[count, 0], pairs[count, 1], similarity[count] = i, j, dice
                count += 1
                if matched + agreed + POINTS <= len(matches):
                    closeness = 1 / (1 + ((b.seconds[j] - due) / 0.1) ** 2)
                    for match in range(matched, matched + agreed):
                        matches[match, 4] *= closeness
                    matched += agreed
    if matched >= 4:
        placement = geometry.fit(matches[:matched], orientation)
    return pairs[:count], similarity[:count], placement


@kernel
def summarise(
    steps: Steps, slope: float, length_a: float, length_b: float
) -> tuple[tuple[float, float, float, float], float, float, float]:
    """A stretch's ends in seconds, its mean look, the correlation of its changes, and their size."""
    start_a, start_b = steps[0, AT_A] / RATE, (steps[0, AT_B] + 0.5 - slope / 2) / RATE
    end_a, end_b = (steps[-1, AT_A] + 1) / RATE, (steps[-1, AT_B] + 0.5 + slope / 2) / RATE
    # An end within a moment or so of either file's own goes exactly that far.
    room = min(start_a, start_b / slope)
    if room < 1.5 / RATE:
        start_a, start_b = start_a - room, start_b - room * slope
    room = min(length_a - end_a, (length_b - end_b) / slope)
    if room < 1.5 / RATE:
        end_a, end_b = end_a + room, end_b + room * slope
    span = max(start_a, 0.0), min(end_a, length_a), max(start_b, 0.0), min(end_b, length_b)
    look = change = stir_a = stir_b = 0.0
    for step in steps:
        look, change = look + step[LOOK], change + step[CHANGE]
        stir_a, stir_b = stir_a + step[STIR_A], stir_b + step[STIR_B]
    count = len(steps)
    return span, look / count, change / math.sqrt(stir_a * stir_b + 1e-6), max(stir_a, stir_b) / count


@kernel
def shown(a: Video, b: Video, placement: Placement, at_a: int, at_b: int) -> tuple[float, float]:
    box_a, box_b = a.moments[at_a], b.moments[min(max(at_b, 0), len(b.moments) - 1)]
    return (
        _shown(box_a, a.width, box_b, b.width, placement),
        _shown(box_b, b.width, box_a, a.width, geometry.inverse(placement)),
    )


@kernel
def _shown(box: NDArray[np.uint8], width: float, other: NDArray[np.uint8], other_width: float, placement: Placement) -> float:
    half = geometry.box_of(box, width)
    other_x, other_y = geometry.box_of(other, other_width)
    # A box lies up to a step inside its bars.
    other_x += (other[0] > 0) * other_width / BOX_STEPS
    other_y += (other[1] > 0) / other_width / BOX_STEPS
    left, top, right, bottom = geometry.overlap(half, (other_x, other_y), placement)
    return max(right - left, 0.0) * max(bottom - top, 0.0) / (4 * half[0] * half[1])
