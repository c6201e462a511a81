"""Which of some decoded frames an image shows, judged by their pixels.

The decoder's process runs this, so it imports no compiled kernel.
"""

import math
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray

COARSE_PX, FINE_PX = 72, 200
"""Every frame is compared at the area of a square of the first side, and the best at the second."""
FINALISTS = 40
"""So many frames are compared finely. More can tell apart the moments of a stiller scene."""
BLUR = 0.9
"""σ in pixels. It hides how the image was scaled and compressed."""
RIM = 3
"""Pixels at the edge of the image and of the frame that are not compared."""
STEPS, SETTLED_PX = 8, 0.2
"""An alignment takes at most so many steps, and ends with one that is shorter than this."""
LEAST_GAIN = 0.2
"""Alignment stops if the image explains less of a picture's contrast than this."""
LOST = 0.4
"""With more misfit, a frame says nothing of where the image lies in the next."""
LEAST_SHOWN = 0.25
"""The image must show this share of the video's picture."""
SLOPE_FLOOR = 3.0
"""Grey levels at which a slope counts half."""

Grey = NDArray[np.uint8]
Floats = NDArray[np.float32]
Warp = NDArray[np.float64]
"""A 3×3 affine map between two pictures, each of which spans 0 to 1 in both directions."""


class Likeness(NamedTuple):
    """How alike the slopes of two pictures are."""

    correlation: float
    places: float
    """How many places' worth of slope they have in common. A lamp at night has few."""

    def reaches(self, least: "Likeness") -> bool:
        return self.correlation >= least.correlation and self.places >= least.places


class Frame(NamedTuple):
    """One of some frames, how it lies in an image, and how alike the two are."""

    at: int
    to_image: Warp
    likeness: Likeness


def likeness(own: Floats, other: Floats, shown: NDArray[np.bool_]) -> Likeness:
    slopes = np.array([np.gradient(picture) for picture in (own, other)])[..., shown]
    own, other = slopes / (np.linalg.norm(slopes, axis=1, keepdims=True) + SLOPE_FLOOR)
    alike = float((own * other).sum())
    return Likeness(alike / float(np.linalg.norm(own) * np.linalg.norm(other) + 1e-6), alike)


def shifts(picture: Floats) -> list[Floats]:
    """How a picture changes with each of the six numbers of an affine map about its middle."""
    y, x = (np.arange(side, dtype=np.float32) - (side - 1) / 2 for side in picture.shape)
    return [slope * by for slope in np.gradient(picture)[::-1] for by in (x, y[:, None], 1)]


def best_frame(image: Grey, to_image: Warp, frames: Sequence[Grey], start: int) -> Frame | None:
    """The frame that differs least from an image. `to_image` is roughly right for frame `start`."""
    coarse, fine = (_Template(image, to_image, frames[0], side) for side in (COARSE_PX, FINE_PX))
    if not coarse.shown.any() or fine.shown.mean() < LEAST_SHOWN:
        return None
    rough = sorted(_tracked(coarse, frames, start), key=lambda it: it[0])[:FINALISTS]
    fits = ((*fine.align(frames[at], drift), at) for _, drift, at in rough)
    _, drift, at = min(fits, key=lambda it: it[0])
    alike = likeness(fine.picture, fine.view(fine.scaled(frames[at]), drift), fine.shown)
    return Frame(at, to_image @ np.linalg.pinv(drift), alike)


def _tracked(
    template: "_Template", frames: Sequence[Grey], start: int
) -> Iterator[tuple[float, Warp, int]]:
    """Align each frame from where its neighbour lay, since the camera may move under a crop."""
    for order in range(start, len(frames)), range(start - 1, -1, -1):
        drift = np.eye(3)
        for at in order:
            misfit, drift = template.align(frames[at], drift)
            yield misfit, drift, at
            if misfit > LOST:
                drift = np.eye(3)


class _Template:
    """An image laid over a video's frame, at one scale. A drift moves it within the frame."""

    def __init__(self, image: Grey, to_image: Warp, frame: Grey, side: int) -> None:
        covered = image.size * abs(np.linalg.det(to_image))
        scale = math.sqrt(min(side**2, covered, frame.size) / frame.size)
        self._size = _scaled_size(frame, scale)
        self._to_pixels = _to_pixels(self._size)
        self._from_pixels = np.linalg.inv(self._to_pixels)
        # Warping passes over pixels, so the image is first averaged down to this scale.
        size = _scaled_size(image, min(1, math.sqrt(math.prod(self._size) / covered)))
        image = cv2.resize(image, size, interpolation=cv2.INTER_AREA)  # type: ignore[assignment]
        warp = _to_pixels(size) @ to_image @ self._from_pixels
        self.picture = _blurred(self._warped(image.astype(np.float32), warp))
        inside = self._warped(np.ones_like(image), warp, cv2.BORDER_CONSTANT)
        self.shown = cv2.erode(inside, np.ones((2 * RIM + 1,) * 2, np.uint8), borderValue=0) > 0
        # A grade and a difference in sharpness are excused.
        own = self.picture
        excuses = [np.ones_like(own), (own - own.mean()) ** 2, cv2.Laplacian(own, -1)]
        self._terms = np.array([own, *shifts(own), *excuses])[:, self.shown]
        self._solver = np.linalg.pinv(self._terms @ self._terms.T.astype(float), 1e-12)
        self._middle = np.eye(3)
        self._middle[:2, 2] = (np.array(self._size) - 1) / 2

    def scaled(self, frame: Grey) -> Floats:
        small = cv2.resize(frame, self._size, interpolation=cv2.INTER_AREA)
        return _blurred(small.astype(np.float32))

    def view(self, scaled: Floats, drift: Warp) -> Floats:
        return np.asarray(self._warped(scaled, self._to_pixels @ drift @ self._from_pixels))

    def align(self, frame: Grey, drift: Warp) -> tuple[float, Warp]:
        """By Gauss-Newton steps. Also gives the share of the frame's contrast that is left over."""
        scaled = self.scaled(frame)
        from_middle = self._from_pixels @ self._middle
        to_middle = np.linalg.inv(from_middle)
        for _ in range(STEPS):
            seen = self.view(scaled, drift)[self.shown]
            weights = self._solver @ (self._terms @ seen)
            if weights[0] < LEAST_GAIN:
                break
            step = np.zeros((3, 3))
            step[:2] = weights[1:7].reshape(2, 3) / weights[0]
            drift = drift @ from_middle @ (np.eye(3) - step) @ to_middle
            if (np.abs(step) @ self._middle[:, 2]).max() < SETTLED_PX:
                break
        rest = np.abs(seen - weights.astype(np.float32) @ self._terms).mean()
        # The constant keeps a blank frame, which anything explains, from fitting best.
        return float((rest + 0.1) / (seen.std() + 0.1)), drift

    def _warped(self, picture: Any, warp: Warp, border: int = cv2.BORDER_REPLICATE) -> Any:
        flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
        return cv2.warpAffine(picture, warp[:2], self._size, None, flags, border)


def _scaled_size(picture: Grey, scale: float) -> tuple[int, int]:
    return max(2, round(picture.shape[1] * scale)), max(2, round(picture.shape[0] * scale))


def _to_pixels(size: tuple[int, int]) -> Warp:
    return np.array([[size[0], 0, -0.5], [0, size[1], -0.5], [0, 0, 1]])


def _blurred(picture: Floats) -> Floats:
    return np.asarray(cv2.GaussianBlur(picture, (5, 5), BLUR), np.float32)
