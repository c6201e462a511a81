"""From one seed to a match that is believed: which placements and which ways are tried."""

from collections.abc import Collection

from vidmine_db.algorithms.signatures.default.belief import (
    SOME_SIMILARITY,
    STILL,
    SURE_CHANGE,
    is_copy,
)
from vidmine_db.algorithms.signatures.default.layout import Unpacked
from vidmine_db.algorithms.signatures.default.matches import Match, Seed, follow_seed
from vidmine_db.algorithms.signatures.default.placements import apart
from vidmine_db.algorithms.signatures.default.walk import AT_REST, CUT, PLAIN, Interval, Way
from vidmine_db.algorithms.signatures.scheme import Thresholds

SOME_CHANGE = 0.3
"""Changes that correlate this well are more than noise, and say where a line lies."""
SETTLED_CHANGE = 0.9
"""Changes that agree this well show that the picture does not move in its frame."""
WELL_PLACED = 0.87
"""With sure changes and this appearance, a placement needs no second try."""
MOVED, REFITS = 0.013, 3
"""A placement that the traces move by this much, in units of the frame, is tried again, up to so
many times."""
REFIT_GAIN = 0.15
"""That seldom adds more than this to the correlation of the changes."""
REFITTED_S = 0.7
"""A shorter match is too little to go by."""
BETTER = 1.2
"""A match replaces one that is believed already if it is worth so many times as much."""


def verify(
    a: Unpacked,
    b: Unpacked,
    seed: Seed,
    within: tuple[Interval, Interval],
    limits: Thresholds,
    ways: Collection[Way],
) -> Match | None:
    """The match that a seed leads to, within an interval of each video, if it is a copy.

    The `ways` are tried in turn where the plain one leaves something to gain.
    """
    shorter = min(a.length, b.length)
    plain = follow_seed(a, b, seed, within, limits, PLAIN)
    if plain and plain.motion < STILL and plain.change < SOME_CHANGE and _room_left(plain, within):
        # Any moment of a still matches any other, so prefer the line that leaves least over.
        starts = seed._replace(seconds_a=within[0][0], seconds_b=within[1][0])
        plain = _better(plain, follow_seed(a, b, starts, within, limits, AT_REST), 1)
    # Keyframes of different moments mistake the camera's movement for a shift of the picture.
    for _ in range(REFITS):
        if plain and not ways and plain.change < SURE_CHANGE - REFIT_GAIN:
            break  # Without other ways, only a sure match is wanted.
        if not plain or plain.seconds < REFITTED_S or _is_well_placed(plain):
            break
        again = seed._replace(placement=plain.settled())
        if apart(again.placement, seed.placement) < MOVED:
            break
        first, plain = plain, _better(plain, follow_seed(a, b, again, within, limits, PLAIN), 1)
        if plain is first:
            break
        seed = again
        if plain.worth < BETTER * first.worth:
            break

    best = plain if plain and is_copy(plain, shorter) else None
    for way in ways:
        if best and _is_whole(best, within):
            break
        if not best and seed.similarity < SOME_SIMILARITY:
            break
        other = follow_seed(a, b, seed, within, limits, way)
        if not other or (best and other.worth <= BETTER * best.worth):
            continue
        found = [other]
        if way.tracked and (other.change > SOME_CHANGE or other.motion < STILL):
            # What was tracked may be only the seed's error, and then one placement does better.
            again = Seed(sum(other.in_a) / 2, sum(other.in_b) / 2, other.placement, seed.similarity)
            found += filter(None, [follow_seed(a, b, again, within, limits, PLAIN)])
        believed = (match for match in found if is_copy(match, shorter))
        best = max(believed, key=lambda match: match.worth, default=best)
    return best


def _is_whole(match: Match, within: tuple[Interval, Interval]) -> bool:
    """Whether no other way could make it longer."""
    return match.change > SETTLED_CHANGE or match.line.beyond < CUT or not _room_left(match, within)


def _is_well_placed(match: Match) -> bool:
    return match.change >= SURE_CHANGE and match.appearance > WELL_PLACED


def _better(match: Match, other: Match | None, times: float) -> Match:
    return other if other and other.worth > times * match.worth else match


def _room_left(match: Match, within: tuple[Interval, Interval]) -> bool:
    """Whether both videos have room for a match that is longer by a second."""
    (start_a, end_a), (start_b, end_b) = within
    return min(end_a - start_a, (end_b - start_b) / match.slope) > match.in_a[1] - match.in_a[0] + 1
