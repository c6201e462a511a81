"""Matched frames on their way through the tests of what they show, and of their quality."""

from functools import partial

import cv2
import numpy as np

from vidmine_db.algorithms.duplicates import differences
from vidmine_db.algorithms.duplicates.differences import Levels
from vidmine_db.algorithms.duplicates.outcomes import Finding
from vidmine_db.algorithms.duplicates.scaling import halved, shrunk
from vidmine_db.algorithms.duplicates.traces import Traces
from vidmine_db.media.comparing.playback import Shown

MEAN_S, MEAN_STEP_S = 0.5, 0.06
"""Frames are averaged over this long, which cancels noise and leaves text and logos. Frames that
are closer together than the step have much the same noise, so one of them is enough."""
FADING, LASTING_MEANS = 0.65, 4
"""Each mean counts this share as much as the next in the lasting one, which is tested after so
many."""
FIRST_SAMPLES, SAMPLED_MEANS = 3, 4
"""Quality is judged on a frame from each of the first means, and then from one in so many."""
SAMPLED_CHANGES = 5
"""How promptly the pictures change is judged on one frame in so many."""
OTHER_PICTURE = "shows something else"


class PictureJudge:
    """Tests every frame in cells, and means of half a second and of longer pixel by pixel."""

    def __init__(self, *, in_step: bool) -> None:
        """Only files that are `in_step`, frame for frame, show which changes late or errs."""
        self._in_step = in_step
        self.traces = Traces()
        self.difference: Finding | None = None
        self._latest: tuple[Shown, Shown, Levels] | None = None
        self._sums: list[Levels] = []
        self._lasting: list[Levels] = []
        self._frames = self._all_frames = self._means = self._means_in_lasting = 0
        self._began = self._added = self._weight = 0.0

    @property
    def between_means(self) -> bool:
        """Whether the next frames begin a mean."""
        return not self._frames

    def feed(self, a: Shown, b: Shown) -> None:
        """Take two frames that should show the same."""
        apart, latest = a.cells - b.cells, self._latest
        if differences.frames_differ(a.cells, b.cells, apart, latest[2] if latest else None):
            self.difference = Finding(OTHER_PICTURE, a.seconds)
            self._sample(a, b)
            return
        self._all_frames += 1
        if latest and self._in_step and not self._all_frames % SAMPLED_CHANGES:
            self.traces.feed_change(a.cells - latest[0].cells, apart, latest[2])
        if latest and (
            a.luma.shape != latest[0].luma.shape or b.luma.shape != latest[1].luma.shape
        ):
            self.conclude()
        self._latest = a, b, apart
        if not self._frames:
            if self._means < FIRST_SAMPLES or not self._means % SAMPLED_MEANS:
                self._sample(a, b)
            self._sums = [it.luma.astype(np.float32) for it in (a, b)]
            self._began, self._added, self._frames = a.seconds, a.seconds, 1
        elif a.seconds - self._added >= MEAN_STEP_S:
            cv2.accumulate(a.luma, self._sums[0])
            cv2.accumulate(b.luma, self._sums[1])
            self._added, self._frames = a.seconds, self._frames + 1
        if a.seconds - self._began >= MEAN_S:
            self._test_mean()

    def conclude(self) -> None:
        """Test what is left, after the last frames of this size."""
        self._test_mean()
        if self._lasting and self._means_in_lasting % LASTING_MEANS:
            self._test_spots(self._lasting, lasting=True)
        self._lasting, self._weight, self._means_in_lasting = [], 0, 0

    def _test_mean(self) -> None:
        if not self._frames or not self._latest or self.difference:
            return
        a, b, _ = self._latest
        colours = a.colours(), b.colours()
        coarse = differences.coarser(a.cells), differences.coarser(b.cells)
        if differences.is_regraded(*coarse):
            self.difference = Finding("has another brightness or contrast", a.seconds)
        elif differences.has_other_tint(*colours) or differences.is_regraded(
            *map(differences.coarser, colours)
        ):
            self.difference = Finding("has other colours", a.seconds)
        elif not self._means % LASTING_MEANS and differences.is_zoomed(*coarse):
            self.difference = Finding("is cropped differently", a.seconds)
        means = self._take_means(a, b)
        # The last few frames are too noisy alone.
        if a.seconds - self._began > MEAN_S / 2:
            self._test_spots(means, lasting=False)
        if not self._means_in_lasting % LASTING_MEANS:
            self._test_spots(self._lasting, lasting=True)

    def _take_means(self, a: Shown, b: Shown) -> list[Levels]:
        """Of both files, at the smaller size. They also join the lasting means."""
        for total in self._sums:
            total *= np.float32(1 / self._frames)
        means = [a.levels(self._sums[0]), b.levels(self._sums[1])]
        means = [shrunk(it, min(means, key=np.size).shape) for it in means]
        self._weight = FADING * self._weight + self._frames
        for mean, lasting in zip(means, self._lasting, strict=False):
            cv2.accumulateWeighted(mean, lasting, self._frames / self._weight)
        self._lasting = self._lasting or list(map(np.ascontiguousarray, means))
        self._sums, self._frames = [], 0
        self._means += 1
        self._means_in_lasting += 1
        return means

    def _test_spots(self, means: list[Levels], *, lasting: bool) -> None:
        differ = partial(differences.has_other_spot, lasting=lasting)
        if self.difference or not differ(*means):
            return
        # What was once smaller has lost thin lines, and can only be tested at about that size.
        if not self.traces.one_is_hollow or differ(*map(halved, means)):
            self.difference = Finding(OTHER_PICTURE, (self._began + self._added) / 2)

    def _sample(self, a: Shown, b: Shown) -> None:
        steps = (a.step(), b.step()) if self._in_step else (None, None)
        self.traces.feed(a.seconds, a.levels(a.luma), b.levels(b.luma), steps)
