"""The few added keywords that are worth showing to a person.

Propagated weights rank well and read badly: their tail is long and vague. A vote among a video's
direct neighbours gives words that they really agree on, and that can be traced to them.
"""

import numpy as np

from vidmine_db.text.corpus import (
    TITLE,
    Corpus,
    Flags,
    Matrix,
    heaviest,
    keep_entries,
    row_sums,
    rows_of,
    scale_rows,
)
from vidmine_db.text.propagation import mix

MOST_ADDITIONS = 5
# The share of the vote that a word needs. Lower shows more words, and fewer of them are right.
LEAST_SHARE = 0.3
# Votes are squared cosines. This many abstain, so that one weak neighbour decides nothing.
ABSTAINING = 0.1
# How many times a neighbour from the video's own channel votes.
OWN_CHANNEL = 3.0
# The part of a vote that goes to a word which a tagged neighbour has in its title alone.
TITLE_ONLY = 0.5


def vote(corpus: Corpus, kept: Flags, cosines: Matrix) -> Matrix:
    """Give the share of the vote of each addition. `cosines` is square; empty rows get none."""
    rows = corpus.rows
    tagged = np.bincount(rows, kept & (corpus.fields != TITLE), len(corpus)) > 0
    offered = kept & ~corpus.inner & corpus.vocabulary.showable[corpus.keywords]
    in_full = corpus.counts(offered & ((corpus.fields != TITLE) | ~tagged[rows])).sign()
    ballots = in_full.maximum(corpus.counts(offered).sign() * TITLE_ONLY)

    votes = cosines.power(2)
    votes.data[corpus.channels[rows_of(votes.indptr)] == corpus.channels[votes.indices]] *= (
        OWN_CHANNEL
    )
    votes = scale_rows(votes, 1 / (row_sums(votes) + ABSTAINING))
    # Subtracting all that the uploader wrote, noise included, takes it out of the running.
    written = corpus.counts(np.ones(len(rows), bool))
    sizes = np.where(np.diff(votes.indptr) > 0, 20 * MOST_ADDITIONS, 0)
    shares = mix(votes, ballots, written, np.full(len(corpus), -2.0), sizes)
    return heaviest(keep_entries(shares, shares.data >= LEAST_SHARE), MOST_ADDITIONS)
