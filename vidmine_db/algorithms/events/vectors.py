"""Sums of sparse keyword vectors."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np
from scipy import sparse
from sparse_dot_topn import sp_matmul_topn

from vidmine_db.algorithms.keywords.corpus import Ints, Matrix

_ENTRY = np.dtype([("keyword", "<i4"), ("weight", "<f4")])


def product(left: Matrix, right: Matrix, size: int, *, ordered: bool = False) -> Matrix:
    """Multiply, and keep the `size` heaviest entries of each row."""
    left, right = (m.astype(np.float32, copy=False) for m in (left, right))
    if not (left.nnz and right.nnz):
        return Matrix((left.shape[0], right.shape[1]), dtype=np.float32)
    return sp_matmul_topn(left, right, size, sort=ordered)


def sums(vectors: Matrix, groups: Ints, count: int, size: int | None) -> Matrix:
    """Add up the rows of each of `count` groups, and cut each sum to its top `size` keywords."""
    ones = np.ones(len(groups), np.float32)
    members = Matrix((ones, (groups, np.arange(len(groups)))), (count, len(groups)))
    return product(members, vectors, size) if size else members @ vectors


def stacked(*matrices: Matrix) -> Matrix:
    """Put the rows of several matrices together, at the width of the widest."""
    width = max(matrix.shape[1] for matrix in matrices)
    widened = [renumbered(matrix, matrix.indices, width) for matrix in matrices]
    return sparse.vstack(widened, format="csr", dtype=np.float32)


def narrowed(vectors: Matrix) -> tuple[Matrix, Ints]:
    """Leave out the columns that no row uses. Also give the old number of each column."""
    in_use = np.bincount(vectors.indices) > 0
    columns = (np.cumsum(in_use) - 1)[vectors.indices]
    return renumbered(vectors, columns, int(in_use.sum())), np.flatnonzero(in_use)


def renumbered(vectors: Matrix, columns: Ints, width: int) -> Matrix:
    """The same entries in other columns."""
    return Matrix((vectors.data, columns, vectors.indptr), (vectors.shape[0], width))


def packed(vectors: Matrix) -> list[bytes]:
    """Each row as bytes: the column and the weight of one entry after another."""
    data = np.rec.fromarrays([vectors.indices, vectors.data], dtype=_ENTRY).tobytes()
    return [data[start:end] for start, end in pairwise((vectors.indptr * _ENTRY.itemsize).tolist())]


def unpacked(rows: Sequence[bytes]) -> Matrix:
    """Undo `packed`. Rows that were put end to end give their sum."""
    entries = np.frombuffer(b"".join(rows), _ENTRY)
    starts = np.cumsum([0, *map(len, rows)]) // _ENTRY.itemsize
    shape = (len(rows), int(entries["keyword"].max(initial=0)) + 1)
    vectors = Matrix((entries["weight"].copy(), entries["keyword"].copy(), starts), shape)
    vectors.sum_duplicates()
    return vectors


def heaviest(vectors: Matrix, size: int) -> Matrix:
    """Cut each row to its `size` heaviest entries, heaviest first."""
    return product(sparse.identity(vectors.shape[0], format="csr"), vectors, size, ordered=True)
