"""The stored form of a signature. A change here needs a new name in the registry.

A keyframe is one row of `KEYFRAME`. The trace is `HEADER` and then one row of `MOMENT` for every
quarter of a second. A box is the picture without its bars: (left, top, right, bottom) in 64ths of
the frame.
"""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from vidmine_db.algorithms.signatures.scheme import KeyframeRow, Signature

POINTS = 64
"""The most points a keyframe. More find smaller insets, at 12 bytes each. It cannot exceed 64."""
SENTENCES = 40
"""How many of them are indexed. More find more strongly altered copies, at a posting each."""
WORDS = 4
"""Words a sentence, a byte each. A fifth leaves a tenth of the chance collisions, and two thirds
of the true ones."""
SIDE_PX = 152
"""Points are found in the picture scaled to the area of a square of this side."""
SCALE_STEPS = 32
"""A point's scale is stored as this many times log2 of its σ in those pixels."""
BOX_STEPS = 64
CELLS = 24
"""A moment of the trace is the picture averaged in this many cells a side."""
RATE = 4
"""Moments a second. It sets the precision of a link's ends, and most of a signature's size."""

KEYFRAME = np.dtype(
    [
        ("code", "<u8", POINTS),
        ("x", "u1", POINTS),  # In 256ths of the box.
        ("y", "u1", POINTS),
        ("scale", "u1", POINTS),
        ("direction", "u1", POINTS),  # In 256ths of a turn, clockwise from the right.
        ("words", "u1", (SENTENCES, WORDS)),  # Of the first points.
        ("box", "u1", 4),
        ("count", "<u4"),
    ]
)
X_AT, Y_AT, SCALE_AT, DIRECTION_AT, BOX_AT, COUNT_AT = (
    KEYFRAME.fields[name][1]  # type: ignore[index]
    for name in ("x", "y", "scale", "direction", "box", "count")
)
HEADER = np.dtype([("aspect", "<f4"), ("seconds", "<f4")])
MOMENT = np.dtype([("box", "u1", 4), ("cells", "u1", (CELLS, CELLS))])

Bytes = NDArray[np.uint8]
Floats = NDArray[np.float32]
_NO_SECONDS = np.frombuffer(b"", np.float32)


class Unpacked(NamedTuple):
    """A signature as the kernels read it.

    Positions are measured from the middle of the frame, in units that give the frame an area of 1.
    """

    seconds: Floats
    keyframes: Bytes
    moments: Bytes
    width: float
    length: float

    def moment_at(self, seconds: float) -> int:
        return min(int(seconds * RATE), len(self.moments) - 1)


def unpack(signature: Signature) -> Unpacked:
    aspect, length = np.frombuffer(signature.trace, HEADER, 1).item()
    moments = np.frombuffer(signature.trace, np.uint8, offset=HEADER.itemsize)
    return Unpacked(
        _frozen(signature.seconds),
        _frozen(signature.glocal),
        _frozen(moments.reshape(-1, MOMENT.itemsize)),
        math.sqrt(aspect),
        length,
    )


def unpack_keyframe(keyframe: KeyframeRow) -> Unpacked:
    """A video of one keyframe and no moments."""
    aspect, length = np.frombuffer(keyframe.head, HEADER, 1).item()
    row = np.frombuffer(keyframe.row, np.uint8)[None]
    return Unpacked(_NO_SECONDS, row, row[:0], math.sqrt(aspect), length)


def backwards(video: Unpacked) -> Unpacked:
    """The video as it would be if it were played from its last moment to its first."""
    length = len(video.moments) / RATE
    seconds = np.maximum(np.float32(length) - video.seconds, 0)
    keyframes, moments = _frozen(video.keyframes[::-1]), _frozen(video.moments[::-1])
    return Unpacked(_frozen(seconds[::-1]), keyframes, moments, video.width, length)


def _frozen(array: NDArray[np.generic]) -> NDArray:  # type: ignore[type-arg]
    """Numba would compile every kernel again for each mix of writable and read-only arrays."""
    view = np.ascontiguousarray(array).view()
    view.flags.writeable = False
    return view
