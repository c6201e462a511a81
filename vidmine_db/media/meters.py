"""What is measured while a video decodes: its detail, its miniatures and whether it is silent."""

import math
from array import array
from statistics import fmean

import av
import numpy as np
from numpy.typing import NDArray

from vidmine_db.algorithms.compiled import f32, kernel
from vidmine_db.algorithms.graphs.pictures import MINIATURE_RATE, MINIATURE_SIDE

TILES = 8
"""Tiles along each side. Each votes alone, so that a sharp logo cannot lift a blurred picture."""
LINES = 96
"""About this many rows are measured, however tall the frame."""
FAINT = 20.0
"""Grey levels of deviation at which a tile has half a vote. Fainter ones are mostly artefacts."""
NEAR, FAR = f32(1.6), f32(0.2)
"""The weights of the steps over one and three pixels in a slope. NEAR - 3 FAR is 1."""
SILENT_POWER = 10**-6.5
"""Sound that never rises above this share of full scale, -65 dB, is silence."""
BLACK = 32
"""Grey level up to which a margin is a bar and no part of the picture."""


class DetailMeter:
    """Builds `Facts.detail`: the typical spatial frequency of the picture's textured parts.

    It is in cycles across the picture. Shrinking and strong compression lower it, and enlarging
    does not bring it back. It depends on what is shown, so it only ranks copies of one footage.
    """

    def __init__(self) -> None:
        self._logarithms = array("f")

    def feed(self, luma: NDArray[np.uint8]) -> None:
        """Take a picture of each second. A blank one counts for nothing."""
        if (cycles := typical_frequency(np.ascontiguousarray(luma))) > 1:
            self._logarithms.append(math.log(cycles))

    def finish(self) -> float:
        return math.exp(fmean(self._logarithms)) if self._logarithms else 0.0


@kernel
def typical_frequency(luma: NDArray[np.uint8]) -> float:
    """The weighted geometric mean, over tiles, of the r.m.s. frequency in cycles a picture."""
    height, width = luma.shape
    top, left = height // 2, width // 2
    for y in range(0, height, max(1, height // LINES)):
        for x in range(left):
            if max(luma[y, x], luma[y, width - 1 - x]) > BLACK:
                left = x
                break
    for y in range(top):
        lit = 0
        for x in range(0, width, 4):
            lit |= max(luma[y, x], luma[height - 1 - y, x]) > BLACK
        if lit:
            top = y
            break
    # Two more pixels keep the bars' edges out.
    top, left = top + 2, left + 2
    tile_height, tile_width = (height - 2 * top - 2) // TILES, (width - 2 * left - 2) // TILES
    if min(tile_height, tile_width) < 2:
        return 0.0

    stride = max(1, tile_height * TILES // LINES) | 1  # Odd, to be out of step with codec blocks.
    total = votes = 0.0
    for tile in range(TILES * TILES):
        x0, y0 = left + tile % TILES * tile_width, top + tile // TILES * tile_height
        count = level = square = crossed = 0.0
        for y in range(y0, y0 + tile_height, stride):
            row, before = luma[y, x0:], luma[y, x0 - 1 :]
            above, below, further = luma[y - 1, x0:], luma[y + 1, x0:], luma[y + 2, x0:]
            row_level = row_square = row_crossed = f32(0)
            for x in range(tile_width):
                value = f32(row[x])
                row_level += value
                row_square += value * value
                # Steps of one pixel alone understate fine detail, which would reward enlarging.
                across = NEAR * (f32(row[x + 1]) - value)
                across -= FAR * (f32(row[x + 2]) - f32(before[x]))
                down = NEAR * (f32(below[x]) - value)
                down -= FAR * (f32(further[x]) - f32(above[x]))
                # The edge of a codec's block is a step in one direction only, and adds nothing.
                row_crossed += abs(across * down)
            count += tile_width
            level, square, crossed = level + row_level, square + row_square, crossed + row_crossed
        variance = square / count - (level / count) ** 2
        slope = math.pi * crossed / count * (width - 2 * left + 4) * (height - 2 * top + 4)
        if variance > 1 and slope > 0:
            vote = variance / (variance + FAINT**2)
            total += vote * math.log(slope / variance) / 2
            votes += vote
    return math.exp(total / votes) / (2 * math.pi) if votes else 0.0


def is_audible(frame: av.AudioFrame) -> bool:
    """Whether a frame of sound rises above silence."""
    samples = frame.to_ndarray()
    if samples.dtype.kind != "f":
        full_scale = 2.0 ** (8 * samples.itemsize - 1)
        samples = samples.astype(np.float32) / full_scale - (samples.dtype.kind == "u")
    return float(np.vdot(samples, samples)) > SILENT_POWER * samples.size


class MiniatureMeter:
    """Builds `Facts.miniatures`: the mean picture of every half second, in 16 by 16 cells.

    Shrinking and compression hardly move such means, while a logo, a caption or a crop does.
    """

    def __init__(self) -> None:
        self._trace = bytearray()
        self._shown: NDArray[np.float32] | None = None
        self._sum = np.zeros((MINIATURE_SIDE, MINIATURE_SIDE), np.float32)
        self._steps = 0
        self._filled = 0.0

    def feed(self, seconds: float, luma: NDArray[np.uint8]) -> None:
        self._hold(seconds)
        self._shown = cell_means(luma, luma.shape[1], MINIATURE_SIDE)

    def finish(self, seconds: float) -> bytes:
        self._hold(np.ceil(seconds * MINIATURE_RATE) / MINIATURE_RATE)
        return bytes(self._trace)

    def _hold(self, until: float) -> None:
        """A frame stays on the screen until the next one."""
        if self._shown is None:
            return
        while (reached := until * MINIATURE_RATE - self._steps) >= 1:
            mean = self._sum + (1 - self._filled) * self._shown
            self._trace += (mean + 0.5).astype(np.uint8).tobytes()
            self._sum[:], self._filled = 0, 0.0
            self._steps += 1
        if reached > self._filled:
            self._sum += (reached - self._filled) * self._shown
            self._filled = reached


@kernel
def cell_means(rows: NDArray[np.uint8], width: int, side: int) -> NDArray[np.float32]:
    """The exact mean of each cell of a grid. OpenCV is ten times slower at fractional scales.

    The rows may be padded beyond `width`, as a decoder leaves them.
    """
    height = len(rows)
    means = np.empty((side, side), np.float32)
    columns, sums = np.zeros(width + 1, np.float32), np.empty(width, np.uint16)
    # An edge of a cell lies after so many whole pixels, and this part of the next.
    whole, parts = np.empty(side + 1, np.uint32), np.empty(side + 1, np.float32)
    for edge in range(side + 1):
        whole[edge], parts[edge] = edge * width // side, edge * width % side / side
    unit = f32(side * side / (height * width))
    for row in range(side):
        top, bottom = row * height // side, (row + 1) * height // side
        above, below = f32(row * height % side / side), f32((row + 1) * height % side / side)
        first, after = rows[top], rows[min(bottom, height - 1)]
        for x in range(width):
            columns[x] = below * f32(after[x]) - above * f32(first[x])
        # Sums of 16 bits are the quickest, and hold 256 lines.
        for start in range(top, bottom, 256):
            for x in range(width):
                sums[x] = 0
            for y in range(start, min(bottom, start + 256)):
                line = rows[y]
                for x in range(width):
                    sums[x] = np.uint16(sums[x] + line[x])
            for x in range(width):
                columns[x] += f32(sums[x])
        for cell in range(side):
            at, end = whole[cell], whole[cell + 1]
            total = parts[cell + 1] * columns[end] - parts[cell] * columns[at]
            while at < end:
                total += columns[at]
                at += np.uint32(1)
            means[row, cell] = total * unit
    return means
