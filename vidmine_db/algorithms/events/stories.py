"""The default way to track topics: merge events and topics that share the words of a story."""

from dataclasses import replace

import numpy as np
from scipy import sparse

from vidmine_db.algorithms.arrays import Flags, Ints, numbered
from vidmine_db.algorithms.events.merging import merge
from vidmine_db.algorithms.events.pairs import closest
from vidmine_db.algorithms.events.units import Units
from vidmine_db.algorithms.sparse import Matrix, heaviest, scale_rows, squared_lengths, unit_rows

# A unit whose story words are shorter than this share of its whole vector stays as it is.
LEAST_STORY = 0.15
# Each video also has a word of its own of this weight, so that one weak word makes no likeness.
OWN_WEIGHT = 0.35
# Units merge down to the first cosine, and then, with pairs found again, to the second.
THRESHOLDS = (0.7, 0.35)
# Groups of so many videos are strands of a story, whose words are no accident. They merge at this
# cosine, with their words' pieces, as Gaza's does with Israel's.
STRAND_VIDEOS, STRAND_THRESHOLD = 5, 0.25
# Time apart lessens a similarity as it does for events, but so many times more slowly. Strands
# have to run side by side, or every year's floods would be one story.
TIME_SCALE, STRAND_TIME_SCALE = 400, 40
# A unit searches with its heaviest words, for so many others.
SEARCH_FEATURES = 20
CANDIDATES = 6
ANY_PAUSE = 1e4


def gather(units: Units, new: Flags, features: Matrix, threshold: float | None = None) -> Ints:
    """Give each unit the number of its topic.

    The units' vectors had unit length before they were weighted. Two that are fixed never merge,
    and two others only if one is or has taken in a `new` one. `features` adds pieces to words.
    """
    telling = squared_lengths(units.vectors) > LEAST_STORY**2
    rows = np.flatnonzero(telling & np.isfinite(units.first))
    topics = np.arange(len(units)) + len(units)
    if not new[rows].any():
        return numbered(topics)
    units, new, width = units[rows], new[rows], units.vectors.shape[1]
    own = sparse.diags(OWN_WEIGHT / np.sqrt(units.sizes))
    vectors = unit_rows(sparse.hstack([units.vectors, own], format="csr", dtype=np.float32))
    units = replace(units, vectors=scale_rows(vectors, units.sizes.astype(np.float32)))

    groups: Ints = np.arange(len(rows))
    for least in (max(THRESHOLDS[0], threshold or 0), threshold or THRESHOLDS[1]):
        grown = np.bincount(groups, new) > 0
        groups = _merged(units.grouped(groups), grown, least, TIME_SCALE)[groups]

    strands = units.grouped(groups)
    large = np.flatnonzero(strands.sizes >= STRAND_VIDEOS)
    joined = np.arange(len(strands)) + len(strands)
    if len(large):
        strands = strands[large]
        strands = replace(strands, vectors=strands.vectors[:, :width] @ features)
        grown = np.bincount(groups, new)[large] > 0
        joined[large] = _merged(strands, grown, threshold or STRAND_THRESHOLD, STRAND_TIME_SCALE)
    topics[rows] = numbered(joined)[groups]
    return numbered(topics)


def _merged(units: Units, new: Flags, threshold: float, time_scale: float) -> Ints:
    first, last, middle = (days / time_scale for days in (units.first, units.last, units.middle))
    variance = units.variance / time_scale**2
    units = replace(units, first=first, last=last, middle=middle, variance=variance)
    sketches = replace(units, vectors=heaviest(units.vectors, SEARCH_FEATURES), fixed=~new)
    pairs = closest(sketches, ANY_PAUSE, CANDIDATES, threshold / 3)
    return merge(units, pairs, ANY_PAUSE, np.full(len(units), threshold))
