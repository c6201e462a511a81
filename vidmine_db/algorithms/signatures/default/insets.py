"""Finding a picture within the picture, whose points would be lost among those of its backdrop."""

import cv2
import numpy as np
from numpy.typing import NDArray

from vidmine_db.algorithms.compiled import f32, kernel
from vidmine_db.algorithms.signatures.default.bars import Box
from vidmine_db.algorithms.signatures.default.layout import Bytes, Floats

MEMORY = 6
"""Edges are averaged over about this many keyframes: an inset's stay, and those of footage move."""
SHARPNESS = 1.5
"""An edge is this many times steeper than the picture on either side of it."""
STEP = 4
"""The least grey levels across an edge."""
LINES = 6
"""The strongest straight edges in each direction that are tried as sides."""
SMALLEST, LARGEST = 0.13, 0.8
"""An inset's sides, as shares of the picture's. Larger ones are found without this help."""
LEAST_AREA = 0.05
"""Of the picture."""
SHARE = 0.5
"""How much of each side must be an edge. Lower takes windows and doors too, at a keyframe each."""
LONGEST_SHAPE = 2.0
"""An inset is shaped like a video: one side is at most this many times the other."""
BORDER_COST = 0.07
"""Each side that lies on the picture's border, and so cannot show, adds this to `SHARE`."""
CHANCE = 0.35
"""Rectangles are ranked by how surely more than this share of their outline is an edge."""

Lines = NDArray[np.int64]


class InsetFinder:
    """Watches one video's keyframes for a rectangle of steady edges."""

    def __init__(self) -> None:
        self._steps: list[Floats] = []
        self._seen = 0

    def find(self, picture: Bytes) -> Box | None:
        """Take the next keyframe, and give its inset in pixels."""
        steps = [cv2.absdiff(side[2:], side[:-2]) for side in (picture, cv2.transpose(picture))]
        if not self._seen or steps[0].shape != self._steps[0].shape:
            self._steps, self._seen = [step.astype(np.float32) for step in steps], 0
        self._seen = min(self._seen + 1, MEMORY)
        for step, mean in zip(steps, self._steps, strict=True):
            cv2.accumulateWeighted(step, mean, 1 / self._seen)
        inset = _clearest(*_straight_edges(self._steps[0]), *_straight_edges(self._steps[1]))
        return inset if any(inset) else None


@kernel
def _clearest(rows: Lines, along_rows: Lines, columns: Lines, along_columns: Lines) -> Box:
    """The clearest rectangle as (left, top, right, bottom) in pixels, or four zeros."""
    height, width = rows[1], columns[1]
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
                    if (right - left) * (bottom - top) < LEAST_AREA * width * height:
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
                    clarity = (seen - CHANCE * length) / length**0.5
                    if weakest > needed / 2 and clarity > best:
                        best, inset = clarity, (left, top, right, bottom)
    return inset


@kernel
def _straight_edges(steps: Floats) -> tuple[Lines, Lines]:
    """The two borders and the rows with most edge, and for each the running count of its edge.

    Row y of `steps` is the difference between the picture's rows y and y + 2.
    """
    height, width = len(steps) + 2, steps.shape[1]
    edges, totals = np.zeros((height, width), np.uint8), np.zeros(height, np.int64)
    for y in range(2, height - 2):
        above, below = steps[y - 3 if y > 2 else y + 1], steps[y + 1 if y < height - 3 else y - 3]
        here, total = steps[y - 1], np.int32(0)
        for x in range(width):
            edges[y, x] = here[x] > max(f32(STEP), f32(SHARPNESS) * max(above[x], below[x]))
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
