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
from vidmine_db.algorithms.signatures.default.stills.pixels import (
    LEAST_GAIN,
    LEAST_SHOWN,
    Likeness,
    likeness,
    shifts,
)

RIVAL = 2.0
"""A moment with up to this many times the least misfit could be the true one."""
PAN_STRIDE = 3
"""Moments between those that are tried along a pan."""
BLURS = 1.5, 1.5, 0.8, 0.0
"""In cells, for each step of an alignment. More blur draws the image in from further away."""
PLACES = np.indices((CELLS, CELLS))[::-1] - (CELLS - 1) / 2
"""Each cell's x and y from the middle."""


class Fit(NamedTuple):
    """How well an image fits a moment."""

    misfit: float
    """The share of the moment's contrast that the image does not explain."""
    likeness: Likeness
    at: int
    placement: Placement
    rivals: tuple[int, int]
    """The first and the last of the moments that fit nearly as well."""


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
        boxes = np.ascontiguousarray(moments[:, :4]).view(np.uint32)[:, 0]
        misfits, views = np.full(len(moments), np.inf), {}
        for box in np.unique(boxes):
            same = np.flatnonzero(boxes == box)
            if view := self._view(placement, moments[same[0], :4]):
                misfits[same], views[box] = _misfits(view, _cells(moments[same]), exact), view
        if not views:
            return None
        at = int(misfits.argmin())
        view, rivals = views[boxes[at]], np.flatnonzero(misfits <= RIVAL * misfits[at]).tolist()
        alike = likeness(view.cells, _cells(moments[at])[0], view.shown)
        return Fit(misfits[at], alike, at, placement, (rivals[0], rivals[-1]))

    def align(self, placement: Placement, moment: Bytes) -> Placement:
        """Move the image to where it fits a row of a trace best, by Gauss-Newton steps."""
        from_cells = self._from_cells(moment[:4])
        for blur in BLURS:
            if not (view := self._view(placement, moment[:4])):
                break
            own, other = (_blurred(it, blur) for it in (view.cells, _cells(moment)[0]))
            terms = np.array([np.ones_like(own), own, *shifts(own)])[:, view.shown]
            _, gain, *step = np.linalg.lstsq(terms.T, other[view.shown])[0]
            if gain < LEAST_GAIN:
                break
            nudge = np.eye(2, 3) + np.reshape(step, (2, 3)) / gain
            placement = compose(compose(compose(inverse(from_cells), nudge), from_cells), placement)
        return placement

    def with_panned_rivals(self, fit: Fit, moments: Bytes) -> Fit:
        """A crop hides a pan, so further moments may fit as well once the image is moved along."""
        ends = []
        for end, stride in zip(fit.rivals, (-PAN_STRIDE, PAN_STRIDE), strict=True):
            placement = fit.placement
            for at in range(end + stride, len(moments) if stride > 0 else -1, stride):
                placement = self.align(placement, moments[at])
                panned = self.best_fit(placement, moments[at : at + 1])
                if not panned or panned.misfit > RIVAL * fit.misfit:
                    break
                end = at
            ends.append(end)
        return fit._replace(rivals=(ends[0], ends[1]))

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
