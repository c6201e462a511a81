"""A trained classifier as plain arrays, which scores videos without scikit-learn."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse
from scipy.special import softmax

from vidmine_db.algorithms.arrays import Floats, Ints
from vidmine_db.algorithms.sparse import (
    Matrix,
    product,
    renumbered,
    row_sums,
    scale_rows,
    sums,
    unit_rows,
)

# The paper's width of the RBF kernel, exp(-|x - y|² / 2σ²).
SIGMA = 5.0
# What the propagated vector and the mean of a video's channel weigh beside its own words.
PROPAGATED_WEIGHT = 0.3
CHANNEL_WEIGHT = 2.0
CHANNEL_WORDS = 60
# The power of the inverse frequency that is taken out again. Rare words tell events apart, but a
# category shows in common ones such as `trailer`.
FLATTENING = 0.75
# The labels a category with which a model is trusted with half of its claim to beat its accuracy.
HALF_TRUSTED_LABELS = 15
# Kernel values held at once.
KERNEL_CELLS = 8_000_000


def blend(original: Matrix, propagated: Matrix, idf: Floats, channels: Ints) -> Matrix:
    """The default method's vectors: a video's words, its neighbours' and its channel's.

    `channels` counts from 0 without gaps. A channel that keeps to one subject has a long mean
    vector and says much; one of many subjects has a short one.
    """
    flatter = sparse.diags(idf**-FLATTENING, dtype=np.float32)
    own = unit_rows((original + PROPAGATED_WEIGHT * propagated) @ flatter)
    sizes = np.bincount(channels)
    totals = sums(own, channels, len(sizes), CHANNEL_WORDS)
    return unit_rows(own + scale_rows(totals, CHANNEL_WEIGHT * (sizes > 1) / sizes)[channels])


def confidences(scores: Floats, accuracy: float, labels_a_category: float) -> Floats:
    """The chance that each row's highest score is right.

    A few labels show how often a model is right, but not how far its boldest scores can be trusted.
    """
    chances = softmax(scores, axis=1).max(axis=1)
    doubt = HALF_TRUSTED_LABELS / (HALF_TRUSTED_LABELS + labels_a_category)
    tempered: Floats = chances - doubt * np.maximum(chances - accuracy, 0)
    return tempered


def rbf_kernel(vectors: Matrix, examples: Matrix) -> Floats:
    """The kernel of unit vectors. An empty one counts as unlike all."""
    return np.asarray(np.exp(((vectors @ examples.T).toarray() - 1) / SIGMA**2))


@dataclass(frozen=True)
class Model:
    """Scores are a video's likeness to each example, times `weights`, plus `bias`.

    The linear model has no examples, and a row of weights for each keyword.
    """

    method: str
    examples: Matrix | None
    weights: Floats
    bias: Floats
    neighbours: int = 1

    def scores(self, vectors: Matrix) -> Floats:
        """A row for each video and a column for each category; the highest wins."""
        if self.examples is None:
            return np.asarray(vectors @ self.weights + self.bias)
        width = max(vectors.shape[1], self.examples.shape[1])
        vectors, examples = (renumbered(m, m.indices, width) for m in (vectors, self.examples))
        if self.method == "knn":
            votes = product(vectors, examples.T.tocsr(), self.neighbours)
            # With the 1, a faint likeness gives a faint score.
            return np.asarray(
                scale_rows(votes, 1 / (1 + row_sums(votes))) @ self.weights + self.bias
            )
        step = KERNEL_CELLS // (examples.shape[0] + 1)
        parts = [
            rbf_kernel(vectors[start : start + step], examples) @ self.weights
            for start in range(0, vectors.shape[0], step)
        ]
        return np.asarray(np.concatenate(parts) + self.bias)
