"""Whether a match is a copy, or other footage, or the same scene at another time."""

import math

import numpy as np

from vidmine_db.algorithms.signatures.default.matches import Match
from vidmine_db.algorithms.signatures.default.timeline import APPEARANCE, AT_A, AT_B
from vidmine_db.algorithms.signatures.default.walk import AT_REST, CUT, PLAIN

SHORTEST_S = 1.2
"""A shorter match counts only if it is nearly all of a video."""
BRIEF_S, BRIEF_SIMILARITY = 2.5, 0.35
"""A brief match needs a keyframe pair this similar: a gesture that is repeated looks much alike."""
LEAST_APPEARANCE = 0.4
"""Below this mean correlation, two videos may share only a moving sticker."""
LEAST_PLACES = 0.22
"""And so they may below this `Detail.places`."""
SURE_CHANGE = 0.75
"""Changes that correlate this well need little help from points."""
SOME_SIMILARITY = 0.06
"""Short of a sure change, a keyframe pair must be this similar. With a lower value, two screens
that are filmed with the same shake are linked."""
SUPPORT = 0.7
"""The weaker the changes, the more of this the keyframe pairs' similarities must add up to. With
less, two speakers who are framed alike and fade in together are linked."""
STILL = 0.25
"""Below this `Match.motion` the footage counts as still, and its changes as noise."""
STILL_APPEARANCE, STILL_SIMILARITY = 0.93, 0.65
"""What a still must reach. With lower values, different slides on one template are linked, and so
are test cards with other captions."""
STILL_S = 4.0
"""A shorter still counts only if it is nearly all of a video, or every pause would be a link."""
ENOUGH = 4.6
"""The `evidence` that a moving match needs. Less finds more heavy edits, and links more of the
scenes that nearly repeat themselves."""
LONG_S = 12.0
"""Past this, more seconds are no more evidence."""
WARP, GRADE = 0.2, 0.15
"""Shares by which shape and tone differ in pictures that count as about two thirds altered."""


def is_copy(match: Match, shorter_video: float) -> bool:
    nearly_all = 0.8 * shorter_video
    if not len(match.pairs) or match.seconds < min(SHORTEST_S, nearly_all):
        return False
    if match.seconds < BRIEF_S and match.best_similarity < BRIEF_SIMILARITY:
        return False
    if match.appearance <= LEAST_APPEARANCE:
        return False
    if match.change < SURE_CHANGE and match.best_similarity < SOME_SIMILARITY:
        return False
    if match.motion >= STILL:
        if match.similarity.sum() < SUPPORT * (1 - match.change / SURE_CHANGE):
            return False
        return evidence(match) > ENOUGH
    # What faint change the two share makes up for some points that they do not.
    similar = match.best_similarity + max(match.change, 0) / 2 > STILL_SIMILARITY
    return match.change >= SURE_CHANGE or (
        similar
        and match.way in (PLAIN, AT_REST)
        and match.appearance > STILL_APPEARANCE
        and match.seconds >= min(STILL_S, nearly_all)
    )


def evidence(match: Match) -> float:
    """The log odds, but for a constant, that moving footage is matched to its own moments.

    The weights are those of a logistic regression on the benchmarks' copies, against the best
    lines that are found in the same scenes once the true moments are cut out. The last term
    is heavier than was fitted, since other moments of a scene mostly come unaltered.
    """
    detail = match.line.detail()
    if detail.places < LEAST_PLACES:
        return -math.inf
    appearances = np.sort(match.line.steps[:, APPEARANCE])
    dip = (1.02 - appearances[len(appearances) * 15 // 100]) / (1.02 - appearances[-1])
    return (
        7.6 * detail.places
        + 1.25 * math.log(max(detail.quick, 0) + 0.05)
        + 2.5 * (detail.echo - match.rivalry)
        + 2.4 * math.log(min(match.seconds, LONG_S))
        # A copy ends at a cut or with a video, and a likeness while the scene goes on.
        - 1.1 * min(max((match.line.beyond - CUT) / 0.3, 0), 1)
        # In a copy the pictures are about as alike throughout.
        - 1.25 * math.log(dip)
        # Pictures of one framing and one tone have no excuse for points that differ.
        - _unaltered(match) * (6.2 - 3.8 * match.best_similarity)
    )


def _unaltered(match: Match) -> float:
    """From 1 for pictures of the same shape, size, brightness and contrast, down to 0."""
    a, b = match.views
    warp = np.abs(match.placement[:, :2] - np.eye(2)).max()
    warp += abs(math.log(a.video.width / b.video.width))
    moments = match.line.steps[:: len(match.line.steps) // 5 + 1].round().astype(np.int64)
    own, other = a.read(moments[:, AT_A]), b.read(moments[:, AT_B])
    own, other = own[:, a.inside > 0], other[:, a.inside > 0]
    # At the moment when they are closest, since whatever passes by changes the tone too.
    contrast, other_contrast = own.std(1) + 1, other.std(1) + 1
    brighter = np.abs((own - other).mean(1)) / (contrast + other_contrast)
    grade = (np.abs(np.log(contrast / other_contrast)) + brighter).min()
    return math.exp(-((warp / WARP) ** 2) - (grade / GRADE) ** 2)
