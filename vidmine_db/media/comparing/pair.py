"""The comparison of two files, from their frames and their sound to its outcome."""

from collections import deque
from collections.abc import Iterator

from vidmine_db.algorithms.duplicates import generations
from vidmine_db.algorithms.duplicates.differences import Levels, movement
from vidmine_db.algorithms.duplicates.outcomes import CAMERA_TAGS, Finding, Outcome
from vidmine_db.media.comparing import holdings
from vidmine_db.media.comparing.matching import Matcher
from vidmine_db.media.comparing.pictures import OTHER_PICTURE, PictureJudge
from vidmine_db.media.comparing.playback import Playback, Shown
from vidmine_db.media.comparing.tracks import KEPT_S, TrackPair

SAME_SHAPE = 0.02
"""Frames whose proportions differ by a larger share are stretched."""
RUN_ON_S = 1.0
"""If a goes on for this long after b has ended, it is the longer, and need not be read on."""
FROZEN, RECENT_FRAMES = 0.2, 4
"""Where they differ, a file that moves under this share as much over so many frames is frozen."""
OTHER_PACE = "runs at another pace"


class Pair:
    """Follows the frames of a as they are decoded, and decodes b in step."""

    def __init__(self, a: Playback, b: Playback, offset: float) -> None:
        self._a, self._b = a, b
        self._matcher = Matcher(a, b, offset)
        self._pictures = PictureJudge(in_step=self._matcher.same_rate)
        self._sounds = [*map(TrackPair, a.sounds.values(), b.sounds.values())]
        self._next = next(b.frames, None)
        self._recent: deque[Levels] = deque(maxlen=RECENT_FRAMES)
        self._difference: Finding | None = None
        shape = a.display.width * b.display.height / (a.display.height * b.display.width)
        if abs(shape - 1) > SAME_SHAPE:
            self._difference = Finding("has another shape")

    def advance(self, window: deque[Shown], *, last: bool = False) -> Outcome | None:
        """Compare the frames of b that fall within these of a. Give the outcome once known."""
        # A varying frame rate may fill the window before it spans the reach on both sides.
        middle = window[len(window) // 2].seconds if len(window) == window.maxlen else 0
        until = max(window[-1].seconds - self._a.reach, middle)
        while self._next and not self._difference:
            if self._next.seconds + self._matcher.offset >= until and not last:
                return None
            self._compare(window, self._next)
            self._next = next(self._b.frames, None)
        self._pictures.conclude()
        self._difference = self._difference or self._pictures.difference
        if self._difference or not self._matcher.latest:
            return self._outcome(window)
        self._matcher.pass_over(window, None)
        beyond = window[-1].seconds - self._matcher.latest[0].seconds
        unheard = any(pair.a_is_behind(self._matcher.steady_offset) for pair in self._sounds)
        # Further tracks are compared by their digests, which take the whole file.
        read_on = self._b.digests or beyond < (KEPT_S / 2 if unheard else RUN_ON_S)
        return None if read_on and not last else self._outcome(window)

    def _compare(self, window: deque[Shown], b: Shown) -> None:
        self._recent.append(b.cells)
        a = self._matcher.match(window, b, search=self._pictures.between_means)
        if not a:
            return
        self._pictures.feed(a, b)
        self._difference = self._pictures.difference
        if self._matcher.intruder:
            self._difference = Finding(OTHER_PICTURE, self._matcher.intruder)
        if self._pictures.between_means and not self._difference:
            for pair in self._sounds:
                pair.advance(self._matcher.steady_offset)
                self._difference = self._difference or pair.judge.difference
            if self._matcher.has_drifted():
                self._difference = Finding(OTHER_PACE, a.seconds)

    def _outcome(self, window: deque[Shown]) -> Outcome:
        offset, lead = self._matcher.steady_offset, generations.lead(self._pictures.traces)
        if not self._matcher.latest and not self._difference:
            self._difference = Finding("does not line up with the kept file")
        if self._matcher.has_crept():
            self._difference = self._difference or Finding(OTHER_PACE)
        # Which of the two is the original, a dubbed or a muted one, cannot be known.
        if len(self._a.sounds) != len(self._b.sounds) and not self._sounds:
            self._difference = self._difference or Finding("only one of the two has sound")
        for pair in self._sounds if not self._difference else ():
            pair.finish(offset)
            self._difference = self._difference or pair.judge.difference
        if self._difference:
            a_lacks, b_lacks = self._freezes(window)
            return Outcome(offset, self._difference, a_lacks, b_lacks, lead)
        a_lacks, b_lacks = self._gravest_lack(0, lead), self._gravest_lack(1, -lead)
        return Outcome(offset, None, a_lacks, b_lacks, lead)

    def _freezes(self, window: deque[Shown]) -> list[Finding | None]:
        """For a and for b, a finding if it stands still at the difference while the other moves."""
        a, b = movement([it.cells for it in window][-RECENT_FRAMES:]), movement(self._recent)
        frozen = Finding("moves where the kept file is frozen")
        return [frozen if own < FROZEN * other else None for own, other in ((a, b), (b, a))]

    def _gravest_lack(self, side: int, lead: float) -> Finding | None:
        found = next(filter(None, self._lacks(side, lead)), None)
        if found and found.seconds is None:
            return found._replace(peak=self._pictures.traces.most_apart[1])
        return found

    def _lacks(self, side: int, lead: float) -> Iterator[Finding | None]:
        """What a, which is side 0, or b is not shown to hold of the other. The gravest is first."""
        kept, other = (self._b, self._a) if side else (self._a, self._b)
        quality = self._pictures.traces.reversed() if side else self._pictures.traces
        if kept.damaged_at is not None:
            yield Finding("the kept file is damaged", kept.damaged_at + side * self._matcher.offset)
        if (seconds := self._matcher.unmatched[side]) is not None:
            yield Finding("has frames that the kept file lacks", seconds)
        if not other.ended:
            yield Finding("is longer than the kept file")
        for what in holdings.lacking(kept, other):
            yield Finding(f"has {what}, which the kept file lacks")
        # Equal pictures do not tell which file is the source. A camera's tags may.
        own, theirs = (CAMERA_TAGS & it.inventory.tags.keys() for it in (kept, other))
        if quality.equal and theirs:
            yield Finding("may be the camera's original")
        for pair in self._sounds:
            yield pair.lacks(side, is_source=not quality.equal or bool(own))
        yield generations.a_lacks(quality, lead, from_camera=bool(own - theirs))
