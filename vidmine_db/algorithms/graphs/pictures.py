"""Questions that a video's miniatures and stills answer, and that its links do not."""

import math
from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

MINIATURE_SIDE = 16
"""Cells along each side of a miniature, which are a byte each."""
MINIATURE_RATE = 2
"""Miniatures a second."""

Miniatures = NDArray[np.uint8]
"""A row for each step of time, and a column for each cell."""
Levels = NDArray[np.float32]

SEARCH_S = 0.75
"""How far a link's time codes may be off."""
SAMPLED_STEPS = 64
"""So many steps are enough to find the offset."""
DRIFTS = (-0.08, -0.04, 0.04, 0.08)
"""Changes of speed that are so slight that a link, or motion, could hide them."""
CLEARLY = 0.8
"""One alignment fits clearly better than another with this share of its squared error."""
BRIEF_LEVELS, BRIEF_MEAN_LEVELS = 45.0, 5.5
"""Grey levels by which one cell, or all on average, may differ in a step, motion aside."""
BLURRED = 0.6
"""The share of a cell's change over two seconds that is put down to steps out of phase."""
OVERLAYS = {3: 3.0, 12: 2.3}
"""Over so many steps, a cell that differs so many times the usual has a subtitle or logo on it."""
USUAL_QUANTILE, LEAST_USUAL = 0.85, 1.5
"""The usual difference is this quantile of the cells', plus these grey levels."""
WIDESPREAD_LEVELS = 4.0
"""Where that quantile itself stays above this, the picture was graded, cropped or shifted."""
UNEVEN_STEPS = 1.2
"""Steps of sharpness, 3% each. In plain copies, the mean and median difference are this close."""
CUT_LEVELS = 9.0
"""The least mean change of a cell at a cut."""
CUT_RATIO = 1.75
"""At a cut, the picture changes this many times as much as a second before or after."""
UNRELATED = 0.3
"""Fast motion hides that, so pictures a second apart that correlate less may be across a cut."""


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
    guess = ((_blend(long, steps + offset * MINIATURE_RATE) - short[steps]) ** 2).mean()
    return float(offsets[left.argmin()]) if left.min() < 0.9 * guess - 0.05 else offset


def retimed(long: Miniatures, short: Miniatures, offset: float, stretch: float | None) -> bool:
    """Whether `short` may play at another speed, and only seem to be a part of `long`.

    `stretch` is the speed at which it would be all of `long`, if that is likely enough to settle
    a doubt. Otherwise another speed must fit clearly better.
    """
    steps = np.arange(len(short))[:: max(1, len(short) // SAMPLED_STEPS)]

    def misfit(places: NDArray[np.floating]) -> float:
        return float(((_blend(long, places) - short[steps]) ** 2).mean())

    places = steps + offset * MINIATURE_RATE
    plain = misfit(places)
    if stretch and misfit((steps + 0.5) * stretch - 0.5) <= plain / CLEARLY:
        return True
    return any(misfit(places + (steps - steps.mean()) * d) < CLEARLY * plain for d in DRIFTS)


def same_picture(long: Miniatures, short: Miniatures, offset: float) -> bool:
    """Whether `long`, from `offset` seconds on, shows all that `short` does and nothing over it."""
    chunks = np.array_split(np.arange(len(short)), len(short) // 1024 + 1)
    return all(_agree(long, short, steps, offset) for steps in chunks)


def _agree(long: Miniatures, short: Miniatures, steps: NDArray[np.int64], offset: float) -> bool:
    error = short[steps] - _blend(long, steps + offset * MINIATURE_RATE)
    # The two videos cut time into steps at different moments, which matters where things move.
    near = math.floor(offset * MINIATURE_RATE) + steps + np.arange(-1, 3)[:, None]
    motion = np.ptp(_at(long, near), axis=0)
    # The last step is filled up with the last frame, while `long` may play on.
    error[steps == len(short) - 1] *= BLURRED
    excess = np.abs(error) - BLURRED * motion
    if excess.max() > BRIEF_LEVELS or excess.mean(1).max() > BRIEF_MEAN_LEVELS:
        return False
    rank = int(USUAL_QUANTILE * error.shape[1])
    for window, ratio in OVERLAYS.items():
        window = min(window, len(steps))
        lasting = np.abs(_window_means(error, window))
        excess = lasting - _window_means(motion, window) / window
        if (excess.max(1) > ratio * (LEAST_USUAL + np.partition(lasting, rank)[:, rank])).any():
            return False
    return bool(np.partition(excess, rank)[:, rank].max() <= WIDESPREAD_LEVELS)


def sharper_at_times(long: bytes, short: bytes) -> bool:
    """Whether one of two traces of sharpness stands out from the other for a part of the time.

    That gives away outlined subtitles, which add detail and leave the mean of a cell as it was.
    """
    a, b = np.frombuffer(long, np.uint8), np.frombuffer(short, np.uint8)
    a, b = a[: len(b)], b[: len(a)]
    leads = (a.astype(int) - b)[(a > 0) & (b > 0)]
    return bool(len(leads) and abs(leads.mean() - np.median(leads)) > UNEVEN_STEPS)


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


def colourfulness(jpegs: Iterable[bytes]) -> list[float]:
    """For each still, the mean difference between a pixel's strongest and weakest colour."""
    import cv2

    decoded = (cv2.imdecode(np.frombuffer(j, np.uint8), cv2.IMREAD_REDUCED_COLOR_8) for j in jpegs)
    return [float(np.ptp(image, axis=2).mean()) for image in decoded if image is not None]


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


def _window_means(levels: Levels, window: int) -> Levels:
    sums = np.cumsum(np.concatenate([np.zeros_like(levels[:1]), levels]), axis=0)
    return np.asarray((sums[window:] - sums[:-window]) / window, np.float32)
