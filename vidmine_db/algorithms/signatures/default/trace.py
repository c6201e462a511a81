"""Comparing two videos' traces on the part of the picture that both show.

Each moment gives two vectors. The *appearance* is the direction of the picture's gradients, which
tells one scene from another. The *change* is what differs between the moments before and after,
which tells one moment of a scene from another and is blind to logos, captions and bars.
"""

from typing import NamedTuple

import numpy as np

from vidmine_db.algorithms.compiled import f32, kernel
from vidmine_db.algorithms.signatures.default.geometry import Placement, box_of, overlap, place
from vidmine_db.algorithms.signatures.default.layout import CELLS, Floats, Unpacked

GRID = 12
"""Places along each side of the shared part at which the traces are read."""
BLUR = 1.25
"""Cells over which a place is averaged. Less leaves moiré in fine patterns; more costs time."""
SLOPE_FLOOR = 3.0
"""Grey levels at which a slope counts half. Steeper ones count alike, so contrast is no matter."""
BLANK = 0.02
"""The strength of appearance under which a picture is blank, and agrees with another blank one."""
BOLD = 12.0
"""Grey levels past which a change counts little more, so that an overlay cannot drown the rest."""
NOISE = 0.6
"""Grey levels of change, as a root mean square, that coding noise can make."""
LEAST_SHARED = 0.4
"""The shared part must be this much of one of the two pictures."""


class Features(NamedTuple):
    """A column for each moment from `first` on."""

    first: int
    appearance: Floats
    """Of unit length."""
    change: Floats
    """Of a length that tends to 1 as the change rises above the noise."""
    motion: Floats
    """That length, squared."""
    carry: Floats
    """The product of each change with the next, by which a length between them is known."""


class Comparison(NamedTuple):
    """Products of features: a row for each moment of a and a column for each of b."""

    appearance: Floats
    change: Floats
    motion_a: Floats
    motion_b: Floats
    carry_b: Floats


def compare(a: Features, b: Features) -> Comparison:
    return Comparison(
        a.appearance.T @ b.appearance, a.change.T @ b.change, a.motion, b.motion, b.carry
    )


@kernel
def shared_grid(a: Unpacked, b: Unpacked, placement: Placement, at_a: int, at_b: int) -> Floats:
    """For a and for b, rows of (x, y), the last a radius of blur. Empty if little is shared."""
    half_a, half_b = box_of(a.moments[at_a], a.width), box_of(b.moments[at_b], b.width)
    left, top, right, bottom = overlap(half_a, half_b, placement)
    x_in_b = abs(placement[0, 0]) + abs(placement[1, 0])
    y_in_b = abs(placement[0, 1]) + abs(placement[1, 1])
    swapped = abs(placement[0, 0] * placement[1, 1]) < abs(placement[0, 1] * placement[1, 0])
    b_x, b_y = half_b[int(swapped)] / x_in_b, half_b[1 - int(swapped)] / y_in_b
    area = max(right - left, 0.0) * max(bottom - top, 0.0) / 4
    if not area > LEAST_SHARED * min(half_a[0] * half_a[1], b_x * b_y):
        return np.empty((0, 0, 2), np.float32)

    # The finer trace is blurred down to the coarser.
    cell_x, cell_y = 2 * max(half_a[0], b_x) / CELLS, 2 * max(half_a[1], b_y) / CELLS
    grid = np.empty((2, GRID * GRID + 1, 2), np.float32)
    blur_x, blur_y = BLUR * cell_x, BLUR * cell_y
    grid[0, -1, 0], grid[0, -1, 1] = blur_x, blur_y
    grid[1, -1, int(swapped)], grid[1, -1, 1 - int(swapped)] = blur_x * x_in_b, blur_y * y_in_b
    for spot in range(GRID * GRID):
        x = left + cell_x + (right - left - 2 * cell_x) * (spot % GRID) / (GRID - 1)
        y = top + cell_y + (bottom - top - 2 * cell_y) * (spot // GRID) / (GRID - 1)
        grid[0, spot, 0], grid[0, spot, 1] = x, y
        grid[1, spot, 0], grid[1, spot, 1] = place(placement, x, y)
    return grid


@kernel
def read_trace(video: Unpacked, grid: Floats, first: int, count: int) -> Floats:
    """Grey levels, a row a place and a column a moment. Past either end, the end is repeated."""
    moments = video.moments
    cells = np.empty((CELLS * CELLS, count), np.float32)
    boxes = np.empty(count, np.int64)
    for column in range(count):
        moment = moments[min(max(first + column, 0), len(moments) - 1)]
        boxes[column] = moment[0] * 256 + moment[1]
        for cell in range(CELLS * CELLS):
            cells[cell, column] = moment[4 + cell]

    grey = np.zeros((GRID * GRID, count), np.float32)
    start = 0
    while start < count:
        end = start + 1
        while end < count and boxes[end] == boxes[start]:
            end += 1
        half_x, half_y = box_of(moments[min(max(first + start, 0), len(moments) - 1)], video.width)
        per_x, per_y = CELLS / (2 * half_x), CELLS / (2 * half_y)
        radius_x, radius_y = max(1.0, grid[-1, 0] * per_x), max(1.0, grid[-1, 1] * per_y)
        for spot in range(GRID * GRID):
            x = min(max(grid[spot, 0] * per_x + (CELLS - 1) / 2, 0.0), CELLS - 1.0)
            y = min(max(grid[spot, 1] * per_y + (CELLS - 1) / 2, 0.0), CELLS - 1.0)
            total = f32(0)
            for v in range(max(0, int(y - radius_y + 1)), min(CELLS, int(y + radius_y) + 1)):
                for u in range(max(0, int(x - radius_x + 1)), min(CELLS, int(x + radius_x) + 1)):
                    weight = f32((radius_x - abs(u - x)) * (radius_y - abs(v - y)))
                    total += weight
                    for column in range(np.uint64(start), np.uint64(end)):
                        grey[spot, column] += weight * cells[v * CELLS + u, column]
            for column in range(np.uint64(start), np.uint64(end)):
                grey[spot, column] *= f32(1) / total
        start = end
    return grey


@kernel
def features(video: Unpacked, grid: Floats, first: int, end: int) -> Features:
    count = end - first
    grey = read_trace(video, grid, first - 1, count + 2)

    appearance = np.empty((2 * (GRID - 1) ** 2 + 1, count), np.float32)
    blank = f32(BLANK * (GRID - 1) ** 2)
    strength = np.full(count, blank, np.float32)
    appearance[-1] = np.sqrt(blank)
    for square in range((GRID - 1) ** 2):
        spot = square + square // (GRID - 1)
        for t in range(count):
            falling = grey[spot + GRID + 1, t + 1] - grey[spot, t + 1]
            rising = grey[spot + 1, t + 1] - grey[spot + GRID, t + 1]
            steep = np.sqrt(falling * falling + rising * rising)
            gain = f32(1) / (steep + f32(SLOPE_FLOOR))
            appearance[2 * square, t], appearance[2 * square + 1, t] = falling * gain, rising * gain
            strength[t] += steep * gain * steep * gain
    _divide_by_root(appearance, strength)

    change = np.empty((GRID * GRID, count), np.float32)
    mean, energy = np.zeros(count, np.float32), np.zeros(count, np.float32)
    for spot in range(GRID * GRID):
        for t in range(count):
            step = grey[spot, t + 2] - grey[spot, t]
            change[spot, t] = step / np.sqrt(f32(1) + abs(step) * f32(1 / BOLD))
            mean[t] += change[spot, t] * f32(1 / GRID**2)
    # Any two fades or flashes are alike, so the change of overall brightness is left out.
    for spot in range(GRID * GRID):
        for t in range(count):
            change[spot, t] -= mean[t]
            energy[t] += change[spot, t] * change[spot, t]
    motion, carry = np.empty(count, np.float32), np.zeros(count, np.float32)
    for t in range(count):
        noisy = energy[t] + f32((NOISE * GRID) ** 2)
        motion[t], energy[t] = energy[t] / noisy, noisy
    _divide_by_root(change, energy)
    for spot in range(GRID * GRID):
        for t in range(count - 1):
            carry[t] += change[spot, t] * change[spot, t + 1]
    return Features(first, appearance, change, motion, carry)


@kernel
def _divide_by_root(columns: Floats, squares: Floats) -> None:
    for t in range(len(squares)):
        squares[t] = f32(1) / np.sqrt(squares[t])
    for row in range(len(columns)):
        for t in range(len(squares)):
            columns[row, t] *= squares[t]
