"""Keyword propagation, F ← S F + diag(stay) Y, with each row cut to its heaviest keywords."""

import numpy as np

from vidmine_db.algorithms.arrays import Flags, Floats, Ints
from vidmine_db.algorithms.sparse import Matrix, product, scale_rows


def propagate(
    original: Matrix, spread: Matrix, stay: Floats, sizes: Ints, iterations: int, rows: Ints
) -> Matrix:
    """Iterate from F = Y = `original` with S = `spread`, and give the result for `rows`.

    Row i keeps at most sizes[i] keywords in each iteration. Only the rows that can still reach
    `rows` are computed.
    """
    needed: list[Flags] = [np.isin(np.arange(original.shape[0]), rows)]
    for _ in range(iterations - 1):
        wider = needed[-1].copy()
        wider[spread.indices[np.repeat(wider, np.diff(spread.indptr))]] = True
        needed.append(wider)
    result, staying = original, scale_rows(original, stay)
    for wanted in reversed(needed):
        result = product(spread, result, np.where(wanted, sizes, 0), plus=staying)
    return result[rows]
