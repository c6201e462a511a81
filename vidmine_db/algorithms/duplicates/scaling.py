"""Shrink a picture exactly as FFmpeg does by default, so that a copy can be held against it."""

from functools import lru_cache
from typing import cast

import cv2
import numpy as np
from scipy.sparse import csr_array

from vidmine_db.algorithms.duplicates.differences import Levels

PIECE = 16
"""So many new lines are made in one product of matrices."""


def shrunk(picture: Levels, shape: tuple[int, ...]) -> Levels:
    """The picture with `shape` rows and columns. OpenCV's own bicubic filter does not smooth."""
    if picture.shape == shape:
        return picture
    for old, new in zip(picture.shape, shape, strict=True):
        lines = np.empty((new, picture.shape[1]), np.float32)
        for made, used, weights in _pieces(old, new):
            np.matmul(weights, picture[used], out=lines[made])
        picture = cast(Levels, cv2.transpose(lines))
    return picture


@lru_cache(maxsize=256)
def _pieces(old: int, new: int) -> list[tuple[slice, slice, Levels]]:
    """Some new lines, the old ones that they draw on, and the weights. The rest would be zeros."""
    weights, pieces = _weights(old, new), []
    for start in range(0, new, PIECE):
        made = slice(start, start + PIECE)
        used = slice(weights[made].indices.min(), weights[made].indices.max() + 1)
        pieces.append((made, used, weights[made, used].toarray()))
    return pieces


def _weights(old: int, new: int) -> csr_array:
    """A row for each new pixel along one side, and a column for each old one."""
    step = max(1, old / new)
    centres = (np.arange(new)[:, None] + 0.5) * old / new - 0.5
    reach = int(2 * step) + 2
    taps = np.floor(centres).astype(int) + np.arange(-reach, reach + 1)
    x = np.abs(taps - centres) / step
    near, far = (1.4 * x - 2.4) * x * x + 1, -0.6 * (x - 1) * (x - 2) ** 2
    weights = np.select([x < 1, x < 2], [near, far])
    weights = (weights / weights.sum(1, keepdims=True)).astype(np.float32)
    rows, columns = weights.nonzero()
    places = rows, taps[rows, columns].clip(0, old - 1)
    return csr_array((weights[rows, columns], places), (new, old))


def halved(picture: Levels) -> Levels:
    return shrunk(picture, tuple((side + 1) // 2 for side in picture.shape))
