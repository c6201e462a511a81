"""Tell the words of a story from those of a turn of phrase or a kind of happening.

A story's words come in a burst: Gaza, or the name of a new film. The others, such as `concert` or
`never thought`, are used at the same rate all year.
"""

from dataclasses import dataclass

import numpy as np

from vidmine_db.algorithms.arrays import Flags, Floats, Ints, rows_of
from vidmine_db.algorithms.events.units import Units
from vidmine_db.algorithms.sparse import Matrix, keep_entries, row_sums, squared_lengths, values_at

# A word's weight rises from 0 to 1 between these two concentrations. That is the chance that two of
# its uses fall in one period, from 0 for any two videos to 1 for certainty.
CONCENTRATIONS = (0.02, 0.2)
# Pairs of uses that are taken to be spread evenly, so that a few uses are no burst by chance.
UNSEEN_PAIRS = 20
# The least weight of a name that at most this share of videos use. A war may last all year.
NAME_WEIGHT, RARE_SHARE = 0.6, 0.001
# The least weight of any word falls from 1 to 0 between these numbers of dated videos, because a
# small collection shows little of how a word is spread.
COLLECTION_SIZES = (100, 3000)
# A word weighs less at times when it is used at under this share of its mean rate. That keeps a
# story from starting with a stray mention, months before.
QUIET_RATE = 0.5


@dataclass(frozen=True)
class Usage:
    """How the uses of words are spread over time."""

    # The first day of each period, ascending, and its number of videos.
    starts: Floats
    videos: Ints
    # A row for each word and a column for each period: the videos that use it.
    uses: Matrix
    # Whether each word is the name of a person, a place or an organisation.
    names: Flags


def story_weights(usage: Usage) -> Floats:
    """For each word, from 0 to 1, how far it shows that two events belong to one story."""
    total, uses = usage.videos.sum(), row_sums(usage.uses)
    chance = np.sum((usage.videos / max(total, 1)) ** 2)
    pairs, together = uses * (uses - 1), squared_lengths(usage.uses) - uses
    concentration = (together - chance * pairs) / (max(1 - chance, 0.1) * (pairs + UNSEEN_PAIRS))
    weights = np.interp(concentration, CONCENTRATIONS, (0, 1))
    rare_names = usage.names & (uses > 1) & (uses <= RARE_SHARE * total)
    least = np.interp(np.log(total + 1), np.log(COLLECTION_SIZES), (1, 0))
    return np.asarray(np.maximum(weights, np.maximum(NAME_WEIGHT * rare_names, least)))


def weighted(units: Units, usage: Usage, weights: Floats) -> Matrix:
    """The units' vectors by `weights`, and lighter where a word was seldom used in their days."""
    vectors = keep_entries(units.vectors, weights[units.vectors.indices] > 0)
    rows, words = rows_of(vectors.indptr), vectors.indices
    periods = len(usage.starts)
    first, last = (
        np.clip(np.searchsorted(usage.starts, days, "right") - 1, 0, periods - 1)[rows]
        for days in (units.first, units.last)
    )
    # Each word's uses, and all videos, before each period.
    before = usage.uses @ Matrix(np.triu(np.ones((periods, periods + 1), np.float32), 1))
    videos = np.r_[0, np.cumsum(usage.videos)] / usage.videos.sum()
    then = values_at(before, words, last + 1) - values_at(before, words, first)
    expected = row_sums(usage.uses)[words] * (videos[last + 1] - videos[first])
    # A unit's own use does not count, and the small term spares rare words.
    rate = (np.maximum(then - 1, 0) + 0.25) / (QUIET_RATE * expected + 0.25)
    vectors.data *= weights[words] * np.minimum(rate, 1)
    return vectors
