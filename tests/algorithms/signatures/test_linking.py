"""Chaining, on planted time codes."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from vidmine_db.algorithms.signatures.linking import SPEED_CHANGE, best_first, link_keyframes
from vidmine_db.algorithms.signatures.scheme import Thresholds

SECONDS = np.arange(100, dtype=np.float32)
LIMITS = Thresholds(similarity=0.5, gap=5, jitter=0.8, length=3)


def link(pairs, similarity=0.9, seconds_b=SECONDS):
    pairs = np.array(pairs, np.int32).reshape(-1, 2)
    return link_keyframes(SECONDS, seconds_b, pairs, np.full(len(pairs), similarity), LIMITS)


def spans(links):
    return [(link.start_a, link.end_a, link.start_b, link.end_b) for link in links]


def diagonal(a, b, count):
    return [(a + step, b + step) for step in range(count)]


def test_a_sequence_among_stray_pairs():
    assert spans(link([(3, 70), (14, 2), *diagonal(10, 40, 8), (60, 41)])) == [(10, 17, 40, 47)]


def test_gap():
    assert len(link(diagonal(0, 0, 4) + diagonal(7, 7, 4))) == 1
    assert len(link(diagonal(0, 0, 4) + diagonal(8, 8, 4))) == 2


def test_jitter():
    assert spans(link(diagonal(0, 0, 4) + diagonal(4, 7, 4))) == [(0, 3, 0, 3), (4, 7, 7, 10)]


def test_least_length_and_similarity():
    assert not link(diagonal(0, 0, 2))
    assert not link(diagonal(0, 0, 9), similarity=0.49)


def test_speed():
    [found] = link(diagonal(0, 0, 20), seconds_b=SECONDS / np.float32(1.2))
    assert found.speed == pytest.approx(1.2)


def test_a_still_scene_gives_one_link():
    assert spans(link([(a, b) for a in range(30) for b in range(30)])) == [(0, 29, 0, 29)]


@given(st.lists(st.tuples(st.integers(0, 25), st.integers(0, 25)), unique=True, max_size=150))
def test_links_keep_the_three_conditions_in_any_order_of_pairs(pairs):
    links = link(pairs)
    assert spans(links) == spans(link(pairs[::-1]))
    used = [pair for x in links for pair in zip(x.keyframes_a, x.keyframes_b, strict=True)]
    assert len(used) == len(set(used) & set(pairs))
    for found in links:
        steps = np.diff([found.keyframes_a, found.keyframes_b])
        assert steps.shape[1] + 1 >= LIMITS.length
        assert 0 < steps.min() <= steps.max() < LIMITS.gap
        assert (np.ptp(steps, axis=0) < LIMITS.jitter + SPEED_CHANGE * steps.min(0)).all()


@given(st.lists(st.floats(0, 9, width=32)))
def test_best_first_sorts(scores):
    order = best_first(np.array(scores, np.float32))
    assert [scores[index] for index in order] == sorted(scores, reverse=True)
