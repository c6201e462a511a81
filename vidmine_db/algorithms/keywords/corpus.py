"""The words of a set of videos as arrays, and their TF-IDF vectors."""

from dataclasses import dataclass
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

Matrix: TypeAlias = sparse.csr_matrix
Ints: TypeAlias = NDArray[np.integer[Any]]
Floats: TypeAlias = NDArray[np.floating[Any]]
Flags: TypeAlias = NDArray[np.bool_]
# A sparse matrix as a kernel takes it: pointers, indexes and values.
Arrays: TypeAlias = tuple[Ints, Ints, Floats]

TITLE = 0
# Videos on other subjects that the default weights imagine. Without them, the very words that a
# handful of videos share would weigh nothing. `vidmine_data.query_keywords` does the same.
IMAGINED_VIDEOS = 100


@dataclass(frozen=True)
class Vocabulary:
    """What is known of each keyword, by column."""

    # The number of videos in the whole collection, and of those that use each keyword.
    total: int
    videos: Ints
    # Whether it can be a subject, unlike a number; whether it is worth showing as an addition.
    subject: Flags
    showable: Flags

    def idf(self, padding: int) -> Floats:
        """The paper's inverse video frequency, as if there were `padding` more videos."""
        return np.log((self.total + padding + 1) / (np.minimum(self.videos, self.total) + 0.5))


@dataclass(frozen=True)
class Corpus:
    """Videos in order of time, the undated ones last. Video i has words starts[i]:starts[i + 1]."""

    starts: Ints
    # For each word: its column, where it stands (TITLE or the tag's number, from 1), and whether
    # it is only part of a longer word.
    keywords: Ints
    fields: Ints
    inner: Flags
    # For each video: days since the epoch or NaN, and a number for its channel.
    days: Floats
    channels: Ints
    vocabulary: Vocabulary

    def __len__(self) -> int:
        return len(self.days)

    @property
    def rows(self) -> Ints:
        """The video of each word."""
        return rows_of(self.starts)

    @property
    def tags(self) -> Ints:
        """For each word, a number that names its video and its place among that video's tags."""
        return tag_numbers(self.rows, self.fields)

    def counts(self, weights: Floats | Flags) -> Matrix:
        """Add up one weight for each word into a matrix of videos by keywords."""
        shape = (len(self), len(self.vocabulary.videos))
        counts = Matrix((weights.astype(np.float32), self.keywords, self.starts), shape, copy=True)
        counts.sum_duplicates()
        counts.eliminate_zeros()
        return counts

    def vectors(self, kept: Flags | None = None, smoothed: bool = True) -> Matrix:
        """TF-IDF vectors of unit length, from all words or from those that `kept` marks.

        Unless `smoothed`, they are exactly those of the paper's equation 1.
        """
        vectors = self.counts(np.ones(len(self.keywords), bool) if kept is None else kept)
        if smoothed:
            vectors.data = 1 + np.log(vectors.data)
        idf = self.vocabulary.idf(IMAGINED_VIDEOS if smoothed else 0)
        vectors.data *= idf.astype(np.float32)[vectors.indices]
        return unit_rows(vectors)

    def subjects(self, vectors: Matrix) -> Matrix:
        """The same vectors without numbers and file names, at unit length again."""
        return unit_rows(keep_entries(vectors, self.vocabulary.subject[vectors.indices]))


def tag_numbers(rows: Ints, fields: Ints) -> Ints:
    """Pack a video's row and a tag's place into one number."""
    return rows.astype(np.int64) << 32 | fields


def arrays_of(matrix: Matrix) -> Arrays:
    """Take a matrix apart, in single precision so that each kernel is compiled once."""
    return matrix.indptr, matrix.indices, matrix.data.astype(np.float32, copy=False)


def rows_of(starts: Ints) -> Ints:
    """Expand the row pointers of a CSR matrix into the row of each entry."""
    return np.repeat(np.arange(len(starts) - 1, dtype=np.int32), np.diff(starts))


def row_sums(matrix: Matrix) -> Floats:
    """The sum of each row, as a flat array."""
    return np.asarray(matrix.sum(axis=1)).ravel()


def scale_rows(matrix: Matrix, factors: Floats | Flags) -> Matrix:
    """Multiply each row by its factor."""
    data = matrix.data * np.repeat(factors.astype(np.float32), np.diff(matrix.indptr))
    return Matrix((data, matrix.indices.copy(), matrix.indptr.copy()), matrix.shape)


def unit_rows(matrix: Matrix) -> Matrix:
    """Scale each row to unit length. Empty rows stay empty."""
    # `matrix.power` would sort the entries first.
    squares = row_sums(Matrix((matrix.data**2, matrix.indices, matrix.indptr), matrix.shape))
    return scale_rows(matrix, 1 / np.sqrt(np.maximum(squares, 1e-30)))


def keep_entries(matrix: Matrix, kept: Flags) -> Matrix:
    """Keep the stored entries that `kept` marks."""
    starts = np.concatenate([[0], np.cumsum(kept)])[matrix.indptr]
    return Matrix((matrix.data[kept], matrix.indices[kept], starts), matrix.shape)


def values_at(matrix: Matrix, rows: Ints, columns: Ints) -> Floats:
    """Read matrix[rows[i], columns[i]] for each i."""
    if not (len(rows) and matrix.nnz):
        return np.zeros(len(rows), np.float32)
    return np.asarray(matrix.sorted_indices()[rows, columns]).ravel()


def heaviest(matrix: Matrix, count: int) -> Matrix:
    """Keep the `count` largest entries of each row; of equals, those in the first columns."""
    rows = rows_of(matrix.indptr)
    order = np.lexsort((matrix.indices, -matrix.data, rows))
    kept = np.empty(matrix.nnz, bool)
    kept[order] = np.arange(matrix.nnz) - matrix.indptr[rows] < count
    return keep_entries(matrix, kept)
