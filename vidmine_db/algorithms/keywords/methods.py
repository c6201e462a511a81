"""The two methods. Each says how words are weighed, who is a neighbour, and how much passes."""

from dataclasses import dataclass

import numpy as np

from vidmine_db.algorithms.arrays import Floats, Ints
from vidmine_db.algorithms.sparse import Matrix, keep_entries, row_sums, scale_rows


@dataclass(frozen=True)
class Method:
    """The default method: a random walk on each video's nearest, which returns home."""

    # The share of a video's weight that may come from its neighbours. Search likes more.
    alpha: float = 0.8
    iterations: int = 3
    # Days between neighbours, at most.
    reach: float = 30
    neighbours: int = 20
    least_cosine: float = 0.1
    # Whether Chinese adjectives and adverbs are words.
    modifiers: bool = True
    # Whether weights are smoothed, tags are judged one by one, and additions are voted on.
    refined: bool = True
    # A cosine added to each row's sum, so that a video with few and weak neighbours takes little.
    damping: float = 0.1
    # Keywords kept for a video: its own number plus `extra`, and no fewer than `least_size`.
    extra: int = 25
    least_size: int = 50
    # Edges to follow beyond the last iteration. The paper needs the farthest videos' degrees.
    extra_hops: int = 0

    def sizes(self, original: Matrix) -> Ints:
        """How many keywords each video keeps."""
        sizes: Ints = np.maximum(np.diff(original.indptr) + self.extra, self.least_size)
        return sizes

    def transition(self, cosines: Matrix) -> tuple[Matrix, Floats]:
        """Turn a square graph of cosines into S and `stay` of F ← S F + diag(stay) Y."""
        spread = scale_rows(cosines, self.alpha / (row_sums(cosines) + self.damping))
        return spread, 1 - row_sums(spread)


@dataclass(frozen=True)
class PaperMethod(Method):
    """Zhang, Fan, Wang and Zhou (KDD 2012): F ← α S F + (1 - α) Y with S = D^-½ W D^-½."""

    alpha: float = 0.6
    reach: float = 7
    # The paper joins all pairs above the threshold. This bound keeps a burst from going quadratic.
    neighbours: int = 100
    modifiers: bool = False
    refined: bool = False
    extra: int = 3
    least_size: int = 0
    extra_hops: int = 1

    def transition(self, cosines: Matrix) -> tuple[Matrix, Floats]:
        """σ cancels in the paper's equation 4, which leaves W = exp(-1 / (cos - w_d)²)."""
        affinity = cosines.maximum(cosines.T).astype(np.float64)
        margin = np.maximum(affinity.data - self.least_cosine, 1e-3)
        affinity.data = np.exp(-1 / margin**2)
        affinity = keep_entries(affinity, affinity.data > 1e-300)
        degrees = row_sums(affinity)
        scale = 1 / np.sqrt(np.where(degrees > 0, degrees, 1))
        affinity.data *= np.repeat(scale, np.diff(affinity.indptr))
        affinity.data *= self.alpha * scale[affinity.indices]
        # An isolated video keeps its own vector.
        return affinity.astype(np.float32), np.where(degrees > 0, 1 - self.alpha, 1.0)


METHODS = {"default": Method(), "paper": PaperMethod()}
