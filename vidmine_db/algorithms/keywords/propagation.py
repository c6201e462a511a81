"""Keyword propagation, F ← S F + diag(stay) Y, with each row cut to its heaviest keywords."""

import numpy as np

from vidmine_db.algorithms.compiled import kernel
from vidmine_db.algorithms.keywords.corpus import Arrays, Flags, Floats, Ints, Matrix, arrays_of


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
    result = original
    for wanted in reversed(needed):
        result = mix(spread, result, original, stay, np.where(wanted, sizes, 0))
    return result[rows]


def mix(spread: Matrix, current: Matrix, original: Matrix, stay: Floats, sizes: Ints) -> Matrix:
    """Give S F + diag(stay) Y, where row i keeps its sizes[i] heaviest entries.

    Of equal entries, those in the first columns stay.
    """
    parts = _mix(
        arrays_of(spread),
        arrays_of(current),
        arrays_of(original),
        stay.astype(np.float32),
        sizes.astype(np.int64),
        current.shape[1],
    )
    return Matrix(parts, (spread.shape[0], current.shape[1]))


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


@kernel
def _mix(
    spread: Arrays,
    current: Arrays,
    original: Arrays,
    stay: Floats,
    sizes: Ints,
    width: int,
) -> tuple[Floats, Ints, Ints]:
    edge_starts, others, shares = spread
    starts, words, weights = current
    own_starts, own_words, own_weights = original
    new_starts = np.zeros(len(sizes) + 1, np.int64)
    new_words, new_weights = np.empty(sizes.sum(), np.int32), np.empty(sizes.sum(), np.float32)
    sums, scratch = np.zeros(width, np.float32), np.zeros(width, np.float64)
    touched = np.zeros(width + 1, np.int32)
    filled = 0
    for row in range(len(sizes)):
        if sizes[row] > 0:
            met = 0
            # The tiny term keeps a sum from staying zero, which would list its word twice.
            tiny = np.float32(1e-30)
            for entry in range(own_starts[row], own_starts[row + 1]):
                touched[met] = own_words[entry]
                sums[own_words[entry]] = stay[row] * own_weights[entry] + tiny
                met += 1
            for edge in range(edge_starts[row], edge_starts[row + 1]):
                share = shares[edge]
                for entry in range(starts[others[edge]], starts[others[edge] + 1]):
                    word = words[entry]
                    touched[met] = word
                    met += sums[word] == 0
                    sums[word] += share * weights[entry] + tiny
            floor, last_tied = 1e-12, -1
            if met > sizes[row]:
                for place in range(met):
                    scratch[place] = sums[touched[place]]
                floor = max(floor, _select(scratch, met, sizes[row] - 1))
                room, tied = sizes[row], 0
                for place in range(met):
                    room -= sums[touched[place]] > floor
                    if sums[touched[place]] == floor:
                        scratch[tied] = -touched[place]
                        tied += 1
                if tied:
                    last_tied = -int(_select(scratch, tied, room - 1))
            for place in range(met):
                word = touched[place]
                if sums[word] > floor or (sums[word] == floor and word <= last_tied):
                    new_words[filled], new_weights[filled] = word, sums[word]
                    filled += 1
                sums[word] = 0
        new_starts[row + 1] = filled
    return new_weights[:filled], new_words[:filled], new_starts
