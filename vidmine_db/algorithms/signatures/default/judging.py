"""From one seed to a match that is believed: which ways are tried, and what counts as a copy."""

import math
from collections.abc import Iterable

from vidmine_db.algorithms.signatures.default.layout import Unpacked
from vidmine_db.algorithms.signatures.default.matches import Match, Seed, follow_seed
from vidmine_db.algorithms.signatures.default.placements import apart
from vidmine_db.algorithms.signatures.default.walk import AT_REST, FAINT, PLAIN, Interval, Way
from vidmine_db.algorithms.signatures.scheme import Thresholds

SHORTEST_S = 1.2
"""A shorter match counts only if it is nearly all of a video."""
BRIEF_S, BRIEF_SIMILARITY = 2.5, 0.4
"""A brief match needs a keyframe pair this similar: a gesture that is repeated looks much alike."""
APPEARANCE = 0.5
"""The least mean correlation of two moving pictures."""
CHANGE, CHANGE_SECONDS = 0.4, 0.6
"""Their changes must correlate by the first plus the second over the match's length, since a short
match is more easily chance. With lower values, a scene is linked to its other moments."""
CLEAN_SIMILARITY, CLEAN_CHANGE = 0.5, 0.15
"""A match with a keyframe pair this similar, and no overlay, has no excuse for changes that differ.
They must correlate by up to so much more."""
SURE_CHANGE = 0.75
"""From here on, one keyframe pair is enough, and the placement needs no second try."""
STILL = 0.25
"""Below this `Match.motion` the footage counts as still, and its changes as noise."""
STILL_APPEARANCE, STILL_SIMILARITY = 0.93, 0.65
"""What a still must reach. With lower values, different slides on one template are linked, and so
are test cards with other captions."""
STILL_S = 4.0
"""A shorter still counts only if it is nearly all of a video, or every pause would be a link."""
SOME_SIMILARITY = 0.1
"""Short of a sure change, a keyframe pair must be this similar. With a lower value, two screens
that are filmed with the same shake are linked."""
PAN, PAN_SIMILARITY = 0.25, 0.25
"""Changes that agree within the first value as well out of step are a steady pan, which any other
pan resembles. Short of a sure change, it needs a keyframe pair as similar as the second."""
ECHO, LEAD, LEAD_SECONDS = 0.55, 0.33, 1.1
"""Under an overlay, the echo must reach the first value. It must lead the rivalry by the second,
and by the third over the root of the match's length."""
IMBALANCE = 0.35
"""An overlay makes its side livelier by this much. Two moments of one scene are about as lively."""
OVERLAID_APPEARANCE = 0.55
"""Below this, two videos may share only a moving sticker."""
OVERLAID_SIMILARITY, OVERLAID_S = 0.15, 4.0
"""Such a match needs a keyframe pair this similar, and must last this long."""
SETTLED_CHANGE = 0.9
"""Changes that agree this well show that the picture does not move in its frame."""
MOVED, REFITS = 0.013, 3
"""A placement that its keyframe pairs move by this much, in units of the frame, is tried again, up
to so many times."""
BETTER = 1.2
"""A match replaces one that is believed already if it is worth so many times as much."""


def verify(
    a: Unpacked,
    b: Unpacked,
    seed: Seed,
    within: tuple[Interval, Interval],
    limits: Thresholds,
    ways: Iterable[Way],
) -> Match | None:
    """The match that a seed leads to, within an interval of each video, if it is a copy.

    The `ways` are tried in turn where the plain one leaves something to gain.
    """
    shorter = min(a.length, b.length)
    plain = follow_seed(a, b, seed, within, limits, PLAIN)
    if plain and plain.motion < STILL and plain.change < CHANGE and _room_left(plain, within):
        # Any moment of a still matches any other, so prefer the line that leaves least over.
        starts = seed._replace(seconds_a=within[0][0], seconds_b=within[1][0])
        plain = _better(plain, follow_seed(a, b, starts, within, limits, AT_REST), 1)
    # Keyframes of different moments mistake the camera's movement for a shift of the picture.
    for _ in range(REFITS):
        if (
            not plain
            or plain.change >= SURE_CHANGE
            or apart(plain.placement, seed.placement) < MOVED
        ):
            break
        again = seed._replace(placement=plain.placement)
        first, plain = plain, _better(plain, follow_seed(a, b, again, within, limits, PLAIN), 1)
        if plain is first:
            break
        seed = again

    best = plain if plain and _is_copy(plain, shorter) else None
    for way in ways:
        if best and (best.change > SETTLED_CHANGE or not _room_left(best, within)):
            break
        if not best and seed.similarity < SOME_SIMILARITY:
            break
        other = follow_seed(a, b, seed, within, limits, way)
        if other and way.tracked and other.change > CHANGE:
            # What was tracked may be only the seed's error, and then one placement does better.
            again = Seed(sum(other.in_a) / 2, sum(other.in_b) / 2, other.placement, seed.similarity)
            other = _better(other, follow_seed(a, b, again, within, limits, PLAIN), 1)
        if other and _is_copy(other, shorter):
            best = _better(best, other, BETTER) if best else other
    return best


def _better(match: Match, other: Match | None, times: float) -> Match:
    return other if other and other.worth > times * match.worth else match


def _room_left(match: Match, within: tuple[Interval, Interval]) -> bool:
    """Whether both videos have room for a match that is longer by a second."""
    (start_a, end_a), (start_b, end_b) = within
    return min(end_a - start_a, (end_b - start_b) / match.slope) > match.in_a[1] - match.in_a[0] + 1


def _is_copy(match: Match, shorter_video: float) -> bool:
    nearly_all = 0.8 * shorter_video
    if not len(match.pairs) or match.seconds < min(SHORTEST_S, nearly_all):
        return False
    if match.seconds < BRIEF_S and match.best_similarity < BRIEF_SIMILARITY:
        return False
    if match.appearance <= APPEARANCE:
        return False
    if match.change >= SURE_CHANGE:
        return True
    if match.best_similarity < SOME_SIMILARITY:
        return False
    if match.motion < STILL:
        # What faint change the two share makes up for some points that they do not.
        similar = match.best_similarity + max(match.change, 0) / 2 > STILL_SIMILARITY
        return (
            similar
            and match.way in (PLAIN, AT_REST)
            and match.appearance > STILL_APPEARANCE
            and match.seconds >= min(STILL_S, nearly_all)
        )
    if match.change - match.rivalry < PAN and match.best_similarity < PAN_SIMILARITY:
        return _is_overlaid(match)
    clean = match.best_similarity > CLEAN_SIMILARITY and match.imbalance < IMBALANCE
    needed = CHANGE + CHANGE_SECONDS / match.seconds + clean * CLEAN_CHANGE * match.motion
    alike = match.way != FAINT and match.change > needed
    return (alike and len(match.pairs) > 1) or _is_overlaid(match)


def _is_overlaid(match: Match) -> bool:
    """Whether one side shows the other's changes at just the right time, among its own."""
    return (
        match.echo > ECHO + CLEAN_CHANGE * (match.best_similarity > CLEAN_SIMILARITY)
        and match.echo > (match.rivalry + max(LEAD, LEAD_SECONDS / math.sqrt(match.seconds)))
        and match.imbalance > IMBALANCE
        and match.appearance > OVERLAID_APPEARANCE
        and match.best_similarity > OVERLAID_SIMILARITY
        and match.seconds >= OVERLAID_S
        and len(match.pairs) > 2
    )
