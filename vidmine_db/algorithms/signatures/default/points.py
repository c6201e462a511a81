"""A keyframe's points: blobs in scale space, ranked and described."""

import math
from typing import NamedTuple, cast

import cv2
import numpy as np

from vidmine_db.algorithms.compiled import f32, i32, kernel
from vidmine_db.algorithms.signatures.default import codes, layout
from vidmine_db.algorithms.signatures.default.bars import Box
from vidmine_db.algorithms.signatures.default.layout import BOX_STEPS, POINTS, Bytes, Floats
from vidmine_db.algorithms.signatures.default.patches import DEPTH, REACH, cut_patches, survey
from vidmine_db.algorithms.signatures.default.waves import turned_back

OCTAVES, LEVELS = 3, DEPTH - 2
FINEST = 1.55
"""σ of the smallest blobs, in pixels. Smaller ones do not survive recompression."""
FAINTEST = 0.5
"""The least response of a blob, in grey levels. Lower finds points in dark footage and in noise."""
BORDER = 2.0
"""Blobs nearer than this many σ to the picture's edge are dropped."""
SHORTLIST = 72
"""The strongest blobs, which are ranked again by their contrast against their surroundings."""
DESCRIBED = 48
"""The best of those. Their descriptions show which are steadiest, and the rest are not stored."""
CONTRAST_FLOOR, CONTRAST_POWER = 5.0, 0.75
"""A blob's rank is divided by (floor + contrast) ** power. A lower power favours captions."""
BEST_SIGMA, SIGMA_COST = 3.0, 0.8
"""Its logarithm loses the second value times the squared logarithm of its σ over the first."""
OBLONG_COST = 10.0
"""And this times the sum of its ellipse's axes: an edge or a bar is like too many others."""
SURENESS_POWER = 0.7
"""The indexed points are chosen by rank, by how clear their direction is, and by this power of the
chance that their letters hold."""
FIXED, MOVED = 0.4, 5
"""A blob's strength is scaled from this up to 1 as its place changes by up to so many grey levels.
Logos and captions never change, and would otherwise crowd out the footage under them."""
FEWEST_POINTS = 4
"""A picture with fewer is blank, and is no keyframe."""

SIGMAS = FINEST * 2 ** (np.arange(-1, LEVELS + 1) / LEVELS)
_BELLS = np.exp(-(np.arange(5) ** 2) / (2 * np.diff(SIGMAS**2, prepend=0.25)[:, None]))
BLURS = (_BELLS / (2 * _BELLS.sum(1, keepdims=True) - 1)).astype(np.float32)
"""From each level to the next: the weights at 0 to 4 pixels from the middle."""


def scaled_picture(luma: Bytes, box: Box) -> Bytes:
    """Cut a box out, and scale it to a fixed area, which a quarter turn does not change."""
    height, width = luma.shape
    left, top = box[0] * width // BOX_STEPS, box[1] * height // BOX_STEPS
    picture = luma[top : -(-box[3] * height // BOX_STEPS), left : -(-box[2] * width // BOX_STEPS)]
    height, width = picture.shape
    scale = layout.SIDE_PX / math.sqrt(width * height)
    size = max(8, round(width * scale)), max(8, round(height * scale))
    if scale < 0.4:  # Interpolation alone would pass over pixels.
        doubled = cv2.resize(picture, (2 * size[0], 2 * size[1]))
        return cast(Bytes, cv2.resize(doubled, size, interpolation=cv2.INTER_AREA))
    return cast(Bytes, cv2.resize(picture, size))


class Points(NamedTuple):
    """A picture's points, as parallel arrays."""

    blobs: Floats
    """Rows of (x, y, σ) in the picture's pixels."""
    rank: Floats
    direction: Floats
    waves: Floats
    """As (point, patch, wave)."""


def find_points(picture: Bytes, box: Box, moved: Bytes) -> Points:
    """`moved` is how much each 64th of the frame has changed since the last keyframe."""
    pyramid, blobs = scale_space(picture)
    height, width = picture.shape
    favour_moving(blobs, width, height, box, moved)
    blobs = blobs[np.argsort(-blobs[:, 3])[:SHORTLIST]]
    contrast, ellipses = survey(pyramid, width, height, blobs)
    rank = np.log(blobs[:, 3]) - CONTRAST_POWER * np.log(contrast + CONTRAST_FLOOR)
    rank -= SIGMA_COST * np.log(blobs[:, 2] / BEST_SIGMA) ** 2
    rank -= OBLONG_COST * (ellipses[:, 0] + ellipses[:, 2])
    best = np.argsort(-rank)[:DESCRIBED]
    blobs, ellipses = blobs[best], ellipses[best]
    direction, waves = turned_back(cut_patches(pyramid, width, height, blobs, ellipses))
    (xx, xy, yy), x, y = ellipses.T, np.cos(direction), np.sin(direction)
    return Points(blobs[:, :3], rank[best], np.arctan2(xy * x + yy * y, xx * x + xy * y), waves)


def describe_picture(picture: Bytes, box: Box, moved: Bytes, guesses: int = 1) -> bytes:
    """A row of `layout.KEYFRAME`, or nothing for a blank picture.

    Each further guess is a row with the points' next most likely sentences.
    """
    points = find_points(picture, box, moved)
    if len(points.rank) < FEWEST_POINTS:
        return b""
    code, sureness = codes.describe(points.waves)
    # The first wave is the strength of a point's direction.
    steadiness = np.log((1 + points.waves[:, 0, 0]) * sureness**SURENESS_POWER)
    order = np.argsort(-points.rank - steadiness)[:POINTS]
    (x, y, sigma), (height, width) = points.blobs.T, picture.shape
    poses = np.array([(x + 0.5) / width, (y + 0.5) / height, sigma, points.direction])
    guessed = [code]
    if guesses > 1:
        guessed += list(code ^ codes.shaky_bits(points.waves)[: guesses - 1])
    return b"".join(layout.pack_keyframe(it[order], poses[:, order], box) for it in guessed)


@kernel
def scale_space(picture: Bytes) -> tuple[Floats, Floats]:
    """Every blurred level of every octave, end to end, and rows of (x, y, σ, strength, level)."""
    height, width = picture.shape
    pyramid = np.empty(DEPTH * (height + 2) * (width + 2) * 4 // 3, np.float32)
    blobs = np.empty((height * width // 8, 5), np.float32)
    levels = pyramid[: DEPTH * height * width].reshape(DEPTH, height, width)
    blur(picture.astype(np.float32), BLURS[0], levels[0])
    found = start = 0
    for octave in range(OCTAVES):
        if octave:
            finer, start = levels[LEVELS], start + levels.size
            height, width = (height + 1) // 2, (width + 1) // 2
            levels = pyramid[start : start + DEPTH * height * width].reshape(DEPTH, height, width)
            for y in range(height):
                for x in range(width):
                    levels[0, y, x] = finer[2 * y, 2 * x]
        for level in range(1, DEPTH):
            blur(levels[level - 1], BLURS[level], levels[level])
        found += find_blobs(levels, octave, blobs[found:])
    return pyramid, blobs[:found]


@kernel
def blur(image: Floats, weights: Floats, out: Floats) -> None:
    """A Gaussian of nine taps each way, with the border repeated."""
    height, width = image.shape
    w0, w1, w2, w3, w4 = weights[0], weights[1], weights[2], weights[3], weights[4]
    line, last = np.empty(width + 8, np.float32), height - 1
    for y in range(height):
        u1, u2, u3, u4 = max(y - 1, 0), max(y - 2, 0), max(y - 3, 0), max(y - 4, 0)
        d1, d2, d3, d4 = min(y + 1, last), min(y + 2, last), min(y + 3, last), min(y + 4, last)
        for x in range(width):
            line[x + 4] = (
                w0 * image[y, x]
                + w1 * (image[u1, x] + image[d1, x])
                + w2 * (image[u2, x] + image[d2, x])
                + w3 * (image[u3, x] + image[d3, x])
                + w4 * (image[u4, x] + image[d4, x])
            )
        for x in range(4):
            line[x], line[width + 4 + x] = line[4], line[width + 3]
        for x in range(width):
            out[y, x] = (
                w0 * line[x + 4]
                + w1 * (line[x + 3] + line[x + 5])
                + w2 * (line[x + 2] + line[x + 6])
                + w3 * (line[x + 1] + line[x + 7])
                + w4 * (line[x] + line[x + 8])
            )


@kernel
def find_blobs(levels: Floats, octave: int, blobs: Floats) -> int:
    """Maxima of the determinant of the Hessian over position and scale. Gives their count."""
    count, height, width = levels.shape
    response = np.empty((count, height, width), np.float32)  # Its rim is never used.
    for z in range(count):
        gain = f32(SIGMAS[z] ** 4)
        for y in range(1, height - 1):
            above, row, below = levels[z, y - 1], levels[z, y], levels[z, y + 1]
            out = response[z, y]
            for x in range(width - 2):
                twice = row[x + 1] + row[x + 1]
                xy = (above[x] - above[x + 2] - below[x] + below[x + 2]) * f32(0.25)
                xx, yy = row[x] + row[x + 2] - twice, above[x + 1] + below[x + 1] - twice
                out[x + 1] = (xx * yy - xy * xy) * gain

    peaks = np.zeros(width // 8 * 8 + 8, np.bool_)
    eights = peaks.view(np.uint64)
    found, zoom, least = 0, 2**octave, f32(FAINTEST**2)
    for z in range(1, count - 1):
        border = int(BORDER * SIGMAS[z]) + 1
        for y in range(border, height - border):
            above, row, below = response[z, y - 1], response[z, y], response[z, y + 1]
            finer, coarser = response[z - 1, y], response[z + 1, y]
            # The six nearest neighbours, without branches, leave few places to look at closely.
            for x in range(width - 2):
                here = row[x + 1]
                flat = (here > least) & (here > row[x]) & (here >= row[x + 2])
                flat &= (here > above[x + 1]) & (here >= below[x + 1])
                peaks[x + 1] = flat & (here > finer[x + 1]) & (here >= coarser[x + 1])
            x = border - 1
            while (x := x + 1) < width - border and found < len(blobs):
                if not eights[x >> 3]:
                    x |= 7
                if not peaks[x]:
                    continue
                here, highest = row[x], True
                for level in range(z - 1, z + 2):
                    for v in range(y - 1, y + 2):
                        for u in range(x - 1, x + 2):
                            highest &= here >= response[level, v, u]
                if highest:
                    blobs[found, 0] = (x + _vertex(row[x - 1], here, row[x + 1])) * zoom
                    blobs[found, 1] = (y + _vertex(above[x], here, below[x])) * zoom
                    between = _vertex(finer[x], here, coarser[x])
                    blobs[found, 2] = SIGMAS[z] * 2 ** (between / LEVELS) * zoom
                    # Large blobs outlast shrinking; a patch that the border cuts differs in a crop.
                    inside = min(x, y, width - 1 - x, height - 1 - y) * zoom / blobs[found, 2]
                    blobs[found, 3] = (
                        math.sqrt(here * blobs[found, 2]) * min(1, inside / REACH) ** 2
                    )
                    blobs[found, 4] = octave * count + z - 1
                    found += 1
    return found


@kernel
def _vertex(before: float, peak: float, after: float) -> float:
    """Where a parabola through three values peaks, from -0.5 to 0.5."""
    return (before - after) / (2 * (before + after - 2 * peak) - 1e-9)


@kernel
def favour_moving(blobs: Floats, width: int, height: int, box: Box, moved: Bytes) -> None:
    left, top, right, bottom = box
    for blob in range(len(blobs)):
        x = int(left + blobs[blob, 0] * (right - left) / width)
        y = int(top + blobs[blob, 1] * (bottom - top) / height)
        change = 0
        for v in range(max(y - 1, 0), min(y + 2, BOX_STEPS)):
            for u in range(max(x - 1, 0), min(x + 2, BOX_STEPS)):
                change += max(i32(moved[v, u]) - 1, 0)  # One level is coding noise.
        blobs[blob, 3] *= FIXED + (1 - FIXED) * min(1.0, change / (9 * MOVED))
