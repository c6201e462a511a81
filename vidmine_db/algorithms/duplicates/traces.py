"""What scaling, filters and compression leave in one of two like pictures, measured."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

import cv2
import numpy as np

from vidmine_db.algorithms.duplicates import textures
from vidmine_db.algorithms.duplicates.bands import BLOCK, FINE, FINEST, MIDDLE, TINY, Bands, Sums
from vidmine_db.algorithms.duplicates.differences import Levels
from vidmine_db.algorithms.duplicates.scaling import shrunk

CLEAR_LEAD = 0.5
"""A picture leads at a moment if it has this much more energy, in units of their difference."""
HOLLOW, HOLLOW_LEAD = 2.2, 1.5
"""A picture that was once smaller has lost its finest bands. Its source has this many times the
energy there, and a lead under this, where sharpening would only have scaled them."""
SHARPENING = (0, 0, 0.5, 1, 1.6, 2.1, 0, 0)
"""How a sharpening filter lifts each band. Of FFmpeg's `unsharp`, amount 0.15 is a gain of 5%."""
COARSE = (0, 0.15, 0.5, 0, 0, 0, 0, 0)
"""The same in only those bands that scaling down and up again leaves as they are."""
TOP = (0, 0, 0, 0, 0, 0.5, 1, 1.5)
"""How enlarging damps each band."""
SLIGHT_CHANGE = 3.0
"""Denoising and skipped blocks delay changes of under so many grey levels."""


@dataclass
class Traces:
    """Sums over pairs of frames of a and b, in constant memory."""

    scale: float = 1.0
    """How many times wider a is."""
    samples: int = 0
    bands: Bands = field(default_factory=Bands)
    """At the smaller size."""
    beyond: float = 0.0
    """The energy of their difference at the larger size, if they have two."""
    grids: Sums = field(default_factory=lambda: np.full((2, 2), TINY))
    grains: Sums = field(default_factory=lambda: np.zeros(2))
    misfits: Sums = field(default_factory=lambda: np.zeros(2))
    """The logarithm of their difference over each encoder's step. It is NaN if that is unknown."""
    changes: Sums = field(default_factory=lambda: np.zeros((3, 3)))
    """Products of three things in the cells: a slight change, a - b meanwhile, and its change."""
    most_apart: tuple[float, float] = (0.0, 0.0)
    """The greatest energy of the difference at any one time, and that time."""
    best_moments: list[tuple[float, float]] = field(default_factory=lambda: [(0.0, 0.0)] * 2)
    """For a and for b, the same among the times at which it leads."""

    def feed(self, seconds: float, a: Levels, b: Levels, steps: Sequence[float | None]) -> None:
        """Take the same frame from both files, each at its own size, and their encoders' steps."""
        self.samples += 1
        self.scale = (a.size / b.size) ** 0.5
        self.grids += [textures.grid(a), textures.grid(b)]
        self.grains += [textures.grain(a), textures.grain(b)]
        small, large = sorted((a, b), key=np.size)
        bands = Bands.of(shrunk(a, small.shape), shrunk(b, small.shape))
        self.bands = self.bands.plus(bands)
        self.misfits += [math.log((bands.tail + 0.1) / (it or math.nan)) for it in steps]
        if self.scale != 1:
            enlarged = cv2.resize(small, large.shape[::-1], interpolation=cv2.INTER_CUBIC)
            self.beyond += cv2.norm(enlarged, large, cv2.NORM_L2SQR) / large.size

        moment, middle = (bands.apart(MIDDLE), seconds), bands.lead(MIDDLE)
        self.most_apart = max(self.most_apart, moment)
        if abs(middle) > CLEAR_LEAD and middle * bands.lead(FINE) > 0:
            self.best_moments[middle < 0] = max(self.best_moments[middle < 0], moment)

    def feed_change(self, in_a: Levels, apart: Levels, apart_before: Levels) -> None:
        """Take how the cells of a have changed in a frame, and a - b after and before that."""
        flicker = apart - apart_before
        change = cv2.scaleAdd(flicker, -0.5, in_a)
        cv2.threshold(change, SLIGHT_CHANGE, 0, cv2.THRESH_TOZERO_INV, change)
        cv2.threshold(change, -SLIGHT_CHANGE, 0, cv2.THRESH_TOZERO, change)
        terms = np.array([change, apart + apart_before, flicker]).reshape(3, -1)
        self.changes += terms @ terms.T

    def reversed(self) -> "Traces":
        return replace(
            self,
            scale=1 / self.scale,
            bands=self.bands.reversed(),
            grids=self.grids[::-1],
            grains=self.grains[::-1],
            misfits=self.misfits[::-1],
            changes=self.changes * np.outer([1, -1, -1], [1, -1, -1]),
            best_moments=self.best_moments[::-1],
        )

    @property
    def equal(self) -> bool:
        return self.scale == 1 and self.bands.apart() < TINY * self.samples

    @property
    def one_is_hollow(self) -> bool:
        """Whether one picture has far less detail than its size allows, and the other has not."""
        both = self.bands, self.bands.reversed()
        return any(it.ratio(FINEST) > HOLLOW and it.lead(FINEST) < HOLLOW_LEAD for it in both)

    @property
    def blockiness(self) -> Sums:
        """For a and for b, how many times the edges of its blocks stand out."""
        return self.grids[:, 0] / self.grids[:, 1]

    @property
    def further_detail(self) -> float:
        """What the larger picture holds beyond the smaller, as a share of their fine bands."""
        further = max(0, self.beyond - self.bands.apart(slice(None)))
        return further / float(self.bands.energies[:2, FINE].sum() + TINY)

    def measures(self) -> Sums:
        """All of it, in terms that do not grow with length. After a change, fit the trees anew."""
        bands, samples = self.bands, self.samples
        a, b, apart = bands.energies / samples + TINY
        both, all_apart = a + b, apart.sum()
        (changed, ahead, livelier), (_, steady, _), (_, _, flicker) = self.changes
        larger, smaller = self.scale > 1, self.scale < 1
        sizes = (self.beyond / samples / all_apart, self.further_detail)
        measures: Sums = np.r_[
            # Compression takes about the same amount from every detail, and most from weak ones.
            ((a - b) / apart)[1:],
            [bands.lead(it, typical=True) for it in (MIDDLE, FINE)],
            (a / b)[1:],
            bands.shares[1:] / samples,
            bands.rounding,
            # A filter takes or adds a share.
            [bands.gain(tuple(it)) for it in (*np.eye(BLOCK)[1:-1], SHARPENING, COARSE, TOP)],
            bands.least_gain(SHARPENING),
            # Skipped blocks and denoising make slight changes late. Added grain flickers.
            [changed > 0, ahead / (changed + 1), livelier / (changed + 1)],
            [livelier / (flicker + 1), (flicker + 1) / (steady + 1)],
            self.grains / samples,
            self.blockiness,
            # An enlargement holds nothing beyond the smaller picture.
            self.scale,
            [it * side for it in sizes for side in (larger, smaller)],
            # How much they differ, and whose encoder errs by that much.
            [all_apart, apart[MIDDLE].sum() / apart[FINE].sum()],
            [both[it].sum() / all_apart for it in (MIDDLE, FINE)],
            both[FINEST].sum() / both[MIDDLE].sum(),
            np.isnan(self.misfits),
            np.nan_to_num(self.misfits / samples),
        ]
        return measures
