"""Matching the points of two keyframes under one placement of a's picture in b's.

A placement is a 2×3 matrix from positions in a to positions in b. Its orientation is the one of
`codes`, and is kept beside it.
"""

import math

import numpy as np
from numpy.typing import NDArray

from vidmine_db.algorithms.compiled import kernel
from vidmine_db.algorithms.signatures.default.codes import distance, orient
from vidmine_db.algorithms.signatures.default.layout import (
    BOX_AT,
    BOX_STEPS,
    COUNT_AT,
    POINTS,
    RATE,
    SCALE_AT,
    SCALE_STEPS,
    SIDE_PX,
    X_AT,
    Y_AT,
    Bytes,
    Unpacked,
)

NEAR_BITS = 15
"""Codes this close propose a placement. Unrelated ones differ in about 31 bits."""
ALIKE_BITS = 19
"""Codes this close match once their places agree."""
SLOP = 0.02
"""How far a point may be from its place, in units of the frame, besides its own radius."""
SKEW = 0.22
"""What a first guess from one point allows for stretch and tilt, as a share of the distance."""
SCALE_RATIO = 1.45
"""How much two matching points may disagree with the placement about their size."""
STIFFNESS = 0.002
"""How firmly a fit resists stretch and shear: as much as points spread over this area."""
ZOOM = 5.0
"""The greatest change of scale between copies."""
FEWEST_SHARED = 16
"""Dice is taken over at least this many points, so that two of three is no high similarity."""

SIGMA_PX = 2 ** (np.arange(256) / SCALE_STEPS)

Placement = NDArray[np.float64]
Table = NDArray[np.float64]


@kernel
def box_of(box: Bytes, width: float) -> tuple[float, float]:
    """Half the width and half the height of a box."""
    return (box[2] - box[0]) * width / (2 * BOX_STEPS), (box[3] - box[1]) / (2 * BOX_STEPS * width)


@kernel
def _middle_of(box: Bytes, width: float) -> tuple[float, float]:
    x, y = (np.int64(box[0]) + box[2]) / 2, (np.int64(box[1]) + box[3]) / 2
    return (x / BOX_STEPS - 0.5) * width, (y / BOX_STEPS - 0.5) / width


@kernel
def points_of(row: Bytes, width: float) -> Table:
    """Rows of (x, y, σ) in units of the frame."""
    half_x, half_y = box_of(row[BOX_AT:], width)
    middle_x, middle_y = _middle_of(row[BOX_AT:], width)
    pixel = math.sqrt(4 * half_x * half_y) / SIDE_PX
    points = np.empty((row[COUNT_AT], 3))
    for point in range(len(points)):
        points[point, 0] = middle_x + (row[X_AT + point] - 127.5) * half_x / 128
        points[point, 1] = middle_y + (row[Y_AT + point] - 127.5) * half_y / 128
        points[point, 2] = SIGMA_PX[row[SCALE_AT + point]] * pixel
    return points


@kernel
def _oriented(x: float, y: float, orientation: int) -> tuple[float, float]:
    x, y = -x if orientation & 1 else x, -y if orientation & 2 else y
    return (y, x) if orientation & 4 else (x, y)


@kernel
def propose(a: Unpacked, b: Unpacked, i: int, j: int) -> tuple[int, float, int, Placement]:
    """Find how keyframe i of a lies in keyframe j of b.

    Gives the count of points that agree, the Dice coefficient, the orientation and the placement.
    """
    row_a, row_b = a.keyframes[i], b.keyframes[j]
    codes_a, codes_b = row_a[: 8 * POINTS].view(np.uint64), row_b[: 8 * POINTS].view(np.uint64)
    points_a, points_b = points_of(row_a, a.width), points_of(row_b, b.width)

    # For near codes, rows of (x and y in a, x and y in b, weight, zoom, orientation).
    matches, count = np.empty((POINTS * 2, 7)), 0
    for orientation in range(8):
        for p in range(len(points_a)):
            code, nearest = orient(codes_a[p], orientation), 64 << 8
            for q in range(POINTS):  # A fixed count vectorises.
                nearest = min(nearest, distance(code, codes_b[q]) << 8 | q)
            bits, q = nearest >> 8, nearest & 255
            if bits <= NEAR_BITS and q < len(points_b) and count < len(matches):
                match = matches[count]
                match[0], match[1] = points_a[p, 0], points_a[p, 1]
                match[2], match[3] = points_b[q, 0], points_b[q, 1]
                match[4], match[5] = NEAR_BITS + 3 - bits, points_b[q, 2] / points_a[p, 2]
                match[6] = orientation
                count += 1

    best, most = 0, 0.0
    for guess in range(count):
        support = 0.0
        for other in range(count):
            if _agrees(matches, guess, other):
                support += matches[other, 4]
        if support > most:
            best, most = guess, support
    found, agreed = np.empty((len(matches), 5)), 0
    for other in range(count):
        if _agrees(matches, best, other):
            for column in range(5):
                found[agreed, column] = matches[other, column]
            agreed += 1
    orientation = int(matches[best, 6]) if count else 0
    placement, dice = np.zeros((2, 3)), 0.0
    for attempt in range(3):
        if agreed < 2:
            return 0, 0.0, 0, placement
        placement = fit(found[:agreed], orientation)
        if not 1 / ZOOM < zoom_of(placement) < ZOOM:
            return 0, 0.0, 0, placement
        if attempt < 2:
            agreed, dice = match_points(a, b, i, j, orientation, placement, found)
    return agreed, dice, orientation, placement


@kernel
def _agrees(matches: Table, guess: int, other: int) -> bool:
    if matches[other, 6] != matches[guess, 6]:
        return False
    zoom = matches[guess, 5]
    if not zoom / SCALE_RATIO < matches[other, 5] < zoom * SCALE_RATIO:
        return False
    x, y = matches[other, 0] - matches[guess, 0], matches[other, 1] - matches[guess, 1]
    x, y = _oriented(x * zoom, y * zoom, int(matches[guess, 6]))
    off_x = matches[other, 2] - matches[guess, 2] - x
    off_y = matches[other, 3] - matches[guess, 3] - y
    return bool(off_x**2 + off_y**2 < SLOP**2 + SKEW**2 * (x * x + y * y))


@kernel
def zoom_of(placement: Placement) -> float:
    return math.sqrt(abs(placement[0, 0] * placement[1, 1] - placement[0, 1] * placement[1, 0]))


@kernel
def fit(matches: Table, orientation: int) -> Placement:
    """Least squares on rows of (x and y in a, x and y in b, weight), again without the outliers."""
    placement = np.zeros((2, 3))
    for attempt in range(3):
        total = ax = ay = bx = by = xx = xy = yy = ux = uy = vx = vy = 0.0
        for match in range(len(matches)):
            x, y, u, v = matches[match, 0], matches[match, 1], matches[match, 2], matches[match, 3]
            weight = matches[match, 4]
            if attempt:
                to_x, to_y = place(placement, x, y)
                weight /= 1 + ((to_x - u) ** 2 + (to_y - v) ** 2) / (SLOP / 2) ** 2
            total += weight
            ax, ay, bx, by = ax + weight * x, ay + weight * y, bx + weight * u, by + weight * v
            xx, xy, yy = xx + weight * x * x, xy + weight * x * y, yy + weight * y * y
            ux, uy = ux + weight * u * x, uy + weight * u * y
            vx, vy = vx + weight * v * x, vy + weight * v * y
        ax, ay, bx, by = ax / total, ay / total, bx / total, by / total
        xx, xy, yy = xx / total - ax * ax, xy / total - ax * ay, yy / total - ay * ay
        ux, uy = ux / total - bx * ax, uy / total - bx * ay
        vx, vy = vx / total - by * ax, vy / total - by * ay
        # Points on a line, or in a huddle, say nothing of stretch: lean towards a plain zoom.
        x_to_u, x_to_v = _oriented(1.0, 0.0, orientation)
        y_to_u, y_to_v = _oriented(0.0, 1.0, orientation)
        pull = STIFFNESS * 4 / (4 + len(matches))
        zoom = (x_to_u * ux + y_to_u * uy + x_to_v * vx + y_to_v * vy + 1e-6) / (xx + yy + 1e-6)
        ux, uy = ux + pull * zoom * x_to_u, uy + pull * zoom * y_to_u
        vx, vy = vx + pull * zoom * x_to_v, vy + pull * zoom * y_to_v
        xx, yy = xx + pull, yy + pull
        spread = xx * yy - xy * xy
        for axis, (by_x, by_y, middle) in enumerate(((ux, uy, bx), (vx, vy, by))):
            placement[axis, 0] = (by_x * yy - by_y * xy) / spread
            placement[axis, 1] = (by_y * xx - by_x * xy) / spread
            placement[axis, 2] = middle - placement[axis, 0] * ax - placement[axis, 1] * ay
    return placement


@kernel
def place(placement: Placement, x: float, y: float) -> tuple[float, float]:
    return (
        placement[0, 0] * x + placement[0, 1] * y + placement[0, 2],
        placement[1, 0] * x + placement[1, 1] * y + placement[1, 2],
    )


@kernel
def inverse(placement: Placement) -> Placement:
    back = np.zeros((2, 3))
    area = placement[0, 0] * placement[1, 1] - placement[0, 1] * placement[1, 0]
    back[0, 0], back[0, 1] = placement[1, 1] / area, -placement[0, 1] / area
    back[1, 0], back[1, 1] = -placement[1, 0] / area, placement[0, 0] / area
    x, y = place(back, placement[0, 2], placement[1, 2])
    back[0, 2], back[1, 2] = -x, -y
    return back


@kernel
def match_points(
    a: Unpacked, b: Unpacked, i: int, j: int, orientation: int, placement: Placement, found: Table
) -> tuple[int, float]:
    """Fill `found` as `fit` reads it, and give its length and the Dice coefficient.

    The two sets are the points that lie in both pictures, so a crop or an inset can reach 1.
    """
    row_a, row_b = a.keyframes[i], b.keyframes[j]
    codes_a, codes_b = row_a[: 8 * POINTS].view(np.uint64), row_b[: 8 * POINTS].view(np.uint64)
    points_a, points_b = points_of(row_a, a.width), points_of(row_b, b.width)
    zoom, back = zoom_of(placement), inverse(placement)

    shared = 0
    half_x, half_y = box_of(row_a[BOX_AT:], a.width)
    middle_x, middle_y = _middle_of(row_a[BOX_AT:], a.width)
    for q in range(len(points_b)):
        x, y = place(back, points_b[q, 0], points_b[q, 1])
        shared += abs(x - middle_x) < half_x and abs(y - middle_y) < half_y
    half_x, half_y = box_of(row_b[BOX_AT:], b.width)
    middle_x, middle_y = _middle_of(row_b[BOX_AT:], b.width)
    matched, taken = 0, 0
    for p in range(len(points_a)):
        x, y = place(placement, points_a[p, 0], points_a[p, 1])
        if abs(x - middle_x) > half_x or abs(y - middle_y) > half_y:
            continue
        shared += 1
        code, size = orient(codes_a[p], orientation), points_a[p, 2] * zoom
        close = 0
        for q in range(POINTS):
            close |= (distance(code, codes_b[q]) <= ALIKE_BITS) << q
        close &= ~taken & ((1 << len(points_b)) - 1)
        best, fewest = -1, 64
        while close:
            q = distance(np.uint64(close ^ (close - 1)), np.uint64(0)) - 1
            close &= close - 1
            bits = distance(code, codes_b[q])
            near = (points_b[q, 0] - x) ** 2 + (points_b[q, 1] - y) ** 2 < (SLOP + size) ** 2
            if near and bits < fewest and size / SCALE_RATIO < points_b[q, 2] < size * SCALE_RATIO:
                best, fewest = q, bits
        if best >= 0:
            taken |= 1 << best
            found[matched, 0], found[matched, 1] = points_a[p, 0], points_a[p, 1]
            found[matched, 2], found[matched, 3] = points_b[best, 0], points_b[best, 1]
            found[matched, 4] = ALIKE_BITS + 3 - fewest
            matched += 1
    return matched, min(1.0, 2 * matched / max(shared, FEWEST_SHARED))


@kernel
def overlap(
    half_a: tuple[float, float], half_b: tuple[float, float], placement: Placement
) -> tuple[float, float, float, float]:
    """The part of a's box that b's box shows, as (left, top, right, bottom); tilt is ignored."""
    back = inverse(placement)
    if abs(back[0, 0] * back[1, 1]) > abs(back[0, 1] * back[1, 0]):
        reach_x, reach_y = abs(back[0, 0]) * half_b[0], abs(back[1, 1]) * half_b[1]
    else:
        reach_x, reach_y = abs(back[0, 1]) * half_b[1], abs(back[1, 0]) * half_b[0]
    return (
        max(-half_a[0], back[0, 2] - reach_x),
        max(-half_a[1], back[1, 2] - reach_y),
        min(half_a[0], back[0, 2] + reach_x),
        min(half_a[1], back[1, 2] + reach_y),
    )


@kernel
def shown(
    a: Unpacked, b: Unpacked, placement: Placement, seconds_a: float, seconds_b: float
) -> float:
    """The share of a's picture that b shows at a moment."""
    box_a = a.moments[min(int(seconds_a * RATE), len(a.moments) - 1)]
    box_b = b.moments[min(int(seconds_b * RATE), len(b.moments) - 1)]
    half_a, (half_x, half_y) = box_of(box_a, a.width), box_of(box_b, b.width)
    # A box lies up to a step inside its bars.
    half_x += (box_b[0] > 0) * b.width / BOX_STEPS
    half_y += (box_b[1] > 0) / b.width / BOX_STEPS
    left, top, right, bottom = overlap(half_a, (half_x, half_y), placement)
    return max(right - left, 0.0) * max(bottom - top, 0.0) / (4 * half_a[0] * half_a[1])
