"""The default way to detect events: smooth over close neighbours, then merge from the bottom up."""

from dataclasses import replace

import numpy as np
from scipy import sparse

from vidmine_db.events.pairs import closest
from vidmine_db.events.units import Units, numbered
from vidmine_db.events.vectors import product, stacked
from vidmine_db.text.corpus import Floats, Ints, Matrix, row_sums, rows_of, scale_rows, unit_rows

# Keywords are propagated anew, over fewer and closer neighbours than suit search: so many, above
# this similarity, each weighing its square.
NEIGHBOURS = 12
LEAST_SIMILARITY = 0.05
# The share that may come from neighbours, and a weight that a video keeps against weak ones.
ALPHA = 0.6
DAMPING = 0.01
ITERATIONS = 2
# Entries kept in a vector: words of a video, words and pieces of a video, and of a group.
# More cost time and add little.
WORDS, FEATURES, GROUP_FEATURES = 40, 100, 300

# Groups merge at a similarity that follows from the stream. A first pass at the strictest shows
# how large a video's event typically is. Where that is large, a weak likeness is likelier to mean
# the same event than chance.
TYPICAL_SIZES = (2, 4, 12)
THRESHOLDS = (0.55, 0.31, 0.22)

# One round merges the pairs that are within this share of each side's best. Lower is quicker.
SLACK = 0.9
# A group whose best is under this share of the threshold is left out of later rounds.
HOPE = 0.7
# A group takes in those this many times smaller without waiting for its own best pair.
DWARFED = 4


def detect(units: Units, features: Matrix, reach: float, threshold: float | None = None) -> Ints:
    """Give each unit the number of its event. `features` maps words to what is compared."""
    units = smooth(units, features, reach)
    groups = merge(units, reach, np.full(len(units), threshold or THRESHOLDS[0]))
    if threshold:
        return groups
    cores = units.grouped(groups, GROUP_FEATURES)
    loose = ~units.fixed
    sizes = typical_sizes(units.last[loose], cores.sizes[groups[loose]], cores.last, reach)
    thresholds = np.interp(np.log(sizes), np.log(TYPICAL_SIZES), THRESHOLDS)
    return merge(cores, reach, thresholds)[groups]


def smooth(units: Units, features: Matrix, reach: float) -> Units:
    """Mix each unit's keywords with its neighbours', and turn them into features."""
    own = unit_rows(units.vectors)
    spelled = replace(units, vectors=product(own, features, 2 * FEATURES))
    graph = closest(spelled, reach, NEIGHBOURS, LEAST_SIMILARITY).power(2)
    spread = scale_rows(graph, ALPHA / (row_sums(graph) + DAMPING) / np.sqrt(units.sizes))
    step = sparse.hstack([spread, sparse.diags(1 - row_sums(spread))], format="csr")
    mixed = own
    for _ in range(ITERATIONS):
        mixed = product(step, stacked(mixed, own), WORDS)
    vectors = unit_rows(product(mixed, features, FEATURES))
    return replace(units, vectors=scale_rows(vectors, units.sizes.astype(np.float32)))


def typical_sizes(days: Floats, sizes: Ints, asked: Floats, reach: float) -> Floats:
    """The geometric mean of `sizes` within `reach` of each day in `asked`; of all, for NaN."""
    order = np.argsort(days)
    totals = np.concatenate([[0], np.cumsum(np.log(sizes[order]))])
    start = np.searchsorted(days[order], np.nan_to_num(asked - reach, nan=-np.inf))
    end = np.searchsorted(days[order], asked + reach, side="right")
    return np.asarray(np.exp((totals[end] - totals[start]) / np.maximum(end - start, 1)))


def merge(units: Units, reach: float, thresholds: Floats) -> Ints:
    """Merge the nearest centroids until no pair reaches the smaller one's threshold."""
    # A group goes by the number of one of its units.
    labels, names = np.arange(len(units)), np.arange(len(units))
    while len(units) > 1:
        graph = closest(units, reach, 4, HOPE * thresholds[names].min())
        targets = _pair_off(graph, units, thresholds[names])
        if (targets == np.arange(len(units))).all():
            break
        renamed = np.arange(len(labels))
        renamed[names] = names[targets]
        labels = renamed[labels]
        hopeful = np.union1d(rows_of(graph.indptr), graph.indices)
        leaders, groups = np.unique(targets[hopeful], return_inverse=True)
        units, names = units[hopeful].grouped(groups, GROUP_FEATURES), names[leaders]
    return numbered(labels)


def _pair_off(graph: Matrix, units: Units, thresholds: Floats) -> Ints:
    """Say which unit each one joins in this round. None more than doubles, so centroids hold."""
    one, two = rows_of(graph.indptr), graph.indices
    swap = units.sizes[one] > units.sizes[two]
    small, large = np.where(swap, two, one), np.where(swap, one, two)
    enough = graph.data >= thresholds[small]
    small, large, scores = small[enough], large[enough], graph.data[enough]
    best = np.zeros(len(units), np.float32)
    np.maximum.at(best, small, scores)
    np.maximum.at(best, large, scores)
    dwarfed = DWARFED * units.sizes[small] <= units.sizes[large]
    ripe = (scores >= SLACK * best[small]) & (dwarfed | (scores >= SLACK * best[large]))
    order = np.flatnonzero(ripe)[np.argsort(-scores[ripe], kind="stable")]
    targets, taken = list(range(len(units))), [0] * len(units)
    sizes, fixed = units.sizes.tolist(), units.fixed.tolist()
    for guest, host in zip(small[order].tolist(), large[order].tolist(), strict=True):
        free = targets[guest] == guest and targets[host] == host and not taken[guest]
        if free and taken[host] < sizes[host] and not (fixed[guest] and fixed[host]):
            targets[guest] = host
            taken[host] += sizes[guest]
            fixed[host] |= fixed[guest]
    return np.array(targets)
