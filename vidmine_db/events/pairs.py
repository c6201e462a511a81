"""Find the most similar pairs among videos or events that are close in time."""

import numpy as np
from numba import njit

from vidmine_db.events.units import Units
from vidmine_db.text.corpus import Flags, Floats, Ints, Matrix, keep_entries, unit_rows

# The share of a similarity that is left after a long pause, and the pause in days that takes it
# half way there for two videos. Lower values part events that follow one another on one subject.
LEAST_SHARE = 0.4
HALF_DAYS = 1.0
# That pause grows as this power of an event's size.
PATIENCE = 0.5
# Rows compared for one keyword. It bounds the work where dates do not help.
LONGEST_LIST = 1000


def closest(units: Units, reach: float, count: int, least: float) -> Matrix:
    """For each unit, the `count` others of highest similarity above `least`, best first.

    The similarity is the cosine, lessened by the pause between the two, and nothing past `reach`
    days. A large event has a long tail, so its pauses count for less. Two fixed units are no pair.
    """
    first, last = np.nan_to_num(units.first, nan=-np.inf), np.nan_to_num(units.last, nan=np.inf)
    order = np.argsort(first, kind="stable")
    ordered = unit_rows(units.vectors[order])
    lists = ordered.tocsc()
    found, scores = _closest(
        (ordered.indptr, ordered.indices, ordered.data),
        (lists.indptr, lists.indices, lists.data),
        (first[order], last[order], HALF_DAYS * units.sizes[order] ** PATIENCE),
        units.fixed[order],
        np.searchsorted(first[order], last[order] + reach, side="right"),
        (count, LONGEST_LIST),
        (float(least), LEAST_SHARE),
    )
    back, total = np.argsort(order), len(order)
    entries = (scores[back].ravel(), order[found[back]].ravel(), np.arange(total + 1) * count)
    graph = Matrix(entries, (total, total))
    return keep_entries(graph, graph.data > 0)


@njit(cache=True)
def _closest(
    vectors: tuple[Ints, Ints, Floats],
    lists: tuple[Ints, Ints, Floats],
    days: tuple[Floats, Floats, Floats],
    fixed: Flags,
    beyond: Ints,
    counts: tuple[int, int],
    levels: tuple[float, float],
) -> tuple[Ints, Floats]:
    """Each row meets the later rows of its keywords' lists, so a pair is measured once."""
    starts, words, weights = vectors
    list_starts, list_rows, list_weights = lists
    count, longest = counts
    first, last, half_days = days
    least, least_share = levels
    total = len(first)
    found, scores = np.zeros((total, count), np.int32), np.zeros((total, count), np.float32)
    dots, touched = np.zeros(total, np.float32), np.zeros(total + 1, np.int32)
    passed = list_starts.copy()
    for row in range(total):
        met = 0
        for entry in range(starts[row], starts[row + 1]):
            word, weight = words[entry], weights[entry]
            passed[word] += 1
            for place in range(passed[word], min(passed[word] + longest, list_starts[word + 1])):
                other = list_rows[place]
                if other >= beyond[row]:
                    break
                touched[met] = other
                met += dots[other] == 0
                dots[other] += weight * list_weights[place] + np.float32(1e-30)
        for place in range(met):
            other = touched[place]
            dot, dots[other] = dots[other], 0
            if dot <= least or (fixed[row] and fixed[other]):
                continue
            pause = max(first[other] - last[row], 0.0) / max(half_days[row], half_days[other])
            score = dot * (least_share + (1 - least_share) / (1 + pause))
            for side in range(2 if score > least else 0):
                one, two = (row, np.int64(other)) if side else (np.int64(other), row)
                slot = count - 1
                if score > scores[one, slot]:
                    while slot > 0 and score > scores[one, slot - 1]:
                        found[one, slot] = found[one, slot - 1]
                        scores[one, slot] = scores[one, slot - 1]
                        slot -= 1
                    found[one, slot], scores[one, slot] = two, score
    return found, scores
