"""Matched frames on their way through the tests of what they show, and of their quality."""

import cv2
import numpy as np

from vidmine_db.algorithms.duplicates import differences
from vidmine_db.algorithms.duplicates.differences import Levels
from vidmine_db.algorithms.duplicates.generations import Generations
from vidmine_db.algorithms.duplicates.outcomes import Finding
from vidmine_db.algorithms.duplicates.scaling import halved, shrunk
from vidmine_db.media.comparing.playback import Shown

MEAN_S, MEAN_STEP_S = 0.5, 0.06
"""Frames are averaged over this long, which cancels noise and leaves text and logos. Frames that
are closer together than the step have much the same noise, so one of them is enough."""
FIRST_SAMPLES, SAMPLED_MEANS = 3, 4
"""Quality is judged on a frame from each of the first means, and then from one in so many."""
SAMPLED_CHANGES = 5
"""How promptly the pictures change is judged on one frame in so many."""
OTHER_PICTURE = "shows something else"


class PictureJudge:
    """Tests every frame in cells, and the mean of each half second pixel by pixel."""

    def __init__(self, *, in_step: bool) -> None:
        """Only files that are `in_step`, frame for frame, show which changes late or errs."""
        self._in_step = in_step
        self.generations = Generations()
        self.difference: Finding | None = None
        self._latest: tuple[Shown, Shown, Levels] | None = None
        self._suspect: tuple[differences.Spot, float] | None = None
        self._sums: list[Levels] = []
        self._earlier: tuple[int, list[Levels]] = 0, []
        self._frames = self._all_frames = self._means = 0
        self._began = self._added = 0.0

    @property
    def between_means(self) -> bool:
        """Whether the next frames begin a mean."""
        return not self._frames

    def feed(self, a: Shown, b: Shown) -> None:
        """Take two frames that should show the same."""
        apart, latest = a.cells - b.cells, self._latest
        if differences.frames_differ(apart, latest[2] if latest else None):
            self.difference = Finding(OTHER_PICTURE, a.seconds)
            self._sample(a, b)
            return
        self._all_frames += 1
        if latest and self._in_step and not self._all_frames % SAMPLED_CHANGES:
            self.generations.feed_change(a.cells - latest[0].cells, apart, latest[2])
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
            self.conclude()

    def conclude(self) -> None:
        """Test the mean of the frames so far."""
        if not self._frames or not self._latest or self.difference:
            return
        a, b, _ = self._latest
        colours = a.colours(), b.colours()
        if differences.is_regraded(*(differences.coarser(it.cells) for it in (a, b))):
            self.difference = Finding("has another brightness or contrast", a.seconds)
        elif differences.has_other_tint(*colours) or differences.is_regraded(
            *map(differences.coarser, colours)
        ):
            self.difference = Finding("has other colours", a.seconds)
        else:
            self._test_spots(self._take_means(a, b), (self._began + a.seconds) / 2)

    def _take_means(self, a: Shown, b: Shown) -> list[Levels]:
        """Of both files, at the smaller size."""
        for total in self._sums:
            total *= np.float32(1 / self._frames)
        means = [a.levels(self._sums[0]), b.levels(self._sums[1])]
        means = [shrunk(it, min(means, key=np.size).shape) for it in means]
        count, earlier = self._earlier
        # The last few frames are too noisy alone, so they join the mean before them.
        if 2 * self._frames < count and earlier[0].shape == means[0].shape:
            share = np.float32(self._frames / (self._frames + count))
            means = [old + share * (new - old) for old, new in zip(earlier, means, strict=True)]
        self._earlier, self._sums, self._frames = (self._frames, means), [], 0
        self._means += 1
        return means

    def _test_spots(self, means: list[Levels], seconds: float) -> None:
        if self._suspect and self._suspect[0].lasts(*means):
            self.difference = Finding(OTHER_PICTURE, self._suspect[1])
            return
        spot = differences.other_spot(*means)
        # What was once smaller has lost thin lines, and can only be tested at about that size.
        if (
            spot
            and self.generations.one_is_hollow
            and not differences.other_spot(*map(halved, means))
        ):
            spot = None
        self._suspect = spot and (spot, seconds)
        # The first mean may be the only one.
        if spot and (spot.is_sure or self._means == 1):
            self.difference = Finding(OTHER_PICTURE, seconds)

    def _sample(self, a: Shown, b: Shown) -> None:
        steps = (a.step(), b.step()) if self._in_step else (None, None)
        self.generations.feed(a.seconds, a.levels(a.luma), b.levels(b.luma), steps)
