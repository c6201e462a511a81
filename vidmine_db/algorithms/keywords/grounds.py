"""What shows, besides the neighbours' vote, that a keyword belongs on a video that lacks it.

Most tags that neighbours offer were left out on purpose: they name the guest of another episode.
So the video's own words must imply the keyword, or it must be a standing tag of a channel that is
seen to forget its tags.
"""

from dataclasses import dataclass

import numpy as np

from vidmine_db.algorithms.arrays import Flags, Floats, Ints, numbered, rows_of
from vidmine_db.algorithms.keywords.corpus import Corpus, Origin
from vidmine_db.algorithms.sparse import (
    Matrix,
    heaviest,
    keep_entries,
    narrowed,
    row_sums,
    squared_lengths,
    sums,
    values_at,
    without,
)

# The share of a title's weight that must be in words which the sources have. Below it, they are
# about a neighbouring subject. A tag that the video's own channel offers is exempt.
LEAST_COVER = 0.5
# A video must be this share as like a tag's sources as they are like each other. Below it, the tag
# names what they have in common and the video has not.
LEAST_BELONGING = 0.5

# The `_implication` that a tag needs, and that it needs on a video without tags, whose uploader has
# not chosen to leave it out. Lower shows more additions, and fewer of them are right.
TAG_IMPLIED, TAG_IMPLIED_IF_UNTAGGED = 0.5, 0.3
# The same for a word of the sources' titles. Many are only turns of phrase, so it needs more
# sources, and must imply the video's word in return.
WORD_IMPLIED, WORD_SOURCES = 0.45, 5
# Few sources will do for a word that is implied this surely.
WORD_SURELY_IMPLIED, FEW_SOURCES = 0.6, 4
# A title of more words than this has room for what matters, and gains none of the sources' words.
LONGEST_TITLE = 14
# Channels that are taken to have a word without what it seems to imply, so that a few prove little.
UNSEEN_CHANNELS = 3

# A video should have the tags that all of so many nearest videos of its channel have.
NEAREST_SIBLINGS = 4
# A channel that leaves out less than this share of such tags pastes them, and forgets none.
LEAST_FORGOTTEN = 0.12
# A word that a channel has in the title for this share of its uses is a subject, and no habit.
MOST_TITLED = 0.45
# What a standing tag must score in `_standing`.
LEAST_STANDING = 0.3


@dataclass(frozen=True)
class Candidates:
    """Keywords that neighbours have voted for, one a row."""

    # The row of its video, its label, and whether that is a tag and not a word of the titles.
    rows: Ints
    labels: Ints
    is_tag: Flags
    # Its words that the video lacks, and a 1 for each neighbour that offers it.
    new: Matrix
    sources: Matrix

    def __getitem__(self, chosen: Ints | Flags) -> "Candidates":
        return Candidates(*(column[chosen] for column in vars(self).values()))


def weigh(
    corpus: Corpus, kept: Flags, offered: Candidates, tags: Matrix, careless: Flags
) -> Floats:
    """The strongest ground for each candidate, up to 1, or 0 if it has none.

    `tags` has a 1 for the label of each tag of each video. `careless` is from `forgetful`.
    """
    in_title = kept & (corpus.kinds == Origin.TITLE)
    titles, sources = corpus.subjects(corpus.vectors(in_title)), offered.sources
    counts, owners = row_sums(sources), rows_of(sources.indptr)
    on_channel = corpus.channels[sources.indices] == corpus.channels[offered.rows[owners]]
    siblings = np.bincount(owners, on_channel, len(counts))
    habit = offered.is_tag & (siblings > 0)
    uncovered = squared_lengths(without(titles[offered.rows], sources @ corpus.counts()))
    fitting = habit | (1 - uncovered >= LEAST_COVER)
    grounds = np.zeros(len(counts))

    # What only one channel's titles repeat is the wording of a series.
    plain = fitting & ~offered.is_tag & (counts > siblings) & (counts >= FEW_SOURCES)
    lengths = row_sums(corpus.counts(in_title & ~corpus.inner))[offered.rows]
    if len(words := np.flatnonzero(plain & (lengths <= LONGEST_TITLE))):
        implied = _implication(corpus, in_title, True, offered[words], both_ways=True)
        least = np.where(counts[words] >= WORD_SOURCES, WORD_IMPLIED, WORD_SURELY_IMPLIED)
        grounds[words] = implied * (implied >= least)

    some = np.flatnonzero(fitting & offered.is_tag)
    if len(some):
        near, mutual = _likeness(corpus.subjects(corpus.vectors(kept)), offered[some])
        belonging = near >= LEAST_BELONGING * mutual
        some, near = some[belonging], near[belonging]
    if len(some):
        offered, tagged = offered[some], tags.getnnz(axis=1) > 0
        # A video without tags says nothing of which tags go with its words.
        implied = np.maximum(
            *(_implication(corpus, it, tagged[corpus.rows], offered) for it in (in_title, kept))
        )
        implied *= implied >= np.where(tagged[offered.rows], TAG_IMPLIED, TAG_IMPLIED_IF_UNTAGGED)
        standing = _standing(corpus, tags, offered, near, _likeness(titles, offered)[1])
        standing *= (standing >= LEAST_STANDING) & habit[some] & careless[offered.rows]
        grounds[some] = np.maximum(implied, standing)
    return grounds


def _likeness(vectors: Matrix, offered: Candidates) -> tuple[Floats, Floats]:
    """The mean cosine of each candidate's sources to its video, and to each other."""
    counts, totals = row_sums(offered.sources), offered.sources @ vectors
    mutual = squared_lengths(totals) - offered.sources @ squared_lengths(vectors)
    return row_sums(totals.multiply(vectors[offered.rows])) / counts, mutual / (counts**2 - counts)


def _implication(
    corpus: Corpus,
    given: Flags,
    counted: Flags | bool,
    offered: Candidates,
    both_ways: bool = False,
) -> Floats:
    """From 0 to 1, how surely one of a video's `given` words goes with each of the new ones.

    That is the share of its `counted` uses that have the new word too, where a channel counts once.
    With `both_ways` it is averaged with the reverse share, which is small for a common word.
    """
    channels, (new, columns) = numbered(corpus.channels), narrowed(offered.new)
    given = given & corpus.vocabulary.subject[corpus.keywords]
    # A pair for each new word and each word of its video.
    pairs = corpus.counts(given)[offered.rows[rows_of(new.indptr)]]
    asked = rows_of(pairs.indptr)

    uses = corpus.counts(given & counted & np.isin(corpus.keywords, pairs.indices)).sign()
    by_channel = sums(uses, channels, len(corpus), None)
    uses.data /= values_at(by_channel, channels[rows_of(uses.indptr)], uses.indices)
    holders = corpus.counts()[:, columns].sign()
    together = values_at(holders.T.tocsr() @ uses, new.indices[asked], pairs.indices)
    shares = together / (by_channel.getnnz(axis=0)[pairs.indices] + UNSEEN_CHANNELS)
    if both_ways:
        theirs = sums(holders, channels, len(corpus), None).getnnz(axis=0)
        shares = np.sqrt(shares * together / theirs[new.indices[asked]])

    best, weakest = np.zeros(new.nnz), np.ones(new.shape[0])
    np.maximum.at(best, asked, shares)
    np.minimum.at(weakest, rows_of(new.indptr), best)
    return weakest


def _standing(
    corpus: Corpus, tags: Matrix, offered: Candidates, near: Floats, titled_alike: Floats
) -> Floats:
    """Up to 1, how far each tag is one that its channel puts on videos of any subject.

    It is, if many of the channel's videos have it, and if its sources are `near` the video though
    their titles are not alike.
    """
    channels = numbered(corpus.channels)

    def on_channel(matrix: Matrix, rows: Ints, columns: Ints) -> Floats:
        return values_at(sums(matrix.sign(), channels, len(corpus), None), channels[rows], columns)

    owners = rows_of(offered.new.indptr)
    titled, used = (
        on_channel(corpus.counts(words), offered.rows[owners], offered.new.indices)
        for words in (corpus.kinds == Origin.TITLE, True)
    )
    subject = np.bincount(owners, titled >= MOST_TITLED * used, len(near)) > 0
    others = np.maximum(np.bincount(channels)[channels[offered.rows]] - 1, 1)
    share = on_channel(tags, offered.rows, offered.labels) / others
    return np.where(subject, 0, (3 * share + 4 * near - 2 * titled_alike) / 7)


def forgetful(corpus: Corpus, tags: Matrix, votes: Matrix, rows: Ints) -> Flags:
    """Mark the tagged videos whose channel is seen to forget tags. `votes` is that of `rows`."""
    channels, tagged = numbered(corpus.channels), tags.getnnz(axis=1) > 0
    voters = rows[rows_of(votes.indptr)]
    siblings = keep_entries(votes, (channels[voters] == channels[votes.indices]) & tagged[voters])
    nearest = heaviest(siblings, NEAREST_SIBLINGS).sign()
    counts, all_of = nearest @ tags, np.maximum(row_sums(nearest), 2)
    due = keep_entries(counts, counts.data == all_of[rows_of(counts.indptr)]).sign()
    forgotten, total = (
        np.bincount(channels[rows], row_sums(it), len(corpus))[channels]
        for it in (without(due, tags[rows]), due)
    )
    # A channel that shows little is supposed to forget one tag in three.
    marked: Flags = tagged & (forgotten + 1 >= LEAST_FORGOTTEN * (total + 3))
    return marked
