"""Matched frames on their way through the tests of what they show, and of their quality."""

from typing import cast

import cv2
import numpy as np

from vidmine_db.algorithms.duplicates import differences
from vidmine_db.algorithms.duplicates.differences import Levels
from vidmine_db.algorithms.duplicates.generations import Generations
from vidmine_db.algorithms.duplicates.outcomes import Finding
from vidmine_db.media.comparing.playback import Shown

MEAN_S = 0.5
"""Frames are averaged over this long, which cancels noise and leaves text and logos."""
FIRST_SAMPLES, SAMPLED_MEANS = 3, 4
"""Quality is judged on a frame from each of the first means, and then from one in so many."""
OTHER_PICTURE = "shows something else"


class PictureJudge:
    """Tests every frame in coarse cells, and the mean of each half second pixel by pixel."""

    def __init__(self) -> None:
        self.generations = Generations()
        self.difference: Finding | None = None
        self._sums: list[Levels] = []
        self._earlier: tuple[int, list[Levels]] = 0, []
        self._frames = self._means = 0
        self._began = 0.0

    @property
    def between_means(self) -> bool:
        """Whether the next frames begin a mean."""
        return not self._frames

    def feed(self, a: Shown, b: Shown) -> None:
        """Take two frames that should show the same."""
        if differences.has_other_cell(a.cells, b.cells):
            self.difference = Finding(OTHER_PICTURE, a.seconds)
            self._sample(a, b)
            return
        if self._frames and (a.luma.shape, b.luma.shape) != (*(it.shape for it in self._sums),):
            self.conclude()
        self._latest = a, b
        if self._frames:
            cv2.accumulate(a.luma, self._sums[0])
            cv2.accumulate(b.luma, self._sums[1])
        else:
            self._sums, self._began = [it.luma.astype(np.float32) for it in (a, b)], a.seconds
        self._frames += 1
        if a.seconds - self._began >= MEAN_S:
            self.conclude()

    def conclude(self) -> None:
        """Test the mean of the frames so far."""
        if not self._frames or self.difference:
            return
        a, b = self._latest
        count, sums = self._earlier
        # The last few frames are too noisy alone, so they join the mean before them.
        if 2 * self._frames < count and [*map(np.shape, sums)] == [*map(np.shape, self._sums)]:
            self._frames, self._sums = self._frames + count, [*map(np.add, sums, self._sums)]
        self._earlier = self._frames, self._sums
        share, self._frames = np.float32(1 / self._frames), 0
        if self._means < FIRST_SAMPLES or not self._means % SAMPLED_MEANS:
            self._sample(a, b)
        self._means += 1
        means = a.levels(self._sums[0] * share), b.levels(self._sums[1] * share)
        smaller, colours = min(means, key=np.size).shape, (a.colours(), b.colours())
        if differences.is_regraded(a.cells, b.cells):
            self.difference = Finding("has another brightness or contrast", a.seconds)
        elif differences.is_regraded(*colours) or differences.has_other_tint(*colours):
            self.difference = Finding("has other colours", a.seconds)
        elif differences.has_other_spot(*(_shrunk(mean, smaller) for mean in means)):
            self.difference = Finding(OTHER_PICTURE, (self._began + a.seconds) / 2)

    def _sample(self, a: Shown, b: Shown) -> None:
        self.generations.feed(a.seconds, a.levels(a.luma), b.levels(b.luma))


def _shrunk(picture: Levels, shape: tuple[int, ...]) -> Levels:
    if picture.shape == shape:
        return picture
    # OpenCV averages areas quickly only at exactly half the size, so that is done in steps.
    while picture.shape[0] >= 1.9 * shape[0]:
        half = (picture.shape[1] + 1) // 2, (picture.shape[0] + 1) // 2
        picture = cast(Levels, cv2.resize(picture, half, interpolation=cv2.INTER_LINEAR))
    return cast(Levels, cv2.resize(picture, shape[::-1], interpolation=cv2.INTER_LINEAR))
