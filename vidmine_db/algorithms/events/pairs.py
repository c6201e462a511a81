"""Find the most similar pairs among videos or events that are close in time."""

import numpy as np

from vidmine_db.algorithms.arrays import Flags, Floats, Ints
from vidmine_db.algorithms.compiled import kernel
from vidmine_db.algorithms.events.clock import FIRST, LAST, share_left, times_of
from vidmine_db.algorithms.events.units import Units
from vidmine_db.algorithms.keywords.neighbours import LONGEST_LIST, offer
from vidmine_db.algorithms.sparse import Arrays, Matrix, arrays_of, keep_entries, unit_rows


def closest(units: Units, reach: float, count: int, least: float) -> Matrix:
    """For each unit, the `count` others of highest similarity above `least`, best first.

    The similarity is the cosine, lessened by the time between. Two fixed units are no pair.
    """
    times = times_of(units, reach)
    order = np.argsort(times[:, FIRST], kind="stable")
    times, ordered = times[order], unit_rows(units.vectors[order])
    beyond = np.searchsorted(times[:, FIRST], times[:, LAST] + reach, side="right")
    vectors, lists = arrays_of(ordered), arrays_of(ordered.tocsc())
    found, scores = _closest(
        vectors, lists, times, units.fixed[order], beyond, count, float(least), float(reach)
    )
    back, total = np.argsort(order), len(order)
    entries = (scores[back].ravel(), order[found[back]].ravel(), np.arange(total + 1) * count)
    graph = Matrix(entries, (total, total))
    return keep_entries(graph, graph.data > 0)


@kernel
def _closest(
    vectors: Arrays,
    lists: Arrays,
    times: Floats,
    fixed: Flags,
    beyond: Ints,
    count: int,
    least: float,
    reach: float,
) -> tuple[Ints, Floats]:
    """Each row meets the later rows of its keywords' lists, so a pair is measured once."""
    starts, words, weights = vectors
    list_starts, list_rows, list_weights = lists
    total = len(times)
    found, scores = np.zeros((total, count), np.int32), np.zeros((total, count), np.float32)
    floors = np.full(total, least, np.float32)
    dots, touched = np.zeros(total, np.float32), np.zeros(total + 1, np.int64)
    passed = list_starts.copy()
    for row in range(total):
        met = 0
        for entry in range(starts[row], starts[row + 1]):
            word, weight = words[entry], weights[entry]
            passed[word] += 1
            end = min(passed[word] + LONGEST_LIST, list_starts[word + 1])
            for place in range(passed[word], end):
                other = list_rows[place]
                if other >= beyond[row]:
                    break
                touched[met] = other
                met += dots[other] == 0
                dots[other] += max(weight * list_weights[place], np.float32(1e-30))
        for place in range(met):
            later = touched[place]
            dot, dots[later] = dots[later], 0
            if dot <= min(floors[row], floors[later]) or (fixed[row] and fixed[later]):
                continue
            score = dot * share_left(times, row, later, reach)
            for one, two in ((row, later), (later, row)):
                if score > floors[one]:
                    offer(found[one], scores[one], two, float(np.float32(score)), one)
                    floors[one] = max(least, scores[one, count - 1])
    return found, scores
