"""Sparse matrices with a row for each video, event or topic and a column for each keyword."""

from collections.abc import Sequence
from typing import TypeAlias

import numpy as np
from scipy import sparse

from vidmine_db.algorithms.arrays import (
    Flags,
    Floats,
    Ints,
    Lists,
    heaviest_first,
    rows_of,
    starts_of,
)
from vidmine_db.algorithms.compiled import kernel

Matrix: TypeAlias = sparse.csr_matrix
Arrays: TypeAlias = tuple[Ints, Ints, Floats]
"""A matrix as a kernel takes it: where the rows start, and each entry's column and value."""

_ENTRY = np.dtype([("column", "<i4"), ("value", "<f4")])


def arrays_of(matrix: Matrix) -> Arrays:
    """Take a matrix apart, in single precision so that each kernel is compiled once."""
    return matrix.indptr, matrix.indices, matrix.data.astype(np.float32, copy=False)


def row_sums(matrix: Matrix) -> Floats:
    """The sum of each row, as a flat array."""
    return np.asarray(matrix.sum(axis=1)).ravel()


def squared_lengths(matrix: Matrix) -> Floats:
    """The sum of each row's squares. `matrix.power` would sort the entries first."""
    return row_sums(Matrix((matrix.data**2, matrix.indices, matrix.indptr), matrix.shape))


def scale_rows(matrix: Matrix, factors: Floats | Flags) -> Matrix:
    """Multiply each row by its factor."""
    data = matrix.data * np.repeat(factors.astype(np.float32), np.diff(matrix.indptr))
    return Matrix((data, matrix.indices.copy(), matrix.indptr.copy()), matrix.shape)


def unit_rows(matrix: Matrix) -> Matrix:
    """Scale each row to unit length. Empty rows stay empty."""
    return scale_rows(matrix, 1 / np.sqrt(np.maximum(squared_lengths(matrix), 1e-30)))


def keep_entries(matrix: Matrix, kept: Flags) -> Matrix:
    """Keep the stored entries that `kept` marks."""
    starts = starts_of(kept)[matrix.indptr]
    return Matrix((matrix.data[kept], matrix.indices[kept], starts), matrix.shape)


def without(matrix: Matrix, unwanted: Matrix) -> Matrix:
    """Drop the entries at which `unwanted` is above zero."""
    return matrix - matrix.multiply(unwanted.sign()) if unwanted.nnz else matrix


def values_at(matrix: Matrix, rows: Ints, columns: Ints) -> Floats:
    """Read matrix[rows[i], columns[i]] for each i."""
    if not (len(rows) and matrix.nnz):
        return np.zeros(len(rows), np.float32)
    return np.asarray(matrix.sorted_indices()[rows, columns]).ravel()


def renumbered(matrix: Matrix, columns: Ints, width: int) -> Matrix:
    """The same entries in other columns."""
    return Matrix((matrix.data, columns, matrix.indptr), (matrix.shape[0], width))


def narrowed(matrix: Matrix) -> tuple[Matrix, Ints]:
    """Leave out the columns that no row uses. Also give the old number of each column."""
    in_use = np.bincount(matrix.indices) > 0
    columns = (np.cumsum(in_use) - 1)[matrix.indices]
    return renumbered(matrix, columns, int(in_use.sum())), np.flatnonzero(in_use)


def stacked(*matrices: Matrix) -> Matrix:
    """Put the rows of several matrices together, at the width of the widest."""
    width = max(matrix.shape[1] for matrix in matrices)
    widened = [renumbered(matrix, matrix.indices, width) for matrix in matrices]
    return sparse.vstack(widened, format="csr", dtype=np.float32)


def packed(matrix: Matrix) -> Lists:
    """Each row as it is stored in a `bytea`: the column and value of one entry after another."""
    return Lists(matrix.indptr, np.rec.fromarrays([matrix.indices, matrix.data], dtype=_ENTRY))


def unpacked(rows: Sequence[bytes]) -> Matrix:
    """Undo `packed`. Rows that were put end to end give their sum."""
    entries = np.frombuffer(b"".join(rows), _ENTRY)
    starts = np.cumsum([0, *map(len, rows)]) // _ENTRY.itemsize
    shape = (len(rows), int(entries["column"].max(initial=0)) + 1)
    matrix = Matrix((entries["value"].copy(), entries["column"].copy(), starts), shape)
    matrix.sum_duplicates()
    return matrix


def sums(matrix: Matrix, groups: Ints, count: int, size: int | None) -> Matrix:
    """Add up the rows of each of `count` groups, and cut each sum to its `size` heaviest."""
    ones = np.ones(len(groups), np.float32)
    members = Matrix((ones, (groups, np.arange(len(groups)))), (count, len(groups)))
    return product(members, matrix, size) if size else members @ matrix


def heaviest(matrix: Matrix, size: int) -> Matrix:
    """Cut each row to its `size` heaviest entries, heaviest first."""
    sizes = np.minimum(np.diff(matrix.indptr), size)
    cut = product(sparse.identity(len(sizes), format="csr"), matrix, sizes)
    order = heaviest_first(rows_of(cut.indptr), cut.data)
    return Matrix((cut.data[order], cut.indices[order], cut.indptr), cut.shape)


def product(left: Matrix, right: Matrix, sizes: Ints | int, plus: Matrix | None = None) -> Matrix:
    """Give left @ right + plus, where row i keeps its sizes[i] heaviest entries above zero.

    Of equal entries, those in the first columns stay.
    """
    shape = left.shape[0], right.shape[1]
    plus = Matrix(shape, dtype=np.float32) if plus is None else plus
    sizes = np.full(shape[0], sizes, np.int64)
    cut = _product(arrays_of(left), arrays_of(right), arrays_of(plus), sizes, shape[1])
    return Matrix(cut, shape)


@kernel
def _product(
    left: Arrays, right: Arrays, plus: Arrays, sizes: Ints, width: int
) -> tuple[Floats, Ints, Ints]:
    left_starts, others, shares = left
    starts, columns, values = right
    plus_starts, plus_columns, plus_values = plus
    new_starts = np.zeros(len(sizes) + 1, np.int64)
    new_columns, new_values = np.empty(sizes.sum(), np.int32), np.empty(sizes.sum(), np.float32)
    totals, scratch = np.zeros(width, np.float32), np.zeros(width, np.float64)
    touched = np.zeros(width + 1, np.int32)
    # This term keeps a total from staying zero, which would list its column twice.
    tiny = np.float32(1e-30)
    filled = 0
    for row in range(len(sizes)):
        if sizes[row] > 0:
            met = 0
            for entry in range(plus_starts[row], plus_starts[row + 1]):
                touched[met] = plus_columns[entry]
                totals[plus_columns[entry]] = plus_values[entry] + tiny
                met += 1
            for edge in range(left_starts[row], left_starts[row + 1]):
                share = shares[edge]
                for entry in range(starts[others[edge]], starts[others[edge] + 1]):
                    column = columns[entry]
                    touched[met] = column
                    met += totals[column] == 0
                    totals[column] += share * values[entry] + tiny
            floor, last_tied = 1e-12, -1
            if met > sizes[row]:
                for place in range(met):
                    scratch[place] = totals[touched[place]]
                floor = max(floor, _select(scratch, met, sizes[row] - 1))
                room, tied = sizes[row], 0
                for place in range(met):
                    room -= totals[touched[place]] > floor
                    if totals[touched[place]] == floor:
                        scratch[tied] = -touched[place]
                        tied += 1
                if tied:
                    last_tied = -int(_select(scratch, tied, room - 1))
            for place in range(met):
                column = touched[place]
                if totals[column] > floor or (totals[column] == floor and column <= last_tied):
                    new_columns[filled], new_values[filled] = column, totals[column]
                    filled += 1
                totals[column] = 0
        new_starts[row + 1] = filled
    return new_values[:filled], new_columns[:filled], new_starts


@kernel
def _select(values: Floats, count: int, rank: int) -> float:
    """Give the value that has `rank` larger ones among values[:count], which it reorders."""
    low, high = 0, count - 1
    while low < high:
        pivot, left, right = values[rank], low, high
        while left <= right:
            while values[left] > pivot:
                left += 1
            while values[right] < pivot:
                right -= 1
            if left <= right:
                values[left], values[right] = values[right], values[left]
                left, right = left + 1, right - 1
        if right < rank:
            low = left
        if rank < left:
            high = right
    return float(values[rank])
