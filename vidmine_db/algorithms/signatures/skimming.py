"""A skim: the default scheme's keyframes of frames that lie seconds apart, and no trace.

It goes through the lists as any signature does. It can hint at a copy, but it cannot link.
"""

from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple, cast

import cv2
import numpy as np
from numpy.typing import NDArray

from vidmine_db.algorithms.arrays import Ints, starts_of
from vidmine_db.algorithms.signatures.default import layout
from vidmine_db.algorithms.signatures.default.bars import WHOLE, find_box
from vidmine_db.algorithms.signatures.default.extractor import DefaultExtractor, shrink
from vidmine_db.algorithms.signatures.default.layout import Bytes
from vidmine_db.algorithms.signatures.default.points import describe_picture, scaled_picture
from vidmine_db.algorithms.signatures.scheme import Signature

SURE_POINTS, SURE_SENTENCES = 12, 2
"""Two keyframes with this much in common are a hint by themselves."""
FEWEST_POINTS = 4
"""With fewer that agree, two keyframes count for nothing."""
FEW_COMPARISONS = 300_000
"""A pair that is less than sure is a hint if its video's keyframes, times the collection's, are
fewer than this. In a larger collection it takes two in step, since chance gives single ones."""
SLIP_S = 3.0
"""Two I-frames of one shot may match though they lie seconds apart, so offsets differ this much."""
LONGEST_GAP_S, LONGEST_GAP_SHARE = 60.0, 0.25
"""Between two keyframe pairs of a hint. The share is of the longer video, and keeps an opening
and an ending from passing for all that lies between them."""
LEADING_SHARE, ABOVE_LOGO = 0.25, 28
"""If no offset has this share of the keyframe pairs of two videos, they have a logo or a backdrop
in common. Then a pair counts only with so many points."""

Seconds = NDArray[np.float32]
Mask = NDArray[np.bool_]


class Skimmer:
    """An extractor that makes a keyframe of every sample."""

    interval, width = 1.5, DefaultExtractor.width

    def __init__(self) -> None:
        self._seconds: list[float] = []
        self._rows = bytearray()
        self._small: Bytes | None = None
        self._box, self._aspect = WHOLE, 1.0

    def feed(self, seconds: float, luma: Bytes) -> None:
        small = shrink(luma)
        moved = cast(Bytes, cv2.absdiff(small, small if self._small is None else self._small))
        self._small, self._box = small, find_box(small, self._box)
        self._aspect = luma.shape[1] / luma.shape[0]
        if row := describe_picture(scaled_picture(luma, self._box), self._box, moved):
            self._seconds.append(seconds)
            self._rows += row

    def finish(self, seconds: float) -> Signature:
        rows = np.frombuffer(self._rows, np.uint8).reshape(-1, layout.KEYFRAME.itemsize)
        head = layout.pack_trace(self._aspect, seconds, [])
        return Signature(np.array(self._seconds, np.float32), rows, head)


class Hint(NamedTuple):
    """Two contents that seem to share at least these stretches."""

    content_a: int
    content_b: int
    start_a: float
    end_a: float
    start_b: float
    end_b: float


def find_hints(
    rows: NDArray[np.int32],
    time_codes: Mapping[int, Seconds],
    keyframes: int,
    agreeing: Callable[[NDArray[np.int32]], Sequence[float]],
) -> list[Hint]:
    """The hints among rows of content a, content b, and a keyframe of each, one a sentence.

    `keyframes` counts those of the collection. `agreeing` counts the points of rows that agree.
    """
    ids = sorted(time_codes)
    rows, votes = np.unique(rows[np.isin(rows[:, :2], ids).all(axis=1)], axis=0, return_counts=True)
    if not len(rows):
        return []
    side = np.searchsorted(ids, rows[:, :2])
    counts = np.array([len(time_codes[id_]) for id_ in ids])
    codes, starts = np.concatenate([time_codes[id_] for id_ in ids]), starts_of(counts)
    seconds, pair = codes[starts[side] + rows[:, 2:]], side[:, 0] * len(ids) + side[:, 1]
    gap = np.minimum(LONGEST_GAP_SHARE * codes[starts[side + 1] - 1].max(axis=1), LONGEST_GAP_S)
    few = counts[side].min(axis=1) * keyframes < FEW_COMPARISONS

    def hinting(counted: Mask, sure: Mask) -> tuple[Ints, Seconds]:
        """The places of the rows that make a hint, and each one's stretches."""
        among = np.flatnonzero(counted)
        spans = _spans(_chains(pair[among], seconds[among], gap[among]), seconds[among])
        enough = (few | sure)[among] | (np.diff(spans)[:, ::2] > 0).all(axis=1)
        return among[enough], spans[enough]

    # Time codes rule out nearly all chance collisions, and spare fetching their keyframes.
    likely, _ = hinting(votes > 0, votes >= SURE_SENTENCES)
    points = np.zeros(len(rows))
    points[likely] = agreeing(rows[likely])
    agree = points >= FEWEST_POINTS
    agree[agree] = ~_is_scattered(pair[agree], seconds[agree]) | (points[agree] >= ABOVE_LOGO)
    kept, spans = hinting(agree, points >= SURE_POINTS)
    found = np.unique(np.column_stack([rows[kept, :2], spans]), axis=0)
    return [Hint(int(a), int(b), *span) for a, b, *span in found.tolist()]


def _is_scattered(pair: Ints, seconds: Seconds) -> Mask:
    """For each keyframe pair, whether its two videos agree at all sorts of offsets."""
    offset = np.rint((seconds[:, 0] - seconds[:, 1]) / (2 * SLIP_S))
    _, video, total = np.unique(pair, return_inverse=True, return_counts=True)
    groups, sizes = np.unique(np.column_stack([video, offset]), axis=0, return_counts=True)
    leading = np.zeros_like(total)
    np.maximum.at(leading, groups[:, 0].astype(np.int64), sizes)
    return (leading < LEADING_SHARE * total)[video]


def _chains(pair: Ints, seconds: Seconds, gap: Seconds) -> Ints:
    """Give one number to the keyframe pairs of two videos at one offset, with no `gap` between."""
    offset, chain = seconds[:, 0] - seconds[:, 1], pair
    for value, most in (offset, np.full_like(gap, SLIP_S)), (seconds[:, 0], gap):
        order = np.lexsort((value, chain))
        begins = np.ones(len(pair), np.bool_)
        begins[1:] = (np.diff(chain[order]) != 0) | (np.diff(value[order]) > most[order][1:])
        chain = np.empty(len(pair), np.int64)
        chain[order] = begins.cumsum() - 1
    return chain


def _spans(chain: Ints, seconds: Seconds) -> Seconds:
    """For each keyframe pair, where its chain starts and ends in one video, and in the other."""
    first, last = np.full_like(seconds, np.inf), np.full_like(seconds, -np.inf)
    np.minimum.at(first, chain, seconds)
    np.maximum.at(last, chain, seconds)
    return np.stack([first[chain], last[chain]], axis=2).reshape(-1, 4)
