"""Tags that do not belong on their video.

Propagation cannot remove these, because a false tag pulls in the neighbours that confirm it. So
each tag is left out in turn, and the rest of the video is compared with the videos of other
channels that carry it.
"""

from typing import NamedTuple

import numpy as np

from vidmine_db.algorithms.arrays import Floats, Ints, rows_of, starts_of
from vidmine_db.algorithms.compiled import kernel
from vidmine_db.algorithms.keywords.corpus import Corpus, Origin
from vidmine_db.algorithms.sparse import Arrays, Matrix, arrays_of, values_at

# Channels that must use a tag before it is judged. Fewer say too little of what it means.
LEAST_CHANNELS = 5
# A mean cosine that counts as none. Raising it catches more spam and loses more genuine tags.
NO_SUPPORT = 0.004
# Exponents of the score: of the support that the tag has on its other videos, since little is
# expected of `funny`; and of how seldom the video's own channel uses it.
EXPECTATION = 0.3
NOVELTY = 0.25
# Few carriers, or few other tags, may give no support by chance. The score is halved when the
# product of the two is this, unless the tag's usual support is so low that it fits no video.
HALF_EVIDENCE = 50
LEAST_USUAL_SUPPORT = 0.001
# Lower catches more spam, and loses more genuine tags.
LEAST_SCORE = 0.8
# Each other version of the footage that lacks a tag counts as this many channels, and adds this
# share to the score, up to MOST_VERSIONS of them.
VERSION_CHANNELS = 2
VERSION_SHARE = 0.5
MOST_VERSIONS = 4


class NoisyTags(NamedTuple):
    """The video, the tag's place from 1, and the score of each tag judged to be noise."""

    rows: Ints
    places: Ints
    scores: Floats


def find_noise(corpus: Corpus, copies: Matrix) -> NoisyTags:
    """Judge every tag. copies[i, j] > 0 says that video j holds footage of video i."""
    in_tag = (corpus.kinds == Origin.TAG) & corpus.vocabulary.subject[corpus.keywords]
    numbers, use_of = np.unique(corpus.tags[in_tag], return_inverse=True)
    rows, places = numbers >> 32, numbers & 0xFFFFFFFF
    if not len(rows):
        return NoisyTags(rows, places, np.zeros(0))
    shape = (len(rows), len(corpus.vocabulary.videos))
    uses = Matrix((np.ones(len(use_of), np.float32), (use_of, corpus.keywords[in_tag])), shape)

    # Tags with the same words are one tag, however they are spelled or ordered.
    salts = np.random.default_rng(0).integers(2**63, size=shape[1], dtype=np.uint64)
    _, tags = np.unique(np.add.reduceat(salts[uses.indices], uses.indptr[:-1]), return_inverse=True)
    _, channels, channel_sizes = np.unique(corpus.channels, return_inverse=True, return_counts=True)
    groups, group_of, group_sizes = np.unique(
        tags * len(corpus) + channels[rows], return_inverse=True, return_counts=True
    )
    tag_channels = np.bincount(groups // len(corpus))

    vectors = corpus.subjects(corpus.vectors())
    order = np.argsort(group_of, kind="stable")
    support = np.empty(len(rows))
    support[order] = _support(
        arrays_of(vectors),
        (uses.indptr, uses.indices),
        order,
        rows[order],
        starts_of(group_sizes),
        starts_of(tag_channels),
        shape[1],
    )
    judged = support >= 0
    support = 1 + np.maximum(support, 0) / NO_SUPPORT
    usual = (np.bincount(tags, support) / np.bincount(tags))[tags]
    novelty = channel_sizes[channels[rows]] / group_sizes[group_of]

    # A word that the video repeats elsewhere, or that another version has too, clears its tag.
    counts = corpus.counts(corpus.vocabulary.subject[corpus.keywords])
    others = (copies > 0).astype(np.float32)
    vouched = values_at(counts + others @ counts, rows[rows_of(uses.indptr)], uses.indices)
    cleared = np.logical_or.reduceat(vouched > uses.data, uses.indptr[:-1])
    versions = np.minimum(others @ (np.diff(counts.indptr) > 0), MOST_VERSIONS)[rows]

    evidence = (np.bincount(tags)[tags] - group_sizes[group_of]) * np.bincount(rows)[rows]
    certain = (usual < 1 + LEAST_USUAL_SUPPORT / NO_SUPPORT) | (versions > 0)
    scores = usual**EXPECTATION / support * novelty**NOVELTY * (1 + VERSION_SHARE * versions)
    scores *= np.where(certain, 1, evidence / (evidence + HALF_EVIDENCE))
    known = tag_channels[tags] + VERSION_CHANNELS * versions >= LEAST_CHANNELS
    noisy = judged & known & ~cleared & (scores >= LEAST_SCORE)
    return NoisyTags(rows[noisy], places[noisy], scores[noisy])


@kernel
def _support(
    vectors: Arrays,
    tag_words: tuple[Ints, Ints],
    uses: Ints,
    rows: Ints,
    channel_starts: Ints,
    tag_starts: Ints,
    width: int,
) -> Floats:
    """For each use of a tag, the mean cosine to its uses by other channels, without its words.

    Uses are in order of tag and channel. The mean is a dot product with a sum of vectors, so the
    work is linear. It is -1 where there is nothing to compare.
    """
    starts, words, weights = vectors
    support = np.full(len(uses), -1.0)
    scales = np.zeros(len(uses))
    total, channel_total, counts = np.zeros(width), np.zeros(width), np.ones(width)
    for tag in range(len(tag_starts) - 1):
        if tag_starts[tag + 1] - tag_starts[tag] < 2:
            continue
        first, last = channel_starts[tag_starts[tag]], channel_starts[tag_starts[tag + 1]]
        left_out = tag_words[1][tag_words[0][uses[first]] : tag_words[0][uses[first] + 1]]
        for word in left_out:
            counts[word] = 0
        for use in range(first, last):
            entries, square = range(starts[rows[use]], starts[rows[use] + 1]), 0.0
            for entry in entries:
                square += counts[words[entry]] * weights[entry] ** 2
            scales[use] = 1 / np.sqrt(square) if square > 0 else 0
            for entry in entries:
                total[words[entry]] += counts[words[entry]] * weights[entry] * scales[use]
        for channel in range(tag_starts[tag], tag_starts[tag + 1]):
            own = range(channel_starts[channel], channel_starts[channel + 1])
            for use in own:
                for entry in range(starts[rows[use]], starts[rows[use] + 1]):
                    word = words[entry]
                    channel_total[word] += counts[word] * weights[entry] * scales[use]
            for use in own:
                dot = 0.0
                for entry in range(starts[rows[use]], starts[rows[use] + 1]):
                    dot += weights[entry] * (total[words[entry]] - channel_total[words[entry]])
                if scales[use] > 0:
                    support[use] = max(dot, 0.0) * scales[use] / (last - first - len(own))
            for use in own:
                for entry in range(starts[rows[use]], starts[rows[use] + 1]):
                    channel_total[words[entry]] = 0
        for use in range(first, last):
            for entry in range(starts[rows[use]], starts[rows[use] + 1]):
                total[words[entry]] = 0
        for word in left_out:
            counts[word] = 1
    return support
