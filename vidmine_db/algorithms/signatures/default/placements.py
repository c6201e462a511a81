"""How one picture lies in another.

A placement is a 2×3 matrix from positions in a to positions in b. It may turn, mirror, scale,
stretch and shear.
"""

import math

import numpy as np
from numpy.typing import NDArray

from vidmine_db.algorithms.compiled import kernel

STIFFNESS = 0.002
"""How firmly a fit resists stretch and shear: as much as points spread over this area."""
SQUARE = 0.12
"""Radians from a quarter turn within which a fit leans towards it: most copies have no tilt."""
OUTLIER = 0.01
"""A point that a fit misses by this much, in units of the frame, counts half in the next."""

Placement = NDArray[np.float64]
Table = NDArray[np.float64]


@kernel
def place(placement: Placement, x: float, y: float) -> tuple[float, float]:
    return (
        placement[0, 0] * x + placement[0, 1] * y + placement[0, 2],
        placement[1, 0] * x + placement[1, 1] * y + placement[1, 2],
    )


@kernel
def determinant(placement: Placement) -> float:
    """How many times larger areas become. It is negative for a mirror."""
    return float(placement[0, 0] * placement[1, 1] - placement[0, 1] * placement[1, 0])


@kernel
def inverse(placement: Placement) -> Placement:
    back, area = np.zeros((2, 3)), determinant(placement)
    back[0, 0], back[0, 1] = placement[1, 1] / area, -placement[0, 1] / area
    back[1, 0], back[1, 1] = -placement[1, 0] / area, placement[0, 0] / area
    x, y = place(back, placement[0, 2], placement[1, 2])
    back[0, 2], back[1, 2] = -x, -y
    return back


@kernel
def compose(first: Placement, then: Placement) -> Placement:
    both = np.empty((2, 3))
    for row in range(2):
        for column in range(3):
            both[row, column] = then[row, 0] * first[0, column] + then[row, 1] * first[1, column]
        both[row, 2] += then[row, 2]
    return both


def apart(one: Placement, other: Placement) -> float:
    return float(np.abs(one - other).max())


def angle_of(placement: Placement) -> float:
    """Clockwise degrees, after a mirror from left to right if there is one."""
    (xx, xy), (yx, yy) = placement[:, :2] * (np.sign(determinant(placement)), 1)
    return math.degrees(math.atan2(yx - xy, xx + yy))


@kernel
def fit(matches: Table, mirrored: bool) -> Placement:
    """Least squares on rows of (x and y in a, x and y in b, weight), again without the outliers."""
    placement, side = np.zeros((2, 3)), -1.0 if mirrored else 1.0
    for attempt in range(3):
        total = ax = ay = bx = by = xx = xy = yy = ux = uy = vx = vy = 0.0
        for match in range(len(matches)):
            x, y, u, v = matches[match, 0], matches[match, 1], matches[match, 2], matches[match, 3]
            weight = matches[match, 4]
            if attempt:
                to_x, to_y = place(placement, x, y)
                weight /= 1 + ((to_x - u) ** 2 + (to_y - v) ** 2) / OUTLIER**2
            total += weight
            ax, ay, bx, by = ax + weight * x, ay + weight * y, bx + weight * u, by + weight * v
            xx, xy, yy = xx + weight * x * x, xy + weight * x * y, yy + weight * y * y
            ux, uy = ux + weight * u * x, uy + weight * u * y
            vx, vy = vx + weight * v * x, vy + weight * v * y
        ax, ay, bx, by = ax / total, ay / total, bx / total, by / total
        xx, xy, yy = xx / total - ax * ax, xy / total - ax * ay, yy / total - ay * ay
        ux, uy = ux / total - bx * ax, uy / total - bx * ay
        vx, vy = vx / total - by * ax, vy / total - by * ay
        # Points on a line, or in a huddle, say nothing of stretch: lean towards a zoom and a turn.
        cos, sin = (side * ux + vy + 1e-6) / (xx + yy + 1e-6), (side * vx - uy) / (xx + yy + 1e-6)
        if min(abs(cos), abs(sin)) < SQUARE * max(abs(cos), abs(sin)):
            cos, sin = (cos, 0.0) if abs(cos) > abs(sin) else (0.0, sin)
        pull = STIFFNESS * 4 / (4 + len(matches))
        ux, uy = ux + pull * side * cos, uy - pull * sin
        vx, vy = vx + pull * side * sin, vy + pull * cos
        xx, yy = xx + pull, yy + pull
        spread = xx * yy - xy * xy
        for axis, (by_x, by_y, middle) in enumerate(((ux, uy, bx), (vx, vy, by))):
            placement[axis, 0] = (by_x * yy - by_y * xy) / spread
            placement[axis, 1] = (by_y * xx - by_x * xy) / spread
            placement[axis, 2] = middle - placement[axis, 0] * ax - placement[axis, 1] * ay
    return placement
