"""Tags as wholes. Those with the same words are one, however they are spelled or ordered."""

from dataclasses import dataclass

import numpy as np

from vidmine_db.algorithms.arrays import Flags, Ints
from vidmine_db.algorithms.keywords.corpus import Corpus, Origin
from vidmine_db.algorithms.sparse import Matrix


@dataclass(frozen=True)
class Labels:
    """The uses of labels. A label is the words of a tag, or one word of another text."""

    # For each use: its video, the place of its tag from 1 or else 0, and its label.
    rows: Ints
    places: Ints
    labels: Ints
    # A row for each label, with a 1 for each of its words.
    words: Matrix

    @classmethod
    def of(cls, corpus: Corpus, chosen: Flags) -> "Labels":
        """Group the words that `chosen` marks."""
        rows, keywords, tags = corpus.rows[chosen], corpus.keywords[chosen], corpus.tags[chosen]
        opens = (tags < 0) | (np.diff(tags, prepend=-1) != 0)
        firsts = np.flatnonzero(opens)
        entries = np.ones(len(keywords), np.float32), (np.cumsum(opens) - 1, keywords)
        uses = Matrix(entries, (len(firsts), len(corpus.vocabulary.videos))).sign()
        _, examples, labels = np.unique(row_hashes(uses), return_index=True, return_inverse=True)
        places = np.where(tags < 0, 0, corpus.places[chosen])
        return cls(rows[firsts], places[firsts], labels, uses[examples])

    @classmethod
    def of_tags(cls, corpus: Corpus) -> "Labels":
        """All tags, without their numbers."""
        in_tag = corpus.kinds == Origin.TAG
        return cls.of(corpus, in_tag & corpus.vocabulary.subject[corpus.keywords])


def row_hashes(matrix: Matrix) -> Ints:
    """A number for each row, which is equal for rows that use the same columns."""
    salts = np.random.default_rng(0).integers(2**63, size=matrix.shape[1], dtype=np.uint64)
    totals = np.append(np.uint64(0), np.cumsum(salts[matrix.indices]))
    hashes: Ints = np.diff(totals[matrix.indptr])
    return hashes
