"""Keeping the grid on a picture that moves in its frame, as a filmed screen or a slow zoom does."""

import numpy as np
from numpy.typing import NDArray

from vidmine_db.algorithms.compiled import f32, kernel
from vidmine_db.algorithms.signatures.default.geometry import box_of
from vidmine_db.algorithms.signatures.default.layout import Bytes, Floats
from vidmine_db.algorithms.signatures.default.placements import Placement, compose, inverse, place
from vidmine_db.algorithms.signatures.default.views import (
    ACROSS,
    DOWN,
    GRID,
    TAPS,
    View,
    aim,
    sample,
)

ROUNDS = 3
"""Steps of Lucas and Kanade's method at each moment."""
LOST = 0.3
"""Where the two pictures' details correlate less than this, the grid stays as it was."""
STIFFNESS = 0.003
"""Holds back a step in the directions about which the picture says little."""
SETTLING = 9
"""Moments that are tracked to find one placement for them all."""


def track(moving: View, steady: View, moments: NDArray[np.int64], at: NDArray[np.int64]) -> None:
    """Move the window of each of `moments` until it shows what the steady view does `at` its own.

    The first of them starts from its present window, and each other from the one before it.
    """
    boxes, cells = moving.cells(moments)
    _track(
        moving.video.width, boxes, cells, moments, steady.read(at), moving.inside, moving.windows
    )


def settle(a: View, b: View, at_a: NDArray[np.float64], at_b: NDArray[np.float64]) -> Placement:
    """The one placement of a in b that suits some moments of a line best."""
    chosen = np.linspace(0, len(at_a) - 1, min(len(at_a), SETTLING)).astype(np.int64)
    moments, at_b = at_a[chosen].astype(np.int64), at_b[chosen]
    early, late = b.read(np.r_[at_b, at_b + 1].astype(np.int64)).reshape(2, len(chosen), -1)
    wanted = early + (late - early) * (at_b % 1).astype(np.float32)[:, None]
    windows = a.windows.repeat(len(chosen), 0)
    _track(a.video.width, *a.cells(moments), np.arange(len(chosen)), wanted, a.inside, windows)
    return compose(inverse(np.sort(windows, axis=0)[len(windows) // 2]), b.windows[0])


@kernel
def _track(
    width: float,
    boxes: Bytes,
    cells: Floats,
    moments: NDArray[np.int64],
    wanted: Floats,
    inside: Floats,
    windows: NDArray[np.float64],
) -> None:
    grey, window = np.empty(GRID * GRID, np.float32), windows[moments[0]].copy()
    shown, taps = np.empty(GRID * GRID, np.float32), np.empty(TAPS, np.float32)
    for row, at in enumerate(moments):
        half_x, half_y = box_of(boxes[row], width)
        for spot in range(GRID * GRID):
            x, y = place(window, ACROSS[spot], DOWN[spot])
            shown[spot] = inside[spot] * (abs(x) < half_x) * (abs(y) < half_y)
        target, moved, likeness = _details(wanted[row], shown), window, 0.0
        flows = camera_flows(target, shown)
        for _ in range(ROUNDS):
            aim(boxes[row], width, moved, taps)
            sample(cells[row], taps, grey)
            seen = _details(grey, shown)
            likeness = (seen * target).sum()
            step = explain(target * f32(likeness) - seen, flows).reshape(2, 3)
            step /= max(likeness, 0.5)
            step[0, 0] += 1
            step[1, 1] += 1
            moved = compose(step, moved)
        if likeness > LOST:
            window = moved
        for index in range(6):
            windows[at, index // 3, index % 3] = window[index // 3, index % 3]


@kernel
def _details(grey: Floats, inside: Floats) -> Floats:
    """A picture less its local mean and with its contrast evened, as a vector of length 1."""
    details, strength = np.zeros(GRID * GRID, np.float32), f32(1e-3)
    for spot in range(GRID * GRID):
        y, x = divmod(spot, GRID)
        around = grey[spot - min(x, 2)] + grey[spot + min(GRID - 1 - x, 2)]
        around += grey[spot - min(y, 2) * GRID] + grey[spot + min(GRID - 1 - y, 2) * GRID]
        step = grey[spot] - around * f32(0.25)
        details[spot] = inside[spot] * step / np.sqrt(f32(4) + abs(step))
        strength += details[spot] * details[spot]
    details *= f32(1) / np.sqrt(strength)
    return details


@kernel
def camera_flows(grey: Floats, inside: Floats) -> Floats:
    """How a picture changes with each of the six entries of its window."""
    flows = np.empty((6, GRID * GRID), np.float32)
    for spot in range(GRID * GRID):
        y, x = divmod(spot, GRID)
        left, right, up, down = min(x, 1), min(GRID - 1 - x, 1), min(y, 1), min(GRID - 1 - y, 1)
        gain = inside[spot] * f32((GRID - 1) / 2)
        by_x = (grey[spot + right] - grey[spot - left]) * gain / f32(left + right)
        by_y = (grey[spot + down * GRID] - grey[spot - up * GRID]) * gain / f32(up + down)
        flows[0, spot], flows[1, spot], flows[2, spot] = (
            by_x * ACROSS[spot],
            by_x * DOWN[spot],
            by_x,
        )
        flows[3, spot], flows[4, spot], flows[5, spot] = (
            by_y * ACROSS[spot],
            by_y * DOWN[spot],
            by_y,
        )
    return flows


@kernel
def explain(change: Floats, flows: Floats) -> NDArray[np.float64]:
    """The amounts of the flows that come closest to a change, by Gauss and Jordan's elimination."""
    system = np.zeros((6, 7))
    for i in range(6):
        for j in range(i, 7):
            total, other = f32(0), flows[j] if j < 6 else change
            for spot in range(GRID * GRID):
                total += flows[i, spot] * other[spot]
            system[i, j] = total
            if j < 6:
                system[j, i] = total
    stiffness = STIFFNESS * (system[2, 2] + system[5, 5]) + 1e-6
    for i in range(6):
        system[i, i] += stiffness
    for i in range(6):
        for j in range(6):
            share = system[j, i] / system[i, i] * (i != j)
            for k in range(7):
                system[j, k] -= share * system[i, k]
    amounts = np.empty(6)
    for i in range(6):
        amounts[i] = system[i, 6] / system[i, i]
    return amounts
