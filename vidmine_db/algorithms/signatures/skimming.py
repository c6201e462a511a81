"""A skim: the signature of frames that lie seconds apart. It can point at a copy, but not link."""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from vidmine_db.algorithms.signatures.scheme import HEAD_BYTES, Extractor, Signature

SHOWN_S = 0.1
"""The length of the video that one frame is taken to be."""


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
