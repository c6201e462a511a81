"""The pure parts, against slow and obvious versions."""

from collections import Counter

import numpy as np
import pytest
from hypothesis import example, given
from hypothesis import strategies as st
from scipy.sparse import coo_matrix
from scipy.sparse.csgraph import connected_components

from tests.pipeline.graphs.planted import draw, shared
from vidmine_db.algorithms.graphs import pictures
from vidmine_db.algorithms.graphs.analysis import analyse
from vidmine_db.algorithms.graphs.components import Components
from vidmine_db.algorithms.graphs.spans import Span, SpanLink, covered_seconds
from vidmine_db.media.meters import MiniatureMeter, cell_means

pairs = st.lists(st.tuples(st.integers(0, 11), st.integers(0, 11)), max_size=16)
shot = st.tuples(st.integers(1, 3), st.integers(0, 20), st.integers(2, 20)).map(
    lambda drawn: (drawn[0], drawn[1], drawn[1] + drawn[2])
)


@given(pairs)
def test_components_are_named_by_their_least_member(edges):
    ends = np.array(edges, int).reshape(-1, 2).T
    _, labels = connected_components(coo_matrix((np.ones(len(edges)), ends), (12, 12)), False)
    found = Components(edges)
    assert [found[member] for member in range(12)] == [list(labels).index(it) for it in labels]


@given(pairs, pairs)
def test_an_edge_is_left_out_only_to_keep_a_pair_apart(edges, apart):
    apart = [(a, b) for a, b in apart if a != b]
    found = Components(edges, apart=apart)
    between = [{found[a], found[b]} for a, b in apart]
    assert all(len(ends) == 2 for ends in between)
    assert all(found[a] == found[b] or {found[a], found[b]} in between for a, b in edges)


@given(pairs)
def test_covered_seconds_counts_each_second_once(ends):
    seconds = {second for pair in ends for second in range(min(pair), max(pair))}
    assert covered_seconds(Span(1, *sorted(pair)) for pair in ends) == len(seconds)


@given(st.lists(st.lists(shot, min_size=1, max_size=3), min_size=2, max_size=6), st.randoms())
def test_the_analysis_owes_nothing_to_ids_or_to_the_order_of_links(videos, random):
    def analysed(ids):
        links = [
            SpanLink(Span(ids[a], *times[:2]), Span(ids[b], *times[2:]))
            for b in range(len(videos))
            for a in range(b)
            for times in shared(videos[a], videos[b])
        ]
        random.shuffle(links)
        place = {id_: number for number, id_ in enumerate(ids)}
        drawn = {id_: draw(videos[number]) for id_, number in place.items()}
        lengths = {id_: len(miniatures) / 2 for id_, miniatures in drawn.items()}
        dates = {id_: number % 3 for id_, number in place.items() if number}
        looks = lambda video, *at: pictures.cuts_at(drawn[video], *at), lambda *_: False
        found = analyse(links, lengths, *looks, place, [], {}, dates).tables
        assert all(0 < share <= 1 for _, _, share in found["copy_edges"])
        footage = {place[video]: footage for video, footage, _ in found["footage_versions"]}
        return (
            {(a, b) for a in footage for b in footage if footage[a] == footage[b]},
            {(place[a], place[b], share) for a, b, share in found["copy_edges"]},
            {(place[a], at, place[b], *times) for a, at, b, *times in found["compilation_parts"]},
            sorted((place[video], *rest) for video, _, *rest in found["passages"]),
            sorted((place[row[0]], *row[2:4]) for row in found["sequences"]),
            Counter((place[r[0]], *r[2:5], place.get(r[5]), *r[6:]) for r in found["provenance"]),
        )

    assert analysed(range(len(videos))) == analysed(random.sample(range(50), len(videos)))


@given(st.floats(0, 20), st.floats(-3, 3))
def test_an_offset_is_found_to_a_fraction_of_a_step(start, error):
    long, short = draw([(1, 0, 30)]), draw([(1, start, start + 8)])
    offset = pictures.refine_offset(long, short, start + error)
    assert offset == pytest.approx(start, abs=0.03)


@given(st.integers(1, 40), st.integers(1, 40))
@example(9001, 3)
def test_cell_means_are_those_of_the_picture_enlarged_to_fit_the_grid(height, width):
    luma = np.random.default_rng(height).integers(0, 256, (height, width), np.uint8)
    enlarged = luma.repeat(16, 0).repeat(16, 1).reshape(16, height, 16, width)
    np.testing.assert_allclose(cell_means(luma, width, 16), enlarged.mean((1, 3)), atol=0.05)


def test_a_miniature_weighs_each_frame_by_its_time_on_screen():
    meter = MiniatureMeter()
    for seconds, level in ((0, 100), (0.4, 200), (1.75, 0)):
        meter.feed(seconds, np.full((9, 9), level, np.uint8))
    assert pictures.miniatures(meter.finish(2.1))[:, 0].tolist() == [120, 200, 200, 100, 0]


def test_a_passage_whose_repeats_fill_a_video_is_what_that_video_is_about():
    """Videos 1 and 2 show one shot twice, and the others end with it."""
    links = [SpanLink(Span(1, 0, 16), Span(2, 0, 16)), SpanLink(Span(1, 8, 16), Span(2, 0, 8))]
    links += [SpanLink(Span(1, 8, 16), Span(other, 92, 100)) for other in (3, 4, 5)]
    lengths = {1: 19, 2: 19, 3: 100, 4: 100, 5: 100}
    order, no = {video: video for video in lengths}, lambda *_: False
    found = analyse(links, lengths, no, no, order, [], {}, {}).tables
    assert any(row[-1] for row in found["passages"])
    assert {video for video, _, _ in found["footage_versions"]} == {1, 2}
