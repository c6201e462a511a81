"""Layouts and charts, without a database."""

from collections import defaultdict
from datetime import date
from itertools import combinations, pairwise

from hypothesis import given
from hypothesis import strategies as st

from vidmine_db.algorithms.graphs.components import Components
from vidmine_db.web.charts import MOST_BARS, chart
from vidmine_db.web.layout import lay_out
from vidmine_db.web.pages.graphs import nearest
from vidmine_db.web.render import clock

vertices = st.integers(0, 40)
graphs = st.lists(st.tuples(vertices, vertices).filter(lambda it: it[0] != it[1]), max_size=70)


def components_of(edges):
    found, members = Components(edges), defaultdict(list)
    for vertex in {end for edge in edges for end in edge}:
        members[found[vertex]].append(vertex)
    return list(members.values())


@given(graphs, st.floats(0.3, 3))
def test_vertices_never_overlap_and_each_component_has_a_frame_to_itself(edges, aspect):
    components = components_of(edges)
    layout = lay_out(components, edges, aspect)
    assert all(abs(a - b) >= 0.999 for a, b in combinations(layout.points.values(), 2))
    framed = [
        {v for v, at in layout.points.items() if x < at.real < x + w and y < at.imag < y + h}
        for x, y, w, h in layout.frames
    ]
    assert sorted(map(sorted, framed)) == sorted(map(sorted, components))
    for (x, y, w, h), (x2, y2, w2, h2) in combinations(layout.frames, 2):
        assert x + w < x2 or x2 + w2 < x or y + h < y2 or y2 + h2 < y


def test_two_cliques_with_one_bridge_are_drawn_apart():
    edges = [*combinations(range(6), 2), *combinations(range(6, 12), 2), (0, 6)]
    points = lay_out([range(12)], edges, 1).points
    across = sorted(points, key=lambda vertex: points[vertex].real)
    assert set(across[:6]) in ({*range(6)}, {*range(6, 12)})


@given(graphs, st.integers(1, 45))
def test_a_graph_that_is_too_large_loses_its_outskirts_and_does_not_fall_apart(edges, most):
    whole, kept = components_of(edges), set(nearest(edges, most))
    assert len(kept) == min(most, sum(map(len, whole)))
    left = components_of([edge for edge in edges if kept.issuperset(edge)])
    assert all(sum(part[0] in component for part in left) <= 1 for component in whole)
    shares = [(len(kept.intersection(component)), len(component)) for component in whole]
    assert all(share == size or share >= max(shares)[0] - 1 for share, size in shares)


@given(
    st.dictionaries(st.dates(), st.integers(1, 99), min_size=1),
    st.none() | st.dates(),
    st.none() | st.dates(),
)
def test_a_chart_counts_each_video_in_the_bar_of_its_day(counts, since, until):
    drawn = chart(({"day": day, "videos": n} for day, n in counts.items()), since, until)
    bars = drawn.bars
    assert len(bars) <= MOST_BARS
    assert all((after.first - before.last).days == 1 for before, after in pairwise(bars))
    assert drawn.earlier + sum(bar.videos for bar in bars) + drawn.later == sum(counts.values())
    assert drawn.wider[0] <= bars[0].first <= bars[-1].last <= drawn.wider[1]
    for bar in bars:
        assert bar.videos == sum(n for day, n in counts.items() if bar.first <= day <= bar.last)


def test_a_chart_leaves_off_a_stray_date_and_zooms_to_the_chosen_days():
    days = [{"day": date(2025, month, 3), "videos": 5} for month in range(1, 13)]
    days.append({"day": date(1970, 1, 1), "videos": 1})
    year = chart(days)
    assert (year.bars[0].first, year.days_a_bar, year.earlier) == (date(2025, 1, 3), 7, 1)
    march = chart(days, date(2025, 3, 1), date(2025, 3, 31))
    assert (len(march.bars), march.earlier, march.later) == (31, 11, 45)


def test_undated_videos_make_no_chart():
    assert chart([{"day": None, "videos": 3}]) is None
    assert chart([{"day": date(2025, 3, 1), "videos": 3}]).peak == 3


def test_time_codes_are_written_as_players_write_them():
    assert [clock(seconds) for seconds in (0, 59.6, 3725)] == ["0:00", "1:00", "1:02:05"]
