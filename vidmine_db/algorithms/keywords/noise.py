"""Tags that do not belong on their video.

Propagation cannot remove these, because a false tag pulls in the neighbours that confirm it. Nor
is a lack of support enough, since broad tags such as `sports` have little anywhere. A tag is noise
on one of three kinds of evidence:

- it strays: elsewhere it marks one clear subject, and this video has nothing to do with that;
- it names a rival of the video's subject, and the channel pastes it everywhere (`rivals.py`);
- it is stuffed: it is used as spammers use tags, in a collection where that is common.
"""

from typing import NamedTuple

import numpy as np
from scipy.special import expit, logit

from vidmine_db.algorithms.arrays import Flags, Floats, Ints, numbered, rows_of
from vidmine_db.algorithms.keywords.corpus import Corpus
from vidmine_db.algorithms.keywords.labels import Labels
from vidmine_db.algorithms.keywords.mentions import Mentions, no_mentions
from vidmine_db.algorithms.keywords.rivals import find_rivals
from vidmine_db.algorithms.keywords.tag_fit import Fit, TagJudge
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
# The same for a rival. Most misses are the unspoken subject of their channel.
RIVAL_ODDS = 4.0

# What each of `stuffing_signs` adds to the log of the likelihood ratio that a tag was stuffed.
# `benchmarks/fit_noise.py` prints these.
STUFFING_WEIGHTS = {
    "constant": -10.57,
    "popularity": 9.7,
    "log popularity": -3.95,
    "log popularity squared": -0.44,
    "rank": -2.2,
    "coherence": 2.24,
    "support": -0.81,
    "closeness": -5.08,
    "lift": -1.49,
    "no cover": -2.76,
    "usual cover": -3.86,
    "usual misfit": 2.27,
    "usually suspected": 0.4,
    "channel uses": -1.36,
    "channel size": 1.56,
    "whole channel": 2.2,
    "only video": 0.17,
}
# Spammers add several tags. This is added if the video has another that was surely stuffed.
COMPANY_WEIGHT = 1.0
# Tags that count as true besides the collection's own, so that a few odd ones prove no stuffing.
IMAGINED_TAGS = 400
# The share of suspects that must seem stuffed before any is called so. Below it, most of those
# that stand out are broad tags.
LEAST_STUFFED = 0.05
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

    # Each one's place among all uses, and its video, tag and channel.
    uses: Ints
    rows: Ints
    tags: Ints
    channels: Ints
    # The other described versions of its video.
    versions: Floats
    fit: Fit


def find_noise(corpus: Corpus, copies: Matrix, vouched: Mentions = no_mentions) -> NoisyTags:
    """Judge every tag. copies[i, j] > 0 says that video j holds footage of video i.

    A tag is spared if `vouched` finds one of its words, or if its channel has it in a title.
    """
    uses = Labels.of_tags(corpus)
    odds = np.zeros(len(uses.rows))
    if suspects := find_suspects(corpus, uses, copies, judge := TagJudge(corpus)):
        found = np.maximum(_stray_odds(suspects), _stuffing_odds(suspects))
        odds[suspects.uses] = found * ~suspects.fit.in_own_titles
        odds = np.maximum(odds, RIVAL_ODDS * find_rivals(corpus, uses, judge))
    noisy = np.flatnonzero(odds)
    words = uses.words[uses.labels[noisy]]
    owners = rows_of(words.indptr)
    spared = vouched(uses.rows[noisy][owners], words.indices)
    noisy = noisy[np.bincount(owners, spared, len(noisy)) == 0]
    return NoisyTags(uses.rows[noisy], uses.places[noisy], odds[noisy])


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


def find_suspects(corpus: Corpus, uses: Labels, copies: Matrix, judge: TagJudge) -> Suspects | None:
    """Measure the tags that are known well enough, unless a word of theirs clears them.

    One does if the video repeats it elsewhere, or if another version of the footage has it.
    """
    channels = judge.channels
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
    fit = judge.measure(rows, tags, uses.words)
    return Suspects(chosen, rows, tags, channels[rows], versions[chosen], fit)


def stuffing_signs(suspects: Suspects) -> dict[str, Floats]:
    """The signs by which a logistic model tells stuffed tags from true ones."""
    fit, tags = suspects.fit, numbered(suspects.tags)
    groups = numbered(tags << 32 | suspects.channels)

    def on_channel(values: Floats | Flags) -> Floats:
        return (np.bincount(groups, values) / np.bincount(groups))[groups]

    def everywhere(values: Floats | Flags) -> Floats:
        weights = 1 / fit.channel_uses
        return (np.bincount(tags, values * weights) / np.bincount(tags, weights))[tags]

    users = np.sort(np.bincount(tags, fit.channels) / np.bincount(tags))
    suspected = np.bincount(tags, 1 / fit.channel_uses)[tags]
    return {
        "constant": np.ones(len(tags)),
        # Spammers take popular tags, but most uses of the very commonest are true.
        "popularity": fit.popularity,
        "log popularity": np.log(fit.popularity),
        "log popularity squared": np.log(fit.popularity) ** 2,
        "rank": 1 - np.searchsorted(users, fit.channels) / len(users),
        "coherence": np.log(fit.coherence + 0.01),
        "support": on_channel(np.log(fit.support + 1e-4)),
        "closeness": on_channel(fit.closeness),
        "lift": on_channel(fit.lift),
        "no cover": on_channel(fit.cover == 0),
        "usual cover": everywhere(fit.cover),
        "usual misfit": everywhere(fit.closeness < fit.coherence / 2),
        "usually suspected": np.log(suspected / (fit.channels + 1)),
        "channel uses": np.log(fit.channel_uses),
        "channel size": np.log(fit.channel_size),
        "whole channel": 1.0 * (fit.channel_uses == fit.channel_size),
        "only video": 1.0 * (fit.channel_size == 1),
    }
