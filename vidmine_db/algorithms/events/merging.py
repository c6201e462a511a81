"""Merge the most similar centroids first, among pairs that a search has put forward."""

import heapq

import numpy as np

from vidmine_db.algorithms.arrays import Flags, Floats, Ints, numbered
from vidmine_db.algorithms.compiled import kernel
from vidmine_db.algorithms.events.clock import SIZE, dominance, share_left, take_in, times_of
from vidmine_db.algorithms.events.units import Units
from vidmine_db.algorithms.sparse import Matrix, squared_lengths

# A pair that falls short is tried again after its sides have grown, if it reached this share of
# the threshold. Lower finds a few more merges, slowly.
RETRY_SHARE = 0.6


def merge(units: Units, pairs: Matrix, reach: float, thresholds: Floats) -> Ints:
    """Give each unit the number of its group.

    Two groups merge if an entry of `pairs` joins them, at most one is fixed, and the cosine of
    their sums, lessened by the time between them, reaches the threshold of the smaller.
    """
    edges = (pairs + pairs.T).tocoo()
    once = edges.row < edges.col
    vectors = units.vectors
    roots = _merge(
        (vectors.indptr, vectors.indices, vectors.data, vectors.shape[1]),
        squared_lengths(vectors).astype(np.float64),
        (edges.row[once].astype(np.int64), edges.col[once].astype(np.int64)),
        times_of(units, reach),
        units.fixed.copy(),
        thresholds.astype(np.float64),
        float(reach),
    )
    return numbered(roots)


@kernel
def _root(parents: Ints, unit: int) -> int:
    while parents[unit] != unit:
        parents[unit] = parents[parents[unit]]
        unit = parents[unit]
    return unit


@kernel
def _merge(
    vectors: tuple[Ints, Ints, Floats, int],
    squares: Floats,
    edges: tuple[Ints, Ints],
    times: Floats,
    fixed: Flags,
    thresholds: Floats,
    reach: float,
) -> Ints:
    """A heap holds each pair's score. One that is out of date is measured again when it is met."""
    starts, all_words, all_weights, width = vectors
    ones, twos = edges
    total = len(squares)
    words = [all_words[starts[unit] : starts[unit + 1]] for unit in range(total)]
    weights = [all_weights[starts[unit] : starts[unit + 1]] for unit in range(total)]
    # The sum of the group `expanded`, spread out by column.
    dense, expanded = np.zeros(width, np.float32), -1
    parents, changed_at, merges = np.arange(total), np.zeros(total, np.int64), 0
    measured_at, dots = np.full(len(ones), -1), np.zeros(len(ones))
    waiting = list(range(len(ones)))
    heap = [(0.0, 0)][:0]
    while True:
        unmeasured, waiting, before = waiting, waiting[:0], merges
        while unmeasured or heap:
            from_heap = len(unmeasured) == 0
            edge = heapq.heappop(heap)[1] if from_heap else unmeasured.pop()
            host, guest = _root(parents, ones[edge]), _root(parents, twos[edge])
            if host == guest or (fixed[host] and fixed[guest]):
                continue
            if times[host, SIZE] < times[guest, SIZE]:
                host, guest = guest, host
            current = measured_at[edge] >= max(changed_at[host], changed_at[guest])
            if current and not from_heap:
                waiting.append(edge)
                continue
            if expanded != host:
                if expanded >= 0:
                    for word in words[expanded]:
                        dense[word] = 0
                expanded, host_words, host_weights = host, words[host], weights[host]
                for place in range(len(host_words)):
                    dense[host_words[place]] = host_weights[place]
            guest_words, guest_weights = words[guest], weights[guest]
            if not current:
                dot = 0.0
                for place in range(len(guest_words)):
                    dot += dense[guest_words[place]] * guest_weights[place]
                dots[edge], measured_at[edge] = dot, merges
                score = dot / np.sqrt(squares[host] * squares[guest] + 1e-30)
                score *= share_left(times, host, guest, reach) * dominance(
                    times, host, guest, reach
                )
                if score >= thresholds[guest]:
                    heapq.heappush(heap, (-score, edge))
                elif score >= RETRY_SHARE * thresholds[guest]:
                    waiting.append(edge)
                continue

            filled = len(words[host])
            joined = np.empty(filled + len(guest_words), all_words.dtype)
            for place, word in enumerate(words[host]):
                joined[place] = word
            for place in range(len(guest_words)):
                joined[filled] = guest_words[place]
                filled += dense[guest_words[place]] == 0
                dense[guest_words[place]] += guest_weights[place]
            summed = np.empty(filled, np.float32)
            for place in range(filled):
                summed[place] = dense[joined[place]]
            words[host], weights[host] = joined[:filled], summed
            words[guest], weights[guest] = all_words[:0], all_weights[:0]
            squares[host] += squares[guest] + 2 * dots[edge]
            take_in(times, host, guest)
            fixed[host] |= fixed[guest]
            merges += 1
            parents[guest], changed_at[host] = host, merges
        if merges == before:
            break
    for unit in range(total):
        parents[unit] = _root(parents, unit)
    return parents
