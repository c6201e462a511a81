"""Growing one candidate into a match: a stretch of both videos, and the keyframe pairs along it."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from vidmine_db.algorithms.compiled import kernel
from vidmine_db.algorithms.signatures.default import geometry, placements
from vidmine_db.algorithms.signatures.default.layout import POINTS, Bytes, Floats, Unpacked
from vidmine_db.algorithms.signatures.default.moments import RATE
from vidmine_db.algorithms.signatures.default.placements import Placement
from vidmine_db.algorithms.signatures.default.timeline import (
    AT_A,
    AT_B,
    Steps,
    agreement,
)
from vidmine_db.algorithms.signatures.default.tracking import settle
from vidmine_db.algorithms.signatures.default.views import View, Windows, shared_views
from vidmine_db.algorithms.signatures.default.walk import Interval, Line, Walk, Way
from vidmine_db.algorithms.signatures.linking import chain
from vidmine_db.algorithms.signatures.scheme import Thresholds

NEIGHBOUR_S = 1.05
"""Keyframes this near the line are compared. A still scene has one every two seconds."""


class Seed(NamedTuple):
    """Where a search starts."""

    seconds_a: float
    seconds_b: float
    placement: Placement
    similarity: float


class _Keyframes(NamedTuple):
    """What a kernel can take of an `Unpacked`."""

    seconds: Floats
    rows: Bytes
    width: float


@dataclass
class Match:
    """A stretch on which the traces agree. Whether they agree enough is not yet judged."""

    in_a: Interval
    in_b: Interval
    slope: float
    """Seconds of b to one of a; negative if b plays backwards."""
    placement: Placement
    pairs: NDArray[np.int32]
    similarity: Floats
    way: Way
    line: Line
    views: tuple[View, View]

    def __post_init__(self) -> None:
        self.appearance, self.change, self.motion = agreement(self.line.steps)
        self.rivalry = self.line.rivalry
        self.seconds = min(self.in_a[1] - self.in_a[0], self.in_b[1] - self.in_b[0])
        self.worth = self.seconds * (self.appearance + 2 * self.change * self.motion)
        self.best_similarity: float = max(self.similarity.tolist(), default=0.0)

    def settled(self) -> Placement:
        """The placement that the traces themselves ask for. Points give a rougher one."""
        return settle(*self.views, self.line.steps[:, AT_A], self.line.steps[:, AT_B])


def follow_seed(
    a: Unpacked,
    b: Unpacked,
    seed: Seed,
    within: tuple[Interval, Interval],
    thresholds: Thresholds,
    way: Way,
) -> Match | None:
    """Find the best line near a seed, within an interval of each video, and walk to its ends."""
    at_a, at_b = a.moment_at(seed.seconds_a), b.moment_at(seed.seconds_b)
    views = shared_views(a, b, seed.placement, at_a, at_b)
    if not views:
        return None
    walk = Walk(views, *within, thresholds, way)
    if not (line := walk.run(at_a, at_b)):
        return None
    steps, slope = line.steps, line.slope
    windows = walk.views[0].windows, walk.views[1].windows
    own, other = (_Keyframes(it.seconds, it.keyframes, it.width) for it in (a, b))
    least = thresholds.similarity
    pairs, similarity, placement = pair_keyframes(own, other, steps, *windows, least)
    times_a, times_b = a.seconds[pairs[:, 0]], b.seconds[pairs[:, 1]]
    limits = float(thresholds.gap), float(thresholds.jitter), thresholds.length
    chained = chain(times_a, times_b, similarity, *limits) >= 0
    in_a, in_b = ends(steps, slope, a.length, b.length)
    if in_a[0] >= in_a[1] or in_b[0] >= in_b[1]:
        return None
    pairs, similarity = pairs[chained], similarity[chained]
    return Match(in_a, in_b, slope, placement, pairs, similarity, way, line, views)


@kernel
def _between(windows_a: Windows, windows_b: Windows, at_a: float, at_b: float) -> Placement:
    """The placement of a's picture at one moment in b's at another."""
    window_a = windows_a[min(max(int(at_a), 0), len(windows_a) - 1)]
    window_b = windows_b[min(max(int(at_b), 0), len(windows_b) - 1)]
    return placements.compose(placements.inverse(window_a), window_b)


@kernel
def pair_keyframes(
    a: _Keyframes, b: _Keyframes, steps: Steps, windows_a: Windows, windows_b: Windows, least: float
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
            placement = _between(windows_a, windows_b, a.seconds[i] * RATE, b.seconds[j] * RATE)
            agreed, dice = geometry.match_points(
                a.rows[i], a.width, b.rows[j], b.width, placement, points[matched:]
            )
            if agreed >= 2 and dice >= least:
                pairs[count, 0], pairs[count, 1], similarity[count] = i, j, dice
                count += 1
                if matched + agreed + POINTS <= len(points):
                    for point in range(matched, matched + agreed):
                        points[point, 4] /= 1 + (off / 0.1) ** 2  # Same moments tell most.
                    matched += agreed
    middle = steps[len(steps) // 2]
    placement = _between(windows_a, windows_b, middle[AT_A], middle[AT_B])
    if matched >= 4 and len(windows_a) == len(windows_b) == 1:
        placement = placements.fit(points[:matched], placements.determinant(placement) < 0)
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
