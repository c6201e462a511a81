"""A sentence that a video repeats is indexed seldom, or a still or a loop would flood a bucket."""

import numpy as np
from numpy.typing import NDArray

REPEAT_S = 30.0
"""A sentence is indexed once in each stretch this long."""


def first_in_stretch(
    sentence: NDArray[np.int64], seconds: NDArray[np.float32]
) -> NDArray[np.bool_]:
    """Mark the postings to keep, among some that are ordered by sentence and then by time."""
    kept = np.ones(len(sentence), np.bool_)
    again = np.flatnonzero(sentence[1:] == sentence[:-1]) + 1
    kept[again] = False
    # Stretches count from a sentence's first keyframe. At a fixed border it would be indexed
    # on both sides, and one chance collision would seem to be two.
    start = seconds[np.maximum.accumulate((again - 1) * kept[again - 1])]
    now, before = (((seconds[at] - start) / REPEAT_S).astype(np.int32) for at in (again, again - 1))
    kept[again] = now != before
    return kept
