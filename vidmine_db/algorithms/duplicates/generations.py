"""Which of two like pictures was made from the other, and whether it can take the other's place.

Compression rounds weak detail away, so a source has more energy than its copy. But so may a copy
that was sharpened, enlarged, made blocky or grainy, or encoded with a tuning for film. No one trace
tells these apart, so two sets of decision trees weigh them all. They are fitted to copies of known
making by `benchmarks/fit_generations.py`, and a drop needs both.
"""

from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from vidmine_db.algorithms.duplicates.bands import MIDDLE, Sums
from vidmine_db.algorithms.duplicates.outcomes import Finding
from vidmine_db.algorithms.duplicates.traces import SHARPENING, Traces

TREES = Path(__file__).with_name("trees.npz")
SURE_LEAD = 2.0
"""The lead that a drop needs: odds of 55 to 1 that a is the source of b, and not the reverse."""
LIKELY_FIT, CAMERA_FIT = 0.4, -1.5
"""The log-odds that a is unaltered and the better, which it needs too. With a camera's tags that b
lacks, the second is enough."""
CRISPER, CRISPER_FIT = 0.06, 1.5
"""With a gain above the first, a is sharpened or b was shrunk softly, and it needs the second."""
BAD_MOMENT = 1.5
"""A picture has a bad moment where it trails, and they differ this many times as much as usual."""

LESS_DETAIL = "has more detail than the kept file"


class Trees(NamedTuple):
    """Complete binary trees, a row each. Node n has the children 2n + 1 and 2n + 2."""

    asked: NDArray[np.uint8]
    """Which measure each inner node looks at."""
    limits: NDArray[np.float32]
    """Above its limit, the way goes on to the second child."""
    leaves: NDArray[np.float16]

    def log_odds(self, measures: Sums) -> float:
        trees, inner = self.asked.shape
        tree, node = np.arange(trees), np.zeros(trees, int)
        while node[0] < inner:
            node = 2 * node + 1 + (measures[self.asked[tree, node]] > self.limits[tree, node])
        return float(self.leaves[tree, node - inner].sum(dtype=float))


@cache
def _trees(question: str) -> Trees:
    with np.load(TREES) as stored:
        return Trees(*(stored[f"{question}_{part}"] for part in Trees._fields))


def lead(traces: Traces) -> float:
    """Half the log-odds that b was made from a, in any way, and not a from b."""
    if traces.equal or not traces.samples:
        return 0.0
    own, other = (_trees("source").log_odds(it.measures()) for it in (traces, traces.reversed()))
    return (own - other) / 4


def a_lacks(traces: Traces, leading: float, *, from_camera: bool) -> Finding | None:
    """Why a, which has this `lead`, is not shown to have all the quality of b."""
    if traces.equal:
        return None
    least = CRISPER_FIT if traces.bands.gain(SHARPENING) > CRISPER else LIKELY_FIT
    least = CAMERA_FIT if from_camera else least
    if leading < SURE_LEAD or _trees("fit").log_odds(traces.measures()) < least:
        return Finding(_doubt(traces, leading), traces.most_apart[1], of_quality=True)
    advantage, seconds = traces.best_moments[1]
    if advantage > BAD_MOMENT * traces.bands.apart(MIDDLE) / traces.samples:
        return Finding(LESS_DETAIL, seconds, of_quality=True)
    return None


def _doubt(traces: Traces, leading: float) -> str:
    """The plainest trace that speaks against a. These limits only choose the words."""
    grains = np.maximum(0, traces.grains / max(1, traces.samples))
    grainier = grains > 2 * grains[::-1] + 0.03
    if traces.blockiness[0] > 1.1 * traces.blockiness[1]:
        return "is less blocky than the kept file"
    if grainier[0]:
        return "is cleaner, and the kept file may be a copy with grain added"
    if traces.scale > 1 and traces.further_detail < 0.025:
        return "is smaller, but the kept file may be an enlarged copy"
    if traces.bands.gain(SHARPENING) > 0.025:
        return "is softer, but the kept file may be a sharpened copy"
    if leading > -SURE_LEAD:
        return "may be the original of the kept file"
    return "has grain that the kept file lacks" if grainier[1] else LESS_DETAIL
