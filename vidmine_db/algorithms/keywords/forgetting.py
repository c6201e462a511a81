"""Which channels leave out their standing tags by oversight.

Most paste one block of tags, or choose tags for the subject. Then a video has all the tags that
its nearest siblings agree on or, if it is of another series, few of them, and it seldom has those
on which they differ. A channel that forgets has a share of either kind missing from every video.
"""

import numpy as np
from scipy.special import betaln, expit, logit

from vidmine_db.algorithms.arrays import Flags, Floats, numbered, rows_of
from vidmine_db.algorithms.keywords.corpus import Corpus
from vidmine_db.algorithms.keywords.neighbours import nearest
from vidmine_db.algorithms.sparse import (
    Matrix,
    heaviest,
    keep_entries,
    renumbered,
    row_sums,
    sums,
    values_at,
)

# The most similar videos of its channel that vote on a video's tags, that judge the channel, and
# the least cosine of either.
VOTING, JUDGING, LEAST_COSINE = 8, 4, 0.1
# A tag is evidence only if the channel has this share of its uses. A popular one is in no block.
LEAST_OWN_USES = 0.1
# Beta distributions of the share of tags that a video has: if its channel forgets, and if not. The
# first pair is for the tags that all its judging siblings have, the second for those of several.
AGREED = (14.0, 6.0), (1.5, 0.25)
DISPUTED = (19.0, 11.0), (0.5, 0.9)
# The chance that a channel forgets must reach this. Lower adds tags on more small channels, where
# two videos that share a tag make it look standing.
LEAST_CHANCE = 0.7
# The share of channels that must seem to forget. Among fewer, those that look so only vary their
# tags from video to video, and about half of what they would gain is wrong.
LEAST_SHARE = 0.5
# Rounds in which the share of channels that forget is estimated.
ROUNDS = 30


def forgetful_siblings(corpus: Corpus, kept: Flags, tags: Matrix) -> Matrix:
    """For each tagged video of a channel that forgets, the cosines of its nearest siblings.

    `tags` has a 1 for the label of each tag of each video. Dates play no part.
    """
    channels, tagged = numbered(corpus.channels), tags.getnnz(axis=1) > 0
    tagged &= np.bincount(channels, tagged)[channels] > 2
    if not tagged.any():
        return Matrix((len(corpus), len(corpus)), dtype=np.float32)
    vectors = corpus.subjects(corpus.vectors(kept & tagged[corpus.rows]))
    # Each channel gets columns of its own, so that only siblings meet.
    columns = numbered(channels[rows_of(vectors.indptr)] * vectors.shape[1] + vectors.indices)
    vectors = renumbered(vectors, columns, len(columns))
    siblings = nearest(vectors, corpus.days, np.arange(len(corpus)), VOTING, LEAST_COSINE, np.inf)

    judges = heaviest(siblings, JUDGING).sign()
    counts = judges @ tags
    owners = rows_of(counts.indptr)
    own = values_at(sums(tags, channels, len(corpus), None), channels[owners], counts.indices)
    several = (counts.data > 1) & (own >= LEAST_OWN_USES * tags.getnnz(axis=0)[counts.indices])
    agreed = counts.data == row_sums(judges)[owners]
    evidence = _evidence(keep_entries(counts, several & agreed).sign(), tags, AGREED)
    evidence += _evidence(keep_entries(counts, several & ~agreed).sign(), tags, DISPUTED)
    forgets = _chances(np.bincount(channels, evidence).astype(float))[channels] >= LEAST_CHANCE
    return keep_entries(siblings, forgets[rows_of(siblings.indptr)]).sorted_indices()


def _evidence(due: Matrix, tags: Matrix, shapes: tuple[tuple[float, float], ...]) -> Floats:
    """For each video, the log ratio of two beta-binomial chances of the `due` tags that it has."""
    present = row_sums(due.multiply(tags))
    missing = row_sums(due) - present
    forgetting, choosing = (betaln(a + present, b + missing) - betaln(a, b) for a, b in shapes)
    return np.asarray(forgetting - choosing)


def _chances(evidence: Floats) -> Floats:
    """The chance that each channel forgets, given the share of all that seem to."""
    seen, share = evidence[evidence != 0], 0.5
    for _ in range(ROUNDS):
        share = (expit(seen + logit(share)).sum() + 1) / (len(seen) + 2)
    return np.asarray(expit(evidence + logit(share)) * (share > LEAST_SHARE))
