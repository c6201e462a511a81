"""Matching the points of two keyframes under one placement of a's picture in b's."""

import math

import numpy as np
from numpy.typing import NDArray

from vidmine_db.algorithms.compiled import kernel, popcount
from vidmine_db.algorithms.signatures.default.codes import MIRROR
from vidmine_db.algorithms.signatures.default.layout import (
    BOX_AT,
    BOX_STEPS,
    COUNT_AT,
    DIRECTION_STEPS,
    PLACE_STEPS,
    POINTS,
    POSE_AT,
    SCALE_STEPS,
    SIDE_PX,
    SIGMAS_PX,
    Bytes,
    Floats,
    Unpacked,
)
from vidmine_db.algorithms.signatures.default.placements import (
    Placement,
    Table,
    determinant,
    fit,
    inverse,
    place,
)

NEAR_BITS = 18
"""Codes this close propose a placement. Unrelated ones differ in about 32 bits."""
ALIKE_BITS = 22
"""Codes this close match once their places agree."""
SLOP = 0.02
"""How far a point may be from its place, in units of the frame, besides its own radius."""
SKEW = 0.3
"""What a first guess from one point allows for stretch and tilt, as a share of the distance."""
SCALE_RATIO = 1.45
"""How much two matching points may disagree with the placement about their size."""
SAME_DIRECTION = 0.8
"""The cosine of how much they may disagree about their direction."""
ZOOM = 6.0
"""The greatest change of scale between copies."""
FEWEST_AGREEING = 3
"""Points that must agree on a placement before the traces are compared."""
FEWEST_SHARED = 20
"""Dice is taken over at least this many points, so that two of three is no high similarity."""

COS, SIN = (
    wave(np.arange(DIRECTION_STEPS) * math.tau / DIRECTION_STEPS) for wave in (np.cos, np.sin)
)
X, Y, SIGMA, RIGHT, DOWN = range(5)
"""The rows of a table of points. The last two are its direction."""
WEIGHT, TURN_COS, TURN_SIN, GROWTH, SIDE = range(4, 9)
"""The columns of a guess, after its places in a and in b. Its side is -1 for a mirror, or 1."""


@kernel
def box_of(box: Bytes, width: float) -> tuple[float, float]:
    """Half the width and half the height of a box."""
    return (box[2] - box[0]) * width / (2 * BOX_STEPS), (box[3] - box[1]) / (2 * BOX_STEPS * width)


@kernel
def _middle_of(box: Bytes, width: float) -> tuple[float, float]:
    x, y = (np.int64(box[0]) + box[2]) / 2, (np.int64(box[1]) + box[3]) / 2
    return (x / BOX_STEPS - 0.5) * width, (y / BOX_STEPS - 0.5) / width


@kernel
def points_of(row: Bytes, width: float) -> tuple[Floats, NDArray[np.uint64]]:
    """A column for each of a keyframe's points, in units of the frame, and their codes."""
    half_x, half_y = box_of(row[BOX_AT:], width)
    middle_x, middle_y = _middle_of(row[BOX_AT:], width)
    pixel = math.sqrt(4 * half_x * half_y) / SIDE_PX
    points = np.empty((5, row[COUNT_AT]), np.float32)
    for point in range(row[COUNT_AT]):
        at = POSE_AT + 3 * point
        pose = np.int64(row[at]) | np.int64(row[at + 1]) << 8 | np.int64(row[at + 2]) << 16
        x, y = pose % PLACE_STEPS, pose // PLACE_STEPS % PLACE_STEPS
        scale, direction = (
            pose // PLACE_STEPS**2 % SCALE_STEPS,
            pose // PLACE_STEPS**2 // SCALE_STEPS,
        )
        points[X, point] = middle_x + ((2 * x + 1) / PLACE_STEPS - 1) * half_x
        points[Y, point] = middle_y + ((2 * y + 1) / PLACE_STEPS - 1) * half_y
        points[SIGMA, point] = SIGMAS_PX[scale] * pixel
        points[RIGHT, point], points[DOWN, point] = COS[direction], SIN[direction]
    return points, row[: 8 * POINTS].view(np.uint64)


def propose(a: Unpacked, b: Unpacked, i: int, j: int) -> tuple[int, float, Placement]:
    """Find how keyframe i of a lies in keyframe j of b.

    Gives the count of points that agree, the Dice coefficient and the placement.
    """
    return propose_rows(a.keyframes[i], a.width, b.keyframes[j], b.width)


@kernel
def propose_rows(
    row_a: Bytes, width_a: float, row_b: Bytes, width_b: float
) -> tuple[int, float, Placement]:
    """The same, from two rows and the widths of their frames."""
    guesses = _guesses(row_a, width_a, row_b, width_b)
    best, most = 0, 0.0
    for guess in range(len(guesses)):
        support = 0.0
        for other in range(len(guesses)):
            if _agrees(guesses, guess, other):
                support += guesses[other, WEIGHT]
        if support > most:
            best, most = guess, support
    found, agreed = np.empty((2 * POINTS, 5)), 0
    for other in range(len(guesses)):
        if _agrees(guesses, best, other):
            for column in range(5):
                found[agreed, column] = guesses[other, column]
            agreed += 1
    placement, dice = np.zeros((2, 3)), 0.0
    for attempt in range(3):
        if agreed < 2:
            return 0, 0.0, placement
        placement = fit(found[:agreed], guesses[best, SIDE] < 0)
        if not 1 / ZOOM**2 < determinant(placement) * guesses[best, SIDE] < ZOOM**2:
            return 0, 0.0, placement
        if attempt < 2:
            agreed, dice = match_points(row_a, width_a, row_b, width_b, placement, found)
    return agreed, dice, placement


@kernel
def _guesses(row_a: Bytes, width_a: float, row_b: Bytes, width_b: float) -> Table:
    """A row for each point of a, as it is and mirrored, that has a near code in b."""
    own, codes_a = points_of(row_a, width_a)
    other, codes_b = points_of(row_b, width_b)
    guesses, count = np.empty((2 * POINTS, 9)), 0
    for side in (1, -1):
        for p in range(own.shape[1]):
            code, nearest = codes_a[p] if side > 0 else codes_a[p] ^ MIRROR, 64 << 8
            for q in range(POINTS):  # A fixed count vectorises.
                nearest = min(nearest, popcount(code ^ codes_b[q]) << 8 | q)
            bits, q = nearest >> 8, nearest & 255
            if bits <= NEAR_BITS and q < other.shape[1]:
                guess, right, down = guesses[count], side * own[RIGHT, p], own[DOWN, p]
                guess[0], guess[1], guess[2], guess[3] = (
                    own[X, p],
                    own[Y, p],
                    other[X, q],
                    other[Y, q],
                )
                guess[TURN_COS] = other[RIGHT, q] * right + other[DOWN, q] * down
                guess[TURN_SIN] = other[DOWN, q] * right - other[RIGHT, q] * down
                guess[GROWTH], guess[SIDE] = other[SIGMA, q] / own[SIGMA, p], side
                guess[WEIGHT] = NEAR_BITS + 3 - bits
                count += 1
    return guesses[:count]


@kernel
def _agrees(guesses: Table, first: int, second: int) -> bool:
    """Whether two guesses turn and scale alike, and lie as far apart in b as that makes them."""
    one, other = guesses[first], guesses[second]
    cos, sin = one[TURN_COS] + other[TURN_COS], one[TURN_SIN] + other[TURN_SIN]
    alike = one[SIDE] == other[SIDE] and 1 / SCALE_RATIO < one[GROWTH] / other[GROWTH] < SCALE_RATIO
    if not alike or cos * cos + sin * sin < 2 + 2 * SAME_DIRECTION:
        return False
    zoom = math.sqrt(one[GROWTH] * other[GROWTH] / (cos * cos + sin * sin))
    x, y = (other[0] - one[0]) * one[SIDE] * zoom, (other[1] - one[1]) * zoom
    x, y = cos * x - sin * y, sin * x + cos * y
    off_x, off_y = other[2] - one[2] - x, other[3] - one[3] - y
    return bool(off_x**2 + off_y**2 < SLOP**2 + SKEW**2 * (x * x + y * y))


@kernel
def match_points(
    row_a: Bytes, width_a: float, row_b: Bytes, width_b: float, placement: Placement, found: Table
) -> tuple[int, float]:
    """Fill `found` as `fit` reads it, and give its length and the Dice coefficient.

    The two sets are the points that lie in both pictures, so a crop or an inset can reach 1.
    """
    (own, codes_a), (other, codes_b) = points_of(row_a, width_a), points_of(row_b, width_b)
    area, back = determinant(placement), inverse(placement)

    shared = 0
    half_x, half_y = box_of(row_a[BOX_AT:], width_a)
    middle_x, middle_y = _middle_of(row_a[BOX_AT:], width_a)
    for q in range(other.shape[1]):
        x, y = place(back, other[X, q], other[Y, q])
        shared += abs(x - middle_x) < half_x and abs(y - middle_y) < half_y
    half_x, half_y = box_of(row_b[BOX_AT:], width_b)
    middle_x, middle_y = _middle_of(row_b[BOX_AT:], width_b)
    matched, free = 0, np.uint64(2**64 - 1) >> np.uint64(64 - other.shape[1])
    for p in range(own.shape[1]):
        x, y = place(placement, own[X, p], own[Y, p])
        if abs(x - middle_x) > half_x or abs(y - middle_y) > half_y:
            continue
        shared += 1
        code, size = (
            codes_a[p] if area > 0 else codes_a[p] ^ MIRROR,
            own[SIGMA, p] * abs(area) ** 0.5,
        )
        right, down = place(placement, own[X, p] + own[RIGHT, p], own[Y, p] + own[DOWN, p])
        right, down = right - x, down - y
        close = np.uint64(0)  # Bit q is set if point q of b has a like code.
        for q in range(POINTS):
            close |= np.uint64(popcount(code ^ codes_b[q]) <= ALIKE_BITS) << np.uint64(q)
        close &= free
        best, fewest = -1, 64
        while close:
            q = popcount(close ^ (close - np.uint64(1))) - 1
            close &= close - np.uint64(1)
            bits, along = (
                popcount(code ^ codes_b[q]),
                right * other[RIGHT, q] + down * other[DOWN, q],
            )
            if (
                bits < fewest
                and (other[X, q] - x) ** 2 + (other[Y, q] - y) ** 2 < (SLOP + size) ** 2
                and size / SCALE_RATIO < other[SIGMA, q] < size * SCALE_RATIO
                and along > SAME_DIRECTION * math.sqrt(right * right + down * down)
            ):
                best, fewest = q, bits
        if best >= 0:
            free ^= np.uint64(1) << np.uint64(best)
            found[matched, 0], found[matched, 1] = own[X, p], own[Y, p]
            found[matched, 2], found[matched, 3] = other[X, best], other[Y, best]
            found[matched, 4] = ALIKE_BITS + 3 - fewest
            matched += 1
    return matched, min(1.0, 2 * matched / max(shared, FEWEST_SHARED))
