"""Whether two pictures show the same thing, but for what scaling and compression do."""

import cv2
import numpy as np
from numpy.typing import NDArray

Levels = NDArray[np.float32]
"""A picture, or the means of its cells, in grey levels."""

SPOT_LEVELS, SPOT_NOISE = 6.0, 7.0
"""A spot may differ by so many levels, plus this many times the mean difference. With higher
values, faint watermarks pass."""
EDGE_NOISE, MOST_EDGE_NOISE = 7.0, 0.13
"""It may also differ by a share of its contrast: this many times the usual share, up to this.
With higher values, changed digits pass."""
CELL_LEVELS, CELL_NOISE = 8.0, 14.0
"""The same for a cell of a single frame."""
TINT_LEVELS, TINT_NOISE = 6.0, 9.0
"""The same for a cell's colour."""
GRADE_LEVELS, GRADE_NOISE = 1.0, 0.75
"""How far a change of brightness, contrast or saturation may move the levels on average."""
MOST_NOISE = 2.5
"""Compression moves cells by no more levels than this on average."""
AROUND = np.ones((7, 7), np.uint8)


def has_other_spot(a: Levels, b: Levels) -> bool:
    """Whether some spot differs between two means of the same frames, as text or a logo does."""
    apart = cv2.blur(a - b, (3, 3))
    if cv2.norm(apart, cv2.NORM_INF) <= SPOT_LEVELS:
        return False
    # A softer picture differs along all its edges alike, so that part is taken out.
    both = cv2.blur(a + b, (3, 3))
    edges = both - cv2.GaussianBlur(both, (5, 5), 0)
    softening = np.vdot(apart, edges) / (np.vdot(edges, edges) + 1)
    apart = np.abs(apart - np.float32(softening) * edges)
    noise = cv2.mean(apart)[0]
    allowed = SPOT_LEVELS + SPOT_NOISE * noise
    if apart.max() <= allowed:
        return False
    # Compression errs most along edges. An edge that only one picture has is no excuse.
    contrast = cv2.min(
        *(cv2.morphologyEx(cv2.convertScaleAbs(it), cv2.MORPH_GRADIENT, AROUND) for it in (a, b))
    )
    share = min(MOST_EDGE_NOISE, EDGE_NOISE * noise / (cv2.mean(contrast)[0] + 0.1))
    return bool((apart - np.float32(share) * contrast).max() > allowed)


def has_other_cell(a: Levels, b: Levels) -> bool:
    """Whether the cells of two single frames differ, as after a flash, a glitch or a lost frame."""
    return _stands_out(a, b, CELL_LEVELS, CELL_NOISE)


def has_other_tint(a: Levels, b: Levels) -> bool:
    """Whether the cells of a colour plane differ somewhere."""
    return _stands_out(a, b, TINT_LEVELS, TINT_NOISE)


def is_regraded(a: Levels, b: Levels) -> bool:
    """Whether the difference between two sets of cells follows from their level."""
    if cv2.norm(a, b, cv2.NORM_L2SQR) <= GRADE_LEVELS**2 * a.size:
        return False
    apart, level = (a - b).ravel(), (a + b).ravel() / 2
    # A parabola describes a change of brightness, contrast or gamma.
    level = (level - level.mean()) / (level.std() + 1)
    terms = np.stack([np.ones_like(level), level, level * level])
    graded = np.linalg.solve(terms @ terms.T + np.eye(3), terms @ apart) @ terms
    return bool(np.sqrt(np.mean(graded**2)) > GRADE_LEVELS + GRADE_NOISE * (apart - graded).std())


def _stands_out(a: Levels, b: Levels, levels: float, noise: float) -> bool:
    excess = cv2.norm(a, b, cv2.NORM_INF) - levels
    return excess > 0 and excess > noise * min(MOST_NOISE, cv2.norm(a, b, cv2.NORM_L1) / a.size)
