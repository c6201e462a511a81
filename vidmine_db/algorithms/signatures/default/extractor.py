"""From a stream of samples to keyframes and the trace, holding under a second of video."""

import math
from collections import deque
from collections.abc import Iterator
from typing import NamedTuple, cast

import cv2
import numpy as np

from vidmine_db.algorithms.compiled import f32, kernel
from vidmine_db.algorithms.signatures.default import layout
from vidmine_db.algorithms.signatures.default.bars import WHOLE, Box, find_box
from vidmine_db.algorithms.signatures.default.insets import InsetFinder
from vidmine_db.algorithms.signatures.default.layout import BOX_STEPS, Bytes, Floats
from vidmine_db.algorithms.signatures.default.moments import CELLS, CHUNK, RATE, pack_chunk
from vidmine_db.algorithms.signatures.default.points import describe_picture, scaled_picture
from vidmine_db.algorithms.signatures.scheme import Signature

SMOOTHING = (1, 3, 4, 3, 1)
"""Weights on the motion around a sample. Wider gives fewer minima, and steadier ones."""
NEAREST_S = 0.45
"""Keyframes are at least this far apart."""
FURTHEST_S = 1.15
"""Without a minimum of motion for this long, a keyframe is taken anyway."""
RESTLESS = 18.0
"""Mean grey levels of difference past which few points are left of the last keyframe, and a new
one is taken early. Lower finds more screenshots of fast footage, at a keyframe each."""
OPENING_S, OPENING_FURTHEST_S = 2.5, 0.55
"""Keyframes are denser at first, so that a very short video has a few."""
UNCHANGED = 1.5
"""Mean grey levels of difference within which a picture needs no new keyframe yet."""
UNCHANGED_FURTHEST_S = 1.95
HELD_S = 0.5
"""A frame that stays on the screen, as in a slide show, is taken again this often."""


class Sample(NamedTuple):
    seconds: float
    luma: Bytes
    small: Bytes


class DefaultExtractor:
    """Keyframes are minima of motion, which copies share, with the gaps between them filled."""

    interval = 0.1
    width = 256

    def __init__(self) -> None:
        self._recent: deque[Sample] = deque(maxlen=len(SMOOTHING) // 2 + 3)
        self._motion: deque[float] = deque(maxlen=len(SMOOTHING) + 1)
        self._smoothed: deque[float] = deque([0.0] * 3, maxlen=3)
        self._keyframe: Sample | None = None
        self._box = WHOLE
        self._seconds: list[float] = []
        self._rows = bytearray()
        self._latest: list[bytes] = []
        self._trace = _Trace()
        self._insets = InsetFinder()
        self._inset = WHOLE

    def feed(self, seconds: float, luma: Bytes) -> None:
        self._hold(seconds)
        self._take(Sample(seconds, luma, shrink(luma)))

    def finish(self, seconds: float) -> Signature:
        self._hold(seconds)
        aspect = 1.0
        if self._recent:
            for sample in list(self._recent)[1 - self._recent.maxlen :]:  # type: ignore[operator]
                self._consider(sample, calmest=sample is self._recent[-1])
            last = self._recent[-1]
            self._trace.show(last.small, seconds)
            self._trace.end(self._box)
            aspect = last.luma.shape[1] / last.luma.shape[0]
        return Signature(
            np.array(self._seconds, np.float32),
            np.frombuffer(self._rows, np.uint8).reshape(-1, layout.KEYFRAME.itemsize),
            layout.pack_trace(aspect, seconds, self._trace.chunks),
        )

    def _hold(self, until: float) -> None:
        while self._recent and until - self._recent[-1].seconds > 1.5 * HELD_S:
            self._take(self._recent[-1]._replace(seconds=self._recent[-1].seconds + HELD_S))

    def _take(self, sample: Sample) -> None:
        recent, motion = self._recent, self._motion
        if recent:
            last = recent[-1]
            self._trace.show(last.small, sample.seconds)
            speed = _difference(last, sample) / max(sample.seconds - last.seconds, 0.01)
            motion.extend([speed] * (1 if motion else len(SMOOTHING) + 1))
            # A sample's motion is that of the steps before and after it.
            self._smoothed.append(
                sum(weight * (motion[i] + motion[i + 1]) for i, weight in enumerate(SMOOTHING))
            )
        recent.append(sample)
        if len(recent) == recent.maxlen:
            before, here, after = self._smoothed
            self._consider(recent[0], calmest=before > here <= after)

    def _consider(self, sample: Sample, calmest: bool) -> None:
        if last := self._keyframe:
            waited = sample.seconds - last.seconds
            opening = sample.seconds < OPENING_S
            furthest = OPENING_FURTHEST_S if opening else FURTHEST_S
            if waited < NEAREST_S:
                return
            if not calmest and waited < furthest and _difference(last, sample) < RESTLESS:
                return
            settled = not opening and waited < UNCHANGED_FURTHEST_S
            if settled and _difference(last, sample) < UNCHANGED:
                return
        box = find_box(sample.small, self._box)
        self._trace.flush(sample.seconds, min(box, self._box, key=_margins) if last else box)
        self._keyframe, self._box = sample, box
        if not last or sample.luma is not last.luma:  # A frame that is held keeps its rows.
            moved = cast(Bytes, cv2.absdiff(sample.small, (last or sample).small))
            self._latest = list(filter(None, self._describe(sample.luma, box, moved)))
        self._seconds += [sample.seconds] * len(self._latest)
        self._rows += b"".join(self._latest)

    def _describe(self, luma: Bytes, box: Box, moved: Bytes) -> Iterator[bytes]:
        """The rows of the picture and of its inset."""
        picture = scaled_picture(luma, box)
        yield describe_picture(picture, box, moved)
        if pixels := self._insets.find(picture):
            before, inset = self._inset, _within(box, pixels, picture.shape)
            self._inset = inset
            # Most rectangles that are seen only once are doors and windows.
            if max(abs(now - then) for now, then in zip(inset, before, strict=True)) <= 1:
                yield describe_picture(scaled_picture(luma, inset), inset, moved)


def _within(box: Box, pixels: Box, shape: tuple[int, ...]) -> Box:
    """The box of a rectangle of pixels in the scaled picture of `box`, rounded inwards."""
    per_x, per_y = (box[2] - box[0]) / shape[1], (box[3] - box[1]) / shape[0]
    left, top, right, bottom = pixels
    return (
        box[0] + math.ceil(left * per_x),
        box[1] + math.ceil(top * per_y),
        box[0] + max(math.floor(right * per_x), math.ceil(left * per_x) + 1),
        box[1] + max(math.floor(bottom * per_y), math.ceil(top * per_y) + 1),
    )


def _margins(box: Box) -> int:
    return box[0] + box[1]


def _difference(a: Sample, b: Sample) -> float:
    return cv2.norm(a.small, b.small, cv2.NORM_L1) / a.small.size


class _Trace:
    """Averages what is on the screen over each moment. A moment waits until its box is known."""

    def __init__(self) -> None:
        self.chunks: list[bytes] = []
        self._boxes = np.empty((CHUNK, 4), np.uint8)
        self._cells = np.empty((CHUNK, CELLS, CELLS), np.float32)
        self._waiting: deque[Floats] = deque()
        self._written = 0
        self._open = np.zeros((BOX_STEPS, BOX_STEPS), np.float32)
        self._filled = 0.0

    def show(self, small: Bytes, until: float) -> None:
        while (share := min(1.0, until * RATE - self._written - len(self._waiting))) > self._filled:
            weight = (share - self._filled) / share
            cv2.accumulateWeighted(small, self._open, weight)
            self._filled = share
            if share == 1:
                self._waiting.append(self._open.copy())
                self._filled = 0.0

    def flush(self, until: float, box: Box) -> None:
        left, top, right, bottom = box
        while self._waiting and self._written < until * RATE:
            picture = self._waiting.popleft()[top:bottom, left:right]
            at = self._written % CHUNK
            self._boxes[at] = box
            self._cells[at] = cv2.resize(picture, (CELLS, CELLS), interpolation=cv2.INTER_AREA)
            self._written += 1
            if at == CHUNK - 1:
                self.chunks.append(pack_chunk(self._boxes, self._cells))

    def end(self, box: Box) -> None:
        if self._filled >= 0.5 or not (self._written or self._waiting):
            self._waiting.append(self._open)
        self.flush(np.inf, box)
        if rest := self._written % CHUNK:
            self.chunks.append(pack_chunk(self._boxes[:rest], self._cells[:rest]))


@kernel
def shrink(luma: Bytes) -> Bytes:
    """Average a frame into 64×64 cells. OpenCV takes ten times as long at uneven ratios."""
    height, width = luma.shape
    small = np.empty((BOX_STEPS, BOX_STEPS), np.uint8)
    sums = np.empty(width, np.uint32)
    running = np.zeros(width + 1, np.uint32)
    lefts, rights = np.empty(BOX_STEPS, np.uint32), np.empty(BOX_STEPS, np.uint32)
    for x in range(BOX_STEPS):
        lefts[x] = min(width - 1, (x * width + BOX_STEPS // 2) // BOX_STEPS)
        rights[x] = max(lefts[x] + 1, ((x + 1) * width + BOX_STEPS // 2) // BOX_STEPS)
    for y in range(BOX_STEPS):
        top = min(height - 1, (y * height + BOX_STEPS // 2) // BOX_STEPS)
        bottom = max(top + 1, ((y + 1) * height + BOX_STEPS // 2) // BOX_STEPS)
        sums[:] = 0
        for line in range(top, bottom):
            for x in range(width):
                sums[x] += luma[line, x]
        total = np.uint32(0)
        for x in range(width):
            total += sums[x]
            running[x + 1] = total
        for x in range(BOX_STEPS):
            area = f32((rights[x] - lefts[x]) * np.uint32(bottom - top))
            level = f32(running[rights[x]] - running[lefts[x]]) / area
            small[y, x] = np.uint8(level + f32(0.5))
    return small
