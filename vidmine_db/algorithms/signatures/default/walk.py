"""Following a line through two traces, from a candidate to both ends of what they share."""

import math
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import NamedTuple

import numpy as np

from vidmine_db.algorithms.signatures.default import timeline, trace
from vidmine_db.algorithms.signatures.default.moments import RATE
from vidmine_db.algorithms.signatures.default.timeline import AT_A, AT_B, Steps
from vidmine_db.algorithms.signatures.default.tracking import track
from vidmine_db.algorithms.signatures.default.views import View
from vidmine_db.algorithms.signatures.scheme import Thresholds

WINDOW = 20 * RATE
"""Moments of a on each side of a candidate in which a line is sought."""
SLACK = 32 * RATE
"""Moments by which a candidate may be off: a sentence is indexed once in 30 s of a still scene."""
SLOPES = 1.03 ** np.array(sorted(range(-24, 25), key=abs), np.float64)
"""From half speed to double, the plain speed first."""
DRIFTS = np.array([1, 0.995, 1.005, 0.99, 1.01, 0.98, 1.02])
"""How the slope may change from one window to the next."""
PROMISING = 0.12
"""A tracked line whose changes correlate less is not worth tracking again."""
CUT = 0.2
"""A `Line.beyond` under this shows that both its ends are at cuts."""

Interval = tuple[float, float]


class Way(NamedTuple):
    """How two traces are compared."""

    same_change: float
    """Changes that correlate less than this count against a match."""
    tracked: bool
    """Whether one picture may move in the other."""
    pinned: bool = False
    """Whether the line must pass through the seed, at plain speed."""


PLAIN = Way(0.42, tracked=False)
FAINT = Way(0.12, tracked=False)
"""For footage that is blended with other footage, or lies under moving stickers."""
TRACKED = Way(0.2, tracked=True)
AT_REST = PLAIN._replace(pinned=True)
"""For a still, in which noise alone would choose among the lines."""


class Line(NamedTuple):
    """A stretch on which two traces agree."""

    steps: Steps
    slope: float
    rivalry: float
    """See `timeline.rivalry`."""
    beyond: float
    """How alike the pictures still look just past either end. 0 where a video ends."""
    detail: Callable[[], trace.Detail]


def _beyond(table: trace.Comparison, steps: Steps, slope: float) -> float:
    best, past = 0.0, np.empty((RATE, steps.shape[1]))
    for step, start in (steps[0], -RATE - 1), (steps[-1], 2):
        row = int(step[AT_A])
        rows = max(row + start, 0), min(row + start + RATE, len(table.appearance))
        if timeline.along(table, slope, row, step[AT_B], rows, past) > RATE // 2:
            best = max(best, float(past[: RATE // 2 + 1, timeline.APPEARANCE].mean()))
    return best


class Walk:
    """Follows a line a window at a time, so that the cost grows only with the match's length."""

    def __init__(
        self, views: tuple[View, View], in_a: Interval, in_b: Interval, limits: Thresholds, way: Way
    ) -> None:
        self.views, self._way, self._moving = list(views), way, 0
        self._rows, self._columns = (
            (round(start * RATE), min(math.ceil(end * RATE), len(view.video.moments)))
            for view, (start, end) in zip(views, (in_a, in_b), strict=True)
        )
        self._gap, self._jitter = float(limits.gap * RATE), max(1.0, limits.jitter * RATE)

    def run(self, at_a: int, at_b: int) -> Line | None:
        """Find the best line near a moment of each video, and walk to its ends."""
        first, end = at_a - WINDOW, at_a + WINDOW
        if self._way.tracked:
            self._free_the_livelier(at_a, at_b)
        line = self._window(first, end, at_a, at_b, SLOPES, SLACK)
        if line and self._way.tracked and timeline.agreement(line.steps)[1] > PROMISING:
            # The tracking went by the candidate's own times, which the line may have corrected.
            row, column = line.steps[len(line.steps) // 2, :2]
            if abs(column - row - at_b + at_a) > 1 or line.slope != 1:
                line = self._window(first, end, int(row), column, SLOPES, SLACK, line.slope)
        if not line:
            return None
        before = self._onwards(line.steps[0], line.slope, first, -1)
        after = self._onwards(line.steps[-1], line.slope, end, 1)
        if not (before or after):
            return line
        steps = np.concatenate([*reversed(before), line.steps, *after])
        slope = (steps[-1, AT_B] - steps[0, AT_B]) / (steps[-1, AT_A] - steps[0, AT_A])
        return line._replace(steps=steps, slope=float(slope), beyond=1.0)

    def _free_the_livelier(self, at_a: int, at_b: int) -> None:
        """Give each moment of the side that moves more a window of its own."""
        nearby, restless = np.arange(-2 * RATE, 2 * RATE), []
        for view, at in zip(self.views, (at_a, at_b), strict=True):
            grey = view.read(at + nearby)
            restless.append(np.abs(np.diff(grey, axis=0)).mean() / (grey.std() + 1))
        self._moving = int(np.argmax(restless))
        view = self.views[self._moving]
        windows = view.windows.repeat(len(view.video.moments), 0)
        self.views[self._moving] = replace(view, windows=windows)

    def _onwards(self, step: Steps, slope: float, edge: int, direction: int) -> list[Steps]:
        """Carry on past the `edge` of a window for as long as the line reaches such edges."""
        parts = []
        near, far = (0, -1) if direction > 0 else (-1, 0)
        while self._rows[0] < edge < self._rows[1] and abs(edge - step[AT_A]) <= self._gap + 1:
            row = int(step[AT_A])
            edge = row + direction * 2 * WINDOW
            first, end = (row + 1, edge) if direction > 0 else (edge, row)
            more = self._window(first, end, row, step[AT_B], slope * DRIFTS, self._jitter, slope)
            if not more or abs(more.steps[near, AT_A] - row) > self._gap:
                break
            parts.append(more.steps)
            step, slope = more.steps[far], more.slope
        return parts

    def _window(
        self,
        first: int,
        end: int,
        row: int,
        column: float,
        slopes: Steps,
        slack: float,
        expected: float = 1.0,
    ) -> Line | None:
        """The best stretch of a's moments from `first` to `end`, on a line near (row, column)."""
        if self._way.pinned:
            slopes, slack = SLOPES[:1], 0.5
        first, end = max(first, self._rows[0]), min(end, self._rows[1])
        low = max(self._columns[0], math.floor(column + slopes[0] * (first - row) - slack) - 4)
        high = min(self._columns[1], math.ceil(column + slopes[0] * (end - row) + slack) + 4)
        if first >= end or low >= high:
            return None
        if self._way.tracked and self._moving:
            self._track(low, high, column, row, 1 / expected)
        elif self._way.tracked:
            self._track(first, end, row, column, expected)
        a, b = (
            trace.features(
                view.read(np.arange(start - 1, stop + 1)), view.inside, self._way.tracked
            )
            for view, (start, stop) in zip(self.views, ((first, end), (low, high)), strict=True)
        )
        table, slack = trace.compare(a, b), float(min(slack, high - low + end - first))
        steps, slope = timeline.follow(
            table, slopes, row - first, float(column - low), slack, self._gap, self._way.same_change
        )
        if not len(steps) or slope <= 0:
            return None
        rivalry = timeline.rivalry(table, steps, slope)
        beyond = _beyond(table, steps, slope)
        detail = partial(trace.detail, a, b, *steps[:, [AT_A, AT_B]].T)
        steps[:, AT_A] += first
        steps[:, AT_B] += low
        return Line(steps, slope, rivalry, beyond, detail)

    def _track(self, first: int, end: int, own: float, other: float, slope: float) -> None:
        """Track the moving side's moments, outwards from where a line passes through both."""
        moving, steady = self.views[self._moving], self.views[1 - self._moving]
        first, last = max(first - 1, 0), min(end, len(moving.windows) - 1)
        start = min(max(round(own), first), last)
        for moments in (np.arange(start, last + 1), np.arange(start, first - 1, -1)):
            track(
                moving, steady, moments, np.rint(other + slope * (moments - own)).astype(np.int64)
            )
