"""The default way to detect events: smooth over close neighbours, then merge from the bottom up."""

from dataclasses import replace

import numpy as np

from vidmine_db.algorithms.arrays import Floats, Ints
from vidmine_db.algorithms.events.merging import merge
from vidmine_db.algorithms.events.pairs import closest
from vidmine_db.algorithms.events.units import Units
from vidmine_db.algorithms.sparse import (
    Matrix,
    heaviest,
    product,
    row_sums,
    scale_rows,
    unit_rows,
)

# Keywords are propagated anew, over fewer and closer neighbours than suit search: so many, above
# this similarity, each weighing its square.
NEIGHBOURS = 15
LEAST_SIMILARITY = 0.05
# The share that may come from neighbours, and a weight that a video keeps against weak ones.
ALPHA = 0.65
DAMPING = 0.01
ITERATIONS = 2
# Words kept in a smoothed vector. More cost time and add little.
WORDS = 40
# The second pass searches with a group's heaviest words and pieces, for so many others.
SEARCH_FEATURES = 30
CANDIDATES = 8

# Groups merge at a similarity that follows from the stream. A first pass at the strictest shows
# how large a video's event typically is. Where that is large, a weak likeness is likelier to mean
# the same event than chance.
TYPICAL_SIZES = (2, 5)
THRESHOLDS = (0.62, 0.26)
# Those hold for a group of this size. The centroid of a larger one is surer, so it has to be
# nearer: by this power of its size.
USUAL_SIZE, SURENESS = 4, 0.1


def detect(units: Units, features: Matrix, reach: float, threshold: float | None = None) -> Ints:
    """Give each unit the number of its event. `features` maps words to what is compared."""
    own = unit_rows(units.vectors)
    graph = closest(replace(units, vectors=own @ features), reach, NEIGHBOURS, LEAST_SIMILARITY)
    smoothed = unit_rows(smooth(own, graph, units.sizes) @ features)
    units = replace(units, vectors=scale_rows(smoothed, units.sizes.astype(np.float32)))
    groups = merge(units, graph, reach, np.full(len(units), threshold or THRESHOLDS[0]))

    cores, loose = units.grouped(groups), ~units.fixed
    sizes = typical_sizes(units.middle[loose], cores.sizes[groups[loose]], cores.middle, reach)
    thresholds = np.interp(np.log(sizes), np.log(TYPICAL_SIZES), THRESHOLDS)
    thresholds *= (cores.sizes / USUAL_SIZE) ** SURENESS
    if threshold:
        thresholds[:] = threshold
    sketches = replace(cores, vectors=heaviest(cores.vectors, SEARCH_FEATURES))
    pairs = closest(sketches, reach, CANDIDATES, thresholds.min() / 3)
    return merge(cores, pairs, reach, thresholds)[groups]


def smooth(own: Matrix, graph: Matrix, sizes: Ints) -> Matrix:
    """Mix each unit vector with its neighbours'. An event of many videos needs less of that."""
    weights = graph.power(2)
    spread = scale_rows(weights, ALPHA / (row_sums(weights) + DAMPING) / np.sqrt(sizes))
    staying = scale_rows(own, 1 - row_sums(spread))
    mixed = own
    for _ in range(ITERATIONS):
        mixed = product(spread, mixed, WORDS, plus=staying)
    return mixed


def typical_sizes(days: Floats, sizes: Ints, asked: Floats, reach: float) -> Floats:
    """The geometric mean of `sizes` within `reach` of each day in `asked`; of all, for NaN."""
    order = np.argsort(days)
    totals = np.concatenate([[0], np.cumsum(np.log(sizes[order]))])
    start = np.searchsorted(days[order], np.nan_to_num(asked - reach, nan=-np.inf))
    end = np.searchsorted(days[order], asked + reach, side="right")
    return np.asarray(np.exp((totals[end] - totals[start]) / np.maximum(end - start, 1)))
