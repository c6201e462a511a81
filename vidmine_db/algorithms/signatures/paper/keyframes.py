"""Keyframes at the extrema of a video's motion, found as the frames go by."""

from collections import deque
from collections.abc import Iterator
from typing import NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray

Picture = NDArray[np.uint8]

MOTION_STEP_S = 0.2
"""Motion is the change over this long. Less would depend on a copy's frame rate."""
MOTION_SIZE = 44, 26
"""Pixels. So small a picture changes with motion and hardly with compression."""
SMOOTHING_S = 0.24
"""The σ with which motion is smoothed. More gives fewer keyframes."""
LONGEST_GAP_S = 2.0
"""A still has no extrema, and gets a keyframe this often."""
SPREAD_S = 0.08
"""A descriptor also looks this long before and after its keyframe."""


class Keyframe(NamedTuple):
    """A picture with its two neighbours in time."""

    seconds: float
    before: Picture
    picture: Picture
    after: Picture


class KeyframeFinder:
    """Holds the two seconds or so of samples that a decision needs."""

    def __init__(self) -> None:
        self._times: deque[float] = deque()
        self._pictures: deque[tuple[Picture, Picture]] = deque()
        self._motion: deque[tuple[float, float]] = deque()
        self._judged = 0
        self._smoothed: deque[float] = deque(maxlen=3)
        self._last_keyframe = -LONGEST_GAP_S / 2

    def feed(self, seconds: float, picture: Picture) -> Iterator[Keyframe]:
        """Take a sample, and yield the keyframes that it settles."""
        small = cv2.resize(picture, MOTION_SIZE, interpolation=cv2.INTER_AREA).astype(np.uint8)
        if self._times:
            earlier = self._nearest(seconds - MOTION_STEP_S)
            then = self._times[earlier]
            change = cv2.norm(small, self._pictures[earlier][1], cv2.NORM_L1)
            if seconds - then >= MOTION_STEP_S / 2:
                self._motion.append(((seconds + then) / 2, change))
        self._times.append(seconds)
        self._pictures.append((picture, small))
        yield from self._judge(until=seconds - 3 * SMOOTHING_S - MOTION_STEP_S / 2)

    def finish(self) -> Iterator[Keyframe]:
        """Yield the keyframes among the last samples."""
        yield from self._judge(until=np.inf)

    def _judge(self, until: float) -> Iterator[Keyframe]:
        while self._motion and self._judged < len(self._times):
            now = self._times[self._judged]
            if now > until:
                break
            self._smoothed.append(self._smoothed_motion(now))
            if len(self._smoothed) == 3:
                earlier, motion, later = self._smoothed
                then = self._times[self._judged - 1]
                margin = 1e-6 * motion  # Rounding must not make extrema in a level curve.
                extreme = not min(earlier, later) - margin <= motion <= max(earlier, later) + margin
                if extreme or then - self._last_keyframe >= LONGEST_GAP_S:
                    self._last_keyframe = then
                    yield Keyframe(then, *(self._at(then + k * SPREAD_S) for k in (-1, 0, 1)))
            self._judged += 1
            self._forget(before=now - 3 * SMOOTHING_S)

    def _smoothed_motion(self, seconds: float) -> float:
        times, motion = np.array(self._motion).T
        exponent = ((times - seconds) / SMOOTHING_S) ** 2 / 2
        weight = np.exp(exponent.min() - exponent)
        return float(weight @ motion / weight.sum())

    def _forget(self, before: float) -> None:
        while self._judged > 2 and self._times[0] < before:
            self._times.popleft()
            self._pictures.popleft()
            self._judged -= 1
        while len(self._motion) > 2 and self._motion[0][0] < before:
            self._motion.popleft()

    def _nearest(self, seconds: float) -> int:
        return int(np.abs(np.array(self._times) - seconds).argmin())

    def _at(self, seconds: float) -> Picture:
        return self._pictures[self._nearest(seconds)][0]
