"""The stored form of a sound signature. A change here needs a new name in the registry.

A keyframe is a second in which enough is heard. Its row holds the peaks of that second and of
the next, strongest first, so that a row alone gives the keyframe's sentences. There is no trace.
"""

import numpy as np
from numpy.typing import NDArray

PEAKS_A_SECOND = 24
"""More let a quiet sound be verified under a loud one, at 8 bytes each."""
PEAKS = 2 * PEAKS_A_SECOND
TIME, PITCH = 0, 1
"""A peak is these two numbers of 16 bits. A row that has room left ends in peaks of pitch 0."""
TICKS = 1024
"""A time counts this many a second from the start of the keyframe."""
STEPS = 2048
"""A pitch counts this many an octave above 1 Hz."""
WIDTH = PEAKS * 2 * 2

Rows = NDArray[np.int32]
"""Indexed by keyframe, then by peak, then by `TIME` or `PITCH`."""


def rows_of(glocal: NDArray[np.uint8] | bytes) -> Rows:
    """Stored rows as the kernels read them."""
    return np.frombuffer(bytes(glocal), "<u2").reshape(-1, PEAKS, 2).astype(np.int32)


def glocal_of(rows: Rows) -> NDArray[np.uint8]:
    """Rows as they are stored."""
    return rows.astype("<u2").view(np.uint8).reshape(-1, WIDTH)
