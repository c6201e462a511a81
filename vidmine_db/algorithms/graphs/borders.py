"""Tell an inset from a close crop. Their links are alike, but only an inset has a border."""

from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

from vidmine_db.algorithms.graphs.spans import Box

SEARCH = 0.04
"""Of the frame. How far a link's box may be from the border."""
STEP_LEVELS, STEP_RATIO = 6, 2
"""An edge is a step of this many grey levels, and this many times those on either side of it."""
MARGIN_PX = 3
"""How far the test for an edge looks to each side."""
BORDER = 0.36
"""The share of a box's outline that must be an edge. Lower takes doors and windows for insets."""


def has_border(jpegs: Iterable[bytes], box: Box) -> bool:
    """Whether some stills of a video have a straight, steady edge around a box.

    With no still to look at, it is taken to have one.
    """
    import cv2

    decoded = (cv2.imdecode(np.frombuffer(it, np.uint8), cv2.IMREAD_GRAYSCALE) for it in jpegs)
    stills = [still for still in decoded if still is not None]
    return not stills or border_share(np.array(stills, np.int16), box) >= BORDER


def border_share(stills: NDArray[np.int16], box: Box) -> float:
    """How much of a box's outline is an edge. Sides on the edge of the frame are left out."""
    left, top, right, bottom = box
    turned = stills.transpose(0, 2, 1)
    shares = [
        *(_edge_share(stills, y, left, right) for y in (top, bottom) if SEARCH < y < 1 - SEARCH),
        *(_edge_share(turned, x, top, bottom) for x in (left, right) if SEARCH < x < 1 - SEARCH),
    ]
    return float(np.mean(shares)) if shares else 0.0


def _edge_share(stills: NDArray[np.int16], y: float, left: float, right: float) -> float:
    """The most that any row near `y` is an edge, between `left` and `right`."""
    _, height, width = stills.shape
    rows = np.arange(round((y - SEARCH) * height), round((y + SEARCH) * height) + 1)
    strip = stills[:, :, int(left * width) : int(right * width) + 1]
    far_above, above, below, far_below = (
        strip.take(rows + offset, axis=1, mode="clip") for offset in (-MARGIN_PX, -1, 1, MARGIN_PX)
    )
    step = np.abs(below - above)
    beside = np.maximum(np.abs(above - far_above), np.abs(below - far_below))
    return float(((step >= STEP_LEVELS) & (step > STEP_RATIO * beside)).mean((0, 2)).max())
