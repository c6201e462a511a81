"""Which of two like pictures can be made from the other.

A plain copy is its source, scaled by an ordinary filter and compressed. Compression rounds weak
detail away, so the copy has less energy than its source, by at least the energy of their
difference: the source leads. A file that was sharpened, enlarged, denoised, or made blocky or
grainy can lead a copy of their common original too, so the trace of each is looked for.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

import cv2
import numpy as np

from vidmine_db.algorithms.duplicates import textures
from vidmine_db.algorithms.duplicates.bands import FINE, FINEST, MIDDLE, TINY, Bands, Sums
from vidmine_db.algorithms.duplicates.differences import Levels
from vidmine_db.algorithms.duplicates.outcomes import Finding
from vidmine_db.algorithms.duplicates.scaling import halved, shrunk

CLEAR_LEAD, ENLARGED_LEAD = 0.5, 0.8
"""The least leads in the middle bands that tell a source. The second is over a larger picture."""
CLEAR_WEAR, WEAR_BY_LAG = 0.2, 5.0
"""An encoder that is tuned for film adds energy, so its generous copy leads the original. A copy of
the same size must thus show this much wear too: its rounding, plus this many times its lag."""
NO_WEAR = -0.1
"""No copy shows less, so below this it is the other file that is worn."""
SURE_ROUNDING = 0.25
"""So much rounding is wear enough, whatever the lag."""
USUAL_ERROR, CLEAR_MISFIT = 0.85, 0.15
"""An encoder errs by about this share of its step. If the step of one file explains their
difference better than the other's, by this logarithm, then that file is the copy."""
GENEROUS = 0.25
"""An encoding is more generous than another if its step is finer by this logarithm."""
CLOSE, WARY = 2.5, 2.5
"""A generous copy differs from its source by less energy than the first, and feigns less than the
second times that wear."""
MUCH_BEYOND = 2.0
"""If they differ this many times as much at the larger size, it is enough not to trail."""
NOISE_MARGIN, NOISE_LEAD = 0.4, 1.3
"""Added noise gives a lead of about 1, and little more in the middle bands than in the fine."""

SHARPENING = (0, 0, 0.5, 1, 1.6, 2.1, 0, 0)
"""How a sharpening filter lifts each band. Of FFmpeg's `unsharp`, amount 0.15 is a gain of 5%."""
COARSE, COARSEST = (0, 0.15, 0.5, 1, 0, 0, 0, 0), (0, 0.15, 0.5, 0, 0, 0, 0, 0)
"""The same in only those bands that scaling up and down again leaves as they are."""
TOP = (0, 0, 0, 0, 0, 0.5, 1, 1.5)
"""How enlarging damps each band."""
GAIN, GAIN_BY_ROUNDING, MOST_GAIN = 0.012, 0.16, 0.055
"""Compression feigns a gain of the first, plus the second times its rounding, up to the third."""
MUCH_WEAR, WORN_GAIN = 1.6, 0.14
"""Compression that wears this much also blurs, and feigns up to this gain."""
COARSE_GAIN = 0.04
"""The most that it feigns in the coarse bands alone."""
FILTERED_LEAD, FILTERED_FINE_LEAD = 3.8, 1.75
"""With a greater lead in the middle bands, or in the fine ones over a smaller picture, a filter is
likely, and less is put down to compression."""
SHARPENING_LEAD = 4.0
"""Sharpening gives leads about this many times as large as compression does."""
HOLLOW, HOLLOW_LEAD = 2.2, 1.5
"""A picture that was once smaller has lost its finest bands. Its source has this many times the
energy there, and a lead under this, where sharpening would only have scaled them."""

DAMPED, CLEAR_ROUNDING = -0.13, 0.15
"""A copy may have crisper fine bands than its shrunk source, as the Lanczos filter makes them, if
the gain of the top bands is above the first and it shows this much rounding."""
FURTHER_DETAIL = 0.1
"""What a picture holds beyond one of half its size is at least this share of their fine bands."""
UNEXPLAINED = 1.45
"""An enlargement differs from its source scaled up by under this many times its own noise."""
AREA_GAIN, AREA_TOP_GAIN = 0.02, 0.08
"""A copy was shrunk by area if that leaves gains within these, and the smaller difference."""

BLOCKIER, BLOCKIER_SMOOTHED = 1.04, 1.25
"""A picture whose grid of blocks stands out this many times more than the other's replaces nothing.
Scaling and newer codecs smooth a grid, so the second is for a copy that it leads by over 1."""
GRAINIER, FAINT_GRAIN = 2.0, 0.03
"""A picture is grainier if it has this many times the other's variance of grain, plus this."""
LAGGING, SLIGHT_CHANGE = 0.08, 3.0
"""Denoising and skipped blocks make changes of under so many grey levels late. A picture in which
they are later than in the other by this share of a frame replaces nothing."""
BAD_MOMENT = 1.5
"""A picture has a bad moment where it trails, and they differ this many times as much as usual."""

LESS_DETAIL = "has more detail than the kept file"
LESS_BLOCKY = "is less blocky than the kept file"
MORE_GRAIN = "has grain that the kept file lacks"
LESS_GRAIN = "is cleaner, and the kept file may be a copy with grain added"
LIVELIER = "has slight movement that the kept file smooths over"
UNDECIDED = "may be the original of the kept file"
MAY_BE_SHARPENED = "is softer, but the kept file may be a sharpened copy"
MAY_BE_ENLARGED = "is smaller, but the kept file may be an enlarged copy"


@dataclass
class Generations:
    """Gathers the evidence from pairs of frames, in constant memory."""

    larger: int = 0
    """1 if a has more pixels, and -1 if b has."""
    scale: float = 1.0
    """How many times wider the larger is."""
    bands: Bands = field(default_factory=Bands)
    """At the smaller size."""
    by_area: Bands = field(default_factory=Bands)
    """The same with the other scaler, while the larger picture seems sharpened."""
    area_fit: float = 0.0
    """How much less they differ with that scaler."""
    halves: Bands = field(default_factory=Bands)
    """At half of the smaller size, while one picture is hollow."""
    beyond: float = 0.0
    """The energy of their difference at the larger size."""
    grids: Sums = field(default_factory=lambda: np.full((2, 2), TINY))
    grains: Sums = field(default_factory=lambda: np.zeros(2))
    ahead: float = 0.0
    changes: float = 0.0
    """How far a is ahead of b in slight changes, times the energy of those; and that energy."""
    finer: float = 0.0
    """The logarithm of how much finer the encoder's step of a is. It is NaN if that is unknown."""
    misfit: float = 0.0
    """How much worse the encoder's step of a explains their difference than that of b."""
    samples: int = 0
    most_apart: tuple[float, float] = (0.0, 0.0)
    """The greatest energy of the difference at any one time, and that time."""
    best_moments: list[tuple[float, float]] = field(default_factory=lambda: [(0.0, 0.0)] * 2)
    """For a and for b, the same among the times at which it leads."""

    def feed(self, seconds: float, a: Levels, b: Levels, steps: Sequence[float | None]) -> None:
        """Take the same frame from both files, each at its own size, and their encoders' steps."""
        self.samples += 1
        self.grids += [textures.grid(a), textures.grid(b)]
        self.grains += [textures.grain(a), textures.grain(b)]
        self.larger = int(np.sign(a.size - b.size))
        small, large = sorted((a, b), key=np.size)
        self.scale = (large.size / small.size) ** 0.5
        pair = shrunk(a, small.shape), shrunk(b, small.shape)
        bands = Bands.of(*pair)
        self.bands = self.bands.plus(bands)
        if self.larger:
            enlarged = cv2.resize(small, large.shape[::-1], interpolation=cv2.INTER_CUBIC)
            self.beyond += cv2.norm(enlarged, large, cv2.NORM_L2SQR) / large.size
        own, other = steps
        self.finer += math.log(other / own) if own and other else math.nan
        if own and other and not self.larger:
            ratios = (bands.tail + TINY) / USUAL_ERROR / np.array([own, other])
            self.misfit += float(np.abs(np.log(ratios)).clip(max=1) @ (1, -1))
        if self.larger * self.bands.gain(SHARPENING) > GAIN:
            by_area = Bands.of(*(shrunk(it, small.shape, "area") for it in (a, b)))
            self.by_area = self.by_area.plus(by_area)
            self.area_fit += bands.apart() - by_area.apart()
        if self.one_is_hollow:
            self.halves = self.halves.plus(Bands.of(*map(halved, pair)))

        moment, middle = (bands.apart(MIDDLE), seconds), bands.lead(MIDDLE)
        self.most_apart = max(self.most_apart, moment)
        if abs(middle) > CLEAR_LEAD and middle * bands.lead(FINE) > 0:
            self.best_moments[middle < 0] = max(self.best_moments[middle < 0], moment)

    def feed_change(self, in_a: Levels, apart: Levels, apart_before: Levels) -> None:
        """Take how the cells of a have changed in a frame, and a - b after and before that."""
        change = cv2.scaleAdd(apart_before - apart, 0.5, in_a)
        cv2.threshold(change, SLIGHT_CHANGE, 0, cv2.THRESH_TOZERO_INV, change)
        cv2.threshold(change, -SLIGHT_CHANGE, 0, cv2.THRESH_TOZERO, change)
        self.ahead += float(np.vdot(apart + apart_before, change))
        self.changes += float(np.vdot(change, change))

    def reversed(self) -> "Generations":
        return replace(
            self,
            larger=-self.larger,
            bands=self.bands.reversed(),
            by_area=self.by_area.reversed(),
            halves=self.halves.reversed(),
            grids=self.grids[::-1],
            grains=self.grains[::-1],
            ahead=-self.ahead,
            finer=-self.finer,
            misfit=-self.misfit,
            best_moments=self.best_moments[::-1],
        )

    @property
    def equal(self) -> bool:
        return not self.larger and self.bands.apart() < TINY * self.samples

    @property
    def one_is_hollow(self) -> bool:
        """Whether one picture has far less detail than its size allows, and the other has not."""
        return _is_hollow(self.bands) or _is_hollow(self.bands.reversed())

    @property
    def lead(self) -> float:
        """Above 0 if b seems to be made from a, whether by compressing or by sharpening."""
        lead, other = self.bands.lead(MIDDLE, typical=True), self.reversed()
        if self._sharpened or other._sharpened:
            # With a small lead, it may as well be compression that feigns the gain.
            return -lead / SHARPENING_LEAD if abs(lead) > FILTERED_LEAD else 0.0
        return lead + other._blockier - self._blockier + other._grainier - self._grainier

    @property
    def sure_lead(self) -> float:
        """The same after a full look. It is at least 1 either way if there is more than a hint."""
        other = self.reversed()
        if worn := self._shows_wear - other._shows_wear:
            return worn * (1 + abs(self._wear))
        hint = float(np.sign(self.bands.lead(MIDDLE))) * CLEAR_WEAR
        return other._altered - self._altered or other._own_error - self._own_error or hint

    def a_lacks(self, *, from_camera: bool = False) -> Finding | None:
        """Why a is not shown to have all the quality of b. A camera's grain was not added."""
        if self.equal:
            return None
        if doubt := self._doubt(from_camera):
            return Finding(doubt, self.most_apart[1], of_quality=True)
        advantage, seconds = self.best_moments[1]
        if advantage > BAD_MOMENT * self.bands.apart(MIDDLE) / self.samples:
            return Finding(LESS_DETAIL, seconds, of_quality=True)
        return None

    def _doubt(self, from_camera: bool) -> str | None:
        other = self.reversed()
        if self._blockier:
            return LESS_BLOCKY
        # Added grain survives only a generous encoding.
        if self._grainier and self._generous and not from_camera:
            return LESS_GRAIN
        # Shrinking packs real detail as densely as grain. Ringing looks like it, but adds nothing.
        if self.larger <= 0 and other._grainier and self.bands.lead(FINE) < CLEAR_LEAD:
            return MORE_GRAIN
        if not self._leads:
            return LESS_DETAIL if other._leads and not other._sharpened else UNDECIDED
        if self._sharpened:
            return MAY_BE_SHARPENED
        if self._enlarged:
            return MAY_BE_ENLARGED
        return LIVELIER if self._lag < -LAGGING and self._wear < 0 else None

    @property
    def _leads(self) -> bool:
        fine, middle = self.bands.lead(FINE), self.bands.lead(MIDDLE)
        beyond = self.beyond / (self.bands.apart(slice(None)) + TINY)
        if self.larger < 0:
            return middle > ENLARGED_LEAD and beyond < UNEXPLAINED
        if self.larger:
            return middle > (0 if beyond > MUCH_BEYOND else CLEAR_LEAD) and self._wear > NO_WEAR
        noise = middle < min(fine + NOISE_MARGIN, NOISE_LEAD)
        rounded = self.bands.rounding > SURE_ROUNDING
        return middle > CLEAR_LEAD and self._is_worn and (rounded or not noise)

    @property
    def _lag(self) -> float:
        """The share of a frame by which slight changes are later in b."""
        return self.ahead / (self.changes + 1)

    @property
    def _wear(self) -> float:
        return self.bands.rounding + WEAR_BY_LAG * self._lag

    @property
    def _generous(self) -> bool:
        """Whether a may be encoded more finely than b."""
        return not self.finer < GENEROUS * self.samples

    @property
    def _shows_wear(self) -> bool:
        """Whether b shows more wear than a could feign, as a generous copy of it."""
        close = self.bands.apart() < CLOSE * self.samples
        least = WARY if self._generous and (close or self._own_error) else 1
        return max(self._wear / CLEAR_WEAR, self.bands.rounding / SURE_ROUNDING) > least

    @property
    def _own_error(self) -> bool:
        """Whether their difference is of the size that the encoder of a makes, and not of b."""
        return self.misfit < -CLEAR_MISFIT * self.samples

    @property
    def _is_worn(self) -> bool:
        """Whether b shows that it was compressed after a."""
        plain = self.bands.gain(SHARPENING) < GAIN and self._wear > NO_WEAR
        return self._shows_wear or (plain and self.reversed()._own_error)

    @property
    def _altered(self) -> bool:
        return self._sharpened or self._enlarged or self._grainier

    @property
    def _blockier(self) -> bool:
        a, b = self.grids[:, 0] / self.grids[:, 1]
        smoothed = self.bands.lead(MIDDLE) > 1 and self._is_worn
        return bool(a > (BLOCKIER_SMOOTHED if smoothed else BLOCKIER) * b)

    @property
    def _grainier(self) -> bool:
        a, b = np.maximum(0, self.grains)
        return bool(a > GRAINIER * b + FAINT_GRAIN * self.samples)

    @property
    def _enlarged(self) -> bool:
        """Whether a is the larger, and yet has no finer detail than b, or even a duller one."""
        if self.larger <= 0:
            return False
        bands = self.bands
        further = self.beyond - bands.apart(slice(None))
        if further < FURTHER_DETAIL * min(1, self.scale - 1) * bands.energies[0, FINE].sum():
            return True
        return bands.lead(FINE) < 0 and (
            bands.gain(TOP) < DAMPED or bands.rounding < CLEAR_ROUNDING
        )

    @property
    def _sharpened(self) -> bool:
        """Whether a is stronger than b by a filter that no ordinary scaling explains."""
        bands = self.bands
        if self.larger <= 0 and _is_hollow(bands) and self.halves.gain(COARSE) <= COARSE_GAIN:
            return False
        if self.larger < 0:
            return _is_hollow(bands) or bands.gain(COARSEST) > COARSE_GAIN
        if self.larger and self._is_shrunk_by_area:
            return False
        feigned = min(MOST_GAIN, GAIN + GAIN_BY_ROUNDING * max(0, bands.rounding))
        if self.larger and bands.lead(FINE) > FILTERED_FINE_LEAD:
            feigned = 2 * GAIN
        elif bands.lead(MIDDLE) > FILTERED_LEAD:
            feigned = (GAIN + feigned) / 2
        elif not self.larger and self._wear > MUCH_WEAR:
            feigned = WORN_GAIN
        return min(bands.gain(SHARPENING), bands.least_gain(SHARPENING)) > feigned

    @property
    def _is_shrunk_by_area(self) -> bool:
        gain, top = self.by_area.gain(SHARPENING), self.by_area.gain(TOP)
        return self.area_fit > 0 and abs(gain) < AREA_GAIN and abs(top) < AREA_TOP_GAIN


def _is_hollow(bands: Bands) -> bool:
    """Whether b has lost the finest bands of a."""
    return bands.ratio(FINEST) > HOLLOW and bands.lead(FINEST) < HOLLOW_LEAD
