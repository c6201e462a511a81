"""Whether two pictures show the same thing, but for what scaling and compression do."""

import math
from collections.abc import Sequence
from itertools import pairwise
from statistics import median
from typing import Any, cast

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
MOST_SPOT_LEVELS = 35.0
"""No compression needs more, so two pictures that differ everywhere do not excuse each other."""
EDGE_NOISE, MOST_EDGE_NOISE = 4.5, 0.11
"""It may also differ by a share of its contrast: this many times the usual share, up to this.
With higher values, changed digits pass."""
BRIEF_EXCESS, LASTING_EXCESS, NEW_EXCESS = 1.5, 1.2, 0.8
"""A spot counts at so many times that limit: if it is brief, if it lasts, and if it lasts and has
another shape in each picture."""
SAME_SHAPE = 0.65
"""Damage blurs and shifts a shape, but leaves it correlated by this much."""
BRIEF_LEVELS, BRIEF_NOISE = 8.5, 10.0
"""The limit for a cell, in two frames running."""
CELL_LEVELS, CELL_NOISE = 8.0, 14.0
"""The same for two by two cells of a single frame."""
TINT_LEVELS, TINT_NOISE = 6.0, 9.0
"""The same for a cell's colour."""
CELL_EDGE_SHARE, TINT_EDGE_SHARE = 0.08, 0.4
"""The share of its contrast by which a cell may differ besides. Colours are stored coarsely."""
GRADE_LEVELS, GRADE_NOISE = 1.0, 0.75
"""How far a change of brightness, contrast or saturation may move the levels on average."""
MOST_ZOOM = 0.008
"""Converters may trim this share of a side, to fit their blocks."""
MOST_NOISE = 2.5
"""Compression moves cells by no more levels than this on average."""
RIDGE = np.eye(3, dtype=np.float32)


def has_other_spot(a: Levels, b: Levels, *, lasting: bool) -> bool:
    """Whether a spot differs between two means of the same frames, as text or a logo does.

    Compression's damage comes and goes, so less is allowed in a `lasting` mean, of some seconds.
    """
    least = NEW_EXCESS if lasting else BRIEF_EXCESS
    # Codecs err much on the outermost pixels, so those are not mirrored to fill the blur.
    apart = cast(Levels, cv2.blur(a - b, (3, 3), borderType=cv2.BORDER_CONSTANT))
    if cv2.norm(apart, cv2.NORM_INF) <= least * _spot_limit(apart):
        return False
    # Compression errs most along edges. An edge that only one picture has is no excuse.
    contrast = _shared_contrast(cv2.convertScaleAbs(a), cv2.convertScaleAbs(b), 7)
    if _worst_spot(apart, contrast)[0] <= least:
        return False
    # A softer picture differs along all its edges alike, so that part is taken out.
    both = cv2.blur(a + b, (3, 3))
    detail = both - cv2.GaussianBlur(both, (5, 5), 0)
    softening = np.float32(np.vdot(apart, detail) / (np.vdot(detail, detail) + 1))
    excess, place = _worst_spot(apart - softening * detail, contrast)
    return excess > least and (excess > LASTING_EXCESS or _likeness(a, b, place) < SAME_SHAPE)


def _shared_contrast(a: NDArray[Any], b: NDArray[Any], side: int) -> Levels:
    """The range of levels in a square around each place, in the picture where it is smaller."""
    square = np.ones((side, side), np.uint8)
    return cast(
        Levels, cv2.min(*(cv2.morphologyEx(it, cv2.MORPH_GRADIENT, square) for it in (a, b)))
    )


def _spot_limit(apart: Levels) -> float:
    wide = WIDE_LEVELS + WIDE_NOISE * cv2.norm(apart, cv2.NORM_L1) / apart.size
    return min(SPOT_LEVELS + SPOT_NOISE * _rms(apart), wide, MOST_SPOT_LEVELS)


def _worst_spot(apart: Levels, contrast: Levels) -> tuple[float, Sequence[int]]:
    """How many times its limit it differs, and its column and row."""
    share = min(MOST_EDGE_NOISE, EDGE_NOISE * _rms(apart) / (cv2.mean(contrast)[0] + 0.1))
    _, most, _, place = cv2.minMaxLoc(np.abs(apart) - np.float32(share) * contrast)
    return most / _spot_limit(apart), place


def _likeness(a: Levels, b: Levels, place: Sequence[int]) -> float:
    """The correlation of their detail in the 9 by 9 pixels at a place. Flat ones have none."""
    patches = (cv2.blur(cv2.getRectSubPix(it, (33, 33), place), (3, 3)) for it in (a, b))
    a, b = ((it - cv2.GaussianBlur(it, (0, 0), 2.5))[12:21, 12:21].ravel() for it in patches)
    return float(a @ b / np.sqrt((a @ a + 20) * (b @ b + 20)))


def _rms(apart: Levels) -> float:
    return cv2.norm(apart) / math.sqrt(apart.size)


def has_other_cell(a: Levels, b: Levels, *, edge_share: float = 0) -> bool:
    """Whether the cells of two single frames differ, as after a flash, a glitch or a lost frame."""
    return _stands_out(coarser(a), coarser(b), CELL_LEVELS, CELL_NOISE, edge_share)


def frames_differ(a: Levels, b: Levels, apart: Levels, before: Levels | None) -> bool:
    """The same for frames that are matched, or whether a cell differs so in two frames running.

    `apart` is a - b, and `before` is that a frame earlier.
    """
    most = cv2.norm(apart, cv2.NORM_INF)
    if most <= CELL_LEVELS:
        return False
    if has_other_cell(a, b, edge_share=CELL_EDGE_SHARE):
        return True
    if before is None or most <= (limit := BRIEF_LEVELS + BRIEF_NOISE * _rms(apart)):
        return False
    twice = np.maximum(np.minimum(apart, before), -np.maximum(apart, before))
    twice -= CELL_EDGE_SHARE * _shared_contrast(a, b, 3)
    return bool(twice.max() > max(limit, BRIEF_LEVELS + BRIEF_NOISE * _rms(before)))


def has_other_tint(a: Levels, b: Levels) -> bool:
    """Whether the cells of a colour plane differ somewhere."""
    return _stands_out(a, b, TINT_LEVELS, TINT_NOISE, TINT_EDGE_SHARE)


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


def is_zoomed(a: Levels, b: Levels) -> bool:
    """Whether the cells of one frame are those of the other, spread out as by a crop."""
    down, across = np.gradient((a + b) / 2)
    places = np.linspace(-len(a) / 2, len(a) / 2, len(a), dtype=np.float32)
    terms = np.stack([across * places, down * places[:, None], across, down]).reshape(4, -1)
    apart = (a - b).ravel()
    moves = np.linalg.solve(terms @ terms.T + np.eye(4), terms @ apart)
    explained = moves @ (terms @ apart) / (apart @ apart + a.size / 10)
    return bool(np.abs(moves[:2]).max() > MOST_ZOOM and explained > 0.5)


def movement(cells: Sequence[Levels]) -> float:
    """How much a cell typically changes from one of these frames to the next."""
    changes = [cv2.norm(a, b, cv2.NORM_L1) / a.size for a, b in pairwise(cells)]
    return median(changes) if changes else math.nan


def coarser(cells: Levels) -> Levels:
    """The means of two by two cells, which compression moves less."""
    return cast(Levels, cv2.resize(cells, None, None, 0.5, 0.5, cv2.INTER_AREA))


def _stands_out(a: Levels, b: Levels, levels: float, noise: float, edge_share: float) -> bool:
    limit = levels + noise * min(MOST_NOISE, cv2.norm(a, b, cv2.NORM_L1) / a.size)
    if cv2.norm(a, b, cv2.NORM_INF) <= limit:
        return False
    return bool((np.abs(a - b) - edge_share * _shared_contrast(a, b, 3)).max() > limit)
