"""How much a video is like the labelled ones. A classifier knows nothing of a video that is not."""

import numpy as np

from vidmine_db.algorithms.arrays import Floats
from vidmine_db.algorithms.sparse import Matrix, row_sums

# Steps from words to videos and back. More reach videos that are less like any labelled one.
STEPS = 4
# The share of the labelled videos whose familiarity is below 1.
LEAST_TYPICAL = 0.1
# Below this a video gets no class. Higher leaves out more videos whose class would be right.
LEAST_FAMILIARITY = 0.35


def word_familiarity(labelled: Matrix, sample: Matrix, features: Matrix) -> Floats:
    """For each word, how much of its use lies among the labelled videos or those like them.

    The labelled videos pass a unit to their words and pieces (`features`), those to the videos of
    a `sample` of the collection, and so on. Where labels are a fair sample, that evens out. It
    never reaches a part of the collection that has other words, such as another language.
    """
    mass = np.asarray(sample.mean(axis=0)).ravel()
    totals = np.asarray(labelled.mean(axis=0)).ravel()
    feature_mass = features.T @ np.maximum(mass, totals / sample.shape[0]) + 1e-12
    for _ in range(STEPS):
        words = familiarity(features, features.T @ totals / feature_mass)
        totals = sample.T @ familiarity(sample, words) / sample.shape[0]
    known = familiarity(labelled, words)
    scaled: Floats = words / np.quantile(known[known > 0], LEAST_TYPICAL)
    return scaled


def familiarity(vectors: Matrix, words: Floats) -> Floats:
    """The weighted mean familiarity of each row's words."""
    means: Floats = vectors @ words / np.maximum(row_sums(vectors), 1e-12)
    return means
