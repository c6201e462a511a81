"""Tracing footage and composing edits, against what the footage really is."""

from itertools import combinations

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from vidmine_db.algorithms.graphs.edits import Edits
from vidmine_db.algorithms.graphs.passages import find_passages, index_links
from vidmine_db.algorithms.graphs.spans import Span, SpanLink

factors = st.sampled_from([0.5, 1, 1.25])
edits = st.builds(Edits, factors | st.just(-2), st.booleans(), st.floats(-180, 180), factors)
# In steps that are longer than any slack, and long enough to cross the index's buckets.
excerpts = st.lists(st.integers(0, 9), min_size=2, max_size=2, unique=True).map(
    lambda ends: (20 * min(ends), 20 * max(ends))
)


def passages_of(links):
    return find_passages(links, index_links(links, range(9)), range(9)).values()


def matrix(it):
    cos, sin = np.cos(np.radians(it.angle)), np.sin(np.radians(it.angle))
    turn = np.array([[cos, -sin, 0], [sin, cos, 0], [0, 0, it.speed]])
    return turn @ np.diag([-1 if it.mirrored else 1, 1, 1])


@given(edits, edits)
def test_edits_compose_and_undo_as_their_matrices_do(first, second):
    assert np.allclose(matrix(first.then(second)), matrix(second) @ matrix(first))
    assert np.allclose(matrix(first.then(first.undone())), np.eye(3))


@given(st.lists(excerpts, min_size=2, max_size=7))
def test_a_passage_is_in_exactly_the_videos_that_hold_it(videos):
    links = []
    for (a, (start_a, end_a)), (b, (start_b, end_b)) in combinations(enumerate(videos), 2):
        start, end = max(start_a, start_b), min(end_a, end_b)
        if start < end:
            in_a, in_b = (Span(it, start - videos[it][0], end - videos[it][0]) for it in (a, b))
            links.append(SpanLink(in_a, in_b))
    traced = {}
    for passage in passages_of(links):
        ((start, end),) = {tuple(videos[it.video][0] + t for t in it[1:3]) for it in passage}
        assert (start, end) not in traced
        traced[start, end] = {span.video for span in passage}
        holders = {n for n, (first, last) in enumerate(videos) if first <= start and end <= last}
        assert traced[start, end] == holders
    for link in links:
        assert any({link.a.video, link.b.video} <= holders for holders in traced.values())


def test_a_moment_is_traced_once_through_links_that_disagree():
    links = [
        SpanLink(Span(a, 0, 60), Span(b, 0.01 * a * b, 60)) for a, b in combinations(range(5), 2)
    ]
    moment = SpanLink(Span(0, 30, 30), Span(5, 0, 0))
    passages = passages_of([*links, moment])
    assert sorted(map(len, passages)) == [5, 6]
