"""Reading two videos' traces at the same places of the picture that both show."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from vidmine_db.algorithms.compiled import f32, i32, kernel
from vidmine_db.algorithms.signatures.default.geometry import box_of
from vidmine_db.algorithms.signatures.default.layout import Bytes, Floats, Unpacked
from vidmine_db.algorithms.signatures.default.moments import CELLS
from vidmine_db.algorithms.signatures.default.overlap import overlap
from vidmine_db.algorithms.signatures.default.placements import Placement, compose, inverse

GRID = 16
"""Places along each side of the shared part at which the traces are read."""
BLUR = 0.8
"""The σ over which a place is averaged, in the coarser cells. Less leaves moiré, and more
makes the moments of one scene alike."""
LEAST_SHARED = 0.4
"""The shared part must be this much of one of the two pictures."""

DOWN, ACROSS = np.linspace(-1, 1, GRID, dtype=np.float32)[np.indices((GRID, GRID)).reshape(2, -1)]
"""The grid's places, row by row."""
TAPS = (3, GRID * GRID)
"""For each place: the cell up and to the left of it, and how far across and down from that."""
_CELLS_APART = np.subtract.outer(np.arange(CELLS), np.arange(CELLS)).astype(np.float32)

Windows = NDArray[np.float64]
"""Placements of the grid in a video's frame: one for all its moments, or one for each."""


@dataclass
class View:
    """One video's trace, seen through the grid."""

    video: Unpacked
    windows: Windows
    blur: tuple[Floats, Floats]
    """Matrices that blur the cells across and down."""
    inside: Floats
    """1 at the places that lie in both pictures, and 0 at the others."""

    def cells(self, moments: NDArray[np.int64]) -> tuple[Bytes, Floats]:
        """The boxes and the blurred pictures at some moments."""
        rows = self.video.moments[moments]
        cells = rows[:, 4:].astype(np.float32).reshape(-1, CELLS)
        blurred = self.blur[1] @ (cells @ self.blur[0].T).reshape(-1, CELLS, CELLS)
        return rows, blurred.reshape(len(rows), -1)

    def read(self, moments: NDArray[np.int64]) -> Floats:
        """Grey levels, a row a moment and a column a place. Past either end, the end repeats."""
        moments = np.minimum(np.maximum(moments, 0), len(self.video.moments) - 1)
        return _read(self.video.width, *self.cells(moments), moments, self.windows)


def shared_views(
    a: Unpacked, b: Unpacked, placement: Placement, at_a: int, at_b: int
) -> tuple[View, View] | None:
    """Lay a grid over what both show at these moments. None if that is little."""
    shared = overlap(a, b, placement, at_a, at_b)
    if max(shared.share_a, shared.share_b) < LEAST_SHARED:
        return None
    half_a = np.array(box_of(a.moments[at_a], a.width))
    half_b = np.array(box_of(b.moments[at_b], b.width))
    # The finer trace is blurred down to the coarser, and both down to the grid.
    low, high = shared.outline.min(0), shared.outline.max(0)
    cell_a, cell_b = 2 * half_a / CELLS, 2 * half_b / CELLS
    coarser = np.maximum(cell_a, np.sqrt(inverse(placement)[:, :2] ** 2 @ cell_b**2))
    reach = (high - low) / 2 - coarser
    if reach.min() <= 0:
        return None
    coarser = np.maximum(coarser, reach * 2 / GRID)
    window_a = np.column_stack([np.diag(reach), (low + high) / 2])
    window_b = compose(window_a, placement)
    in_b = window_b[:, :2] @ (ACROSS, DOWN) + window_b[:, 2:]
    coarser_in_b = np.sqrt(placement[:, :2] ** 2 @ coarser**2)
    inside = (half_b - coarser_in_b / 2 > np.abs(in_b).T).all(1).astype(np.float32)
    return (
        View(a, window_a[None], _blurs(coarser / cell_a), inside),
        View(b, window_b[None], _blurs(coarser_in_b / cell_b), inside),
    )


def _blurs(cells: NDArray[np.float64]) -> tuple[Floats, Floats]:
    # The cells' own width, and reading between them, already blur with a variance of a quarter.
    variance = np.maximum((BLUR * cells) ** 2 - 0.25, 0.01).astype(np.float32)
    bells = np.exp(np.maximum(-(_CELLS_APART**2) / (2 * variance[:, None, None]), -30))
    across, down = bells / bells.sum(2, keepdims=True)
    return across, down


@kernel
def _read(
    width: float, boxes: Bytes, cells: Floats, moments: NDArray[np.int64], windows: Windows
) -> Floats:
    grey, taps = np.empty((len(moments), GRID * GRID), np.float32), np.empty(TAPS, np.float32)
    for row, at in enumerate(moments):
        moved = row == 0 or len(windows) > 1
        for side in range(4):
            moved |= boxes[row, side] != boxes[row - 1, side]
        if moved:
            aim(boxes[row], width, windows[min(at, len(windows) - 1)], taps)
        sample(cells[row], taps, grey[row])
    return grey


@kernel
def aim(box: Bytes, width: float, window: Placement, taps: Floats) -> None:
    """Fill `taps` with where the grid's places lie among the cells of a box."""
    half_x, half_y = box_of(box, width)
    per_x, per_y, middle = CELLS / (2 * half_x), CELLS / (2 * half_y), (CELLS - 1) / 2
    xx, xy, x0 = f32(window[0, 0] * per_x), f32(window[0, 1] * per_x), window[0, 2] * per_x + middle
    yx, yy, y0 = f32(window[1, 0] * per_y), f32(window[1, 1] * per_y), window[1, 2] * per_y + middle
    for spot in range(GRID * GRID):
        x = min(max(xx * ACROSS[spot] + xy * DOWN[spot] + f32(x0), f32(0)), f32(CELLS - 1.001))
        y = min(max(yx * ACROSS[spot] + yy * DOWN[spot] + f32(y0), f32(0)), f32(CELLS - 1.001))
        u, v = np.floor(x), np.floor(y)
        taps[0, spot], taps[1, spot], taps[2, spot] = v * f32(CELLS) + u, x - u, y - v


@kernel
def sample(cells: Floats, taps: Floats, grey: Floats) -> None:
    """Fill `grey` with one moment's picture at the grid's places. Its cells are in one row."""
    for spot in range(GRID * GRID):
        at, one, row = np.uint64(np.uint32(i32(taps[0, spot]))), np.uint64(1), np.uint64(CELLS)
        upper = cells[at] + (cells[at + one] - cells[at]) * taps[1, spot]
        lower = cells[at + row] + (cells[at + row + one] - cells[at + row]) * taps[1, spot]
        grey[spot] = upper + (lower - upper) * taps[2, spot]
