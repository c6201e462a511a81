"""What shows, besides the neighbours' vote, that a keyword belongs on a video that lacks it.

Most tags that neighbours offer were left out on purpose: they name the guest of another episode.
So the video's title must imply the keyword, or it must be a standing tag of a channel that is
seen to forget its tags.
"""

from dataclasses import dataclass

import numpy as np

from vidmine_db.algorithms.arrays import Flags, Floats, Ints, numbered, rows_of
from vidmine_db.algorithms.keywords.corpus import Corpus, Origin
from vidmine_db.algorithms.sparse import (
    Matrix,
    keep_entries,
    row_sums,
    squared_lengths,
    sums,
    values_at,
    without,
)

# The share of a title's weight that must be in words which two sources have. Below it, they are
# about a neighbouring subject. A standing tag is exempt.
LEAST_COVER = 0.5
# A video must be this share as like a tag's sources as they are like each other. Below it, the tag
# names what they have in common and the video has not.
LEAST_BELONGING = 0.4

# The `_implication` that a tag needs. Lower shows more additions, and fewer of them are right.
TAG_IMPLIED = 0.5
# An implied tag must be broader than the title's word, as a franchise is than a film: at most this
# share of the tag's channels have that word. A narrower one is a guest, or a version of a song. Any
# tag will do for a video without tags whose title has at most so many words.
MOST_REVERSE, BARE_TITLE = 0.5, 4
# Titles must take an implied tag for granted, as they do a game or a genre. If more than this share
# of its sources have it in the title, as they would a rival team, this title would have it too.
MOST_TITLED_SOURCES = 0.35
# The `_implication` and the sources that a word of their titles needs. It must imply the video's
# word in return.
WORD_IMPLIED, WORD_SOURCES = 0.45, 5
# Few sources will do for a word that is implied this surely.
WORD_SURELY_IMPLIED, FEW_SOURCES = 0.6, 4
# A title of more words than this has room for what matters, and gains none of the sources' words.
LONGEST_TITLE = 14
# Channels that are taken to have a word without what it seems to imply, so that a few prove little.
UNSEEN_CHANNELS = 3

# The share of a standing tag's sources that must be on the video's own channel.
LEAST_OWN = 0.6
# A word that a channel has in the title for this share of its uses is a subject, and no habit.
MOST_TITLED = 0.7
# The ground that a standing tag is if it has the whole vote.
STANDING = 0.6


@dataclass(frozen=True)
class Candidates:
    """Keywords that neighbours have voted for, one a row."""

    # The row of its video, its label, and whether that is a tag and not a word of the titles.
    rows: Ints
    labels: Ints
    is_tag: Flags
    # Its share of the vote, and whether the video's channel is seen to forget tags.
    votes: Floats
    forgets: Flags
    # Its words that the video lacks, and a 1 for each neighbour that offers it.
    new: Matrix
    sources: Matrix

    def __getitem__(self, chosen: Ints | Flags) -> "Candidates":
        return Candidates(*(column[chosen] for column in vars(self).values()))


def weigh(
    corpus: Corpus, kept: Flags, offered: Candidates, ballots: Matrix, tags: Matrix
) -> Floats:
    """The strongest ground for each candidate, up to 1, or 0 if it has none.

    `ballots` has a 1 for each label that a video offers, and `tags` for those of its tags.
    """
    in_title = kept & (corpus.kinds == Origin.TITLE)
    titles, sources = corpus.subjects(corpus.vectors(in_title)), offered.sources
    counts, owners = row_sums(sources), rows_of(sources.indptr)
    on_channel = corpus.channels[sources.indices] == corpus.channels[offered.rows[owners]]
    siblings = np.bincount(owners, on_channel, len(counts))
    held = sources @ corpus.counts().sign()
    uncovered = without(titles[offered.rows], keep_entries(held, held.data > 1))
    fitting = 1 - squared_lengths(uncovered) >= LEAST_COVER
    grounds = np.zeros(len(counts))

    # What only one channel's titles repeat is the wording of a series.
    plain = fitting & ~offered.is_tag & (counts > siblings) & (counts >= FEW_SOURCES)
    lengths = row_sums(corpus.counts(in_title & ~corpus.inner))[offered.rows]
    if len(words := np.flatnonzero(plain & (lengths <= LONGEST_TITLE))):
        shares, reverse = _implication(corpus, in_title, True, offered[words], ballots)
        shares.data = np.sqrt(shares.data * reverse)
        implied = _largest(shares)
        least = np.where(counts[words] >= WORD_SOURCES, WORD_IMPLIED, WORD_SURELY_IMPLIED)
        grounds[words] = implied * (implied >= least)

    if not offered.is_tag.any():
        return grounds
    near, mutual = _likeness(corpus.subjects(corpus.vectors(kept)), offered)
    belonging = offered.is_tag & (near >= LEAST_BELONGING * mutual)

    titled = _largest((sources @ titles.sign()).multiply(offered.new))
    granted = belonging & fitting & (titled <= MOST_TITLED_SOURCES * counts)
    tagged = tags.getnnz(axis=1) > 0
    bare = ~tagged[offered.rows] & (lengths <= BARE_TITLE)
    if len(some := np.flatnonzero(granted & (bare | (counts >= FEW_SOURCES)))):
        # A video without tags says nothing of which tags go with its words.
        shares, reverse = _implication(
            corpus, in_title, tagged[corpus.rows], offered[some], ballots
        )
        shares.data *= (reverse <= MOST_REVERSE) | bare[some][rows_of(shares.indptr)]
        implied = _largest(shares)
        grounds[some] = implied * (implied >= TAG_IMPLIED)

    if len(some := np.flatnonzero(belonging & offered.forgets & (siblings >= LEAST_OWN * counts))):
        standing = STANDING * offered.votes[some] * ~_is_subject(corpus, offered[some])
        grounds[some] = np.maximum(grounds[some], standing)
    return grounds


def _likeness(vectors: Matrix, offered: Candidates) -> tuple[Floats, Floats]:
    """The mean cosine of each candidate's sources to its video, and to each other."""
    counts, totals = row_sums(offered.sources), offered.sources @ vectors
    mutual = squared_lengths(totals) - offered.sources @ squared_lengths(vectors)
    return row_sums(totals.multiply(vectors[offered.rows])) / counts, mutual / (counts**2 - counts)


def _implication(
    corpus: Corpus, in_title: Flags, counted: Flags | bool, offered: Candidates, holders: Matrix
) -> tuple[Matrix, Floats]:
    """How surely each word of a candidate's title goes with its label, and for each the reverse.

    That is the share of the word's `counted` uses that are in videos which `holders` gives the
    label, where a channel counts once.
    """
    channels = numbered(corpus.channels)
    given = in_title & corpus.vocabulary.subject[corpus.keywords]
    # A pair for each candidate and each word of its title.
    pairs = corpus.counts(given)[offered.rows]
    asked = rows_of(pairs.indptr)

    uses = corpus.counts(given & counted & np.isin(corpus.keywords, pairs.indices)).sign()
    by_channel = sums(uses, channels, len(corpus), None)
    uses.data /= values_at(by_channel, channels[rows_of(uses.indptr)], uses.indices)
    labels, places = np.unique(offered.labels, return_inverse=True)
    holders = holders[:, labels]
    together = values_at(holders.T.tocsr() @ uses, places[asked], pairs.indices)
    shares = together / (by_channel.getnnz(axis=0)[pairs.indices] + UNSEEN_CHANNELS)
    theirs = sums(holders, channels, len(corpus), None).getnnz(axis=0)[places[asked]]
    return Matrix((shares, pairs.indices, pairs.indptr), pairs.shape), together / theirs


def _largest(matrix: Matrix) -> Floats:
    return np.asarray(matrix.max(axis=1).toarray().ravel())


def _is_subject(corpus: Corpus, offered: Candidates) -> Flags:
    """Mark the tags with a new word that the video's channel mostly uses in titles too."""
    channels, owners = numbered(corpus.channels), rows_of(offered.new.indptr)
    titled, used = (
        values_at(
            sums(corpus.counts(words).sign(), channels, len(corpus), None),
            channels[offered.rows[owners]],
            offered.new.indices,
        )
        for words in (corpus.kinds == Origin.TITLE, True)
    )
    return np.bincount(owners, titled >= MOST_TITLED * used, len(offered.rows)) > 0
