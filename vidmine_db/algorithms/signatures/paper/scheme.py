"""The paper's signature, its sentences and its Dice coefficient."""

import struct
from dataclasses import dataclass, replace

import cv2
import numpy as np
from numpy.typing import NDArray

from vidmine_db.algorithms.signatures.linking import link_keyframes
from vidmine_db.algorithms.signatures.paper import cells, points
from vidmine_db.algorithms.signatures.paper.keyframes import LONGEST_GAP_S, Keyframe, KeyframeFinder
from vidmine_db.algorithms.signatures.scheme import (
    KeyframeRow,
    Postings,
    SequenceLink,
    Signature,
    Thresholds,
)

STRIDES = (1, 2, 3, 4)
"""The four selection rules: a sentence takes every word, or one out of two, three or four."""
WORD_BITS = 9
FEWEST_WORDS = 8
"""A keyframe of fewer is dropped, since so small a set matches others by chance."""
TALLEST = 4 * points.WIDTH
"""Pixels. A still narrower picture is squashed, to bound its cost."""
HALF_STEP_S = 0.4
"""A sequence goes on past its last keyframe, on average for half the time to the next one."""
_LENGTH = struct.Struct("<f")

Glocal = NDArray[np.uint8]


def glocal(words: NDArray[np.intp], depth: int) -> Glocal:
    """The 2 ** depth bits, in the order of PostgreSQL's `get_bit`, with those of `words` set."""
    return np.packbits(np.bincount(words, minlength=1 << depth) > 0, bitorder="little")


def trace_of(seconds: float) -> bytes:
    """All that this scheme keeps besides keyframes is the video's length."""
    return _LENGTH.pack(seconds)


def sentences(signatures: Glocal, length: int) -> tuple[NDArray[np.int64], NDArray[np.int32]]:
    """Each sentence, with its words as digits, and the row of `signatures` that it comes from."""
    bits = np.unpackbits(signatures, axis=1, bitorder="little")
    row, word = np.divmod(np.flatnonzero(bits.view(np.bool_)), bits.shape[1])
    found, rows = [], []
    for stride in STRIDES:
        reach = stride * (length - 1)
        first = np.flatnonzero(row[:-reach] == row[reach:])
        sentence = word[first]
        for step in range(stride, reach + 1, stride):
            sentence = sentence << WORD_BITS | word[first + step]
        found.append(sentence)
        rows.append(row[first])
    return np.concatenate(found, dtype=np.int64), np.concatenate(rows, dtype=np.int32)


def dice(a: Glocal, b: Glocal) -> NDArray[np.float32]:
    """The Dice coefficient of corresponding rows."""
    x, y = (np.ascontiguousarray(rows).view(np.uint64) for rows in (a, b))
    common, either = (np.bitwise_count(bits).sum(axis=-1) for bits in (x & y, x | y))
    return np.asarray(2 * common / np.maximum(common + either, 1), np.float32)


class PaperExtractor:
    """Describes each keyframe as soon as it is found."""

    interval = 0.04
    width = points.WIDTH

    def __init__(self, depth: int) -> None:
        self._depth = depth
        self._finder = KeyframeFinder()
        self._seconds: list[float] = []
        self._rows: list[Glocal] = []

    def feed(self, seconds: float, luma: NDArray[np.uint8]) -> None:
        """Take the next sample."""
        for keyframe in self._finder.feed(seconds, to_width(luma)):
            self._describe(keyframe)

    def finish(self, seconds: float) -> Signature:
        """End the stream."""
        for keyframe in self._finder.finish():
            self._describe(keyframe)
        rows = np.array(self._rows, np.uint8).reshape(-1, (1 << self._depth) // 8)
        return Signature(np.array(self._seconds, np.float32), rows, trace_of(seconds))

    def _describe(self, keyframe: Keyframe) -> None:
        words = np.unique(cells.cell_of(points.describe(keyframe), self._depth))
        if len(words) >= FEWEST_WORDS:
            self._seconds.append(keyframe.seconds)
            self._rows.append(glocal(words, self._depth))


def to_width(luma: NDArray[np.uint8]) -> NDArray[np.uint8]:
    """Scale a sample to the width at which points are found."""
    height = min(max(1, round(luma.shape[0] * points.WIDTH / luma.shape[1])), TALLEST)
    method = cv2.INTER_AREA if luma.shape[1] > points.WIDTH else cv2.INTER_LINEAR
    return np.asarray(cv2.resize(luma, (points.WIDTH, height), interpolation=method), np.uint8)


@dataclass(frozen=True)
class PaperScheme:
    """Glocal at partition depth h, with sentences of so many words."""

    depth: int = 8
    sentence_length: int = 3

    thresholds = Thresholds(similarity=0.55, gap=5.0, jitter=0.8, length=4)
    check_distance = None
    bucket_cap = 4096  # There are few sentences, so hundreds of keyframes in a bucket are usual.

    def extractor(self) -> PaperExtractor:
        """Start on a video."""
        return PaperExtractor(self.depth)

    def postings(self, signature: Signature) -> Postings:
        """List the sentences that the selection rules allow."""
        sentence, keyframe = sentences(signature.glocal, self.sentence_length)
        return Postings(sentence, keyframe, np.zeros(len(sentence), np.int64))

    def plausible(self, a: KeyframeRow, b: KeyframeRow) -> bool:
        """The join has tested their Dice coefficient already."""
        return True

    def link(
        self, a: Signature, b: Signature, candidates: NDArray[np.int32], thresholds: Thresholds
    ) -> list[SequenceLink]:
        """Score candidates by Dice and chain them."""
        similarity = dice(a.glocal[candidates[:, 0]], b.glocal[candidates[:, 1]])
        links = link_keyframes(a.seconds, b.seconds, candidates, similarity, thresholds)
        return [
            _widened(link, *_LENGTH.unpack(a.trace), *_LENGTH.unpack(b.trace)) for link in links
        ]


def _widened(link: SequenceLink, seconds_a: float, seconds_b: float) -> SequenceLink:
    """Let a link reach beyond its outer keyframes, as far as a video's own end if that is near."""
    before = min(link.start_a, link.start_b)
    after = max(0, min(seconds_a - link.end_a, seconds_b - link.end_b))
    before, after = (room if room <= LONGEST_GAP_S else HALF_STEP_S for room in (before, after))
    return replace(
        link,
        start_a=link.start_a - before,
        end_a=link.end_a + after,
        start_b=link.start_b - before,
        end_b=link.end_b + after,
    )
