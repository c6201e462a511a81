"""The part of the picture that two videos both show, and where it lies in each."""

from collections.abc import Iterator
from itertools import pairwise, product
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from vidmine_db.algorithms.signatures.default.geometry import box_of
from vidmine_db.algorithms.signatures.default.layout import BOX_STEPS, Unpacked
from vidmine_db.algorithms.signatures.default.placements import (
    Placement,
    angle_of,
    determinant,
    inverse,
)
from vidmine_db.algorithms.signatures.scheme import Box

LEAST_TILT = 1.5
"""Degrees. An angle this near a quarter turn is within the error of a fit, and is rounded to it."""
CORNERS = np.array([(-1, -1), (1, -1), (1, 1), (-1, 1)])

Outline = NDArray[np.float64]
"""Rows of (x, y) around a convex shape."""


class Overlap(NamedTuple):
    """What two pictures have in common, as the first of them has it."""

    outline: Outline
    share_a: float
    """Of the first picture, bars aside."""
    share_b: float


def overlap(
    a: Unpacked, b: Unpacked, placement: Placement, at_a: int, at_b: int, *, to_bars: bool = False
) -> Overlap:
    """At one moment of each. A box lies up to a step inside its bars, which `to_bars` adds to b."""
    box_b = b.moments[at_b]
    half_a, half_b = box_of(a.moments[at_a], a.width), box_of(box_b, b.width)
    margin = (box_b[:2] > 0) * (b.width, 1 / b.width) / BOX_STEPS * to_bars
    back = inverse(placement)
    other = (CORNERS * (half_b + margin)) @ back[:, :2].T + back[:, 2]
    outline = other.tolist()
    for axis, sign in product((0, 1), (-1, 1)):
        outline = list(_clipped(outline, axis, sign, half_a[axis]))
    area = abs(sum(x * v - y * u for (x, y), (u, v) in pairwise(outline + outline[:1]))) / 2
    share_a = area / (4 * half_a[0] * half_a[1])
    share_b = area * abs(determinant(placement)) / (4 * half_b[0] * half_b[1])
    return Overlap(np.array(outline or [(0, 0)]), min(share_a, 1.0), share_b)


def _clipped(
    outline: list[list[float]], axis: int, sign: int, most: float
) -> Iterator[list[float]]:
    """The corners of the part that lies within one side of a box.

    OpenCV's intersection of polygons fails where sides nearly coincide, as in a plain copy.
    """
    for start, end in pairwise(outline + outline[:1]):
        over_start, over_end = sign * start[axis] - most, sign * end[axis] - most
        if over_start <= 0:
            yield start
        if over_start * over_end < 0:
            share = over_start / (over_start - over_end)
            yield [p + (q - p) * share for p, q in zip(start, end, strict=True)]


def link_fields(
    a: Unpacked, b: Unpacked, placement: Placement, at_a: int, at_b: int
) -> dict[str, Any]:
    """What a `SequenceLink` says of how b shows a's picture at these moments."""
    in_a = overlap(a, b, placement, at_a, at_b, to_bars=True)
    in_b = overlap(b, a, inverse(placement), at_b, at_a, to_bars=True)
    angle = angle_of(placement)
    square = 90 * round(angle / 90)
    return {
        "mirrored": determinant(placement) < 0,
        "angle": float(square) if abs(angle - square) < LEAST_TILT else angle,
        "shown_a": in_a.share_a,
        "shown_b": in_b.share_a,
        "box_a": _box_around(in_a.outline, a),
        "box_b": _box_around(in_b.outline, b),
    }


def _box_around(outline: Outline, video: Unpacked) -> Box:
    """An outline's bounds, as shares of the video's whole frame."""
    shares = np.clip(outline * (1 / video.width, video.width) + 0.5, 0, 1)
    (left, top), (right, bottom) = shares.min(0).tolist(), shares.max(0).tolist()
    return left, top, right, bottom
