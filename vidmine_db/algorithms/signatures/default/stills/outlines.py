"""The rectangles in an image that could be a video's whole frame, as a player in a screenshot."""

from itertools import combinations, product

import cv2
import numpy as np
from numpy.typing import NDArray

from vidmine_db.algorithms.signatures.default.layout import Bytes

STEP = 6
"""Grey levels between two neighbours that make an edge."""
LINES = 8
"""So many rows with the most edge, and as many columns, are tried as sides."""
LEAST_EDGE = 0.5
"""Each side must be an edge along this share of it, or else the image's border."""
LEAST_AREA = 0.06
"""Of the image."""

Outline = tuple[float, float, float, float]
"""Left, top, right and bottom, as shares of the image."""


def find_outlines(image: Bytes) -> list[Outline]:
    """Those with the clearest sides come first, and so the whole image before all."""
    (rows, across), (columns, down) = _lines(image), _lines(np.ascontiguousarray(image.T))
    found = []
    for (top, bottom), (left, right) in product(combinations(rows, 2), combinations(columns, 2)):
        width, height = right - left, bottom - top
        if width * height >= LEAST_AREA * image.size:
            sides = [(across[y, right] - across[y, left]) / width for y in (top, bottom)]
            sides += [(down[x, bottom] - down[x, top]) / height for x in (left, right)]
            if min(sides) >= LEAST_EDGE:
                found.append((min(sides), width * height, left, top, right, bottom))
    size = image.shape[::-1] * 2
    return [tuple(np.divide(it[2:], size).tolist()) for it in sorted(found, reverse=True)]


def _lines(image: Bytes) -> tuple[list[int], NDArray[np.int64]]:
    """The likeliest lines between rows, and for every line a running count of its edge pixels."""
    steps = np.asarray(cv2.absdiff(image[1:], image[:-1]))
    edges = np.pad(steps >= STEP, ((1, 1), (0, 0)), constant_values=True)
    # A blurred edge spans two lines, of which the stronger is taken.
    strength = np.pad(np.sqrt(steps, dtype=np.float32).sum(1), 1)
    peaks = 1 + np.flatnonzero((strength[1:-1] > strength[:-2]) & (strength[1:-1] >= strength[2:]))
    best = peaks[np.argsort(-edges[peaks].sum(1), kind="stable")[:LINES]]
    return sorted([0, *best.tolist(), len(image)]), np.pad(edges.cumsum(1), ((0, 0), (1, 0)))
