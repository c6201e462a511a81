"""Whether two copies of the same footage carry the same sound, from their loudness traces."""

import numpy as np
from numpy.typing import NDArray

RATE = 10
"""Bytes of loudness a second."""
STEPS_A_DECIBEL = 2
"""A byte is this many times the decibels above `FLOOR_DB`."""
FLOOR_DB = -100.0
SILENCE_DB = -65.0
"""Sound that never rises above this, relative to full scale, is silence."""

RANGE_DB = 35.0
"""Only this much below the peak is compared, since codecs treat quiet sound differently."""
SLACK_S = 0.8
"""How far a link's time codes, or an upload's lip sync, may be off."""
WINDOW_S = 8.0
"""Every stretch of this length must agree, so a commentary over a part of a video is noticed."""
NOISE_DB = 0.7
"""Traces that differ by less, as a root mean square, agree however steady they are."""
UNEXPLAINED = 0.35
"""Beyond that, the difference may be this share of how much the loudness itself varies."""

Trace = NDArray[np.float64]


def same_sound(
    a: bytes, b: bytes, start_a: float, end_a: float, start_b: float, end_b: float
) -> bool:
    """Compare two `Facts.loudness` traces over a link. Volume, codec and speed do not matter.

    Two silent stretches are the same, and a silent one differs from any other.
    """
    steps = max(2, round(min(end_a - start_a, end_b - start_b) * RATE))
    times_a, times_b = np.linspace(start_a, end_a, steps), np.linspace(start_b, end_b, steps)
    levels_a, levels_b = _decibels(a), _decibels(b)
    silent = [
        _at(levels, times).max() <= SILENCE_DB
        for levels, times in ((levels_a, times_a), (levels_b, times_b))
    ]
    if any(silent):
        return all(silent)

    shifts = np.arange(-SLACK_S, SLACK_S, 0.25 / RATE)[:, None]
    windows = np.array_split(np.arange(steps), max(1, round(steps / RATE / WINDOW_S)))
    for window in windows:
        heard_a = _at(levels_a, times_a[window] - shifts / 2)
        heard_b = _at(levels_b, times_b[window] + shifts / 2)
        if not _agree(_contour(heard_a), _contour(heard_b)):
            return False
    return True


def _decibels(loudness: bytes) -> Trace:
    """Smoothed, because two copies cut the sound into steps at different moments."""
    levels = np.frombuffer(loudness or b"\0", np.uint8) / STEPS_A_DECIBEL + FLOOR_DB
    power = np.convolve(np.pad(10 ** (levels / 10), 2, "edge"), np.array([1, 4, 6, 4, 1]) / 16)
    return np.asarray(10 * np.log10(power[4:-4]), np.float64)


def _at(levels: Trace, seconds: NDArray[np.floating]) -> Trace:
    first = int(np.clip(seconds.min() * RATE - 1, 0, len(levels) - 1))
    near = levels[first : first + int(np.ptp(seconds) * RATE) + 4]
    return np.asarray(np.interp(seconds * RATE - 0.5 - first, np.arange(len(near)), near))


def _contour(levels: Trace) -> Trace:
    """Each row without its volume and its quietest parts."""
    heard = np.maximum(levels, np.maximum(levels.max(1, keepdims=True) - RANGE_DB, SILENCE_DB))
    return np.asarray(heard - heard.mean(1, keepdims=True))


def _agree(a: Trace, b: Trace) -> bool:
    """Whether the contours agree at any of the shifts, which are the rows."""
    allowed = np.maximum(NOISE_DB, UNEXPLAINED * np.maximum(a.std(1), b.std(1)))
    return bool(((a - b).std(1) <= allowed).any())
