"""A skim: the signature of frames that lie seconds apart. It can point at a copy, but not link."""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from vidmine_db.algorithms.arrays import Ints
from vidmine_db.algorithms.signatures.scheme import HEAD_BYTES, Extractor, Signature

SHOWN_S = 0.1
"""The length of the video that one frame is taken to be."""
SLIP_S = 3.0
"""Two I-frames of one shot may match though they lie seconds apart, so offsets differ this much."""


class Skimmer:
    """Makes a keyframe of every sample, as a scheme's own extractor would. It keeps no trace."""

    interval = 1.5

    def __init__(self, start: Callable[[], Extractor]) -> None:
        self._start, self.width, empty = start, start().width, start().finish(0.0)
        self._seconds: list[float] = []
        self._rows, self._head = [empty.glocal], empty.trace[:HEAD_BYTES]

    def feed(self, seconds: float, luma: NDArray[np.uint8]) -> None:
        extractor = self._start()
        extractor.feed(0.0, luma)
        signature = extractor.finish(SHOWN_S)
        # In a single frame, any further row is of a door or a window that passes for an inset.
        self._rows.append(rows := signature.glocal[:1])
        self._seconds += [seconds] * len(rows)
        self._head = signature.trace[:HEAD_BYTES]

    def finish(self, seconds: float) -> Signature:
        return Signature(np.array(self._seconds, np.float32), np.vstack(self._rows), self._head)


def in_step(pair: Ints, seconds: NDArray[np.floating], gap: NDArray[np.floating]) -> Ints:
    """Number the chains among keyframe pairs: those at one offset, with no long gap between them.

    For each keyframe pair, `pair` stands for its two videos, `seconds` has its two time codes,
    and `gap` is the longest that may precede it.
    """
    offset, chain = seconds[:, 0] - seconds[:, 1], pair
    for value, most in (offset, np.full(len(pair), SLIP_S)), (seconds[:, 0], gap):
        order = np.lexsort((value, chain))
        begins = np.ones(len(pair), np.bool_)
        begins[1:] = (np.diff(chain[order]) != 0) | (np.diff(value[order]) > most[order][1:])
        chain = np.empty(len(pair), np.int64)
        chain[order] = begins.cumsum() - 1
    return chain


def extents(chain: Ints, seconds: NDArray[np.floating]) -> NDArray[np.float64]:
    """For each chain, its first and last time code in one video, and then in the other."""
    count = chain.max(initial=-1) + 1
    first, last = np.full((count, 2), np.inf), np.full((count, 2), -np.inf)
    np.minimum.at(first, chain, seconds)
    np.maximum.at(last, chain, seconds)
    return np.stack([first, last], axis=2).reshape(count, 4)
