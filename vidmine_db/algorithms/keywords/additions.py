"""The few added keywords that are worth showing to a person.

Propagated weights rank well and read badly: their tail is long and vague. So a video's direct
neighbours vote, for whole tags or, if they have none, for the words of their titles. An addition
needs two independent sources that each share more than one word with the video, and one of the
grounds in `grounds.py` or a mention in the video's description.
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
from vidmine_db.algorithms.keywords.forgetting import forgetful_siblings
from vidmine_db.algorithms.keywords.grounds import Candidates, weigh
from vidmine_db.algorithms.keywords.labels import Labels, row_hashes
from vidmine_db.algorithms.keywords.mentions import Mentions
from vidmine_db.algorithms.sparse import (
    Matrix,
    keep_entries,
    row_sums,
    scale_rows,
    values_at,
)

MOST_ADDITIONS = 10
# Words in an added tag. A longer one is a sentence about another video.
MOST_WORDS = 7
LEAST_SOURCES = 2
LEAST_SHARED_WORDS = 2
# Votes are cosines. This many abstain, so that a few weak neighbours decide nothing.
ABSTAINING = 1.0
# How many times a neighbour from the video's own channel votes.
OWN_CHANNEL = 5.0
# The share of the vote that a candidate needs, and that it needs if the description has its words.
LEAST_VOTE, LEAST_VOTE_IF_DESCRIBED = 0.33, 0.15
# The ground that such a mention is.
DESCRIBED = 0.7
# The confidence rises between these as the strongest ground does.
GROUNDS, CONFIDENCES = (0.2, 1.0), (0.5, 0.95)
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
    tags = keep_entries(ballots, ballots.data > 1).sign()
    siblings = forgetful_siblings(corpus, kept, tags)[rows]
    votes = _votes(corpus, cosines[rows].sorted_indices().maximum(siblings), rows)

    # The candidates are the labels that could win if all their voters were sources.
    shares = votes @ ballots.sign()
    shares = keep_entries(shares, shares.data >= LEAST_VOTE_IF_DESCRIBED)
    videos, candidates = rows_of(shares.indptr), shares.indices
    words = labels.words[candidates]
    has = (corpus.counts()[rows] + copied).sign()
    owners, sizes = rows_of(words.indptr), np.diff(words.indptr)
    mentioned = described(rows[videos[owners]], words.indices)
    in_text = np.bincount(owners, mentioned, len(videos)) == sizes
    new = keep_entries(words, values_at(has, videos[owners], words.indices) == 0)
    hopeful = ((shares.data >= LEAST_VOTE) | in_text) & (sizes <= MOST_WORDS)
    hopeful &= new @ corpus.vocabulary.showable > 0
    videos, candidates, new, in_text = (it[hopeful] for it in (videos, candidates, new, in_text))

    # A pair for each candidate and each of its sources.
    counts = np.diff(votes.indptr)[videos]
    edges, owners = ranges(votes.indptr[videos], counts), np.repeat(np.arange(len(videos)), counts)
    places = values_at(ballots, votes.indices[edges], candidates[owners]).astype(np.int32) - 1
    backing = places >= 0
    backing[backing] = _shared_words(telling, votes, rows, edges[backing]) >= LEAST_SHARED_WORDS
    edges, owners, places = edges[backing], owners[backing], places[backing]
    sources = Lists.of(np.bincount(owners, minlength=len(videos)), votes.indices[edges])

    share = np.bincount(owners, votes.data[edges], len(videos)).astype(float)
    is_tag = np.bincount(owners, places > 0, len(videos)) > 0

    grounds = DESCRIBED * (in_text & (share >= LEAST_VOTE_IF_DESCRIBED))
    voted = np.flatnonzero((share >= LEAST_VOTE) & (sources.lengths >= LEAST_SOURCES))
    ones = np.ones(len(edges), np.float32)
    backers = Matrix((ones, sources.values, sources.starts), (len(videos), len(corpus)))
    forgets = siblings.getnnz(axis=1)[videos] > 0
    offered = Candidates(rows[videos], candidates, is_tag, share, forgets, new, backers)[voted]
    found = weigh(corpus, kept, offered, ballots.sign(), tags)
    grounds[voted] = np.maximum(grounds[voted], found)

    chosen = _best(videos, grounds, new, labels.words[candidates])
    return Additions(
        videos[chosen],
        np.interp(grounds[chosen], GROUNDS, CONFIDENCES),
        labels.words[candidates[chosen]],
        sources.take(chosen),
        places[sources.starts[chosen]],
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


def _best(videos: Ints, grounds: Floats, new: Matrix, words: Matrix) -> Ints:
    """Choose each video's surest candidates, and only one of those that bring the same words.

    Ties go by their words, the same in any job.
    """
    firsts, lasts = words.indices[words.indptr[:-1]], words.indices[words.indptr[1:] - 1]
    order = np.lexsort((lasts, firsts, np.diff(words.indptr), -grounds, videos))
    order = order[grounds[order] > 0]
    order = order[_is_first(videos[order], numbered(row_hashes(new[order])))]
    return order[ranges(0, np.bincount(videos[order])) < MOST_ADDITIONS]
