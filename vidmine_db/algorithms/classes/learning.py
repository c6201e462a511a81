"""Train the three kinds of classifier, and cross-validate them."""

import warnings
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from scipy.optimize import minimize_scalar
from scipy.special import log_softmax
from sklearn.exceptions import ConvergenceWarning
from sklearn.svm import SVC, LinearSVC

from vidmine_db.algorithms.arrays import Flags, Floats, Ints, numbered
from vidmine_db.algorithms.classes.models import SIGMA, Model, rbf_kernel
from vidmine_db.algorithms.sparse import Matrix, narrowed

FOLDS = 5
# The most that the linear model takes from unlabelled videos, the steps in which it does, and the
# labels a category at which that share halves. More steps help until whole categories drift.
SPREAD = 0.75
SPREAD_STEPS = 3
SPREAD_HALF_LABELS = 150


@dataclass(frozen=True)
class Background:
    """A sample of the whole collection, which shows what words go together."""

    vectors: Matrix
    # Turns words into words and their pieces.
    features: Matrix

    def spread(self, weights: Floats, bias: Floats, share: float) -> tuple[Floats, Floats]:
        """Pass a linear model's weights on to words that no labelled video has.

        Each feature takes the mean score of the videos that have it, which gives new scores, and
        so on. Every step is linear, so the result is again a weight for each word. Each category
        keeps the mean and the spread of its scores, so that none takes over.
        """
        mean = np.asarray(self.vectors.mean(axis=0)).ravel()
        mass = self.features.T @ mean + 1e-12
        weights = weights - weights.mean(axis=1, keepdims=True)
        wanted = (self.vectors @ weights).std(axis=0)
        mixed = weights
        for _ in range(SPREAD_STEPS):
            totals = self.vectors.T @ (self.vectors @ mixed - mean @ mixed)
            walked = self.features @ (self.features.T @ totals / mass[:, None])
            walked *= wanted / ((self.vectors @ walked).std(axis=0) + 1e-12)
            mixed = share * walked + (1 - share) * weights
        return mixed, bias + mean @ (weights - mixed)


def linear_svm(vectors: Matrix, labels: Ints, background: Background | None) -> Model:
    """One linear SVM a category. With `background` it also learns from unlabelled videos."""
    features, used = narrowed(vectors @ background.features if background else vectors)
    with warnings.catch_warnings():
        # Equal titles with different labels slow the last digits, which decide nothing.
        warnings.simplefilter("ignore", ConvergenceWarning)
        svm = LinearSVC(C=0.5, dual=True, tol=1e-2, random_state=0).fit(features, labels)
    found, bias = svm.coef_.T, svm.intercept_
    if len(bias) == 1:
        found, bias = np.c_[-found, found], np.r_[-bias, bias]
    if not background:
        weights = np.zeros((vectors.shape[1], len(bias)), np.float32)
        weights[used] = found
        return Model("linear", None, weights, bias)
    share = SPREAD / (1 + len(labels) / len(bias) / SPREAD_HALF_LABELS)
    weights = background.features[:, used] @ found.astype(np.float32)
    return Model("linear", None, *background.spread(weights, bias, share))


def rbf_svm(vectors: Matrix, labels: Ints) -> Model:
    """One SVM a category with the paper's kernel. Examples that support none weigh zero."""
    kernel = rbf_kernel(vectors, vectors).astype(np.float64)
    weights, bias = np.zeros((len(labels), labels.max() + 1)), np.zeros(labels.max() + 1)
    for category in range(len(bias)):
        # So wide a kernel varies little. This C makes up for that.
        svm = SVC(kernel="precomputed", C=2 * SIGMA**2).fit(kernel, labels == category)
        weights[svm.support_, category], bias[category] = svm.dual_coef_[0], svm.intercept_[0]
    return Model("rbf", vectors, weights, bias)


def nearest_neighbours(vectors: Matrix, labels: Ints, neighbours: int) -> Model:
    """The nearest examples vote with their cosines. Without any, the commonest category wins."""
    shares = np.bincount(labels) / len(labels)
    votes = np.eye(len(shares), dtype=np.float32)[labels]
    return Model("knn", vectors, votes, 1e-4 * shares, neighbours)


def folds_of(labels: Ints, channels: Ints) -> tuple[Ints, Flags]:
    """Give each video's fold, and mark the categories whose videos are all of one channel.

    A channel stays in one fold, or a model would be tested on channels that it knows. Only a
    category of one channel is split video by video, since it could not be learnt otherwise.
    """
    channels = numbered(channels)
    pairs = np.unique(labels.astype(np.int64) << 32 | channels)
    lone = np.bincount(pairs >> 32) == 1
    groups = np.where(lone[labels], len(labels) + np.arange(len(labels)), channels)
    _, firsts, group_of, sizes = np.unique(groups, True, True, True)
    # Dealt out by category and size, so that each fold gets its share of each category.
    folds = np.empty(len(firsts), int)
    folds[np.lexsort((firsts, -sizes, labels[firsts]))] = np.arange(len(firsts)) % FOLDS
    return folds[group_of], lone


def cross_validate(
    train: Callable[[Matrix, Ints], Model], vectors: Matrix, labels: Ints, folds: Ints
) -> tuple[Ints, float]:
    """Give each video's category by a model that has not seen its fold, and the best sharpness."""
    scores = np.full((len(labels), labels.max() + 1), np.nan)
    for fold in np.unique(folds):
        held, seen = np.flatnonzero(folds == fold), np.flatnonzero(folds != fold)
        present, numbers = np.unique(labels[seen], return_inverse=True)
        learnable = len(present) > 1 and vectors[seen].nnz
        scores[np.ix_(held, present)] = (
            train(vectors[seen], numbers).scores(vectors[held]) if learnable else 0
        )
    # A category of one video is unknown to the model that judges that video.
    scores = np.where(np.isnan(scores), np.nanmin(scores, axis=1, keepdims=True) - 1e-3, scores)
    return scores.argmax(axis=1), _sharpness(scores, labels)


def _sharpness(scores: Floats, labels: Ints) -> float:
    """The factor under which a softmax of the scores fits the labels best."""
    count, categories = scores.shape
    # As in Platt's method, a few right answers do not prove certainty.
    doubt = 1 / (count + 2)
    targets = (1 - doubt) * np.eye(categories)[labels] + doubt / categories

    def loss(log_factor: float) -> float:
        return -float((targets * log_softmax(np.exp(log_factor) * scores, axis=1)).sum())

    return float(np.exp(minimize_scalar(loss, bounds=(-3, 5), method="bounded").x))
