"""From a video's words, neighbours and copies to all that is stored of its keywords."""

from dataclasses import dataclass

import numpy as np

from vidmine_db.text.additions import vote
from vidmine_db.text.corpus import (
    TITLE,
    Corpus,
    Flags,
    Floats,
    Ints,
    Matrix,
    heaviest,
    keep_entries,
    row_sums,
    rows_of,
    scale_rows,
    unit_rows,
    values_at,
)
from vidmine_db.text.methods import Method
from vidmine_db.text.noise import NoisyTags
from vidmine_db.text.origins import Origin
from vidmine_db.text.propagation import propagate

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
    origins: Ints
    # TF-IDF without noise, and the result of propagation. Both have unit length.
    original: Floats
    propagated: Floats
    # How well an own or copied word matches a search for it, from 0 to 1.
    strengths: Floats


class Enrichment:
    """Propagation over a graph of videos, with results for the videos `rows`.

    `kept` marks the words that are no noise. cosines[i, j] is the similarity of i's neighbour j,
    and copies[i, j] the share of i's footage that j holds.
    """

    def __init__(
        self,
        corpus: Corpus,
        kept: Flags,
        cosines: Matrix,
        copies: Matrix,
        method: Method,
        rows: Ints,
    ) -> None:
        self._corpus, self._method, self._rows = corpus, method, rows
        original = corpus.vectors(kept, method.smoothed)
        subjects = corpus.subjects(original)
        described = np.diff(subjects.indptr) > 0
        edges = copies.multiply(np.where(described, 1, BLANK_COPY).astype(np.float32)).tocsr()
        spread, stay = method.transition(cosines.maximum(edges))
        sizes = method.sizes(subjects)
        if copies.nnz:
            sizes = np.maximum(sizes, copies.sign().multiply(sizes).max(axis=1).toarray().ravel())
        self._propagated = propagate(subjects, spread, stay, sizes, method.iterations, rows)
        self._original = original[rows]

        strengths = _strengths(corpus, kept)
        sources = keep_entries(copies, described[copies.indices])[rows]
        sources = scale_rows(sources, 1 / np.maximum(row_sums(sources), 1))
        self._copied = heaviest(sources @ subjects, COPIED_WORDS)
        self._copied_strengths = sources @ strengths * COPIED_STRENGTH
        self._strengths = strengths[rows]

        in_title = corpus.fields == TITLE
        whole = kept & ~corpus.inner & corpus.vocabulary.subject[corpus.keywords]
        self._in_title = corpus.counts(in_title)[rows]
        self._whole = corpus.counts(whole)[rows]
        self._whole_in_copies = sources @ corpus.counts(whole)
        self._written = corpus.counts(np.ones(len(kept), bool))[rows]
        self._voted = Matrix(self._original.shape, dtype=np.float32)
        if method.judges_tags:
            wanted = np.isin(np.arange(len(corpus)), rows)
            voters = keep_entries(cosines, wanted[rows_of(cosines.indptr)])
            self._voted = vote(corpus, kept, voters)[rows]
            self._least = scale_rows(subjects, stay)[rows]

    def weights(self, chosen: Ints) -> Weights:
        """Lay out the vectors of rows[chosen]."""
        original, copied, voted = self._original[chosen], self._copied[chosen], self._voted[chosen]
        propagated = self._propagated[chosen].sorted_indices().maximum(copied * LEAST_COPIED)
        if self._method.judges_tags:
            propagated = propagated.maximum(voted * LEAST_VOTED).maximum(self._least[chosen])
            # Noise stays out, even if a neighbour offers it again.
            noise = self._written[chosen].sign() - original.sign()
            propagated = propagated - propagated.multiply(noise)
        propagated = unit_rows(propagated)

        entries = (propagated + original).sorted_indices()
        rows, keywords = rows_of(entries.indptr), entries.indices

        def at(matrix: Matrix, among: Flags | slice = slice(None)) -> Floats:
            values = np.zeros(len(rows), np.float32)
            values[among] = values_at(matrix, rows[among], keywords[among])
            return values

        own_weights, weights = at(original), at(propagated)
        own = own_weights > 0
        from_copy = ~own & (at(copied) > 0)
        origins = np.zeros(len(rows), np.int32)
        showable = self._corpus.vocabulary.showable
        if self._method.judges_tags:
            origins[at(voted) > 0] = Origin.NEIGHBOUR
        else:
            origins[showable[keywords]] = Origin.NEIGHBOUR
        offered = copied.multiply(self._whole_in_copies[chosen].sign()).tocsr()
        offered = keep_entries(offered, showable[offered.indices])
        offered = heaviest(offered - offered.multiply(original.sign()), SHOWN_COPIED_WORDS)
        origins[from_copy] = -Origin.COPY
        origins[from_copy & (at(offered, from_copy) + at(voted, from_copy) > 0)] = Origin.COPY
        origins[own] = np.where(at(self._in_title[chosen], own)[own] > 0, Origin.TITLE, Origin.TAG)
        origins[own & ((at(self._whole[chosen], own) == 0) | (weights == 0))] *= -1
        strengths = at(self._strengths[chosen], own) + at(self._copied_strengths[chosen], from_copy)

        order = np.argsort(rows * np.int64(4) + 3 - 3 * own - 2 * from_copy
                           - (origins == Origin.NEIGHBOUR), kind="stable")  # fmt: skip
        columns = (keywords, origins, own_weights, weights, strengths)
        return Weights(entries.indptr, *(column[order] for column in columns))

    def pruned_tags(self) -> NoisyTags:
        """The paper's noise: tags that have lost all their words to heavier ones."""
        corpus = self._corpus
        places = np.full(len(corpus), -1)
        places[self._rows] = np.arange(len(self._rows))
        places = places[corpus.rows]
        judged = (places >= 0) & (corpus.fields != TITLE)
        judged &= corpus.vocabulary.subject[corpus.keywords]
        weights = values_at(self._propagated, places[judged], corpus.keywords[judged])
        tags, tag_of = np.unique(corpus.tags[judged], return_inverse=True)
        lost = tags[np.bincount(tag_of, weights, len(tags)) == 0]
        return NoisyTags(lost >> 32, lost & 0xFFFFFFFF, np.ones(len(lost)))


def _strengths(corpus: Corpus, kept: Flags) -> Matrix:
    counts = corpus.counts(kept * np.where(corpus.fields == TITLE, 2.0, 1.0))
    lengths = row_sums(corpus.counts(kept & ~corpus.inner)) / USUAL_LENGTH
    damping = SATURATION * (1 - LENGTH_EFFECT + LENGTH_EFFECT * lengths)
    counts.data /= counts.data + damping[rows_of(counts.indptr)]
    return counts
