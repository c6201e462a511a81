"""Harris points of a keyframe, and their 20-dimensional spatio-temporal descriptors."""

import cv2
import numpy as np
from numpy.typing import NDArray

from vidmine_db.algorithms.signatures.paper.keyframes import Keyframe, Picture

WIDTH = 176
"""Pixels. Every length below is at this width. Nothing that they measure needs a finer one."""
POINTS = 20
DERIVATIVE_SIGMA = 1.0
"""The Harris detector's gradients. More gives points that survive compression, and fewer."""
WINDOW_SIGMA = 2.0
"""The neighbourhood over which the detector sums gradients."""
HARRIS_K = 0.06
WEAKEST_CORNER = 0.05
"""(Grey levels a pixel)⁴. Weaker responses are noise in a flat picture."""
JET_SIGMA = 4.5
"""The scale of a descriptor. More is steadier, and tells scenes apart less well."""
JET_OFFSET = 6.0
"""The four jets lie this far from their point, across and down. Less makes them redundant."""
DIMENSIONS = 20

Floats = NDArray[np.float32]


def describe(keyframe: Keyframe) -> Floats:
    """A row for each point: four unit-length jets, two before the keyframe and two after."""
    points = harris_points(keyframe.picture)
    diagonal = np.array([[1, 1], [1, -1]]) * JET_OFFSET
    before = _jets(keyframe.before, np.stack([points - diagonal[0], points + diagonal[0]], 1))
    after = _jets(keyframe.after, np.stack([points - diagonal[1], points + diagonal[1]], 1))
    return np.hstack([before, after]).reshape(-1, DIMENSIONS)


def harris_points(picture: Picture) -> Floats:
    """Rows of (x, y), strongest first. Gradients are Gaussian, as in the improved detector."""
    smooth = cv2.GaussianBlur(picture.astype(np.float32), (0, 0), DERIVATIVE_SIGMA)
    dx = cv2.Sobel(smooth, -1, 1, 0, ksize=1, scale=0.5)
    dy = cv2.Sobel(smooth, -1, 0, 1, ksize=1, scale=0.5)
    xx, xy, yy = (cv2.GaussianBlur(p, (0, 0), WINDOW_SIGMA) for p in (dx * dx, dx * dy, dy * dy))
    response = xx * yy - xy * xy - HARRIS_K * (xx + yy) ** 2
    peaks = (response >= cv2.dilate(response, np.ones((5, 5), np.uint8))) & (
        response > WEAKEST_CORNER
    )
    border = round(JET_OFFSET + JET_SIGMA)
    y, x = (axis + border for axis in np.nonzero(peaks[border:-border, border:-border]))
    strongest = np.argsort(-response[y, x], kind="stable")[:POINTS]
    y, x = y[strongest], x[strongest]

    def summit(low: NDArray[np.floating], high: NDArray[np.floating]) -> Floats:
        bend = np.maximum(2 * response[y, x] - low - high, 1e-9)
        return np.asarray((high - low) / (2 * bend), np.float32)

    across = x + summit(response[y, x - 1], response[y, x + 1])
    down = y + summit(response[y - 1, x], response[y + 1, x])
    return np.stack([across, down], 1).astype(np.float32)


def _jets(picture: Picture, places: Floats) -> Floats:
    """(Ix, Iy, Ixy, Ixx, Iyy) at each (x, y), scaled to unit length, which cancels contrast."""
    reach = int(3 * JET_SIGMA)
    pixels = np.rint(places).astype(int)[..., None] + np.arange(-reach, reach + 1)
    u = (pixels - places[..., None]) / JET_SIGMA
    gauss = np.exp(-u * u / 2)
    # Derivatives of orders 0 to 2, the last two made blind to brightness.
    first, second = u * gauss, u * u * gauss
    gauss /= gauss.sum(-1, keepdims=True)
    first, second = (k - gauss * k.sum(-1, keepdims=True) for k in (first, second))
    kernels = np.stack([gauss * JET_SIGMA * np.sqrt(2 * np.pi), first, second], -2)
    columns = pixels[..., 0, :].clip(0, picture.shape[1] - 1)
    rows = pixels[..., 1, :].clip(0, picture.shape[0] - 1)
    patches = picture[rows[..., :, None], columns[..., None, :]]
    orders = kernels[..., 1, :, :] @ patches @ kernels[..., 0, :, :].swapaxes(-1, -2)
    jets = orders[..., [0, 1, 1, 0, 2], [1, 0, 1, 2, 0]]
    length = np.linalg.norm(jets, axis=-1, keepdims=True)
    return np.asarray(jets / np.maximum(length, 1e-3), np.float32)
