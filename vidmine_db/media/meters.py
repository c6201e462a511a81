"""The traces of sharpness, loudness and miniatures that are taken while a video decodes."""

import math
from array import array

import av
import numpy as np
from numpy.typing import NDArray

from vidmine_db.algorithms.compiled import f32, kernel
from vidmine_db.algorithms.duplicates import sound
from vidmine_db.algorithms.duplicates.detail import STEPS_AN_OCTAVE
from vidmine_db.algorithms.graphs.pictures import MINIATURE_RATE, MINIATURE_SIDE

TILES = 8
"""Tiles along each side. Each votes alone, so that a sharp logo cannot lift a blurred picture."""
LINES = 96
"""About this many rows are measured, however tall the frame."""
FAINT = 20.0
"""Grey levels of deviation at which a tile has half a vote. Fainter ones are mostly artefacts."""
NEAR, FAR = f32(1.6), f32(0.2)
"""The weights of the steps over one and three pixels in a slope. NEAR - 3 FAR is 1."""
BLACK = 32
"""Grey level up to which a margin is a bar and no part of the picture."""


class SharpnessMeter:
    """Builds `Facts.sharpness`."""

    def __init__(self) -> None:
        self._trace = bytearray()

    def feed(self, second: int, luma: NDArray[np.uint8]) -> None:
        self._hold(second)
        cycles = typical_frequency(np.ascontiguousarray(luma))
        self._trace.append(min(255, round(STEPS_AN_OCTAVE * math.log2(max(cycles, 1)))))

    def finish(self, seconds: float) -> bytes:
        self._hold(round(seconds))
        return bytes(self._trace)

    def _hold(self, until: int) -> None:
        """A frame stays on the screen until the next one."""
        self._trace += (self._trace[-1:] or b"\0") * (until - len(self._trace))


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


class LoudnessMeter:
    """Builds `Facts.loudness`."""

    def __init__(self) -> None:
        self._seconds = array("f")
        self._power = array("f")

    def feed(self, seconds: float, frame: av.AudioFrame) -> None:
        """Take a frame of sound whose middle is at `seconds`."""
        samples = frame.to_ndarray()
        if samples.dtype.kind != "f":
            full_scale = 2.0 ** (8 * samples.itemsize - 1)
            samples = samples.astype(np.float32) / full_scale - (samples.dtype.kind == "u")
        if samples.size:
            self._seconds.append(seconds)
            self._power.append(min(1.0, float(np.vdot(samples, samples)) / samples.size))

    def finish(self) -> bytes:
        """The trace, or nothing when all was silence."""
        if not self._power:
            return b""
        # Frames and steps do not line up, so take differences of the accumulated energy.
        middles = np.frombuffer(self._seconds, np.float32).astype(np.float64)
        lengths = np.gradient(middles) if len(middles) > 1 else np.ones(1) / sound.RATE
        energy = np.cumsum(np.r_[0, np.frombuffer(self._power, np.float32) * lengths])
        edges = np.r_[middles[0] - lengths[0] / 2, middles + lengths / 2]
        steps = np.arange(max(1, round(edges[-1] * sound.RATE)) + 1) / sound.RATE
        power = np.diff(np.interp(steps, edges, energy)) * sound.RATE
        decibels = 10 * np.log10(np.maximum(power, 10 ** (sound.FLOOR_DB / 10)))
        if decibels.max() <= sound.SILENCE_DB:
            return b""
        levels = np.rint((decibels - sound.FLOOR_DB) * sound.STEPS_A_DECIBEL)
        return bytes(levels.clip(0, 255).astype(np.uint8))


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
        self._shown = cell_means(luma, MINIATURE_SIDE)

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
def cell_means(luma: NDArray[np.uint8], side: int) -> NDArray[np.float32]:
    """The exact mean of each cell of a grid. OpenCV is ten times slower at fractional scales."""
    height, width = luma.shape
    means = np.empty((side, side), np.float32)
    columns = np.empty(width, np.float32)
    for row in range(side):
        top, bottom = row * height / side, (row + 1) * height / side
        for x in range(width):
            columns[x] = 0
        for y in range(int(top), min(height, int(bottom) + 1)):
            share, line = np.float32(min(y + 1, bottom) - max(y, top)), luma[y]
            for x in range(width):
                columns[x] += share * np.float32(line[x])
        for cell in range(side):
            left, right = cell * width / side, (cell + 1) * width / side
            first, last = int(left), min(width - 1, int(right))
            total = (first - left) * columns[first] + (right - last - 1) * columns[last]
            for x in range(first, last + 1):
                total += columns[x]
            means[row, cell] = total * side * side / (height * width)
    return means
