"""The default way to detect events: smooth over close neighbours, then merge from the bottom up."""

from dataclasses import replace

import numpy as np

from vidmine_db.algorithms.arrays import Flags, Floats, Ints, numbered, rows_of
from vidmine_db.algorithms.events.merging import merge
from vidmine_db.algorithms.events.pairs import closest
from vidmine_db.algorithms.events.refining import reassigned, sharpened
from vidmine_db.algorithms.events.units import Units
from vidmine_db.algorithms.keywords.neighbours import within_reach
from vidmine_db.algorithms.keywords.propagation import propagate
from vidmine_db.algorithms.sparse import (
    Matrix,
    heaviest,
    keep_entries,
    product,
    row_sums,
    scale_rows,
    unit_rows,
)

# Keywords are propagated anew, over fewer and closer neighbours than suit search: so many, above
# this similarity, each weighing its square.
NEIGHBOURS = 20
LEAST_SIMILARITY = 0.05
# Neighbours that share only pieces of words, as `nature` and `feature` do, need this much.
LEAST_BY_PIECES = 0.35
# The share that may come from neighbours, and a weight that a video keeps against weak ones.
ALPHA = 0.65
DAMPING = 0.01
ITERATIONS = 3
# Words kept in a smoothed vector. More cost time and add little.
WORDS = 40
# The second pass searches with a group's heaviest words and pieces, for so many others.
SEARCH_FEATURES = 45
CANDIDATES = 8

# Groups merge at a similarity that follows from the stream. A first pass down to this one shows
# how large a video's event typically is. Where that is large, a weak likeness is likelier to mean
# the same event than chance.
CORE_THRESHOLD = 0.72
TYPICAL_SIZES = (2, 5)
THRESHOLDS = (0.66, 0.3)
# Those hold for a group of this size. A larger group has a more reliable centroid, so its
# threshold grows with this power of its size.
USUAL_SIZE, SIZE_EXPONENT = 4, 0.035
# Where events typically have this many videos, they show which words tell events apart, and are
# found a second time with that knowledge.
DENSE_SIZE = 2.5
# Those events then merge by their videos' own words, unmixed, down to this similarity. It holds for
# an event of this size, and grows with this power of the size.
LAST_THRESHOLD, LAST_SIZE, LAST_EXPONENT = 0.28, 10, 0.2


def detect(units: Units, features: Matrix, reach: float, threshold: float | None = None) -> Ints:
    """Give each unit the number of its event. `features` maps words to what is compared."""
    groups: Ints = np.zeros(len(units), np.int64)
    dated = np.isfinite(units.first)
    for rows in map(np.flatnonzero, (dated, ~dated)):
        if len(rows):
            groups[rows] = groups.max() + 1 + _detect(units[rows], features, reach, threshold)
    groups = numbered(groups)
    if dated.all() or not dated.any():
        return groups
    return _with_undated(units.grouped(groups), features)[groups]


def _with_undated(events: Units, features: Matrix) -> Ints:
    """Join an undated event to a dated one that is much like it, and that it does not outnumber.

    Otherwise a few strangers would give their date to hundreds of videos.
    """
    undated, dated = np.flatnonzero(np.isnan(events.first)), np.flatnonzero(~np.isnan(events.first))
    vectors = heaviest(unit_rows(events.vectors @ features), 2 * WORDS)
    best = product(vectors[undated], vectors[dated].T.tocsr(), 1).tocoo()
    groups, room, fixed = np.arange(len(events)), events.sizes.copy(), events.fixed.copy()
    for pair in np.argsort(-best.data)[: np.sum(best.data >= THRESHOLDS[0])]:
        guest, host = undated[best.row[pair]], dated[best.col[pair]]
        if events.sizes[guest] <= room[host] and not (fixed[guest] and fixed[host]):
            groups[guest] = host
            room[host] -= events.sizes[guest]
            fixed[host] |= fixed[guest]
    return numbered(groups)


def _detect(units: Units, features: Matrix, reach: float, threshold: float | None) -> Ints:
    groups = _grouped(units, features, reach, threshold)
    sizes = np.bincount(groups, units.sizes)[groups[~units.fixed]]
    if not len(sizes) or np.log(sizes).mean() < np.log(DENSE_SIZE):
        return groups
    units = replace(units, vectors=sharpened(units.vectors, groups))
    groups = _grouped(units, features, reach, threshold)
    own = unit_rows(units.vectors @ features)
    units = replace(units, vectors=scale_rows(own, units.sizes.astype(np.float32)))
    groups = reassigned(units, groups, reach)
    events = units.grouped(groups)
    thresholds = LAST_THRESHOLD * (events.sizes / LAST_SIZE) ** LAST_EXPONENT
    if threshold:
        thresholds[:] = threshold
    return _merged(events, reach, thresholds)[groups]


def _grouped(units: Units, features: Matrix, reach: float, threshold: float | None) -> Ints:
    own = unit_rows(units.vectors).sorted_indices()
    graph = closest(replace(units, vectors=own @ features), reach, NEIGHBOURS, LEAST_SIMILARITY)
    common = own[rows_of(graph.indptr)].multiply(own[graph.indices]).getnnz(axis=1)
    graph = keep_entries(graph, (common > 0) | (graph.data >= LEAST_BY_PIECES))
    smoothed = unit_rows(smooth(own, graph, units.sizes) @ features)
    units = replace(units, vectors=scale_rows(smoothed, units.sizes.astype(np.float32)))
    groups = merge(units, graph, reach, np.full(len(units), threshold or CORE_THRESHOLD))

    cores, loose = units.grouped(groups), ~units.fixed
    sizes = typical_sizes(units.middle[loose], cores.sizes[groups[loose]], cores.middle, reach)
    thresholds = np.interp(np.log(sizes), np.log(TYPICAL_SIZES), THRESHOLDS)
    thresholds *= (cores.sizes / USUAL_SIZE) ** SIZE_EXPONENT
    if threshold:
        thresholds[:] = threshold
    return _merged(cores, reach, thresholds)[groups]


def _merged(units: Units, reach: float, thresholds: Floats) -> Ints:
    sketches = replace(units, vectors=heaviest(units.vectors, SEARCH_FEATURES))
    pairs = closest(sketches, reach, CANDIDATES, thresholds.min() / 3)
    return merge(units, pairs, reach, thresholds)


def smooth(own: Matrix, graph: Matrix, sizes: Ints) -> Matrix:
    """Mix each unit vector with its neighbours'. An event of many videos needs less of that."""
    weights = graph.power(2)
    spread = scale_rows(weights, ALPHA / (row_sums(weights) + DAMPING) / np.sqrt(sizes))
    rows = np.arange(len(sizes))
    return propagate(own, spread, 1 - row_sums(spread), np.full_like(rows, WORDS), ITERATIONS, rows)


def typical_sizes(days: Floats, sizes: Ints, asked: Floats, reach: float) -> Floats:
    """The geometric mean of `sizes` within `reach` of each day in `asked`; of all, for NaN."""
    order = np.argsort(days)
    totals = np.concatenate([[0], np.cumsum(np.log(sizes[order]))])
    start, end = within_reach(days[order], asked, reach)
    return np.asarray(np.exp((totals[end] - totals[start]) / np.maximum(end - start, 1)))


def without_habits(vectors: Matrix, in_title: Flags, channels: Ints, days: Floats) -> Matrix:
    """Weaken the words that a video's channel uses whatever the subject.

    A tag is a habit as far as the channel's other videos carry it. A word of the title is one only
    if it comes back week after week, since a channel may well cover one event many times.
    `in_title` has a flag for each stored entry. Channel 0 is none.
    """
    if not channels.any():
        return vectors
    rows = rows_of(vectors.indptr)
    owners = numbered(np.where(channels != 0, numbered(channels), -1 - np.arange(len(days))))
    uses = numbered(owners[rows] * vectors.shape[1] + vectors.indices)
    weeks = numbered(np.nan_to_num(days // 7))

    def weeks_of(keys: Ints, when: Ints) -> Ints:
        return np.bincount(np.unique(keys * len(days) + when) // len(days))[keys]

    of_videos = (np.bincount(uses)[uses] - 1) / np.bincount(owners)[owners][rows]
    # One event may straddle two weeks.
    of_weeks = np.maximum(weeks_of(uses, weeks[rows]) - 2, 0) / weeks_of(owners, weeks)[rows]
    weakened = vectors.copy()
    weakened.data *= (1 - np.where(in_title, np.minimum(of_weeks, of_videos), of_videos)) ** 2
    return unit_rows(weakened)
