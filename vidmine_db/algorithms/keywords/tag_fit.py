"""How well a tag fits its video, by comparison with the videos of other channels that have it.

The tag's own words are left out of the video, or they would vouch for themselves. Each channel
counts once, so that none can vouch for its own tags.
"""

from functools import cached_property
from typing import NamedTuple

import numpy as np

from vidmine_db.algorithms.arrays import Flags, Floats, Ints, numbered, rows_of
from vidmine_db.algorithms.keywords.corpus import Corpus, Origin
from vidmine_db.algorithms.sparse import (
    Matrix,
    keep_entries,
    narrowed,
    row_sums,
    scale_rows,
    sums,
    unit_rows,
    values_at,
    without,
)

# Dimensions of the space of subjects, in which words that go together lie near each other.
SUBJECTS = 100
# A small vocabulary gets fewer, or each word would be a subject of its own.
WORDS_A_SUBJECT, FEWEST_SUBJECTS = 8, 10
# Channels added to both sides of a lift, so that rare words say little.
LIFT_SMOOTHING = 0.3
# Entries of sparse matrices that are held at once, about.
ENTRIES_AT_ONCE = 3_000_000


class Fit(NamedTuple):
    """Measures of some uses of tags. The carriers are the other channels' videos with the tag."""

    # The mean cosine of the video's words to the carriers'.
    support: Floats
    # The share of the video's weight in words that some carrier has.
    cover: Floats
    # The mean log of how much more often its words stand with the tag than chance would have it.
    lift: Floats
    # In the space of subjects: its cosine to the carriers, that of its nearest word, and how
    # closely the carriers lie together, from 0 to 1.
    closeness: Floats
    nearest_word: Floats
    coherence: Floats
    # The carriers' number of channels, and their share of all channels.
    channels: Floats
    popularity: Floats
    # The videos of its own channel that have the tag, and all its channel's videos.
    channel_uses: Ints
    channel_size: Ints
    # Whether its own channel has the tag in a title.
    in_own_titles: Flags


class TagJudge:
    """What is known of a corpus before any tag is looked at."""

    def __init__(self, corpus: Corpus) -> None:
        self.vectors = corpus.subjects(corpus.vectors())
        self.channels = numbered(corpus.channels)
        self._sizes = np.bincount(self.channels)
        by_channel = sums(self.vectors, self.channels, len(self._sizes), None)
        self._users = np.bincount(by_channel.indices, minlength=self.vectors.shape[1])
        self._by_word = self.vectors.sign().T.tocsr()
        self.by_title_word = corpus.counts(corpus.kinds == Origin.TITLE).sign().T.tocsr()

    @cached_property
    def subjects(self) -> Floats:
        """Where each video lies in the space of subjects."""
        return unit(self.vectors @ self.word_subjects)

    @cached_property
    def word_subjects(self) -> Floats:
        """Place the words that two channels use, by latent semantic analysis."""
        from sklearn.utils.extmath import randomized_svd

        shared, used = narrowed(keep_entries(self.vectors, self._users[self.vectors.indices] > 1))
        # A large channel's habits must not become subjects.
        shared = scale_rows(unit_rows(shared), self._sizes[self.channels] ** -0.5)
        size = int(np.clip(len(used) // WORDS_A_SUBJECT, FEWEST_SUBJECTS, SUBJECTS))
        _, strengths, axes = randomized_svd(shared, size, n_iter=2, random_state=0)
        places = np.zeros((len(self._users), len(axes)), np.float32)
        places[used] = unit(axes.T * (strengths > 1e-4))
        return places

    def measure(self, rows: Ints, tags: Ints, words: Matrix) -> Fit:
        """Measure uses that are sorted by tag. `words` has a row for each tag."""
        holders = words @ np.bincount(self.vectors.indices, minlength=words.shape[1])
        entries = np.cumsum(holders) * self.vectors.nnz / len(self.channels)
        blocks, parts = (entries // ENTRIES_AT_ONCE)[tags], []
        for uses in np.split(np.arange(len(tags)), np.flatnonzero(np.diff(blocks)) + 1):
            distinct, numbers = np.unique(tags[uses], return_inverse=True)
            parts.append(self._measure_few(rows[uses], numbers, words[distinct]))
        return Fit(*map(np.concatenate, zip(*parts, strict=True)))

    def _measure_few(self, rows: Ints, tags: Ints, words: Matrix) -> Fit:
        count, channels = len(self._sizes), self.channels
        # A group is one channel's videos with one tag. Carriers are all groups but the video's own.
        held, holders = holding(words, self._by_word)
        groups, group_of, sizes = np.unique(
            held * count + channels[holders], return_inverse=True, return_counts=True
        )
        means = Matrix(
            (1 / sizes[group_of], (group_of, holders)), (len(groups), len(channels)), "f4"
        )
        by_tag = Matrix((np.ones(len(groups), "f4"), (groups // count, np.arange(len(groups)))))
        own = np.searchsorted(groups, tags * count + channels[rows])
        others = np.maximum(row_sums(by_tag)[tags] - 1, 1)

        rest = unit_rows(without(self.vectors[rows], words[tags]))
        uses, columns = rows_of(rest.indptr), rest.indices
        vectors = means @ self.vectors
        theirs = values_at(by_tag @ vectors, tags[uses], columns)
        theirs = np.maximum(theirs - values_at(vectors, own[uses], columns), 0)
        together = values_at(by_tag @ vectors.sign(), tags[uses], columns) - 1
        by_chance = (self._users[columns] - 1) * others[uses] / count
        lifts = np.log((together + LIFT_SMOOTHING) / (by_chance + LIFT_SMOOTHING))

        subjects = means @ self.subjects
        centres = (by_tag @ subjects)[tags] - subjects[own]
        directions = unit(centres)
        nearest_word = np.zeros(len(rows))
        for some in np.array_split(
            np.arange(len(uses)), 1 + len(uses) * SUBJECTS // ENTRIES_AT_ONCE
        ):
            cosines = (self.word_subjects[columns[some]] * directions[uses[some]]).sum(axis=1)
            np.maximum.at(nearest_word, uses[some], cosines)

        named, namers = holding(words, self.by_title_word)
        titled = np.isin(groups, named * count + channels[namers])

        def total(values: Floats) -> Floats:
            return np.bincount(uses, values, len(rows)).astype(float)

        return Fit(
            support=total(rest.data * theirs) / others,
            cover=total(rest.data**2 * (together > 0)),
            lift=total(rest.data**2 * lifts),
            closeness=(unit(rest @ self.word_subjects) * directions).sum(axis=1),
            nearest_word=nearest_word,
            coherence=np.linalg.norm(centres, axis=1) / others,
            channels=others,
            popularity=others / count,
            channel_uses=sizes[own],
            channel_size=self._sizes[channels[rows]],
            in_own_titles=titled[own],
        )


def holding(words: Matrix, by_word: Matrix) -> tuple[Ints, Ints]:
    """The pairs of a tag and a video that has all its words."""
    found = (words @ by_word).tocoo()
    whole = found.data == np.diff(words.indptr)[found.row]
    return found.row[whole].astype(np.int64), found.col[whole]


def unit(points: Floats) -> Floats:
    """Scale each row to unit length."""
    scaled: Floats = points / np.maximum(np.linalg.norm(points, axis=1, keepdims=True), 1e-9)
    return scaled
