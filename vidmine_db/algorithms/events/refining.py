"""Learn from a first grouping of videos, where events are large enough to teach something."""

from dataclasses import replace

import numpy as np
from scipy import sparse

from vidmine_db.algorithms.arrays import Ints, numbered, rows_of
from vidmine_db.algorithms.events.units import Units
from vidmine_db.algorithms.sparse import (
    Matrix,
    heaviest,
    product,
    row_sums,
    scale_rows,
    squared_lengths,
    sums,
    unit_rows,
    values_at,
)

# A word weighs this power of the chance that two of its uses lie in one group, plus a small term.
SHARPNESS, LEAST_CHANCE = 0.15, 0.1
# A word with more uses than this share of a large group's videos, such as `earthquake` among
# several, weighs less by the root of the excess. A group is large at this percentile of videos.
EVENT_USES, LARGE_GROUP = 0.6, 90
# A video moves to the group of the highest cosine times this power of its size, if that cosine is
# high enough. It compares so many groups, each by so many of its features.
SIZE_EXPONENT, LEAST_COSINE = 0.4, 0.1
CANDIDATES, FEATURES = 3, 400
# A feature stands only for the groups in which it weighs most, which keeps the work linear.
GROUPS_A_FEATURE = 20
ROUNDS = 5


def sharpened(vectors: Matrix, groups: Ints) -> Matrix:
    """Lighten the words that are scattered over many groups, such as `breaking` or `says`."""
    counts = sums(vectors.sign(), groups, int(groups.max()) + 1, None).T.tocsr()
    uses = row_sums(counts)
    chance = (squared_lengths(counts) - uses + 0.5) / (uses * (uses - 1) + 2)
    excess = uses / (EVENT_USES * np.percentile(np.bincount(groups)[groups], LARGE_GROUP))
    weights = (chance + LEAST_CHANCE) ** SHARPNESS / np.sqrt(np.maximum(excess, 1))
    return vectors @ sparse.diags(weights, dtype=np.float32)


def reassigned(units: Units, groups: Ints, reach: float) -> Ints:
    """Move each unit that is not fixed to the group that it is most like, leaving itself out."""
    own, sizes = unit_rows(units.vectors), units.sizes
    units = replace(units, vectors=scale_rows(own, sizes.astype(np.float32)))
    rows = rows_of(own.indptr)
    for _ in range(ROUNDS):
        found = units.grouped(groups)
        squares, boosts = squared_lengths(found.vectors), found.sizes**SIZE_EXPONENT
        shared = own.data * values_at(found.vectors, groups[rows], own.indices)
        dots = np.bincount(rows, shared, len(units))
        rest = np.sqrt(np.maximum(squares[groups] - 2 * sizes * dots + sizes**2, 1e-4))
        staying = np.where(found.sizes[groups] > sizes, (dots - sizes) / rest, 0) * boosts[groups]

        centres = heaviest(scale_rows(unit_rows(found.vectors), boosts), FEATURES)
        offers = product(own, heaviest(centres.T.tocsr(), GROUPS_A_FEATURE), CANDIDATES).tocoo()
        unit, group, score = offers.row, offers.col, offers.data
        pause = np.maximum(
            found.first[group] - units.last[unit], units.first[unit] - found.last[group]
        )
        better = (score > staying[unit]) & (score > LEAST_COSINE * boosts[group]) & ~(pause > reach)
        better &= ~units.fixed[unit] & (group != groups[unit]) & (found.sizes[group] > sizes[unit])
        order = np.flatnonzero(better)[np.argsort(-score[better], kind="stable")]
        order = order[np.unique(unit[order], return_index=True)[1]]
        if not len(order):
            break
        groups = groups.copy()
        groups[unit[order]] = group[order]
        groups = numbered(groups)
    return groups
