"""The few added keywords that are worth showing to a person.

Propagated weights rank well and read badly: their tail is long and vague. A vote among a video's
direct neighbours gives words that they really agree on, and that can be traced to them.
"""

import numpy as np

from vidmine_db.algorithms.arrays import Flags, Ints, rows_of
from vidmine_db.algorithms.keywords.corpus import Corpus, Origin
from vidmine_db.algorithms.sparse import Matrix, keep_entries, product, row_sums, scale_rows

MOST_ADDITIONS = 5
# The share of the vote that a word needs. Lower shows more words, and fewer of them are right.
LEAST_SHARE = 0.3
# Votes are squared cosines. This many abstain, so that one weak neighbour decides nothing.
ABSTAINING = 0.1
# How many times a neighbour from the video's own channel votes.
OWN_CHANNEL = 3.0
# The part of a vote that goes to a word which a tagged neighbour has in none of its tags.
OUTSIDE_TAGS = 0.5


def vote(corpus: Corpus, kept: Flags, cosines: Matrix, rows: Ints) -> Matrix:
    """Give the additions of the videos `rows`, each with its share of the vote."""
    in_tag = corpus.kinds == Origin.TAG
    tagged = np.bincount(corpus.rows, kept & in_tag, len(corpus)) > 0
    offered = kept & ~corpus.inner & corpus.vocabulary.showable[corpus.keywords]
    in_full = corpus.counts(offered & (in_tag | ~tagged[corpus.rows])).sign()
    ballots = in_full.maximum(corpus.counts(offered).sign() * OUTSIDE_TAGS)

    votes = cosines[rows].power(2)
    siblings = corpus.channels[rows][rows_of(votes.indptr)] == corpus.channels[votes.indices]
    votes.data[siblings] *= OWN_CHANNEL
    votes = scale_rows(votes, 1 / (row_sums(votes) + ABSTAINING))
    # Subtracting all that the uploader wrote, noise included, takes it out of the running.
    written = corpus.counts()[rows]
    shares = product(votes, ballots, MOST_ADDITIONS, plus=-written)
    return keep_entries(shares, shares.data >= LEAST_SHARE)
