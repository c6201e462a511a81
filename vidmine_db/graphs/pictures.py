"""Questions that a video's miniatures and stills answer, and that its links do not."""

import math
from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

from vidmine_db.media.facts import MINIATURE_RATE, MINIATURE_SIDE

Miniatures = NDArray[np.uint8]
"""A row for each step of time, and a column for each cell."""
Levels = NDArray[np.float32]

SEARCH_S = 0.75
"""How far a link's time codes may be off."""
SAMPLED_STEPS = 64
"""So many steps are enough to find the offset."""
BRIEF_LEVELS, BRIEF_MEAN_LEVELS = 30.0, 3.0
"""Grey levels by which one cell, or all on average, may differ in a step, motion aside."""
BLURRED = 0.6
"""The share of a cell's change over two seconds that is put down to the steps being out of phase."""
OVERLAYS = {3: 3.0, 12: 2.3}
"""Over so many steps, a cell that differs so many times the usual has a subtitle or logo on it."""
USUAL_QUANTILE, USUAL_LEVELS = 0.85, (1.5, 4.5)
"""The usual difference is the least here plus that quantile of the cells', up to the most here."""
UNEVEN_STEPS = 1.2
"""Of sharpness, 3% each. Between plain copies the mean and the median lead are closer than this."""
CUT_LEVELS = 9.0
"""The least mean change of a cell at a cut."""
CUT_RATIO = 1.5
"""At a cut, the picture changes this many times as much as just before and after."""
UNRELATED = 0.3
"""Or the pictures on its two sides correlate less than this."""


def miniatures(trace: bytes) -> Miniatures:
    return np.frombuffer(trace, np.uint8).reshape(-1, MINIATURE_SIDE**2)


def refine_offset(long: Miniatures, short: Miniatures, offset: float) -> float:
    """The time code of `long`, near `offset`, at which `short` fits it best."""
    steps = np.arange(len(short))[:: max(1, len(short) // SAMPLED_STEPS)]
    first = math.floor((offset - SEARCH_S) * MINIATURE_RATE)
    shifts = np.arange(first, math.ceil((offset + SEARCH_S) * MINIATURE_RATE) + 1)
    shifted = _at(long, shifts[:, None] + steps).reshape(len(shifts), -1)
    # Between two whole steps the picture is a blend, whose best share has a closed form.
    error, slope = short[steps].ravel() - shifted[:-1], np.diff(shifted, axis=0)
    share = ((error * slope).sum(1) / ((slope**2).sum(1) + 1)).clip(0, 1)
    left = ((error - share[:, None] * slope) ** 2).mean(1)
    offsets = (shifts[:-1] + share) / MINIATURE_RATE
    # A still picture fits anywhere, and then the link's own offset stands.
    guess = ((_blend(long, steps, offset) - short[steps]) ** 2).mean()
    return float(offsets[left.argmin()]) if left.min() < 0.9 * guess - 0.05 else offset


def same_picture(long: Miniatures, short: Miniatures, offset: float) -> bool:
    """Whether `long`, from `offset` seconds on, shows all that `short` does and nothing over it."""
    chunks = np.array_split(np.arange(len(short)), len(short) // 1024 + 1)
    return all(_agree(long, short, steps, offset) for steps in chunks)


def _agree(long: Miniatures, short: Miniatures, steps: NDArray[np.int64], offset: float) -> bool:
    error = short[steps] - _blend(long, steps, offset)
    # The two videos cut time into steps at different moments, which matters where things move.
    near = math.floor(offset * MINIATURE_RATE) + steps + np.arange(-1, 3)[:, None]
    motion = np.ptp(_at(long, near), axis=0)
    # The last step is filled up with the last frame, while `long` may play on.
    error[steps == len(short) - 1] *= BLURRED
    excess = np.abs(error) - BLURRED * motion
    if excess.max() > BRIEF_LEVELS or excess.mean(1).max() > BRIEF_MEAN_LEVELS:
        return False
    for window, ratio in OVERLAYS.items():
        window = min(window, len(steps))
        lasting = np.abs(_window_means(error, window))
        rank = int(USUAL_QUANTILE * lasting.shape[1])
        least, most = USUAL_LEVELS
        usual = np.minimum(least + np.partition(lasting, rank)[:, rank], most)
        if ((lasting - _window_means(motion, window) / window).max(1) > ratio * usual).any():
            return False
    return True


def sharper_at_times(long: bytes, short: bytes) -> bool:
    """Whether one of two traces of sharpness stands out from the other for a part of the time.

    That gives away outlined subtitles, which add detail and leave the mean of a cell as it was.
    """
    a, b = np.frombuffer(long, np.uint8), np.frombuffer(short, np.uint8)
    a, b = a[: len(b)], b[: len(a)]
    leads = (a.astype(int) - b)[(a > 0) & (b > 0)]
    return bool(len(leads) and abs(leads.mean() - np.median(leads)) > UNEVEN_STEPS)


def cuts_at(video: Miniatures, seconds: float) -> bool:
    """Whether the footage gives way to other footage, by a cut or a fade, at about this time."""
    step = round(seconds * MINIATURE_RATE)
    earlier, before, after, later = _at(video, step + np.array([-5, -2, 1, 4]))
    across = np.abs(after - before).mean()
    beside = max(np.abs(before - earlier).mean(), np.abs(later - after).mean())
    if across < CUT_LEVELS:
        return False
    a, b = before - before.mean(), after - after.mean()
    return bool(across > CUT_RATIO * beside or a @ b <= UNRELATED * np.sqrt((a @ a) * (b @ b)))


def colourfulness(jpegs: Iterable[bytes]) -> list[float]:
    """For each still, the mean difference between a pixel's strongest and weakest colour."""
    import cv2

    decoded = (cv2.imdecode(np.frombuffer(j, np.uint8), cv2.IMREAD_REDUCED_COLOR_8) for j in jpegs)
    return [float(np.ptp(image, axis=2).mean()) for image in decoded if image is not None]


def _at(video: Miniatures, steps: NDArray[np.int64]) -> Levels:
    return video.take(steps, axis=0, mode="clip").astype(np.float32)


def _blend(video: Miniatures, steps: NDArray[np.int64], offset: float) -> Levels:
    whole, share = divmod(offset * MINIATURE_RATE, 1)
    before, after = _at(video, steps + int(whole)), _at(video, steps + int(whole) + 1)
    return before + np.float32(share) * (after - before)


def _window_means(levels: Levels, window: int) -> Levels:
    sums = np.cumsum(np.concatenate([np.zeros_like(levels[:1]), levels]), axis=0)
    return np.asarray((sums[window:] - sums[:-window]) / window, np.float32)
