"""The three graphs, compilations, boilerplate and versions, on planted links."""

import io
import json
from xml.etree import ElementTree

import pytest

from vidmine_db.errors import UsageError
from vidmine_db.formats.results import graph_files as formats
from vidmine_db.pipeline.graphs.stages import GRAPHS

OPENING, ADVERT = (90, 0, 6), (91, 0, 5)
COMPILATIONS = "SELECT video_id FROM vidmine.compilations"


def add_compilation(planted):
    planted.add("a", (1, 0, 10))
    planted.add("b", (2, 0, 8))
    planted.add("both", (1, 0, 10), (2, 0, 8))


def test_overlapping_sequences_are_one_vertex_and_touching_ones_are_two(planted):
    long = planted.add("long", (1, 0, 60))
    for name, start, end in (("x", 0, 10), ("y", 6, 20), ("z", 20, 30)):
        planted.add(name, (1, start, end))
    query = f"SELECT start_seconds, end_seconds FROM vidmine.sequences WHERE video_id = {long}"
    assert sorted(planted.rows(query)) == [(0, 20), (20, 30)]
    count = "SELECT count(DISTINCT component_id) FROM vidmine.{}"
    assert planted.rows(count.format("sequence_graph")) == [(2,)]
    assert planted.rows(count.format("video_graph")) == [(1,)]


def test_a_compilation_holds_its_parts_and_swallows_none(planted):
    add_compilation(planted)
    contained = planted.pairs("SELECT video_id, container_id FROM vidmine.containment")
    assert contained == {("a", "both"), ("b", "both")}
    assert planted.dropped() == {}
    assert planted.versions() == []
    assert planted.keywords_pass() == {("a", "both"), ("b", "both")}
    parts = planted.collection.compilations("a.mp4")
    assert [(p.position, p.title, p.start_seconds, p.end_seconds) for p in parts] == [
        (1, "a", 0, 10),
        (2, "b", 10, 18),
    ]


def test_a_part_that_is_nearly_all_of_a_compilation_is_no_version_of_it(planted):
    planted.add("a", (1, 0, 60))
    planted.add("b", (2, 0, 4))
    planted.add("both", (1, 0, 60), (2, 0, 4))
    assert planted.versions() == []
    assert planted.dropped() == {}


def test_a_copy_of_a_compilation_is_one_even_without_links_to_all_parts(planted):
    add_compilation(planted)
    planted.add("copy", (1, 0, 10), (2, 0, 8), detail=40, linked=False)
    planted.link("both", "copy")
    planted.link("a", "copy")
    assert planted.versions() == [["both", "copy"]]
    assert planted.dropped() == {"copy": "both"}
    assert {("both", "copy"), ("a", "copy")} <= planted.keywords_pass()
    assert ("copy", "a") not in planted.keywords_pass()


def test_an_original_with_two_excerpts_is_no_compilation(planted):
    planted.add("original", (1, 0, 20))
    planted.add("head", (1, 0, 10))
    planted.add("tail", (1, 10, 20))
    assert planted.pairs(COMPILATIONS) == set()
    assert planted.dropped() == {"head": "original", "tail": "original"}
    assert planted.versions() == [["head", "original", "tail"]]
    assert ("original", "tail") in planted.keywords_pass()


def test_a_recut_is_a_version_and_neither_a_compilation_nor_a_duplicate(planted):
    planted.add("original", (1, 0, 30))
    planted.add("recut", (1, 20, 30), (1, 0, 10), (1, 10.5, 20))
    assert planted.pairs(COMPILATIONS) == set()
    assert planted.versions() == [["original", "recut"]]
    assert planted.dropped() == {}


@pytest.mark.parametrize("own_seconds", [4, 60])
def test_episodes_with_one_opening_share_nothing_else(planted, own_seconds):
    for episode in (1, 2, 3):
        planted.add(f"e{episode}", OPENING, (episode, 0, own_seconds))
    marked = planted.rows("SELECT start_seconds, end_seconds FROM vidmine.boilerplate")
    assert marked == [(0, 6)] * 3
    assert planted.rows("SELECT boilerplate FROM vidmine.sequence_graph") == [(True,)] * 3
    assert planted.rows("SELECT FROM vidmine.video_graph") == []
    assert (planted.dropped(), planted.versions(), planted.keywords_pass()) == ({}, [], set())
    assert planted.collection.reused_sequences() == []
    assert [r.uses for r in planted.collection.reused_sequences(boilerplate=True)] == [3]


def test_two_episodes_pass_no_keywords_before_the_third_arrives(planted):
    for episode in (1, 2):
        planted.add(f"e{episode}", OPENING, (episode, 0, 8))
    assert (planted.versions(), planted.keywords_pass()) == ([], set())


def test_copies_of_an_episode_and_of_its_opening_are_still_copies(planted):
    for episode in (1, 2, 3):
        planted.add(f"e{episode}", OPENING, (episode, 0, 20))
    planted.add("e1 again", OPENING, (1, 0, 20), detail=40)
    planted.add("ident", OPENING)
    planted.add("ident again", OPENING, detail=40)
    assert planted.dropped() == {"e1 again": "e1", "ident again": "ident"}
    assert planted.versions() == [["e1", "e1 again"], ["ident", "ident again"]]
    assert len(planted.keywords_pass()) == 4


def test_copies_of_a_video_that_is_mostly_boilerplate_are_still_copies(planted):
    for number in (2, 3, 4):
        planted.add(f"opens {number}", OPENING, (number, 0, 20))
        planted.add(f"closes {number}", (number, 40, 60), ADVERT)
    for name in ("short", "short again"):
        planted.add(name, OPENING, (1, 0, 1), ADVERT)
    assert planted.versions() == [["short", "short again"]]


def test_copies_of_one_episode_do_not_make_its_opening_recur(planted):
    for name in ("x", "y", "z"):
        planted.add(name, OPENING, (1, 0, 20))
    planted.add("other", OPENING, (2, 0, 20))
    assert planted.rows("SELECT FROM vidmine.boilerplate") == []


def test_an_advert_in_mid_programme_makes_no_compilation(planted):
    for show in (1, 2, 3):
        planted.add(f"s{show}", OPENING, (show, 0, 10 * show), ADVERT, (show, 40, 70))
    assert planted.rows("SELECT count(DISTINCT passage_id), count(*) FROM vidmine.boilerplate") == [
        (2, 6)
    ]
    assert planted.pairs(COMPILATIONS) == set()


def test_a_clip_that_many_compilations_pick_is_the_most_reused(planted):
    planted.add("goal", (9, 0, 8))
    for other in (1, 2, 3):
        planted.add(f"clip{other}", (other, 0, 10))
        planted.add(f"best{other}", (9, 0, 8), (other, 0, 10))
    assert planted.rows("SELECT FROM vidmine.boilerplate") == []
    top, second, *_ = planted.collection.reused_sequences()
    assert (top.title, top.uses, top.seconds, second.uses) == ("goal", 4, 8, 2)


def test_an_excerpt_of_two_videos_does_not_tie_them_together(planted):
    planted.add("early", (1, 0, 20))
    planted.add("late", (1, 14, 40))
    planted.add("between", (1, 14, 20))
    assert planted.versions() == [["between", "early"]]


def test_keywords_pass_by_the_share_of_footage_in_common(planted):
    planted.add("long", (1, 0, 40))
    planted.add("part", (1, 10, 20))
    assert planted.rows("SELECT share FROM vidmine_data.copy_edges") == [(0.25,), (0.25,)]


def test_a_new_video_changes_only_rows_of_its_own_component(planted):
    add_compilation(planted)
    planted.add("x", (5, 0, 10))
    planted.add("y", (5, 0, 10), detail=40)
    stamps = "SELECT xmin::text, video_id, source_id FROM vidmine_data.copy_edges"
    before = set(planted.rows(stamps))
    planted.add("z", (5, 0, 10), detail=30)
    due = planted.conn.execute("SELECT item FROM vidmine_data.due_marks WHERE stage = 'graphs'")
    assert {content for (content,) in due} == {planted.contents[name] for name in "xyz"}
    assert before < set(planted.rows(stamps))
    assert GRAPHS.pending(planted.conn) == []


def test_removing_a_video_splits_its_component(planted):
    add_compilation(planted)
    planted.add("a2", (1, 0, 10))
    planted.add("b2", (2, 0, 8))
    count = "SELECT count(DISTINCT component_id) FROM vidmine.video_graph"
    assert planted.rows(count) == [(1,)]
    planted.collection.remove("both.mp4")
    assert planted.rows(count) == [(2,)]


def test_a_video_whose_file_no_longer_decodes_leaves_the_graphs(planted):
    add_compilation(planted)
    assert len(planted.rows("SELECT FROM vidmine.sequences")) == 4
    planted.conn.execute(
        "UPDATE vidmine_data.videos SET content_id = NULL, status = 'failed' WHERE title = 'both'"
    )
    assert planted.rows("SELECT FROM vidmine.sequences") == []


def test_the_graph_of_some_videos_has_its_own_components(planted):
    add_compilation(planted)
    planted.add("a2", (1, 0, 10))
    planted.add("b2", (2, 0, 8))
    planted.rows("SELECT")
    graph = planted.collection.graph
    between = graph("videos", ["a.mp4", "a2.mp4", planted.ids["b"], planted.ids["b2"]])
    assert len({vertex.component_id for vertex in between.vertices}) == len(between.edges) == 2
    assert graph("videos", ["a.mp4"], around=True) == graph("videos")
    assert [v.title for v in graph("sequences", ["b.mp4"], around=True).vertices] == [
        "b",
        "both",
        "b2",
    ]
    assert graph("containment", []).edges == ()
    with pytest.raises(UsageError, match="one of sequences"):
        graph("pie")


def test_titles_stay_text_in_both_formats(planted, vidmine):
    add_compilation(planted)
    title = '<b>&"]]>\x1b[31m\uffff 航天'
    planted.rows("SELECT")
    planted.conn.execute("UPDATE vidmine_data.videos SET title = %s WHERE title = 'a'", [title])
    written = vidmine("--database", planted.collection.url, "graph", "--kind", "containment").stdout
    graph = ElementTree.fromstring(written).find("{*}graph")
    assert graph.get("edgedefault") == "directed"
    assert (len(graph.findall("{*}node")), len(graph.findall("{*}edge"))) == (3, 2)
    assert graph.findtext("{*}node/{*}data[@key='node_title']") == '<b>&"]]>\ufffd[31m\ufffd 航天'

    graph = planted.collection.graph("sequences")
    rows = [vars(it) for it in graph.vertices], [vars(it) for it in graph.edges]
    formats.write_json(*rows, out := io.StringIO(), kind=graph.kind, directed=graph.directed)
    assert "\x1b" not in out.getvalue()
    loaded = json.loads(out.getvalue())
    assert loaded["nodes"][0]["title"] == title
    assert {edge["source"] for edge in loaded["edges"]} < {node["id"] for node in loaded["nodes"]}


def test_excerpts_that_end_near_cuts_of_their_source_make_no_compilation(planted):
    planted.add("film", (1, 0, 10), (2, 0, 6), (3, 0, 10))
    planted.add("head", (1, 0, 9.5))
    planted.add("tail", (3, 0.5, 10))
    assert planted.pairs(COMPILATIONS) == set()


def test_a_part_of_an_original_is_no_compilation_where_excerpts_end_at_its_cuts(planted):
    planted.add("film", (1, 0, 20), (2, 0, 6), (3, 0, 20))
    planted.add("head", (1, 0, 20))
    planted.add("tail", (3, 0, 20))
    planted.add("middle", (1, 12, 20), (2, 0, 6), (3, 0, 8))
    planted.add("other middle", (1, 15, 20), (2, 0, 4))
    assert planted.pairs(COMPILATIONS) == set()


@pytest.mark.parametrize(("copies", "found"), [(1, {("odd",)}), (2, set())])
def test_copies_that_show_no_cut_outvote_one_that_seems_to(planted, copies, found):
    planted.add("odd", (1, 0, 10), (2, 0, 8))
    for name in ("a", "b", "copy0", "copy1")[: 2 + copies]:
        planted.add(name, {"a": (1, 0, 10), "b": (2, 0, 8)}.get(name, (3, 0, 18)))
        if name.startswith("copy"):
            for other in ("odd", "a", "b"):
                planted.link(other, name, planted.shots["odd"])
    assert planted.pairs(COMPILATIONS) == found
