"""The stored form of a signature. A change here needs a new name in the registry.

A keyframe is one row of `KEYFRAME`. The trace is `HEADER` and then the chunks of `moments.py`. A
box is the picture without its bars: (left, top, right, bottom) in 64ths of the frame.
"""

import math
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from vidmine_db.algorithms.signatures.default.moments import CHUNK, RATE, Moments, split_chunks
from vidmine_db.algorithms.signatures.scheme import KeyframeRow, Signature

POINTS = 40
"""The most points a keyframe, up to 64. More confirm slightly fainter copies, at 11 bytes each."""
SENTENCES = 27
"""How many of them are indexed. More find more strongly altered copies, at a posting each."""
SIDE_PX = 152
"""Points are found in the picture scaled to the area of a square of this side."""
BOX_STEPS = 64
PLACE_STEPS, SCALE_STEPS, DIRECTION_STEPS = 128, 16, 64
"""A point's pose is one number with four digits: x and y in its box, its σ, and its direction,
clockwise from the right. These are their bases, lowest first."""
SIGMAS_PX = 1.4 * 2 ** (np.arange(SCALE_STEPS) / 4.75)

KEYFRAME = np.dtype(
    [("code", "<u8", POINTS), ("pose", "u1", (POINTS, 3)), ("box", "u1", 4), ("count", "<u4")]
)
POSE_AT, BOX_AT, COUNT_AT = (
    KEYFRAME.fields[name][1]  # type: ignore[index]
    for name in ("pose", "box", "count")
)
HEADER = np.dtype([("aspect", "<f4"), ("seconds", "<f4")])

Bytes = NDArray[np.uint8]
Floats = NDArray[np.float32]


class Unpacked(NamedTuple):
    """A signature as the linker reads it.

    Positions are measured from the middle of the frame, in units that give the frame an area of 1.
    """

    seconds: Floats
    keyframes: Bytes
    moments: Moments
    width: float
    length: float

    def moment_at(self, seconds: float) -> int:
        return min(int(seconds * RATE), len(self.moments) - 1)


def pack_keyframe(codes: NDArray[np.uint64], poses: Floats, box: Iterable[int]) -> bytes:
    """Poses are the rows x and y, as shares of the box, σ in pixels, and direction in radians."""
    x, y = (poses[:2] * PLACE_STEPS).astype(np.int64)
    scale = np.searchsorted(SIGMAS_PX[1:], poses[2] * math.sqrt(SIGMAS_PX[1] / SIGMAS_PX[0]))
    direction = np.rint(poses[3] * (DIRECTION_STEPS / math.tau)).astype(np.int64) % DIRECTION_STEPS
    pose = ((direction * SCALE_STEPS + scale) * PLACE_STEPS + y) * PLACE_STEPS + x
    row = np.zeros((), KEYFRAME)
    row["code"][: len(codes)] = codes
    row["pose"][: len(codes)] = pose[:, None] >> (0, 8, 16)
    row["box"], row["count"] = box, len(codes)
    return row.tobytes()


def pack_trace(aspect: float, seconds: float, chunks: Iterable[bytes]) -> bytes:
    return b"".join([np.array((aspect, seconds), HEADER).tobytes(), *chunks])


def unpack(signature: Signature) -> Unpacked:
    aspect, length = np.frombuffer(signature.trace, HEADER, 1).item()
    chunks = split_chunks(signature.trace, HEADER.itemsize)
    count = min(max(1, int(length * RATE + 0.5)), len(chunks) * CHUNK)
    moments = Moments(chunks, np.arange(count))
    seconds, keyframes = _frozen(signature.seconds), _frozen(signature.glocal)
    return Unpacked(seconds, keyframes, moments, math.sqrt(aspect), length)


def unpack_keyframe(keyframe: KeyframeRow) -> tuple[Bytes, float]:
    """Its row, and the width of its frame."""
    aspect, _ = np.frombuffer(keyframe.head, HEADER, 1).item()
    return np.frombuffer(keyframe.row, np.uint8), math.sqrt(aspect)


def backwards(video: Unpacked) -> Unpacked:
    """The video as it would be if it were played from its last moment to its first."""
    length = len(video.moments) / RATE
    seconds = np.maximum(np.float32(length) - video.seconds, 0)
    keyframes, moments = _frozen(video.keyframes[::-1]), video.moments.backwards()
    return Unpacked(_frozen(seconds[::-1]), keyframes, moments, video.width, length)


def _frozen(array: NDArray[np.generic]) -> NDArray:  # type: ignore[type-arg]
    """Numba would compile every kernel again for each mix of writable and read-only arrays."""
    view = np.ascontiguousarray(array).view()
    view.flags.writeable = False
    return view
