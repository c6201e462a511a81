"""What a picture shows that is no detail: the edges of an encoder's blocks, and grain."""

import cv2
import numpy as np

from vidmine_db.algorithms.duplicates.bands import (
    BLOCK,
    IN_BAND,
    MIDDLE,
    TINY,
    coefficients,
    strips,
)
from vidmine_db.algorithms.duplicates.differences import Levels

BLOCK_STEP = 3
"""Steps of more grey levels than this may be real edges, and count no more."""
GRAIN_PIXELS, FLATTEST = 45_000, 0.12
"""Grain is measured in about so many pixels, and in this share of their blocks."""
FALL_FROM_3, FALL_FROM_5 = 0.2, 0.4
"""Grain is as strong in band 7 as in bands 3 and 5. Real texture falls to these shares or less."""


def grid(picture: Levels) -> tuple[float, float]:
    """The mean step between pixels at the strongest of a block's eight places, and at the weak."""
    steps = np.zeros(BLOCK)
    height, width = picture.shape
    levels = cv2.convertScaleAbs(
        picture[height // 6 : height * 5 // 6, width // 6 : width * 5 // 6]
    )
    for turned in (levels, cv2.transpose(levels)) if min(picture.shape) > 2 * BLOCK else ():
        _, low = cv2.threshold(
            cv2.absdiff(turned[1:], turned[:-1]), BLOCK_STEP, 0, cv2.THRESH_TRUNC
        )
        lines = cv2.reduce(low, 1, cv2.REDUCE_SUM, dtype=cv2.CV_32S)[: len(low) // BLOCK * BLOCK]
        # The strongest lines may be the edges of bars or of captions.
        lines = np.sort(lines.reshape(-1, BLOCK), axis=0)
        lines = lines[: len(lines) - len(lines) // 8]
        steps += np.sort(lines.sum(0)) / (len(lines) * low.shape[1])
    return float(steps[-1]), float(steps[:-2].mean())


def grain(picture: Levels) -> float:
    """The variance of the noise in its flattest blocks. Without any, it may be below 0."""
    if min(picture.shape) < BLOCK:
        return 0.0
    bands = np.square(coefficients(strips(picture, GRAIN_PIXELS))) @ IN_BAND
    middle = bands[:, MIDDLE].sum(1)
    shown = np.flatnonzero(middle > TINY)  # Black bars are not a part of the picture.
    if not shown.size:
        return 0.0
    flat = shown[middle[shown].argsort()[: 1 + int(FLATTEST * shown.size)]]
    variances = bands[flat].mean(0) / IN_BAND.sum(0)
    return float(variances[7] - min(FALL_FROM_3 * variances[3], FALL_FROM_5 * variances[5]))
