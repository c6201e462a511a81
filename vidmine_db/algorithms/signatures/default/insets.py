"""Finding a picture within the picture, whose points would be lost among those of its backdrop."""

import numpy as np
from numpy.typing import NDArray

from vidmine_db.algorithms.compiled import kernel
from vidmine_db.algorithms.signatures.default.layout import Bytes

STEP = 4
"""The least grey levels across an edge."""
LINES = 6
"""The strongest straight edges in each direction that are tried as sides."""
SMALLEST, LARGEST = 0.28, 0.8
"""An inset's sides, as shares of the picture's. Larger ones are found without this help."""
SHARE = 0.5
"""How much of each side must be an edge. Lower takes windows and doors too, at a keyframe each."""
LONGEST_SHAPE = 2.0
"""An inset is shaped like a video: one side is at most this many times the other."""
BORDER_COST = 0.08
"""Each side that lies on the picture's border, and so cannot show, adds this to `SHARE`."""
CHANCE = 0.35
"""Rectangles are ranked by how much more of their outline than this share is an edge."""


@kernel
def find_inset(picture: Bytes) -> tuple[int, int, int, int]:
    """The clearest rectangle as (left, top, right, bottom) in pixels, or four zeros."""
    height, width = picture.shape
    rows, along_rows = _straight_edges(picture)
    columns, along_columns = _straight_edges(np.ascontiguousarray(picture.T))
    best, inset = 0.0, (0, 0, 0, 0)
    for first in range(len(rows)):
        for second in range(len(rows)):
            top, bottom = rows[first], rows[second]
            if not SMALLEST * height <= bottom - top <= LARGEST * height:
                continue
            for third in range(len(columns)):
                for fourth in range(len(columns)):
                    left, right = columns[third], columns[fourth]
                    if not SMALLEST * width <= right - left <= LARGEST * width:
                        continue
                    shape = max(right - left, bottom - top) / min(right - left, bottom - top)
                    weakest, length, seen, sides = 1.0, 0, 0, 0
                    for side, line in enumerate((first, second, third, fourth)):
                        start, end = (left, right) if side < 2 else (top, bottom)
                        along = along_rows if side < 2 else along_columns
                        # Lines 0 and 1 are the picture's own borders, where no edge can show.
                        if line > 1:
                            edge = along[line, end] - along[line, start]
                            weakest = min(weakest, edge / (end - start))
                            length, seen, sides = length + end - start, seen + edge, sides + 1
                    needed = SHARE + BORDER_COST * (4 - sides)
                    if sides < 2 or shape > LONGEST_SHAPE or seen < needed * length:
                        continue
                    if weakest > needed / 2 and seen - CHANCE * length > best:
                        best, inset = seen - CHANCE * length, (left, top, right, bottom)
    return inset


@kernel
def _straight_edges(picture: Bytes) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
    """The two borders and the rows with most edge, and for each the running count of its edge."""
    height, width = picture.shape
    edges, totals = np.zeros((height, width), np.uint8), np.zeros(height, np.int64)
    for y in range(3, height - 3):
        total = np.int32(0)
        for x in range(width):
            above, below = np.int16(picture[y - 1, x]), np.int16(picture[y + 1, x])
            step = np.int16(abs(below - above))
            beside = max(
                np.int16(abs(above - np.int16(picture[y - 3, x]))),
                np.int16(abs(below - np.int16(picture[y + 3, x]))),
            )
            edges[y, x] = (step >= STEP) & (step > beside + (beside >> 1))
            total += edges[y, x]
        totals[y] = total

    lines, along = np.zeros(LINES + 2, np.int64), np.zeros((LINES + 2, width + 1), np.int64)
    lines[1] = height
    for line in range(2, LINES + 2):
        best = 0
        for y in range(height):
            if totals[y] > totals[best]:
                best = y
        lines[line] = best
        for x in range(width):
            along[line, x + 1] = along[line, x] + edges[best, x]
        for y in range(max(0, best - 2), min(height, best + 3)):
            totals[y] = 0
    return lines, along
