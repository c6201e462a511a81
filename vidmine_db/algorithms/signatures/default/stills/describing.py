"""An image as a signature whose keyframes are its parts, since the frame may be any part of it."""

import math
from collections.abc import Iterator
from itertools import product
from typing import NamedTuple, cast

import cv2
import numpy as np

from vidmine_db.algorithms.signatures.default import layout
from vidmine_db.algorithms.signatures.default.bars import WHOLE, Box, find_box
from vidmine_db.algorithms.signatures.default.extractor import shrink
from vidmine_db.algorithms.signatures.default.layout import BOX_STEPS, Bytes
from vidmine_db.algorithms.signatures.default.moments import CELLS, pack_chunk
from vidmine_db.algorithms.signatures.default.points import describe_picture, scaled_picture
from vidmine_db.algorithms.signatures.default.stills.outlines import Outline, find_outlines
from vidmine_db.algorithms.signatures.scheme import Signature

SIDE_PX = 480
"""An image is scaled down to the area of a square of this side."""
AREAS = 0.9, 0.75, 0.6, 0.45, 0.33, 0.24, 0.16
"""The parts' shares of the image. Each gives a point another chance at its stored sentence."""
SHAPE = 1.6
"""A part is this many times as wide as high, where the image has room."""
STRIDE = 0.45
"""Parts lie at most this share of their size apart."""
OUTLINES = 4
"""So many of the clearest rectangles in the image are parts too."""
GUESSES = 4
"""Keyframes for each part, with other sentences. Each finds more, and reads as many more lists."""


class Still(NamedTuple):
    """An image, scaled down, with what is looked up for it."""

    image: Bytes
    signature: Signature
    """Its one moment is blank, and only says where it is."""
    outlines: list[Outline]


def _scaled_down(image: Bytes) -> Bytes:
    scale = min(1.0, SIDE_PX / math.sqrt(image.size))
    size = max(1, round(image.shape[1] * scale)), max(1, round(image.shape[0] * scale))
    return np.asarray(cv2.resize(image, size, interpolation=cv2.INTER_AREA), np.uint8)


def describe_image(image: Bytes) -> Still:
    image = _scaled_down(image)
    outlines = find_outlines(image)
    outlined = [cast(Box, tuple(round(side * BOX_STEPS) for side in it)) for it in outlines]
    aspect, small = image.shape[1] / image.shape[0], shrink(image)
    boxes = dict.fromkeys([*outlined[:OUTLINES], find_box(small, WHOLE), *_parts(aspect)])
    unmoved = np.zeros_like(small)
    rows = b"".join(
        describe_picture(scaled_picture(image, box), box, unmoved, GUESSES) for box in boxes
    )
    keyframes = np.frombuffer(rows, np.uint8).reshape(-1, layout.KEYFRAME.itemsize)
    blank = pack_chunk(np.array([WHOLE], np.uint8), np.zeros((1, CELLS, CELLS)))
    trace = layout.pack_trace(aspect, 0, [blank])
    return Still(image, Signature(np.zeros(len(keyframes), np.float32), keyframes, trace), outlines)


def _parts(aspect: float) -> Iterator[Box]:
    for area in AREAS:
        width = min(max(math.sqrt(area * SHAPE / aspect), area), 1)
        for (left, right), (top, bottom) in product(_spans(width), _spans(area / width)):
            yield left, top, right, bottom


def _spans(share: float) -> list[tuple[int, int]]:
    size = round(share * BOX_STEPS)
    starts = np.linspace(0, BOX_STEPS - size, math.ceil((1 / share - 1) / STRIDE) + 1)
    return [(round(start), round(start) + size) for start in starts.tolist()]
