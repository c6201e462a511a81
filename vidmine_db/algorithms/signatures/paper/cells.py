"""The partition of the descriptor space into 2 ** h cells.

Each level halves the space at the median of one principal component, so cells fill evenly.
The cuts are part of the stored format: fitting them anew needs new names in the registry.
"""

from functools import cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

CUTS_FILE = Path(__file__).with_name("cuts.txt")
LEVELS = 9


@cache
def _cuts() -> NDArray[np.float64]:
    return np.loadtxt(CUTS_FILE)


def cell_of(descriptors: NDArray[np.float32], depth: int) -> NDArray[np.intp]:
    """The number of each descriptor's cell. The first cut gives its highest bit."""
    cuts = _cuts()[:depth]
    beyond = descriptors @ cuts[:, :-1].T > cuts[:, -1]
    return np.asarray(beyond @ (1 << np.arange(depth)[::-1]), np.intp)


def fit_cuts(descriptors: NDArray[np.float32]) -> NDArray[np.float64]:
    """A row for each level: a principal component of the descriptors, and their median along it."""
    components = np.linalg.eigh(np.cov(descriptors.T)).eigenvectors[:, ::-1][:, :LEVELS]
    return np.column_stack([components.T, np.median(descriptors @ components, axis=0)])
