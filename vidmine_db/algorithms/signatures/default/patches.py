"""Cutting the patches of picture around blobs out of a scale space.

A patch is a disc, which an ellipse takes into the picture. The ellipse is chosen so that the patch
slopes about as much in every direction, which undoes most of a stretch or a slant. It is kept as
the entries (xx, xy, yy) of a symmetric matrix.
"""

import math

import numpy as np

from vidmine_db.algorithms.compiled import f32, i32, kernel
from vidmine_db.algorithms.signatures.default.layout import Floats
from vidmine_db.algorithms.signatures.default.waves import PATCH

DEPTH = 5
"""Blurred levels in each octave of the scale space."""
REACH = 6.25
"""A patch's radius, in σ. Wider is more distinctive, and is more often cut by a logo or crop."""
WIDE_REACH, WIDE_LEVELS = 9.0, 2
"""The radius of a second patch, which tells like blobs apart by their surroundings, and how many
levels more blurred it is."""
SKETCH, SKETCH_REACH = 10, 5.5
"""Samples along the side of the quick look that gives contrast and ellipse, and its radius."""
ROUNDNESS = 0.3
"""More keeps ellipses nearer to circles: steadier under noise, and less proof against a stretch."""
EVENNESS = 0.6
"""Slopes steeper than this share of a patch's mean count nearly alike. Lower suits grading."""


def _samples(side: int) -> Floats:
    """The x and the y of a square of samples from -1 to 1, row by row."""
    return np.linspace(-1, 1, side, dtype=np.float32)[np.indices((side, side))[::-1].reshape(2, -1)]


IN_PATCH, IN_SKETCH = _samples(PATCH), _samples(SKETCH)
FOCUS = np.maximum(1 - (IN_SKETCH**2).sum(0) / np.float32(0.85), 0)
"""The weight of each sample of a sketch. It is 0 on the rim, where no slope is known."""


@kernel
def _sample(
    pyramid: Floats,
    size: tuple[int, int],
    blob: Floats,
    coarser: int,
    ellipse: tuple[float, float, float],
    samples: Floats,
    patch: Floats,
    places: Floats,
) -> None:
    """Fill `patch` from so many levels above a blob's own. The ellipse is in units of its σ."""
    octave, level = divmod(int(blob[4]) + coarser, DEPTH)
    start, (width, height) = 0, size
    for _ in range(octave):
        start, width, height = start + DEPTH * width * height, (width + 1) // 2, (height + 1) // 2
    start, zoom = start + level * width * height, f32(1 / (1 << octave))
    sigma, middle_x, middle_y = blob[2] * zoom, blob[0] * zoom, blob[1] * zoom
    xx, xy, yy = f32(ellipse[0] * sigma), f32(ellipse[1] * sigma), f32(ellipse[2] * sigma)
    # Finding all the places first lets that part run on vectors.
    for at in range(len(patch)):
        x = min(
            max(middle_x + xx * samples[0, at] + xy * samples[1, at], f32(0)), f32(width - 1.001)
        )
        y = min(
            max(middle_y + xy * samples[0, at] + yy * samples[1, at], f32(0)), f32(height - 1.001)
        )
        column, row = f32(i32(x)), f32(i32(y))
        places[0, at] = f32(start) + row * f32(width) + column
        places[1, at], places[2, at] = x - column, y - row
    for at in range(len(patch)):
        over, one = np.uint32(i32(places[0, at])), np.uint32(1)
        under = over + np.uint32(width)
        upper = pyramid[over] + (pyramid[over + one] - pyramid[over]) * places[1, at]
        lower = pyramid[under] + (pyramid[under + one] - pyramid[under]) * places[1, at]
        patch[at] = upper + (lower - upper) * places[2, at]


@kernel
def survey(pyramid: Floats, width: int, height: int, blobs: Floats) -> tuple[Floats, Floats]:
    """The contrast around each blob, and its ellipse, which has the area of the disc."""
    contrast, ellipses = np.empty(len(blobs), np.float32), np.empty((len(blobs), 3), np.float32)
    sketch, places = np.empty(SKETCH**2, np.float32), np.empty((3, SKETCH**2), np.float32)
    disc = SKETCH_REACH, 0.0, SKETCH_REACH
    for point, blob in enumerate(blobs):
        _sample(pyramid, (width, height), blob, 0, disc, IN_SKETCH, sketch, places)
        total, square, xx, xy, yy = f32(0), f32(0), f32(1e-3), f32(0), f32(1e-3)
        for at in range(SKETCH**2):
            total, square = total + sketch[at], square + sketch[at] * sketch[at]
        contrast[point] = math.sqrt(max(square / SKETCH**2 - (total / SKETCH**2) ** 2, 0.0))
        for at in range(SKETCH, SKETCH**2 - SKETCH):
            across, down = (
                sketch[at + 1] - sketch[at - 1],
                sketch[at + SKETCH] - sketch[at - SKETCH],
            )
            xx, yy = xx + FOCUS[at] * across * across, yy + FOCUS[at] * down * down
            xy += FOCUS[at] * across * down
        # The ellipse is the inverse square root of the slopes' second moments.
        xx, yy = xx + f32(ROUNDNESS) * (xx + yy), yy + f32(ROUNDNESS) * (xx + yy)
        root = math.sqrt(xx * yy - xy * xy)
        size = math.sqrt(root * (xx + yy + 2 * root))
        ellipse = ellipses[point]
        ellipse[0], ellipse[1], ellipse[2] = (yy + root) / size, -xy / size, (xx + root) / size
    return contrast, ellipses


@kernel
def cut_patches(
    pyramid: Floats, width: int, height: int, blobs: Floats, ellipses: Floats
) -> Floats:
    """For each blob, the slopes of its own patch and of its wide one, evened in strength."""
    inner = PATCH - 2
    slopes = np.empty((len(blobs), 2, 2 * inner * inner), np.float32)
    patch, places = np.empty(PATCH**2, np.float32), np.empty((3, PATCH**2), np.float32)
    steepness = np.empty(inner * inner, np.float32)
    for point, blob in enumerate(blobs):
        xx, xy, yy = ellipses[point, 0], ellipses[point, 1], ellipses[point, 2]
        for which, (reach, coarser) in enumerate(((REACH, 0), (WIDE_REACH, WIDE_LEVELS))):
            ellipse = reach * xx, reach * xy, reach * yy
            _sample(pyramid, (width, height), blob, coarser, ellipse, IN_PATCH, patch, places)
            across, down = slopes[point, which, : inner**2], slopes[point, which, inner**2 :]
            for v in range(inner):
                for u in range(inner):
                    at = (v + 1) * PATCH + u + 1
                    across[v * inner + u] = patch[at + 1] - patch[at - 1]
                    down[v * inner + u] = patch[at + PATCH] - patch[at - PATCH]
            total = f32(0)
            for at in range(inner * inner):
                steepness[at] = np.sqrt(across[at] * across[at] + down[at] * down[at])
                total += steepness[at]
            floor = f32(EVENNESS * total / inner**2 + 1e-6)
            for at in range(inner * inner):
                gain = f32(1 + EVENNESS) / (steepness[at] + floor)
                across[at] *= gain
                down[at] *= gain
    return slopes
