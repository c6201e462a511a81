"""Real detail: how fine the structure of a picture is, whatever the size of its frame.

The measure is the typical spatial frequency of the picture's textured parts, in cycles across the
picture. Shrinking and strong compression lower it, and enlarging does not bring it back. It also
depends on what is shown, so compare it only between copies of the same seconds.
"""

import math

import numpy as np

STEPS_AN_OCTAVE = 24
"""A byte of the sharpness trace is this many times log2 of the detail. 0 is a blank picture."""
TOLERANCE = 0.03
"""Copies whose detail differs by a smaller share are equals: encoding alone moves it so much."""


def detail_between(sharpness: bytes, start: float, end: float) -> float:
    """The detail of a stretch of a video, from its `Facts.sharpness`. 0 if it is all blank."""
    first = max(0, math.floor(start))
    steps = np.frombuffer(sharpness, np.uint8)[first : max(first + 1, math.ceil(end))]
    steps = steps[steps > 0]
    return float(2 ** (steps.mean() / STEPS_AN_OCTAVE)) if len(steps) else 0.0


def no_less_detail(kept: float, other: float) -> bool:
    """Whether a copy with detail `kept` loses nothing against one with detail `other`."""
    return kept >= other * (1 - TOLERANCE)
