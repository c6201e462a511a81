"""The kernels of the graph and of propagation, against slow and obvious versions."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from vidmine_db.algorithms.keywords import neighbours
from vidmine_db.algorithms.keywords.methods import Method, PaperMethod
from vidmine_db.algorithms.keywords.neighbours import nearest
from vidmine_db.algorithms.keywords.propagation import propagate
from vidmine_db.algorithms.sparse import Matrix, heaviest, unit_rows

seeds = st.integers(0, 2**32 - 1)


def random_vectors(rng, videos=30, words=12):
    weights = rng.random((videos, words)) * (rng.random((videos, words)) < 0.25)
    return unit_rows(Matrix(weights.astype(np.float32)))


def graph_of(vectors, method):
    rows = np.arange(vectors.shape[0])
    return nearest(vectors, np.zeros(len(rows)), rows, method.neighbours, method.least_cosine, 1)


@given(seeds, st.integers(1, 6), st.integers(0, 30))
def test_neighbours_are_the_nearest_within_reach(seed, count, undated):
    rng = np.random.default_rng(seed)
    vectors = random_vectors(rng)
    days = np.append(np.sort(rng.integers(0, 40, 30 - undated)), [np.nan] * undated)
    cosines = (vectors @ vectors.T).toarray()
    cosines[(abs(days[:, None] - days) > 7) | (cosines <= 0.1) | np.eye(30, dtype=bool)] = 0

    found = nearest(vectors, days, np.arange(30), count, 0.1, 7).toarray()

    assert found[found > 0] == pytest.approx(cosines[found > 0], abs=1e-5)
    assert np.sort(found)[:, -count:] == pytest.approx(np.sort(cosines)[:, -count:], abs=1e-5)


def test_a_capped_list_still_gives_true_cosines_and_the_match_by_a_rare_word(monkeypatch):
    monkeypatch.setattr(neighbours, "LONGEST_LIST", 6)
    weights = np.column_stack([np.ones(100), 3 * np.vstack([np.eye(50)] * 2)])
    vectors = unit_rows(Matrix(weights.astype(np.float32)))

    found = nearest(vectors, np.full(100, np.nan), np.arange(100), 1, 0.05, 30)

    assert found.indices.tolist() == [(row + 50) % 100 for row in range(100)]
    assert found.data == pytest.approx(1)


@given(seeds, st.integers(1, 4), st.integers(1, 12))
def test_propagation_agrees_with_dense_arithmetic(seed, iterations, size):
    rng = np.random.default_rng(seed)
    original, method = random_vectors(rng), Method(neighbours=2)
    cosines = graph_of(original, method).toarray()
    walk = cosines / (cosines.sum(axis=1, keepdims=True) + 0.1)
    expected = y = original.toarray()
    for _ in range(iterations):
        expected = 0.8 * walk @ expected + (1 - 0.8 * walk.sum(axis=1, keepdims=True)) * y
        expected = heaviest(Matrix(expected), size).toarray()
    rows = np.sort(rng.choice(30, 4, replace=False))

    spread, stay = method.transition(Matrix(cosines))
    found = propagate(original, spread, stay, np.full(30, size), iterations, rows)

    assert found.toarray() == pytest.approx(expected[rows], abs=1e-5)


def test_ties_at_the_cut_go_to_the_first_columns():
    original = Matrix(([1, 1, 2, 1, 1], [4, 3, 2, 1, 0], [0, 5]), dtype=np.float32)
    alone = Matrix((1, 1), dtype=np.float32)
    found = propagate(original, alone, np.ones(1), np.array([3]), 1, np.arange(1))
    assert found.toarray().tolist() == [[1, 1, 2, 0, 0]]


@given(seeds)
def test_the_paper_method_converges_to_its_closed_form(seed):
    original, method = random_vectors(np.random.default_rng(seed), videos=12), PaperMethod()
    y = original.toarray().astype(float)
    cosines = graph_of(original, method).toarray().astype(float)
    affinity = np.exp(-1 / np.maximum(cosines - 0.1, 1e-3) ** 2)
    affinity[affinity <= 1e-300] = 0
    degrees = affinity.sum(axis=1)
    scale = 1 / np.sqrt(np.where(degrees > 0, degrees, 1))
    s = scale[:, None] * affinity * scale
    expected = 0.4 * np.linalg.solve(np.eye(12) - 0.6 * s, y)
    expected[degrees == 0] = y[degrees == 0]

    spread, stay = method.transition(graph_of(original, method))
    found = propagate(original, spread, stay, np.full(12, 12), 30, np.arange(12))

    assert found.toarray() == pytest.approx(expected, abs=1e-4)
