"""A whole video in very little space: the mean picture of every half second, in 16 by 16 cells.

Shrinking and compression hardly move such means, while a logo, a caption or a crop does. They do
not depend on the signature scheme.
"""

import numpy as np
from numpy.typing import NDArray

from vidmine_db.algorithms.compiled import kernel
from vidmine_db.algorithms.graphs.pictures import MINIATURE_RATE, MINIATURE_SIDE


class MiniatureMeter:
    """Builds `Facts.miniatures`."""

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
