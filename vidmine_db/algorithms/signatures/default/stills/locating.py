"""From an image's candidate keyframes in one video to the moment that it shows.

The points say how the video's picture lies in the image. The image is then made into a moment of
the trace, and the stored moment that differs least from that is its time.
"""

from collections import Counter
from typing import NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray

from vidmine_db.algorithms.signatures.default import geometry, layout
from vidmine_db.algorithms.signatures.default.layout import (
    BOX_STEPS,
    Bytes,
    Floats,
    Unpacked,
)
from vidmine_db.algorithms.signatures.default.moments import CELLS, RATE
from vidmine_db.algorithms.signatures.default.overlap import link_fields
from vidmine_db.algorithms.signatures.default.placements import Placement, compose, inverse
from vidmine_db.algorithms.signatures.default.walk import SLACK
from vidmine_db.algorithms.signatures.scheme import SequenceLink, Signature

TRIED, COMPARED = 24, 4
"""So many candidates are asked for a placement, and the best so many are tried on the trace."""
LEAST_SHOWN = 0.25
"""The image must show this share of the video's cells."""
LIKENESS = 0.65
"""The least correlation of the two pictures' slopes. Lower takes a logo that they share."""
FEW, LIKENESS_FOR_FEW = 5, 0.8
"""The same, when no more than so many points agree, as they may by chance."""
SLOPE_FLOOR = 3.0
"""Grey levels at which a slope counts half."""
SAMPLES = 8
"""Along each side of a cell, at which the image is read."""


class Location(NamedTuple):
    """Where an image fits a trace best."""

    misfit: float
    likeness: float
    at: int


def locate(
    image: Bytes, still: Signature, video: Signature, candidates: NDArray[np.int32]
) -> SequenceLink | None:
    """Candidates are rows of (part of the image, keyframe of the video). The image is side a."""
    a, b = layout.unpack(still), layout.unpack(video)
    pairs = [pair for pair, _ in Counter(map(tuple, candidates.tolist())).most_common(TRIED)]
    proposals = [(*geometry.propose(a, b, i, j), i, j) for i, j in pairs]
    most, _, _, part, keyframe = max(proposals, key=lambda proposal: proposal[0])
    if most < geometry.FEWEST_AGREEING:
        return None
    # A sentence is indexed only where it first occurs, so a later keyframe may fit better.
    nearby = np.flatnonzero(np.abs(b.seconds - b.seconds[keyframe]) < SLACK / RATE).tolist()
    proposals += [
        (*geometry.propose(a, b, part, j), part, j) for j in nearby if (part, j) not in pairs
    ]
    proposals.sort(key=lambda proposal: -proposal[0])
    found = []
    for agreeing, dice, placement, i, j in proposals[:COMPARED]:
        if agreeing >= geometry.FEWEST_AGREEING:
            moment = _best_moment(image, a.width, b, inverse(placement), b.moment_at(b.seconds[j]))
            if moment and moment.likeness >= (LIKENESS if agreeing > FEW else LIKENESS_FOR_FEW):
                found.append((moment, dice, placement, i, j))
    if not found:
        return None
    moment, dice, placement, i, j = min(found, key=lambda it: it[0])
    seconds = min((moment.at + 0.5) / RATE, b.length)
    pair = np.array([i], np.int32), np.array([j], np.int32), np.array([dice], np.float32)
    fields = link_fields(a, b, placement, 0, moment.at)
    return SequenceLink(0.0, 0.0, seconds, seconds, 1.0, *pair, **fields)


def _best_moment(
    image: Bytes, width: float, video: Unpacked, placement: Placement, near: int
) -> Location | None:
    """Among the moments that a keyframe stands for. The placement is of the video in the image."""
    first = max(near - SLACK, 0)
    moments = video.moments[first : near + SLACK]
    boxes = moments[:, 0].astype(np.int64) << 8 | moments[:, 1]
    best = []
    for box in np.unique(boxes):
        same = np.flatnonzero(boxes == box)
        seen, shown = _as_moment(image, width, video, placement, moments[same[0], :4])
        if shown.mean() >= LEAST_SHOWN:
            cells = moments[same, 4:].reshape(-1, CELLS, CELLS).astype(np.float32)
            misfits = _misfits(seen, cells, shown)
            at = int(misfits.argmin())
            best.append(
                Location(misfits[at], _likeness(seen, cells[at], shown), first + int(same[at]))
            )
    return min(best, default=None)


def _as_moment(
    image: Bytes, width: float, video: Unpacked, placement: Placement, box: Bytes
) -> tuple[Floats, NDArray[np.bool_]]:
    """The cells that the trace would hold for the image, and which of them it shows whole."""
    side, (left, top, right, bottom) = CELLS * SAMPLES, box / BOX_STEPS - 0.5
    step = np.array([(right - left) * video.width, (bottom - top) / video.width]) / side
    to_video = np.column_stack([np.diag(step), step / 2 + (left * video.width, top / video.width)])
    pixels = image.shape[1] / width
    to_pixels = np.column_stack([np.eye(2) * pixels, (np.array(image.shape[::-1]) - 1) / 2])
    warp = compose(compose(to_video, placement), to_pixels)
    flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    seen, shown = (
        cv2.warpAffine(it, warp, (side, side), flags=flags, borderMode=border)
        .reshape(CELLS, SAMPLES, CELLS, SAMPLES)
        .mean((1, 3), np.float32)
        for it, border in (
            (image, cv2.BORDER_REPLICATE),
            (np.ones_like(image), cv2.BORDER_CONSTANT),
        )
    )
    shown[[0, -1]] = shown[:, [0, -1]] = 0  # The rim may hold what lies around the picture.
    return seen, shown == 1


def _misfits(seen: Floats, cells: Floats, shown: NDArray[np.bool_]) -> Floats:
    """For each moment, the share of its contrast that no grade or slight shift of the image has."""
    places = np.indices((CELLS, CELLS)) / CELLS - 0.5
    shifts = [slope * factor for slope in np.gradient(seen) for factor in (1, *places)]
    excuses = np.array([np.ones_like(seen), seen, (seen - seen.mean()) ** 2, *shifts])
    basis = np.linalg.qr(excuses[:, shown].T)[0]
    grey = cells[:, shown]
    rest = grey - grey @ basis @ basis.T
    # The constant keeps a blank moment, which anything explains, from fitting best.
    return np.asarray((np.abs(rest).mean(1) + 0.1) / (grey.std(1) + 0.1), np.float32)


def _likeness(seen: Floats, cells: Floats, shown: NDArray[np.bool_]) -> float:
    slopes = np.array([np.gradient(picture) for picture in (seen, cells)])[..., shown]
    own, other = slopes / (np.linalg.norm(slopes, axis=1, keepdims=True) + SLOPE_FLOOR)
    return float((own * other).sum() / (np.linalg.norm(own) * np.linalg.norm(other) + 1e-6))
