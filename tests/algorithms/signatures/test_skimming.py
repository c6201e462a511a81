"""Which keyframe pairs of skimmed videos are hints."""

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from vidmine_db.algorithms.signatures.skimming import find_hints

TIMES = {id_: np.arange(0, 3600, 5, dtype=np.float32) for id_ in (1, 2)}
SMALL, LARGE = 400, 10**7


def stretches(points, keyframes):
    """`points` has, for pairs of keyframes, how many of theirs agree. Each shares two sentences."""
    rows = np.array([(1, 2, *pair) for pair in points] * 2, np.int32).reshape(-1, 4)
    hints = find_hints(rows, TIMES, keyframes, lambda it: [points[i, j] for i, j in it[:, 2:]])
    return [hint[2:] for hint in hints]


def test_a_large_collection_asks_for_a_sure_pair_or_two_in_step():
    assert stretches({(10, 30): 6}, SMALL) == [(50, 50, 150, 150)]
    assert stretches({(10, 30): 6}, LARGE) == []
    assert stretches({(10, 30): 20}, LARGE) == [(50, 50, 150, 150)]
    assert stretches({(10, 30): 6, (14, 34): 6}, LARGE) == [(50, 70, 150, 170)]
    assert stretches({(10, 30): 6, (14, 44): 6}, LARGE) == []
    assert stretches({(10, 30): 6, (14, 34): 0}, LARGE) == []


def test_an_opening_and_an_ending_are_two_stretches():
    points = {(n, n): 20 for n in (0, 2, 700, 702)}
    assert stretches(points, LARGE) == [(0, 10, 0, 10), (3500, 3510, 3500, 3510)]


def test_a_logo_is_no_hint_and_hides_none():
    logo = {(a, b): 15 for a in range(0, 700, 60) for b in range(0, 700, 70)}
    assert stretches(logo, SMALL) == []
    assert stretches(logo | {(11, 31): 35}, LARGE) == [(55, 55, 155, 155)]


@given(st.dictionaries(st.tuples(*[st.integers(0, 40)] * 2), st.integers(0, 48), max_size=30))
def test_hints_end_at_pairs_that_agree_and_take_in_every_very_sure_one(points):
    found = stretches(points, LARGE)
    agreeing = [pair for pair, count in points.items() if count]
    for start_a, end_a, start_b, end_b in found:
        assert {start_a, end_a} <= {5 * a for a, _ in agreeing}
        assert {start_b, end_b} <= {5 * b for _, b in agreeing}
    for a, b in (pair for pair, count in points.items() if count >= 40):
        assert any(it[0] <= 5 * a <= it[1] and it[2] <= 5 * b <= it[3] for it in found)
