"""Weigh the words of events and topics, and choose the keywords by which people know them."""

from functools import lru_cache

import numpy as np
from scipy import sparse

from vidmine_db.algorithms.arrays import Floats, rows_of
from vidmine_db.algorithms.keywords import letters
from vidmine_db.algorithms.keywords.vocabulary import CALENDAR, Vocabulary, is_chinese
from vidmine_db.algorithms.sparse import Matrix, heaviest, keep_entries, renumbered

SHOWN = 8
# A keyword is shown if it weighs this share of the first. Less lets in one member's own words.
LEAST_SHARE = 0.06
# What an adjective or a lone character weighs, and a word that only one video has.
MODIFIER_WEIGHT = 0.25
LONE_WEIGHT = 0.6
# What a name weighs in finding events, beside its parts.
COMPOUND_WEIGHT = 0.3
WHEN = CALENDAR | {"march", "may"}


def standing_alone(vectors: Matrix, words: Vocabulary) -> Matrix:
    """Keep of each word only as much as did not stand inside a longer word or name."""
    alone = vectors - vectors @ _inner_words(tuple(words.stems))
    return keep_entries(alone, alone.data > 0)


def counted_once(words: Vocabulary) -> Matrix:
    """A matrix that lightens each name whose parts are words too, or it would count twice."""
    compound = _inner_words(tuple(words.stems)).getnnz(axis=1) > 1
    return sparse.diags(np.where(compound, COMPOUND_WEIGHT, 1), format="csr", dtype=np.float32)


def telling(words: Vocabulary) -> Floats:
    """From 0 to 1, how much each word can say of what happened. A month says only when."""
    weights = np.where(words.showable, 1, MODIFIER_WEIGHT)
    weights[[stem in WHEN for stem in words.stems]] = 0
    return weights


def shown_keywords(vectors: Matrix, words: Vocabulary, weights: Floats | float = 1.0) -> Matrix:
    """Each row's whole words to show, best first by `weights`, in the columns of their ids."""
    weights = weights * telling(words)
    weights[words.videos <= 1] *= LONE_WEIGHT
    alone = standing_alone(vectors, words) @ sparse.diags(weights)
    best = heaviest(alone, SHOWN)
    best = keep_entries(
        best, best.data >= LEAST_SHARE * best.data[best.indptr[rows_of(best.indptr)]]
    )
    return renumbered(best, words.ids[best.indices], int(words.ids.max(initial=0)) + 1)


@lru_cache(maxsize=1)
def _inner_words(stems: tuple[str, ...]) -> Matrix:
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
    if " " in stem:
        return tuple(set(map(letters.stem, stem.split())))
    sizes = range(2, len(stem) if is_chinese(stem) else 0)
    return tuple(stem[at : at + size] for size in sizes for at in range(len(stem) - size + 1))
