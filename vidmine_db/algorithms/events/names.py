"""Choose the keywords by which people know an event or a topic."""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np
from scipy import sparse

from vidmine_db.algorithms.arrays import rows_of
from vidmine_db.algorithms.keywords.vocabulary import Vocabulary, is_chinese
from vidmine_db.algorithms.sparse import Matrix, heaviest, keep_entries, renumbered

SHOWN = 8
# A keyword is shown if it weighs this share of the first. Less lets in one member's own words.
LEAST_SHARE = 0.06
# What an adjective or a lone character weighs in a name, and a word that only one video has.
MODIFIER_WEIGHT = 0.25
LONE_WEIGHT = 0.6


def shown_keywords(vectors: Matrix, words: Vocabulary) -> Matrix:
    """Each row's keywords to show, best first, in the columns of their ids.

    Chinese words are also indexed by the words inside them. Such a word is shown only as far as
    it stood alone.
    """
    weights = np.where(words.showable, 1, MODIFIER_WEIGHT)
    weights[words.videos <= 1] *= LONE_WEIGHT
    alone = (vectors - vectors @ _inner_words(words.stems)) @ sparse.diags(weights)
    best = heaviest(keep_entries(alone, alone.data > 0), SHOWN)
    best = keep_entries(
        best, best.data >= LEAST_SHARE * best.data[best.indptr[rows_of(best.indptr)]]
    )
    return renumbered(best, words.ids[best.indices], int(words.ids.max(initial=0)) + 1)


def _inner_words(stems: Sequence[str]) -> Matrix:
    """Mark in each word's row the shorter words that it holds."""
    columns = {stem: column for column, stem in enumerate(stems)}
    pairs = [
        (row, columns[part])
        for row, stem in enumerate(stems)
        if len(stem) > 2
        for part in _parts_of(stem)
        if part in columns
    ]
    rows, inner_columns = np.array(pairs, int).reshape(-1, 2).T
    return Matrix((np.ones(len(pairs), np.float32), (rows, inner_columns)), (len(stems),) * 2)


@lru_cache(maxsize=200_000)
def _parts_of(stem: str) -> tuple[str, ...]:
    sizes = range(2, len(stem) if is_chinese(stem) else 0)
    return tuple(stem[at : at + size] for size in sizes for at in range(len(stem) - size + 1))
