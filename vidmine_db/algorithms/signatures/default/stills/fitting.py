"""An image made into a moment of a video's trace, and how well it fits the stored moments."""

import math
from typing import NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray

from vidmine_db.algorithms.signatures.default.extractor import DefaultExtractor, shrink
from vidmine_db.algorithms.signatures.default.layout import BOX_STEPS, Bytes, Floats
from vidmine_db.algorithms.signatures.default.moments import CELLS
from vidmine_db.algorithms.signatures.default.placements import (
    Placement,
    compose,
    determinant,
    inverse,
)

LEAST_SHOWN = 0.25
"""The image must show this share of the video's cells."""
SLOPE_FLOOR = 3.0
"""Grey levels at which a slope counts half."""
BLURS = 1.5, 1.5, 0.8, 0.0
"""In cells, for each step of an alignment. More blur draws the image in from further away."""
LEAST_GAIN = 0.2
"""Alignment stops if the image explains less of a moment's contrast than this."""
PLACES = np.indices((CELLS, CELLS))[::-1] - (CELLS - 1) / 2
"""Each cell's x and y from the middle."""


class Fit(NamedTuple):
    """How well an image fits a moment."""

    misfit: float
    """The share of the moment's contrast that the image does not explain."""
    likeness: float
    """The correlation of the two pictures' slopes."""
    alike_cells: float
    """How many cells' worth of slope they have in common. A lamp at night has few."""
    at: int
    placement: Placement


class View(NamedTuple):
    """The cells that the trace would hold for an image, and which of them the image shows whole."""

    cells: Floats
    shown: NDArray[np.bool_]


class Projector:
    """Shows an image as a frame of one video. A placement is of the video in the image."""

    def __init__(self, image: Bytes, width: float, video_width: float, rough: Placement) -> None:
        self._size = DefaultExtractor.width, max(1, round(DefaultExtractor.width / video_width**2))
        self._video_width = video_width
        # Warping passes over pixels, so the image is first averaged down to the frame's scale.
        scale = min(1, math.sqrt(math.prod(self._size) / abs(determinant(rough)) / image.size))
        size = max(1, round(image.shape[1] * scale)), max(1, round(image.shape[0] * scale))
        self._image = cv2.resize(image, size, interpolation=cv2.INTER_AREA)
        self._to_image = _to_pixels(size, width)
        self._from_frame = inverse(_to_pixels(self._size, video_width))

    def best_fit(self, placement: Placement, moments: Bytes, *, exact: bool = False) -> Fit | None:
        """Among rows of a trace. Unless the placement is `exact`, a slight shift is excused."""
        fits, boxes = [], np.ascontiguousarray(moments[:, :4]).view(np.uint32)[:, 0]
        for box in np.unique(boxes):
            same = np.flatnonzero(boxes == box)
            if view := self._view(placement, moments[same[0], :4]):
                cells = _cells(moments[same])
                misfits = _misfits(view, cells, exact)
                at = int(misfits.argmin())
                fits.append(Fit(misfits[at], *_likeness(view, cells[at]), int(same[at]), placement))
        return min(fits, key=lambda fit: fit.misfit, default=None)

    def align(self, placement: Placement, moment: Bytes) -> Placement:
        """Move the image to where it fits a row of a trace best, by Gauss-Newton steps."""
        from_cells = self._from_cells(moment[:4])
        for blur in BLURS:
            if not (view := self._view(placement, moment[:4])):
                break
            own, other = (_blurred(it, blur) for it in (view.cells, _cells(moment)[0]))
            terms = np.array([np.ones_like(own), own, *_shifts(own)])[:, view.shown]
            _, gain, *step = np.linalg.lstsq(terms.T, other[view.shown])[0]
            if gain < LEAST_GAIN:
                break
            nudge = np.eye(2, 3) + np.reshape(step, (2, 3)) / gain
            placement = compose(compose(compose(inverse(from_cells), nudge), from_cells), placement)
        return placement

    def _view(self, placement: Placement, box: Bytes) -> View | None:
        """The image goes the way of a video's frames. None if it shows too little of the box."""
        to_image = compose(placement, self._to_image)
        cell = compose(self._from_cells(box), to_image)
        middles = np.tensordot(cell[:, :2], PLACES, 1).transpose(1, 2, 0) + cell[:, 2]
        half = (np.array(self._image.shape[::-1]) - 1) / 2
        shown = (np.abs(middles - half) < half - np.abs(cell[:, :2]).sum(1) / 2).all(2)
        shown[[0, -1]] = shown[:, [0, -1]] = False  # The rim may hold what lies around the picture.
        if shown.mean() < LEAST_SHOWN:
            return None
        warp, flags = compose(self._from_frame, to_image), cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
        frame = cv2.warpAffine(self._image, warp, self._size, None, flags, cv2.BORDER_REPLICATE)
        left, top, right, bottom = box
        picture = shrink(np.asarray(frame, np.uint8))[top:bottom, left:right].astype(np.float32)
        cells = cv2.resize(picture, (CELLS, CELLS), interpolation=cv2.INTER_AREA)
        return View(np.asarray(cells, np.float32), shown)

    def _from_cells(self, box: Bytes) -> Placement:
        left, top, right, bottom = box / BOX_STEPS - 0.5
        across, down = (right - left) / CELLS, (bottom - top) / CELLS
        shares = np.array([[across, 0, (left + right) / 2], [0, down, (top + bottom) / 2]])
        return np.asarray(shares * [[self._video_width], [1 / self._video_width]])


def _to_pixels(size: tuple[int, int], width: float) -> Placement:
    across, down = size
    return np.array([[across / width, 0, (across - 1) / 2], [0, down * width, (down - 1) / 2]])


def _cells(moments: Bytes) -> Floats:
    return moments[..., 4:].reshape(-1, CELLS, CELLS).astype(np.float32)


def _blurred(cells: Floats, sigma: float) -> Floats:
    return np.asarray(cv2.GaussianBlur(cells, (0, 0), sigma), np.float32) if sigma else cells


def _shifts(cells: Floats) -> list[Floats]:
    """How the cells change with each of a placement's six numbers."""
    return [slope * factor for slope in np.gradient(cells)[::-1] for factor in (*PLACES, 1)]


def _misfits(view: View, moments: Floats, exact: bool) -> Floats:
    """A grade is excused. So are a slight shift and zoom, unless the view is `exact`."""
    own, slopes = view.cells, np.gradient(view.cells)[::-1]
    excuses = [np.ones_like(own), own, (own - own.mean()) ** 2]
    excuses += [] if exact else [*slopes, (slopes * PLACES).sum(0)]
    basis = np.linalg.qr(np.array(excuses)[:, view.shown].T)[0]
    # A frame at the end of a moment is as like the next one, so each pair's mean is tried too.
    grey = moments[:, view.shown]
    grey = np.vstack([grey, (grey + np.vstack([grey[1:], grey[-1:]])) / 2])
    rest = (np.abs(grey - grey @ basis @ basis.T) ** 1.5).mean(1) ** (1 / 1.5)
    # The constant keeps a blank moment, which anything explains, from fitting best.
    return np.asarray(((rest + 0.1) / (grey.std(1) + 0.1)).reshape(2, -1).min(0), np.float32)


def _likeness(view: View, moment: Floats) -> tuple[float, float]:
    slopes = np.array([np.gradient(picture) for picture in (view.cells, moment)])[..., view.shown]
    own, other = slopes / (np.linalg.norm(slopes, axis=1, keepdims=True) + SLOPE_FLOOR)
    alike = float((own * other).sum())
    return alike / float(np.linalg.norm(own) * np.linalg.norm(other) + 1e-6), alike
