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
NAME_WEIGHT, RARE_SHARE = 0.6, 0.0005
# The least weight of any word falls from 1 to 0 between these numbers of dated videos, because a
# small collection shows little of how a word is spread.
COLLECTION_SIZES = (100, 3000)
# A story starts suddenly and fades slowly. So a word weighs less until it has had this share of the
# uses that an even rate would have given it, which keeps out a stray mention months before.
ONSET_SHARE = 0.7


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
    """The units' vectors by `weights`, and lighter where a word's burst was yet to come."""
    vectors = keep_entries(units.vectors, weights[units.vectors.indices] > 0)
    words, count = vectors.indices, len(usage.starts)
    periods = np.clip(np.searchsorted(usage.starts, units.last, "right") - 1, 0, count - 1)
    periods = periods[rows_of(vectors.indptr)]
    # Each word's uses up to each period.
    running = usage.uses @ Matrix(np.triu(np.ones((count, count), np.float32)))
    so_far = values_at(running, words, periods)
    even = row_sums(usage.uses)[words] * np.cumsum(usage.videos)[periods] / usage.videos.sum()
    onset = np.minimum(so_far / np.maximum(ONSET_SHARE * even, 1), 1)
    vectors.data *= weights[words] * np.where(even > 1, onset, 1) ** 2
    return vectors
