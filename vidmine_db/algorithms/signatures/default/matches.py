"""Growing one candidate into a match: a stretch of both videos, and the keyframe pairs along it."""

import math
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from vidmine_db.algorithms.compiled import kernel
from vidmine_db.algorithms.signatures.default import geometry, timeline, trace
from vidmine_db.algorithms.signatures.default.geometry import Placement
from vidmine_db.algorithms.signatures.default.layout import POINTS, RATE, Floats, Unpacked
from vidmine_db.algorithms.signatures.default.timeline import (
    APPEARANCE,
    AT_A,
    AT_B,
    CHANGE,
    MOTION_A,
    MOTION_B,
    Steps,
)
from vidmine_db.algorithms.signatures.linking import chain
from vidmine_db.algorithms.signatures.scheme import Thresholds

WINDOW = 20 * RATE
"""Moments of a on each side of a candidate in which a line is sought."""
SLACK = 32 * RATE
"""Moments by which a candidate may be off: a sentence is indexed once in 30 s of a still scene."""
SLOPES = 1.03 ** np.array(sorted(range(-24, 25), key=abs), np.float64)
"""From half speed to double, the plain speed first."""
DRIFTS = np.array([1, 0.995, 1.005, 0.99, 1.01, 0.98, 1.02])
"""How the slope may change from one window to the next."""
NEIGHBOUR_S = 1.05
"""Keyframes this near the line are compared. A still scene has one every two seconds."""

Interval = tuple[float, float]


class Seed(NamedTuple):
    """Where a search starts."""

    seconds_a: float
    seconds_b: float
    orientation: int
    placement: Placement


@dataclass
class Match:
    """A stretch on which the traces agree. Whether they agree enough is not yet judged."""

    in_a: Interval
    in_b: Interval
    slope: float
    """Seconds of b to one of a."""
    orientation: int
    placement: Placement
    pairs: NDArray[np.int32]
    similarity: Floats
    appearance: float
    """The mean correlation of the pictures."""
    change: float
    """The correlation of their changes."""
    motion: float
    """From 0 to 1: how far those changes rise above noise, on the livelier side."""

    def __post_init__(self) -> None:
        self.seconds = min(self.in_a[1] - self.in_a[0], self.in_b[1] - self.in_b[0])
        self.worth = self.seconds * (self.appearance + 2 * self.change * self.motion)
        self.best_similarity: float = max(self.similarity.tolist(), default=0.0)


def follow_seed(
    a: Unpacked, b: Unpacked, seed: Seed, in_a: Interval, in_b: Interval, thresholds: Thresholds
) -> Match | None:
    """Find the best line near a seed, within an interval of each video, and walk to its ends."""
    at_a = min(int(seed.seconds_a * RATE), len(a.moments) - 1)
    at_b = min(int(seed.seconds_b * RATE), len(b.moments) - 1)
    grid = trace.shared_grid(a, b, seed.placement, at_a, at_b)
    if not len(grid):
        return None
    steps, slope = _Walk(a, b, grid, in_a, in_b, thresholds).run(at_a, at_b)
    if len(steps) == 0 or slope <= 0:
        return None
    pairs, similarity, placement = pair_keyframes(
        a, b, steps, seed.orientation, seed.placement, thresholds.similarity
    )
    times_a, times_b = a.seconds[pairs[:, 0]], b.seconds[pairs[:, 1]]
    limits = float(thresholds.gap), float(thresholds.jitter), thresholds.length
    chained = chain(times_a, times_b, similarity, *limits) >= 0
    in_a, in_b = ends(steps, slope, a.length, b.length)
    if in_a[0] >= in_a[1] or in_b[0] >= in_b[1]:
        return None
    pairs, similarity = pairs[chained], similarity[chained]
    return Match(
        in_a, in_b, slope, seed.orientation, placement, pairs, similarity, *agreement(steps)
    )


class _Walk:
    """Follows a line a window at a time, so that the cost grows only with the match's length."""

    def __init__(
        self,
        a: Unpacked,
        b: Unpacked,
        grid: Floats,
        in_a: Interval,
        in_b: Interval,
        limits: Thresholds,
    ) -> None:
        self._a, self._b, self._grid = a, b, grid
        self._rows = round(in_a[0] * RATE), min(math.ceil(in_a[1] * RATE), len(a.moments))
        self._columns = round(in_b[0] * RATE), min(math.ceil(in_b[1] * RATE), len(b.moments))
        self._gap, self._jitter = float(limits.gap * RATE), max(1.0, limits.jitter * RATE)

    def run(self, at_a: int, at_b: int) -> tuple[Steps, float]:
        steps, slope = self._window(at_a - WINDOW, at_a + WINDOW, at_a, at_b, SLOPES, SLACK)
        if not len(steps):
            return steps, slope
        before = self._onwards(steps[0], slope, at_a - WINDOW, -1)
        after = self._onwards(steps[-1], slope, at_a + WINDOW, 1)
        if before or after:
            steps = np.concatenate([*reversed(before), steps, *after])
            slope = (steps[-1, AT_B] - steps[0, AT_B]) / (steps[-1, AT_A] - steps[0, AT_A])
        return steps, float(slope)

    def _onwards(self, step: Steps, slope: float, edge: int, direction: int) -> list[Steps]:
        """Carry on past the `edge` of a window for as long as the line reaches such edges."""
        parts = []
        near, far = (0, -1) if direction > 0 else (-1, 0)
        while self._rows[0] < edge < self._rows[1] and abs(edge - step[AT_A]) <= self._gap + 1:
            row = int(step[AT_A])
            edge = row + direction * 2 * WINDOW
            first, end = (row + 1, edge) if direction > 0 else (edge, row)
            more, slope = self._window(first, end, row, step[AT_B], slope * DRIFTS, self._jitter)
            if not len(more) or abs(more[near, AT_A] - row) > self._gap:
                break
            parts.append(more)
            step = more[far]
        return parts

    def _window(
        self, first: int, end: int, row: int, column: float, slopes: Steps, slack: float
    ) -> tuple[Steps, float]:
        """The best stretch of a's moments from `first` to `end`, on a line near (row, column)."""
        first, end = max(first, self._rows[0]), min(end, self._rows[1])
        low = max(self._columns[0], math.floor(column + slopes[0] * (first - row) - slack) - 4)
        high = min(self._columns[1], math.ceil(column + slopes[0] * (end - row) + slack) + 4)
        if first >= end or low >= high:
            return np.empty((0, 6)), slopes[0]
        table = trace.compare(
            trace.features(self._a, self._grid[0], first, end),
            trace.features(self._b, self._grid[1], low, high),
        )
        slack = float(min(slack, high - low + end - first))
        steps, slope = timeline.follow(
            table, slopes, row - first, float(column - low), slack, self._gap
        )
        steps[:, AT_A] += first
        steps[:, AT_B] += low
        return steps, slope


@kernel
def pair_keyframes(
    a: Unpacked, b: Unpacked, steps: Steps, orientation: int, placement: Placement, least: float
) -> tuple[NDArray[np.int32], Floats, Placement]:
    """Score the keyframe pairs near a line, and fit the placement again to their points."""
    pairs = np.empty((4 * len(steps) + 8, 2), np.int32)
    similarity = np.empty(len(pairs), np.float32)
    points = np.empty((8 * POINTS, 5))
    count = matched = step = nearest = 0
    for i in range(len(a.seconds)):
        at = a.seconds[i] * RATE - 0.5
        if not steps[0, AT_A] - 0.5 <= at <= steps[-1, AT_A] + 0.5:
            continue
        while step + 1 < len(steps) and steps[step + 1, AT_A] <= at + 0.5:
            step += 1
        due = (steps[step, AT_B] + at - steps[step, AT_A] + 0.5) / RATE
        while nearest + 1 < len(b.seconds) and b.seconds[nearest + 1] < due:
            nearest += 1
        # The keyframes on either side, each of which may have an inset's beside it.
        for j in range(max(0, nearest - 1), min(len(b.seconds), nearest + 3)):
            off = abs(b.seconds[j] - due)
            beside = b.seconds[j] == b.seconds[min(max(j, nearest), nearest + 1)]
            on_line = steps[0, AT_B] - 1 <= b.seconds[j] * RATE <= steps[-1, AT_B] + 2
            if off > NEIGHBOUR_S or not (beside and on_line) or count == len(pairs):
                continue
            agreed, dice = geometry.match_points(
                a, b, i, j, orientation, placement, points[matched:]
            )
            if agreed >= 2 and dice >= least:
                pairs[count, 0], pairs[count, 1], similarity[count] = i, j, dice
                count += 1
                if matched + agreed + POINTS <= len(points):
                    for point in range(matched, matched + agreed):
                        points[point, 4] /= 1 + (off / 0.1) ** 2  # Same moments tell most.
                    matched += agreed
    if matched >= 4:
        placement = geometry.fit(points[:matched], orientation)
    return pairs[:count], similarity[:count], placement


@kernel
def ends(steps: Steps, slope: float, length_a: float, length_b: float) -> tuple[Interval, Interval]:
    """A stretch in seconds. An end within a moment or so of either file's own goes that far."""
    start_a, start_b = steps[0, AT_A] / RATE, (steps[0, AT_B] + 0.5 - slope / 2) / RATE
    end_a, end_b = (steps[-1, AT_A] + 1) / RATE, (steps[-1, AT_B] + 0.5 + slope / 2) / RATE
    room = min(start_a, start_b / slope)
    if room < 1.5 / RATE:
        start_a, start_b = start_a - room, start_b - room * slope
    room = min(length_a - end_a, (length_b - end_b) / slope)
    if room < 1.5 / RATE:
        end_a, end_b = end_a + room, end_b + room * slope
    return (max(start_a, 0.0), min(end_a, length_a)), (max(start_b, 0.0), min(end_b, length_b))


@kernel
def agreement(steps: Steps) -> tuple[float, float, float]:
    """The appearance, change and motion of a `Match`."""
    appearance = change = motion_a = motion_b = 0.0
    for step in steps:
        appearance, change = appearance + step[APPEARANCE], change + step[CHANGE]
        motion_a, motion_b = motion_a + step[MOTION_A], motion_b + step[MOTION_B]
    # The constant keeps a few faint flickers in a still picture from counting as a correlation.
    correlation = change / math.sqrt((motion_a + 0.25) * (motion_b + 0.25))
    return appearance / len(steps), correlation, max(motion_a, motion_b) / len(steps)
