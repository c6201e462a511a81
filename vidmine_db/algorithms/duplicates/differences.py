"""Whether two pictures show the same thing, but for what scaling and compression do."""

import math
from collections.abc import Sequence
from itertools import pairwise
from statistics import median
from typing import NamedTuple, cast

import cv2
import numpy as np
from numpy.typing import NDArray

Levels = NDArray[np.float32]
"""A picture, or the means of its cells, in grey levels."""

SPOT_LEVELS, SPOT_NOISE = 3.4, 8.4
"""A spot may differ by so many levels, plus this many times the r.m.s. difference. With higher
values, faint watermarks pass."""
WIDE_LEVELS, WIDE_NOISE = 7.0, 8.5
"""The same by the mean difference, which a wide mark raises less. The lower limit holds."""
EDGE_NOISE, MOST_EDGE_NOISE = 4.5, 0.11
"""It may also differ by a share of its contrast: this many times the usual share, up to this.
With higher values, changed digits pass."""
SURE_EXCESS, LASTING = 1.5, 0.5
"""A spot that differs by under so many times its limit counts only if this share of it lasts."""
BRIEF_LEVELS, BRIEF_NOISE = 8.5, 10.0
"""The same for a cell, in two frames running."""
CELL_LEVELS, CELL_NOISE = 8.0, 14.0
"""The same for two by two cells of a single frame."""
TINT_LEVELS, TINT_NOISE = 6.0, 9.0
"""The same for a cell's colour."""
GRADE_LEVELS, GRADE_NOISE = 1.0, 0.75
"""How far a change of brightness, contrast or saturation may move the levels on average."""
MOST_NOISE = 2.5
"""Compression moves cells by no more levels than this on average."""
AROUND = np.ones((7, 7), np.uint8)
RIDGE = np.eye(3, dtype=np.float32)


class Spot(NamedTuple):
    """Where two means differ most."""

    y: int
    x: int
    levels: float
    excess: float
    """Over 1 is more than compression usually does."""

    @property
    def is_sure(self) -> bool:
        return self.excess > SURE_EXCESS

    def lasts(self, a: Levels, b: Levels) -> bool:
        """Whether the next two means differ there too, as under a mark and not a moving edge."""
        around = np.s_[max(0, self.y - 1) : self.y + 2, max(0, self.x - 1) : self.x + 2]
        return bool((a[around] - b[around]).sum() / 9 / self.levels > LASTING)


def other_spot(a: Levels, b: Levels) -> Spot | None:
    """A spot that differs between two means of the same frames, as text or a logo does."""
    # Codecs err much on the outermost pixels, so those are not mirrored to fill the blur.
    apart = cast(Levels, cv2.blur(a - b, (3, 3), borderType=cv2.BORDER_CONSTANT))
    if cv2.norm(apart, cv2.NORM_INF) <= _spot_limit(apart):
        return None
    # Compression errs most along edges. An edge that only one picture has is no excuse.
    edges = (cv2.morphologyEx(cv2.convertScaleAbs(it), cv2.MORPH_GRADIENT, AROUND) for it in (a, b))
    contrast = cast(Levels, cv2.min(*edges))
    if not _worst_spot(apart, contrast):
        return None
    # A softer picture differs along all its edges alike, so that part is taken out.
    both = cv2.blur(a + b, (3, 3))
    detail = both - cv2.GaussianBlur(both, (5, 5), 0)
    softening = np.float32(np.vdot(apart, detail) / (np.vdot(detail, detail) + 1))
    return _worst_spot(apart - softening * detail, contrast)


def _spot_limit(apart: Levels) -> float:
    mean = cv2.norm(apart, cv2.NORM_L1) / apart.size
    return min(SPOT_LEVELS + SPOT_NOISE * _rms(apart), WIDE_LEVELS + WIDE_NOISE * mean)


def _worst_spot(apart: Levels, contrast: Levels) -> Spot | None:
    share = min(MOST_EDGE_NOISE, EDGE_NOISE * _rms(apart) / (cv2.mean(contrast)[0] + 0.1))
    _, most, _, (x, y) = cv2.minMaxLoc(np.abs(apart) - np.float32(share) * contrast)
    excess = most / _spot_limit(apart)
    return Spot(y, x, float(apart[y, x]), excess) if excess > 1 else None


def _rms(apart: Levels) -> float:
    return cv2.norm(apart) / math.sqrt(apart.size)


def has_other_cell(a: Levels, b: Levels) -> bool:
    """Whether the cells of two single frames differ, as after a flash, a glitch or a lost frame."""
    return _stands_out(coarser(a - b), CELL_LEVELS, CELL_NOISE)


def frames_differ(apart: Levels, before: Levels | None) -> bool:
    """The same, or whether a cell differs the same way in two frames running.

    Takes the differences of their cells, now and a frame before.
    """
    most = cv2.norm(apart, cv2.NORM_INF)
    if most <= CELL_LEVELS:
        return False
    if _stands_out(coarser(apart), CELL_LEVELS, CELL_NOISE):
        return True
    if before is None or most <= (limit := BRIEF_LEVELS + BRIEF_NOISE * _rms(apart)):
        return False
    lasting = max(np.minimum(apart, before).max(), -np.maximum(apart, before).min())
    return bool(lasting > max(limit, BRIEF_LEVELS + BRIEF_NOISE * _rms(before)))


def has_other_tint(a: Levels, b: Levels) -> bool:
    """Whether the cells of a colour plane differ somewhere."""
    return _stands_out(a - b, TINT_LEVELS, TINT_NOISE)


def is_regraded(a: Levels, b: Levels) -> bool:
    """Whether the difference between two sets of cells follows from their level."""
    if cv2.norm(a, b, cv2.NORM_L2SQR) <= GRADE_LEVELS**2 * a.size:
        return False
    # A parabola describes a change of brightness, contrast or gamma.
    level = (a + b).ravel()
    mean, deviation = (it.item() for it in cv2.meanStdDev(level))
    terms = np.ones((4, a.size), np.float32)
    terms[1] = (level - mean) / (deviation + 2)
    terms[2], terms[3] = terms[1] ** 2, (a - b).ravel()
    sums = terms @ terms.T
    graded = float(cv2.solve(sums[:3, :3] + RIDGE, sums[:3, 3:])[1].ravel() @ sums[:3, 3]) / a.size
    rest = max(0.0, sums[3, 3] / a.size - graded)
    return graded > (GRADE_LEVELS + GRADE_NOISE * math.sqrt(rest)) ** 2


def movement(cells: Sequence[Levels]) -> float:
    """How much a cell typically changes from one of these frames to the next."""
    changes = [cv2.norm(a, b, cv2.NORM_L1) / a.size for a, b in pairwise(cells)]
    return median(changes) if changes else math.nan


def coarser(cells: Levels) -> Levels:
    """The means of two by two cells, which compression moves less."""
    return cast(Levels, cv2.resize(cells, None, None, 0.5, 0.5, cv2.INTER_AREA))


def _stands_out(apart: Levels, levels: float, noise: float) -> bool:
    excess = cv2.norm(apart, cv2.NORM_INF) - levels
    return excess > 0 and excess > noise * min(
        MOST_NOISE, cv2.norm(apart, cv2.NORM_L1) / apart.size
    )
