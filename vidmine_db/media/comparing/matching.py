"""Which frames of two files belong together, and which have no partner."""

from bisect import bisect
from collections import deque
from itertools import islice
from math import inf
from operator import attrgetter

import cv2

from vidmine_db.algorithms.duplicates.differences import has_other_cell
from vidmine_db.media.comparing.holdings import SAME_RATE
from vidmine_db.media.comparing.playback import Playback, Shown

SAME_START_S = 0.15
"""Files that seem to start this close together are first taken to start on the same frame."""
CLOSE_ENOUGH, CLEARLY_CLOSER = 0.1, 0.5
"""There is no search if the cells of the frame that is due differ by fewer squared levels than
this. Another frame is taken only if it differs by under this share as much."""
SURELY_CLOSER = 1.0
"""A fit shows the pace only if it is better by so many squared levels too. In a picture at rest,
compression makes a neighbour fit a little better."""
MOST_DRIFT = 2.5
"""Frames by which two files may get out of step, as a change of frame rate makes them."""
CREEPING_STEPS = 3
"""A first guess is put right in fewer steps."""

SECONDS = attrgetter("seconds")


class Matcher:
    """Finds each frame of b in a window of the frames of a."""

    def __init__(self, a: Playback, b: Playback, offset: float) -> None:
        self._a, self._b = a, b
        self.offset = a.first[0] - b.first[0] if abs(offset) < SAME_START_S else offset
        """The time code of a at which b starts, by the latest frames."""
        self.latest: tuple[Shown, Shown] | None = None
        self.unmatched: list[float | None] = [None, None]
        """When a first lacks a frame of b, and when b first lacks one of a."""
        self.intruder: float | None = None
        """When a shows something in passing, such as a mark or a flash, that b does not."""
        self._guess, self._steps, self._usual = self.offset, 0, 0.0
        self.same_rate = min(a.rate, b.rate) >= SAME_RATE * max(a.rate, b.rate)
        self._first_offset: float | None = None
        self._sure_offset: float | None = None

    @property
    def steady_offset(self) -> float:
        """The offset without the wandering that a picture at rest allows."""
        return self.offset if self._sure_offset is None else self._sure_offset

    def match(self, window: deque[Shown], b: Shown, *, search: bool) -> Shown | None:
        """The frame that should show the same as b, or None if a has no frame for that moment.

        Without `search`, others than the one that is due are tried only if it fits badly.
        """
        due, half_frame = b.seconds + self.offset, 0.5 / self._a.rate
        place = min(bisect(window, due, key=SECONDS), len(window) - 1)
        a, earlier = window[place], window[max(0, place - 1)]
        a = earlier if due - earlier.seconds < a.seconds - due else a
        outside = not self._a.first[0] - half_frame <= due <= window[-1].seconds + half_frame
        if outside and abs(due - a.seconds) > self._a.reach:
            self._note(0, due)
            return None
        a = self._closest(window, a, b, search=search)
        # Here a may just have no frame, which is not the same as showing something else.
        between = self._a.rate < SAME_RATE * self._b.rate
        if (outside or between) and has_other_cell(a.cells, b.cells):
            self._note(0, due)
            return None
        self.pass_over(window, (a, b))
        self.latest = a, b
        return a

    def pass_over(self, window: deque[Shown], match: tuple[Shown, Shown] | None) -> None:
        """Note the frames of a, from the latest match to this one or on, that b does not show."""
        if self.unmatched[1] is not None and not (self.latest and match):
            return
        start = self.latest[0].seconds if self.latest else -inf
        end = match[0].seconds if match else inf
        if window[0].seconds > max(start, self._a.first[0]):
            self._note(1, max(start, self._a.first[0]))
        shown, others = [pair[1].cells for pair in (self.latest, match) if pair], []
        for a in islice(window, bisect(window, start, key=SECONDS), None):
            if a.seconds >= end:
                break
            near = min(a.seconds - start, end - a.seconds) <= self._b.reach
            if not near or all(has_other_cell(a.cells, it) for it in shown):
                self._note(1, a.seconds)
                others.append(a.seconds)
        # In a quiet scene, the frames of b fit those beside marked ones just as well. One frame
        # between two that differ may merely have been dropped.
        amid = others and len(shown) == 2 and self.same_rate
        if amid and (len(others) > 1 or not has_other_cell(*shown)):
            self.intruder = self.intruder or others[0]

    def has_drifted(self) -> bool:
        """Whether the offset has moved since this was first asked while things moved."""
        if self._first_offset is None or self._sure_offset is None:
            self._first_offset = self._sure_offset
            return False
        return self._is_far(self._sure_offset - self._first_offset)

    def has_crept(self) -> bool:
        """The same at the end, for pictures that hardly move: whether it got away in steps."""
        return self._steps >= CREEPING_STEPS and self._is_far(self.offset - self._guess)

    def _is_far(self, seconds: float) -> bool:
        return abs(seconds) * min(self._a.rate, self._b.rate) > MOST_DRIFT

    def _closest(self, window: deque[Shown], due: Shown, b: Shown, *, search: bool) -> Shown:
        def apart(a: Shown) -> float:
            return cv2.norm(a.cells, b.cells, cv2.NORM_L2SQR) / b.cells.size

        expected, usual = apart(due), self._usual
        self._usual = expected
        if expected < CLOSE_ENOUGH or (not search and CLEARLY_CLOSER * expected < usual):
            return due
        distances = [apart(a) for a in window]
        least, others = min(distances), sorted(distances)[len(window) // 4]
        a = window[distances.index(least)]
        if least > CLEARLY_CLOSER * expected or has_other_cell(a.cells, b.cells):
            a = due
        else:
            self._steps += 1
            self.offset, self._usual, others = a.seconds - b.seconds, least, max(others, expected)
        # A still picture fits anywhere, so only frames that differ can fix the offset.
        if least < min(CLEARLY_CLOSER * others, others - SURELY_CLOSER):
            self._sure_offset = self.offset
        return a

    def _note(self, side: int, seconds: float) -> None:
        if self.unmatched[side] is None:
            self.unmatched[side] = seconds
