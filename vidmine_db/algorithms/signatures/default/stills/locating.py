"""From an image's candidate keyframes in one video to the moment that it shows.

The frame is a rectangle that shows in the image, or else its points say roughly how it lies. Each
such guess is fitted to the moments of the trace, and the moment that differs least is its time.
Where the trace leaves a doubt, the sighting says which frames of the file would settle it.
"""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from vidmine_db.algorithms.signatures.default import geometry, layout
from vidmine_db.algorithms.signatures.default.layout import Bytes, Unpacked
from vidmine_db.algorithms.signatures.default.moments import RATE
from vidmine_db.algorithms.signatures.default.overlap import link_fields
from vidmine_db.algorithms.signatures.default.placements import (
    Placement,
    angle_of,
    determinant,
    inverse,
)
from vidmine_db.algorithms.signatures.default.stills.describing import GUESSES, Still
from vidmine_db.algorithms.signatures.default.stills.fitting import Fit, Projector
from vidmine_db.algorithms.signatures.default.stills.pixels import Frame, Likeness, Warp
from vidmine_db.algorithms.signatures.default.walk import SLACK, Interval
from vidmine_db.algorithms.signatures.scheme import SequenceLink, Signature

TRIED, ALIGNED = 24, 2
"""So many candidates are asked for a placement, and those of so many keyframes are aligned."""
NEAR = 2
"""Moments on each side of a keyframe to which an image is aligned, as the camera may move."""
SAME_SHAPE, OUTLINED = 0.015, 2
"""How nearly a rectangle in the image must have the frame's shape, and how many such are tried."""
OUTLINE_LIKENESS = Likeness(0.6, 35)
"""What the fit of such a rectangle needs."""
OUTLINE_FAVOUR = 1.5
"""It is taken even with this many times the misfit, since an alignment also excuses a pan."""
MANY_POINTS = 9
"""Fewer points can agree by chance."""
UPRIGHT, UNSTRETCHED = 10, 1.45
"""The degrees and the ratio past which a placement is odd, as are most that come by chance."""
LIKENESS = Likeness(0.5, 30), Likeness(0.66, 80), Likeness(0.88, 100)
"""What an aligned fit needs with no doubt; with few points or an odd placement; and with both."""
ODD_POINTS = 6
"""Where nothing fits, an odd placement is still worth a look at the file with this many points."""
SETTLED_S, MARGIN_S = 0.7, 1.2
"""The file is looked at if a rival moment is further off than the first value, and as far as the
second beyond the rivals."""
SAME_SCENE, SAME_FRAME = Likeness(0.6, 100), Likeness(0.85, 400)
"""What a decoded frame needs to correct a sighting's time, and to make a sighting sure. Frames of
other footage have reached 0.63."""


class Proposal(NamedTuple):
    """How a part of the image lies in a keyframe."""

    agreeing: int
    dice: float
    placement: Placement
    part: int
    keyframe: int


@dataclass(frozen=True)
class Sighting:
    """When and where a video, b, seems to show an image, a."""

    a: Unpacked
    b: Unpacked
    proposal: Proposal
    placement: Placement
    """Of the video in the image."""
    seconds: float
    sure: bool
    """Whether the video is known to show the image. If not, only its points suggest so."""
    doubt: Interval | None
    """The times among which the file's own frames should decide. None if there is no need."""

    @property
    def to_image(self) -> Warp:
        placement = np.vstack([self.placement, (0, 0, 1)])
        return np.asarray(_to_shares(self.a) @ placement @ np.linalg.inv(_to_shares(self.b)))

    def settled_by(self, seconds: float, frame: Frame) -> "Sighting":
        """What the best of those frames makes of it."""
        if not frame.likeness.reaches(SAME_SCENE if self.sure else SAME_FRAME):
            return self
        placement = (np.linalg.inv(_to_shares(self.a)) @ frame.to_image @ _to_shares(self.b))[:2]
        return replace(self, placement=placement, seconds=seconds, sure=True, doubt=None)

    def link(self) -> SequenceLink:
        best, at = self.proposal, self.b.moment_at(self.seconds)
        pair = np.array([best.part], np.int32), np.array([best.keyframe], np.int32)
        fields = link_fields(self.a, self.b, inverse(self.placement), 0, at)
        dice = np.array([best.dice], np.float32)
        return SequenceLink(0.0, 0.0, self.seconds, self.seconds, 1.0, *pair, dice, **fields)


def _to_shares(side: Unpacked) -> Warp:
    return np.array([[1 / side.width, 0, 0.5], [0, side.width, 0.5], [0, 0, 1]])


def locate(still: Still, video: Signature, candidates: NDArray[np.int32]) -> Sighting | None:
    """Candidates are rows of (part of the image, keyframe of the video)."""
    a, b = layout.unpack(still.signature), layout.unpack(video)
    proposals = _proposals(a, b, candidates)
    best = proposals[0]
    # A sentence is indexed only where it first occurs, so the time may be well after that.
    middle = b.moment_at(b.seconds[best.keyframe])
    first = max(middle - SLACK, 0)
    moments = b.moments[first : middle + SLACK]
    fits = list(_as_outlined(still, a, b, moments))
    for proposal in proposals[:ALIGNED]:
        near = b.moment_at(b.seconds[proposal.keyframe]) - first
        fits += _aligned(still.image, a, b, moments, proposal, near)
    if not fits:
        return _by_points_alone(a, b, proposals[:ALIGNED])
    fit = min(fits, key=lambda it: it.misfit)
    seconds, start, end = (min((first + at + 0.5) / RATE, b.length) for at in (fit.at, *fit.rivals))
    settled = max(seconds - start, end - seconds) < SETTLED_S
    doubt = None if settled else (start - MARGIN_S, end + MARGIN_S)
    return Sighting(a, b, best, fit.placement, seconds, True, doubt)


def _by_points_alone(a: Unpacked, b: Unpacked, proposals: list[Proposal]) -> Sighting | None:
    """A moment is a mean over time, so in fast footage no frame is much like it."""
    for it in proposals:
        if it.agreeing >= ODD_POINTS or (
            it.agreeing >= geometry.FEWEST_AGREEING and not _is_odd(it.placement)
        ):
            seconds = float(b.seconds[it.keyframe])
            doubt = seconds - MARGIN_S, seconds + MARGIN_S
            return Sighting(a, b, it, inverse(it.placement), seconds, False, doubt)
    return None


def _proposals(a: Unpacked, b: Unpacked, candidates: NDArray[np.int32]) -> list[Proposal]:
    """The best for each keyframe that is tried, and the best of all first."""

    def ranked(pairs: list[tuple[int, int]]) -> list[Proposal]:
        found = (Proposal(*geometry.propose(a, b, *pair), *pair) for pair in pairs)
        return sorted(found, key=lambda it: -it.agreeing)

    tried = ranked(
        [pair for pair, _ in Counter(map(tuple, candidates.tolist())).most_common(TRIED)]
    )
    if not tried[0].agreeing:
        return tried[:1]
    # The part and the keyframe that share a sentence are seldom those that are most alike.
    keyframe = tried[0].keyframe
    part = ranked([(part, keyframe) for part in range(0, len(a.seconds), GUESSES)])[0].part
    nearby = np.flatnonzero(np.abs(b.seconds - b.seconds[keyframe]) < SLACK / RATE).tolist()
    return ranked([(part, keyframe) for keyframe in nearby])


def _as_outlined(still: Still, a: Unpacked, b: Unpacked, moments: Bytes) -> Iterator[Fit]:
    """The fits of the image's rectangles that have the shape of the video's frame."""
    placements = []
    for left, top, right, bottom in still.outlines:
        across, down = (right - left) * a.width / b.width, (bottom - top) * b.width / a.width
        if abs(across / down - 1) < SAME_SHAPE:
            x, y = (left + right - 1) / 2 * a.width, (top + bottom - 1) / 2 / a.width
            placements.append(np.array([[across, 0, x], [0, down, y]]))
    for placement in placements[:OUTLINED]:
        projector = Projector(still.image, a.width, b.width, placement)
        fit = projector.best_fit(placement, moments, exact=True)
        if fit and fit.likeness.reaches(OUTLINE_LIKENESS):
            yield fit._replace(misfit=fit.misfit / OUTLINE_FAVOUR)


def _aligned(
    image: Bytes, a: Unpacked, b: Unpacked, moments: Bytes, proposal: Proposal, near: int
) -> Iterator[Fit]:
    if proposal.agreeing < geometry.FEWEST_AGREEING:
        return
    rough, few = inverse(proposal.placement), proposal.agreeing < MANY_POINTS
    projector = Projector(image, a.width, b.width, rough)
    unaligned = projector.best_fit(rough, moments)
    if not unaligned:
        return
    if few and _is_odd(rough) and unaligned.likeness.correlation < LIKENESS[1].correlation:
        return
    fits = []
    for at in {unaligned.at, *range(len(moments))[max(near - NEAR, 0) : max(near + NEAR + 1, 0)]}:
        placement = projector.align(rough, moments[at])
        if 0.5 < determinant(placement) / determinant(rough) < 2:
            fits.append(projector.best_fit(placement, moments[at : at + 1]))
    closest = min(filter(None, fits), key=lambda it: it.misfit, default=unaligned)
    fit = projector.best_fit(closest.placement, moments)
    if fit and fit.likeness.reaches(LIKENESS[few + _is_odd(fit.placement)]):
        yield projector.with_panned_rivals(fit, moments)


def _is_odd(placement: Placement) -> bool:
    longer, shorter = np.linalg.svd(placement[:, :2], compute_uv=False)
    turned = abs(angle_of(placement)) > UPRIGHT or determinant(placement) < 0
    return bool(turned or longer > UNSTRETCHED * shorter)
