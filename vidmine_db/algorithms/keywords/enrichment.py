"""From a video's words, neighbours and copies to all that is stored of its keywords."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import reduce
from typing import Any

import numpy as np

from vidmine_db.algorithms.arrays import Flags, Floats, Ints, rows_of
from vidmine_db.algorithms.keywords.additions import Additions, vote
from vidmine_db.algorithms.keywords.corpus import Corpus, Origin
from vidmine_db.algorithms.keywords.mentions import Mentions
from vidmine_db.algorithms.keywords.methods import Method
from vidmine_db.algorithms.keywords.neighbours import without_boilerplate
from vidmine_db.algorithms.keywords.noise import NoisyTags
from vidmine_db.algorithms.keywords.propagation import propagate
from vidmine_db.algorithms.sparse import (
    Matrix,
    heaviest,
    keep_entries,
    row_sums,
    scale_rows,
    sums,
    unit_rows,
    values_at,
    without,
)

# The part of its weight that an edge keeps if it leads to a copy with no words of its own.
BLANK_COPY = 0.05
# Keywords that a video takes directly from its copies: for search, and to be shown.
COPIED_WORDS = 100
SHOWN_COPIED_WORDS = 10
# The weight that such a word, or a shown addition, has at least, as a part of its weight or vote.
LEAST_COPIED = 0.3
LEAST_VOTED = 0.05
# BM25's saturation and length normalisation. The usual length is fixed, in words, so that equal
# texts score the same whenever they were added. A word in the title counts twice.
SATURATION = 1.2
LENGTH_EFFECT = 0.75
USUAL_LENGTH = 30
# A word taken from a copy matches this much as well as it does there.
COPIED_STRENGTH = 0.5


@dataclass(frozen=True)
class Weights:
    """A sparse vector for each video: entries starts[i]:starts[i + 1] are those of video i.

    A video's own words come first, then those of its copies, the shown additions and the rest.
    """

    starts: Ints
    keywords: Ints
    # A kind of text or of edge, negative if people are not shown the keyword; 0 for the rest.
    origins: Ints
    # TF-IDF without noise, and the result of propagation. Both have unit length.
    original: Floats
    propagated: Floats
    # How well an own or copied word matches a search for it, from 0 to 1.
    strengths: Floats


class Enrichment:
    """Propagation over a graph of videos, with results for the videos `rows`.

    `kept` marks the words that are no noise. `graphs` has a matrix for each kind of edge, in which
    [i, j] is the cosine of i's neighbour j, or the share of i's footage that its copy j holds.
    `rejected` has the keywords that a person has ruled out for each video.
    """

    def __init__(
        self,
        corpus: Corpus,
        kept: Flags,
        graphs: Mapping[int, Matrix],
        method: Method,
        rows: Ints,
        rejected: Matrix,
        described: Mentions,
    ) -> None:
        self._corpus, self._method, self._rows = corpus, method, rows
        original = corpus.vectors(kept, method.refined)
        subjects = corpus.subjects(original)
        worded = np.diff(subjects.indptr) > 0
        cosines, copies, passing = graphs[Origin.NEIGHBOUR], graphs[Origin.COPY], dict(graphs)
        if method.refined:
            passing[Origin.NEIGHBOUR] = without_boilerplate(
                corpus, subjects, cosines, method.least_cosine
            )
        passing[Origin.COPY] = copies.multiply(np.where(worded, 1, BLANK_COPY).astype("f4")).tocsr()
        weighted = (passing.pop(kind) * corpus.kind_weights[kind] for kind in graphs)
        spread, stay = method.transition(reduce(Matrix.maximum, weighted))
        sizes = method.sizes(subjects)
        np.maximum.at(sizes, rows_of(copies.indptr), sizes[copies.indices])
        self._propagated = propagate(subjects, spread, stay, sizes, method.iterations, rows)
        del spread

        strengths = _strengths(corpus, kept)
        whole = corpus.counts(kept & ~corpus.inner & corpus.vocabulary.subject[corpus.keywords])
        self._original, self._strengths, self._whole = original[rows], strengths[rows], whole[rows]
        self._staying = scale_rows(subjects, stay)[rows]
        # An own word's origin is the first kind of text that has it, so the last needs no matrix.
        *kinds, self._last_kind = np.flatnonzero(np.bincount(corpus.kinds)).tolist() or [0]
        self._texts = {kind: corpus.counts(corpus.kinds == kind)[rows] for kind in kinds}
        self._noise = (corpus.counts() + rejected)[rows].sign() - self._original.sign()

        sources = keep_entries(copies, worded[copies.indices])[rows]
        sources = scale_rows(sources, 1 / np.maximum(row_sums(sources), 1))
        copied = sources @ subjects
        self._copied = heaviest(without(copied, self._original + self._noise), COPIED_WORDS)
        self._copied_strengths = sources @ strengths * COPIED_STRENGTH
        offered = self._copied.multiply((sources @ whole).sign())
        offered = keep_entries(offered, corpus.vocabulary.showable[offered.indices])
        self._shown_copied = heaviest(offered, SHOWN_COPIED_WORDS)

        # The paper shows all that was propagated. By default the vote's winners are stored apart.
        self.additions: Additions | None = None
        showable = corpus.vocabulary.showable[self._propagated.indices] & (not method.refined)
        self._shown = keep_entries(self._propagated, showable)
        if method.refined:
            self.additions = voted = vote(
                corpus, kept, cosines, rows, described, self._shown_copied
            )
            words = scale_rows(voted.words, voted.confidences)
            self._voted = without(sums(words, voted.videos, len(rows), None), self._original)

    def weights(self, chosen: Ints) -> Weights:
        """Lay out the vectors of rows[chosen]."""
        original, copied, shown = self._original[chosen], self._copied[chosen], self._shown[chosen]
        propagated = self._propagated[chosen].sorted_indices().maximum(copied * LEAST_COPIED)
        if self._method.refined:
            # No own word is lost to heavier ones, and noise stays out if a neighbour offers it.
            propagated = propagated.maximum(self._staying[chosen])
            propagated = propagated.maximum(self._voted[chosen].minimum(1) * LEAST_VOTED)
            propagated = without(propagated, self._noise[chosen])
        propagated = unit_rows(propagated)

        entries = (propagated + original).sorted_indices()
        rows, keywords = rows_of(entries.indptr), entries.indices

        def at(matrix: Matrix) -> Floats:
            return values_at(matrix, rows, keywords)

        own_weights, weights = at(original), at(propagated)
        own, from_copy, is_shown = own_weights > 0, at(copied) > 0, at(shown) > 0
        tiers = [own, from_copy, is_shown]
        in_texts = [own & (at(counts[chosen]) > 0) for counts in self._texts.values()]
        kinds = [*self._texts, self._last_kind, Origin.COPY, Origin.NEIGHBOUR]
        origins = np.select(in_texts + tiers, kinds).astype(np.int32)
        origins[own & ((at(self._whole[chosen]) == 0) | (weights == 0))] *= -1
        origins[from_copy & ~is_shown & (at(self._shown_copied[chosen]) == 0)] *= -1
        strengths = at(self._strengths[chosen]) + from_copy * at(self._copied_strengths[chosen])

        order = np.argsort(4 * rows + np.select(tiers, [0, 1, 2], 3), kind="stable")
        # Some versions of SciPy widen a matrix that is multiplied by a number.
        singles = [column.astype(np.float32) for column in (own_weights, weights, strengths)]
        columns: tuple[Any, ...] = (keywords, origins, *singles)
        return Weights(entries.indptr, *(column[order] for column in columns))

    def pruned_tags(self) -> NoisyTags:
        """The paper's noise: tags that have lost all their words to heavier ones."""
        corpus = self._corpus
        places = np.full(len(corpus), -1)
        places[self._rows] = np.arange(len(self._rows))
        places = places[corpus.rows]
        judged = (places >= 0) & (corpus.kinds == Origin.TAG)
        judged &= corpus.vocabulary.subject[corpus.keywords]
        weights = values_at(self._propagated, places[judged], corpus.keywords[judged])
        tags, tag_of = np.unique(corpus.tags[judged], return_inverse=True)
        lost = tags[np.bincount(tag_of, weights, len(tags)) == 0]
        return NoisyTags(lost >> 32, lost & 0xFFFFFFFF, np.ones(len(lost)))


def _strengths(corpus: Corpus, kept: Flags) -> Matrix:
    weights = kept * corpus.kind_weights[corpus.kinds]
    counts = corpus.counts(weights * np.where(corpus.kinds == Origin.TITLE, 2, 1))
    lengths = row_sums(corpus.counts(weights * ~corpus.inner)) / USUAL_LENGTH
    damping = SATURATION * (1 - LENGTH_EFFECT + LENGTH_EFFECT * lengths)
    counts.data /= counts.data + damping[rows_of(counts.indptr)]
    return counts
