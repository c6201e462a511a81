"""Questions that a video's miniatures answer, and that its links do not."""

import math

import numpy as np
from numpy.typing import NDArray

MINIATURE_SIDE = 16
"""Cells along each side of a miniature, which are a byte each."""
MINIATURE_RATE = 2
"""Miniatures a second."""

Miniatures = NDArray[np.uint8]
"""A row for each step of time, and a column for each cell."""
Levels = NDArray[np.float32]

USUAL_S, SEARCH_S = 0.75, 4.0
"""How far a link's time codes may be off: as a rule, and in a slow pan or a repeated movement."""
SAMPLED_STEPS = 64
"""So many steps are enough to find the offset."""
CUT_LEVELS = 9.0
"""The least mean change of a cell at a cut."""
CUT_RATIO = 1.75
"""At a cut, the picture changes this many times as much as a second before or after."""
UNRELATED = 0.3
"""Fast motion hides that, so pictures a second apart that correlate less may be across a cut."""
COPY_LEVELS = 2.0
"""Scaling and compression move a cell by up to so many levels."""
CLEARLY_MORE = 1.5
"""One moment differs clearly more than another if it does this many times as much."""


def miniatures(trace: bytes) -> Miniatures:
    return np.frombuffer(trace, np.uint8).reshape(-1, MINIATURE_SIDE**2)


def refine_offset(long: Miniatures, short: Miniatures, offset: float) -> float:
    """The time code of `long`, near `offset`, at which `short` fits it best."""
    # The last step is partly filled with the last frame.
    steps = np.arange(max(1, len(short) - 1))[:: max(1, len(short) // SAMPLED_STEPS)]
    first = math.floor((offset - SEARCH_S) * MINIATURE_RATE)
    shifts = np.arange(first, math.ceil((offset + SEARCH_S) * MINIATURE_RATE) + 1)
    shifted = _at(long, shifts[:, None] + steps).reshape(len(shifts), -1)
    # Between two whole steps the picture is a blend, whose best share has a closed form.
    error, slope = short[steps].ravel() - shifted[:-1], np.diff(shifted, axis=0)
    share = ((error * slope).sum(1) / ((slope**2).sum(1) + 1)).clip(0, 1)
    left = ((error - share[:, None] * slope) ** 2).mean(1)
    offsets = (shifts[:-1] + share) / MINIATURE_RATE
    left[np.abs(offsets - offset) > USUAL_S] *= 2
    # A still picture fits anywhere, and then the link's own offset stands.
    guess = ((_blend(long, steps + offset * MINIATURE_RATE) - short[steps]) ** 2).mean()
    return float(offsets[left.argmin()]) if left.min() < 0.9 * guess - 0.05 else offset


def most_different(a: Miniatures, b: Miniatures, offset: float, seconds: float) -> float | None:
    """The time code of a at which b differs most from it, if clearly more than at `seconds`.

    b starts at second `offset` of a.
    """
    places = np.arange(len(b)) + offset * MINIATURE_RATE
    shared = (places >= 0) & (places <= len(a) - 1)
    # A last step is partly filled with the last frame, which need not be the same in both.
    shared[-1:] = False
    places, b = places[shared], b[shared]
    if not len(places):
        return None
    excess = np.maximum(0, np.abs(_blend(a, places) - b) - COPY_LEVELS).sum(1)
    times = (places + 0.5) / MINIATURE_RATE
    known = excess[np.abs(times - seconds) <= 1 / MINIATURE_RATE].max(initial=0)
    clear = excess.max() > CLEARLY_MORE * known + COPY_LEVELS
    return float(times[excess.argmax()]) if clear else None


def cuts_at(video: Miniatures, seconds: float, slack: float) -> bool:
    """Whether the footage may give way to other footage within `slack` seconds of a time code."""
    first = math.floor((seconds - slack) * MINIATURE_RATE) - 5
    near = _at(video, np.arange(first, math.floor((seconds + slack) * MINIATURE_RATE) + 6))
    change = np.abs(near[2:] - near[:-2]).mean(1)
    least = max(CUT_LEVELS, 0.75 * CUT_RATIO * float(np.median(change)))
    for step in range(4, len(change) - 4):
        before, blend, after = near[step : step + 3]
        sudden = change[step] >= max(least, CUT_RATIO * min(change[step - 2], change[step + 2]))
        if sudden or (change[step] >= CUT_LEVELS and _unrelated(before, after)):
            # The step with the cut is a blend of its neighbours, whose shares tell the moment.
            share = (blend - after) @ (before - after) / ((before - after) @ (before - after))
            if abs((first + step + 1 + np.clip(share, 0, 1)) / MINIATURE_RATE - seconds) <= slack:
                return True
    return False


def _unrelated(a: Levels, b: Levels) -> bool:
    a, b = a - a.mean(), b - b.mean()
    return bool(a @ b <= UNRELATED * np.sqrt((a @ a) * (b @ b)))


def _at(video: Miniatures, steps: NDArray[np.int64]) -> Levels:
    return video.take(steps, axis=0, mode="clip").astype(np.float32)


def _blend(video: Miniatures, places: NDArray[np.floating]) -> Levels:
    """The pictures at places that may lie between two steps."""
    whole, share = np.divmod(places, 1)
    before, after = (_at(video, whole.astype(np.int64) + later) for later in (0, 1))
    return np.asarray(before + share.astype(np.float32)[:, None] * (after - before), np.float32)
