"""The few added keywords that are worth showing to a person.

Propagated weights rank well and read badly: their tail is long and vague. So a video's direct
neighbours vote, for whole tags or, if they have none, for the words of their titles. An addition
needs two independent sources that each share more than one word with the video, and that together
account for its title.
"""

from dataclasses import dataclass

import numpy as np

from vidmine_db.algorithms.arrays import (
    Flags,
    Floats,
    Ints,
    Lists,
    heaviest_first,
    numbered,
    ranges,
    rows_of,
)
from vidmine_db.algorithms.keywords.corpus import Corpus, Origin
from vidmine_db.algorithms.keywords.labels import Labels, row_hashes
from vidmine_db.algorithms.keywords.mentions import Mentions
from vidmine_db.algorithms.sparse import (
    Matrix,
    keep_entries,
    row_sums,
    scale_rows,
    values_at,
    without,
)

MOST_ADDITIONS = 10
# Words in an added tag. A longer one is a sentence about another video.
MOST_WORDS = 4
LEAST_SOURCES = 2
LEAST_SHARED_WORDS = 2
# The share of a title's weight that must be in words which the sources have. Below it, they are
# about a neighbouring subject. Exempt are a tag that the video's own channel offers, and what its
# description has.
LEAST_COVER = 0.5
# Lower shows more additions, and fewer of them are right.
LEAST_CONFIDENCE = 0.5
MOST_CONFIDENCE = 0.95
# Votes are cosines. This many abstain, so that a few weak neighbours decide nothing.
ABSTAINING = 1.0
# How many times a neighbour from the video's own channel votes.
OWN_CHANNEL = 5.0
# Confidence is the share of the vote times one of these. Uploaders leave out tags that are true,
# so a tag gains. One that only the video's own channel offers, and that has no word in common
# with the video, may be a habit of that channel. A title's word loses, because many are only
# turns of phrase, or pieces of a name.
TAG_TRUST = 1.5
HABIT_TRUST = 1.05
TITLE_TRUST = 0.8
# The share of the vote that is added if the video's own description has all the words.
DESCRIBED_SHARE = 0.2
# A title's word is grammar of some language, or `RT`, if it is in this share and number of videos.
COMMON_SHARE, COMMON_VIDEOS = 0.04, 200


@dataclass(frozen=True)
class Additions:
    """Added keywords, in order of video. Each is one word, or the several words of a tag."""

    # Each one's video, as a place in the rows that were asked for.
    videos: Ints
    confidences: Floats
    words: Matrix
    # The rows of the neighbours that offer it, nearest first, and its place in the first's tags.
    sources: Lists
    places: Ints


def vote(
    corpus: Corpus, kept: Flags, cosines: Matrix, rows: Ints, described: Mentions, copied: Matrix
) -> Additions:
    """Find the additions of the videos `rows`, which are already shown the keywords `copied`."""
    whole = kept & ~corpus.inner & corpus.vocabulary.subject[corpus.keywords]
    telling = corpus.counts(whole & corpus.vocabulary.showable[corpus.keywords]).sign()
    labels = Labels.of(corpus, _offered(corpus, whole))
    # Adding 1 keeps the place 0, of a title's word, from being taken for no entry.
    first = _is_first(labels.rows, labels.labels)
    entries = labels.places[first] + 1.0, (labels.rows[first], labels.labels[first])
    ballots = Matrix(entries, (len(corpus), labels.words.shape[0]))
    votes = _votes(corpus, cosines[rows], rows)

    # The candidates are the labels that could win if all their voters were sources.
    shares = votes @ ballots.sign()
    shares = keep_entries(shares, shares.data >= LEAST_CONFIDENCE / TAG_TRUST - DESCRIBED_SHARE)
    videos, candidates = rows_of(shares.indptr), shares.indices
    words = labels.words[candidates]
    has = (corpus.counts()[rows] + copied).sign()
    owners = rows_of(words.indptr)
    written = np.bincount(owners, values_at(has, videos[owners], words.indices), len(videos))
    sizes = np.diff(words.indptr)
    mentioned = described(rows[videos[owners]], words.indices)
    in_text = np.bincount(owners, mentioned, len(videos)) == sizes
    hopeful = (shares.data + DESCRIBED_SHARE * in_text) * TAG_TRUST >= LEAST_CONFIDENCE
    hopeful &= (written < sizes) & (sizes <= MOST_WORDS) & (words @ corpus.vocabulary.showable > 0)
    videos, candidates, words = videos[hopeful], candidates[hopeful], words[hopeful]
    written, in_text = written[hopeful], in_text[hopeful]

    # A pair for each candidate and each of its sources.
    counts = np.diff(votes.indptr)[videos]
    edges, owners = ranges(votes.indptr[videos], counts), np.repeat(np.arange(len(videos)), counts)
    places = values_at(ballots, votes.indices[edges], candidates[owners]).astype(np.int32) - 1
    backing = places >= 0
    backing[backing] = _shared_words(telling, votes, rows, edges[backing]) >= LEAST_SHARED_WORDS
    edges, owners, places = edges[backing], owners[backing], places[backing]
    sources = votes.indices[edges]

    def total(values: Floats | Flags | None = None) -> Floats:
        return np.bincount(owners, values, len(videos)).astype(float)

    outsiders = total(corpus.channels[sources] != corpus.channels[rows[videos[owners]]])
    trust = np.where((outsiders > 0) | (written > 0) | in_text, TAG_TRUST, HABIT_TRUST)
    is_tag = total(places > 0) > 0
    trust = np.where(is_tag, trust, TITLE_TRUST)
    confidences = trust * (total(votes.data[edges]) + DESCRIBED_SHARE * in_text)
    passed = (confidences >= LEAST_CONFIDENCE) & (total() + in_text >= LEAST_SOURCES)
    # What only one channel's titles repeat is the wording of a series.
    passed &= is_tag | (outsiders > 0) | in_text
    backers = Lists.of(np.bincount(owners, minlength=len(videos)), sources)
    checked = np.flatnonzero(passed & ~in_text & ~(is_tag & (outsiders < total())))
    passed[checked] = _cover(corpus, rows[videos[checked]], backers.take(checked)) >= LEAST_COVER
    chosen = _best(videos, confidences, words, passed)
    return Additions(
        videos[chosen],
        np.minimum(confidences[chosen], MOST_CONFIDENCE),
        words[chosen],
        backers.take(chosen),
        places[backers.starts[chosen]],
    )


def _offered(corpus: Corpus, whole: Flags) -> Flags:
    """Mark the words that a video offers: those of its tags or, without tags, of its title."""
    vocabulary, in_tag = corpus.vocabulary, corpus.kinds == Origin.TAG
    tagged = np.bincount(corpus.rows, whole & in_tag, len(corpus)) > 0
    common = vocabulary.videos > max(COMMON_VIDEOS, COMMON_SHARE * vocabulary.total)
    offered: Flags = whole & (in_tag | ~tagged[corpus.rows] & ~common[corpus.keywords])
    return offered


def _votes(corpus: Corpus, cosines: Matrix, rows: Ints) -> Matrix:
    """The share of a video's vote that each independent neighbour has, nearest first.

    Of neighbours with one title, or from one other channel, only the nearest votes.
    """
    videos = rows_of(cosines.indptr)
    order = heaviest_first(videos, cosines.data)
    others, votes = cosines.indices[order], cosines.data[order]
    titles = numbered(row_hashes(corpus.counts(corpus.kinds == Origin.TITLE)))
    channels = numbered(corpus.channels)
    siblings = channels[rows[videos]] == channels[others]
    independent = _is_first(videos, titles[others])
    independent &= siblings | _is_first(videos, channels[others])
    votes[siblings] *= OWN_CHANNEL
    kept = keep_entries(Matrix((votes, others, cosines.indptr), cosines.shape), independent)
    return scale_rows(kept, 1 / (row_sums(kept) + ABSTAINING))


def _is_first(groups: Ints, keys: Ints) -> Flags:
    """Mark the first element with each key in each group."""
    first = np.zeros(len(keys), bool)
    first[np.unique(groups.astype(np.int64) << 32 | keys, return_index=True)[1]] = True
    return first


def _shared_words(words: Matrix, graph: Matrix, rows: Ints, edges: Ints) -> Floats:
    """Count the words that the two ends of some edges have in common."""
    distinct, places = np.unique(edges, return_inverse=True)
    near, far = rows[rows_of(graph.indptr)[distinct]], graph.indices[distinct]
    return row_sums(words[near].multiply(words[far]))[places]


def _cover(corpus: Corpus, rows: Ints, sources: Lists) -> Floats:
    """The share of each video's title, by weight, in words that one of its sources has."""
    titles = corpus.subjects(corpus.vectors(corpus.kinds == Origin.TITLE))[rows]
    entries = np.ones(len(sources.values), np.float32), sources.values, sources.starts
    theirs = Matrix(entries, (len(rows), len(corpus))) @ corpus.counts()
    return 1 - row_sums(without(titles, theirs).power(2))


def _best(videos: Ints, confidences: Floats, words: Matrix, passed: Flags) -> Ints:
    """Choose each video's surest candidates. Ties go by their words, the same in any job."""
    firsts, lasts = words.indices[words.indptr[:-1]], words.indices[words.indptr[1:] - 1]
    order = np.lexsort((lasts, firsts, np.diff(words.indptr), -confidences, videos))
    order = order[passed[order]]
    return order[ranges(0, np.bincount(videos[order])) < MOST_ADDITIONS]
