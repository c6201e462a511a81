"""Tags that do not belong on their video.

Propagation cannot remove these, because a false tag pulls in the neighbours that confirm it. Nor
is a lack of support enough, since broad tags such as `sports` have little anywhere. A tag is noise
on one of two kinds of evidence:

- it strays: elsewhere it marks one clear subject, and this video has nothing to do with that;
- it is stuffed: it is used as spammers use tags, in a collection where that is common.
"""

from typing import NamedTuple

import numpy as np
from scipy.special import expit, logit

from vidmine_db.algorithms.arrays import Flags, Floats, Ints, numbered, rows_of
from vidmine_db.algorithms.keywords.corpus import Corpus
from vidmine_db.algorithms.keywords.labels import Labels
from vidmine_db.algorithms.keywords.mentions import Mentions, no_mentions
from vidmine_db.algorithms.keywords.tag_fit import Fit, measure_fit
from vidmine_db.algorithms.sparse import Matrix, values_at

# Channels that must use a tag before it is judged. Fewer say too little of what it means.
LEAST_CHANNELS = 5
# Each other version of the footage that lacks a tag counts as this many channels.
VERSION_CHANNELS = 2

# A tag can stray if its carriers reach a coherence and a number of channels. Below them, most tags
# that stand apart are true: a guest, a place, the source of a remix. If other versions of the
# footage lack the tag, a lower coherence will do.
CLEAR_SUBJECTS = [(0.9, 15), (0.95, 7)]
VERSION_SUBJECT = 0.5
# Its video is below all of these measures of `Fit`. Other versions make them this much wider.
STRAY_CLOSENESS, STRAY_NEAREST_WORD, STRAY_COVER = 0.05, 0.25, 0.01
VERSION_LENIENCE = 3
# The odds that it is noise, and what each other version adds. Most misses have a second meaning.
STRAY_ODDS = 1.5

# What each of `stuffing_signs` adds to the log of the likelihood ratio that a tag was stuffed.
# `benchmarks/fit_noise.py` prints these.
STUFFING_WEIGHTS = {
    "constant": 1.48,
    "popularity": 0.7,
    "coherence": 4.07,
    "support": -0.84,
    "closeness": -5.7,
    "lift": -1.41,
    "no cover": -3.87,
    "usual cover": -4.68,
    "usual lift": 0.78,
    "channel uses": -1.38,
    "channel size": 1.57,
    "channel share": 2.09,
    "only video": 3.55,
}
# Spammers add several tags. This is added if the video has another that was surely stuffed.
COMPANY_WEIGHT = 1.0
# Tags that count as true besides the collection's own, so that a few odd ones prove no stuffing.
IMAGINED_TAGS = 400
# The share of suspects that must seem stuffed before any is called so. Below it, most of those
# that stand out are broad tags.
LEAST_STUFFED = 0.1
# Lower catches more spam, and loses more true tags.
LEAST_STUFFING_ODDS = 3.6
MOST_ODDS = 99.0


class NoisyTags(NamedTuple):
    """The video, the tag's place from 1, and the odds that it is noise, for each noisy tag."""

    rows: Ints
    places: Ints
    scores: Floats


class Suspects(NamedTuple):
    """The uses of tags that nothing vouches for, and how well they fit."""

    rows: Ints
    places: Ints
    tags: Ints
    channels: Ints
    # The words of each one's tag, and the other described versions of its video.
    words: Matrix
    versions: Floats
    fit: Fit


def find_noise(corpus: Corpus, copies: Matrix, vouched: Mentions = no_mentions) -> NoisyTags:
    """Judge every tag. copies[i, j] > 0 says that video j holds footage of video i.

    A tag is spared if `vouched` finds one of its words, or if its channel has it in a title.
    """
    suspects = find_suspects(corpus, copies)
    if not suspects:
        return NoisyTags(np.zeros(0, int), np.zeros(0, int), np.zeros(0))
    odds = np.maximum(_stray_odds(suspects), _stuffing_odds(suspects))
    noisy = np.flatnonzero((odds > 0) & ~suspects.fit.in_own_titles)
    words = suspects.words[noisy]
    owners = rows_of(words.indptr)
    spared = vouched(suspects.rows[noisy][owners], words.indices)
    noisy = noisy[np.bincount(owners, spared, len(noisy)) == 0]
    return NoisyTags(suspects.rows[noisy], suspects.places[noisy], odds[noisy])


def _stray_odds(suspects: Suspects) -> Floats:
    fit, copied = suspects.fit, suspects.versions > 0
    clear = copied & (fit.coherence >= VERSION_SUBJECT)
    for coherence, channels in CLEAR_SUBJECTS:
        clear |= (fit.coherence >= coherence) & (fit.channels >= channels)
    limits = np.array([[STRAY_CLOSENESS], [STRAY_NEAREST_WORD], [STRAY_COVER]])
    limits = limits * np.where(copied, VERSION_LENIENCE, 1)
    unrelated = (np.array([fit.closeness, fit.nearest_word, fit.cover]) < limits).all(axis=0)
    return np.where(
        clear & unrelated, np.minimum(STRAY_ODDS * (1 + suspects.versions), MOST_ODDS), 0
    )


def _stuffing_odds(suspects: Suspects) -> Floats:
    """Weigh each tag's signs, and the share of stuffed tags that best explains all the signs."""
    signs = stuffing_signs(suspects)
    ratios = sum(STUFFING_WEIGHTS[name] * values for name, values in signs.items())
    weights, share = 1 / suspects.fit.channel_uses, 0.1
    for _ in range(50):
        share = weights @ expit(ratios + logit(share)) / (weights.sum() + IMAGINED_TAGS)
    if share < LEAST_STUFFED:
        return np.zeros(len(weights))
    chances = expit(ratios + logit(share))
    company = np.minimum(np.bincount(suspects.rows, chances)[suspects.rows] - chances, 1)
    odds = np.exp(ratios + logit(share) + COMPANY_WEIGHT * company)
    return np.where(odds >= LEAST_STUFFING_ODDS, np.minimum(odds, MOST_ODDS), 0)


def find_suspects(corpus: Corpus, copies: Matrix) -> Suspects | None:
    """Measure the tags that are known well enough, unless a word of theirs clears them.

    One does if the video repeats it elsewhere, or if another version of the footage has it.
    """
    uses, channels = Labels.of_tags(corpus), numbered(corpus.channels)
    words, others = uses.words[uses.labels], (copies > 0).astype(np.float32)
    counts = corpus.counts(corpus.vocabulary.subject[corpus.keywords])
    owners = rows_of(words.indptr)
    repeated = values_at(counts + others @ counts, uses.rows[owners], words.indices) > 1
    cleared = np.bincount(owners, repeated, len(uses.rows)) > 0
    versions = (others @ (np.diff(counts.indptr) > 0))[uses.rows]
    users = np.bincount(np.unique(uses.labels << 32 | channels[uses.rows]) >> 32)[uses.labels]
    known = (users > 1) & (np.diff(counts.indptr)[uses.rows] > np.diff(words.indptr))
    known &= users + VERSION_CHANNELS * versions >= LEAST_CHANNELS
    chosen = np.flatnonzero(known & ~cleared)
    if not len(chosen):
        return None
    chosen = chosen[np.argsort(uses.labels[chosen], kind="stable")]
    rows, tags = uses.rows[chosen], uses.labels[chosen]
    fit = measure_fit(corpus, rows, tags, uses.words)
    return Suspects(
        rows, uses.places[chosen], tags, channels[rows], words[chosen], versions[chosen], fit
    )


def stuffing_signs(suspects: Suspects) -> dict[str, Floats]:
    """The signs by which a logistic model tells stuffed tags from true ones."""
    fit, tags = suspects.fit, numbered(suspects.tags)
    groups = numbered(tags << 32 | suspects.channels)

    def on_channel(values: Floats | Flags) -> Floats:
        return (np.bincount(groups, values) / np.bincount(groups))[groups]

    def everywhere(values: Floats) -> Floats:
        weights = 1 / fit.channel_uses
        return (np.bincount(tags, values * weights) / np.bincount(tags, weights))[tags]

    return {
        "constant": np.ones(len(tags)),
        "popularity": np.log(fit.popularity),
        "coherence": np.log(fit.coherence + 0.01),
        "support": on_channel(np.log(fit.support + 1e-4)),
        "closeness": on_channel(fit.closeness),
        "lift": on_channel(fit.lift),
        "no cover": on_channel(fit.cover == 0),
        "usual cover": everywhere(fit.cover),
        "usual lift": everywhere(fit.lift),
        "channel uses": np.log(fit.channel_uses),
        "channel size": np.log(fit.channel_size),
        "channel share": (fit.channel_uses - 1) / np.maximum(fit.channel_size - 1, 1),
        "only video": 1.0 * (fit.channel_size == 1),
    }
