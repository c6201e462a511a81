"""Who was first, what is boilerplate and what is reuse, and layers, on planted links."""

import json
from datetime import timedelta

import pytest

CLIP = 9, 0, 5
QUARTERS = [[x, y, x + 0.5, y + 0.5] for y in (0.0, 0.5) for x in (0.0, 0.5)]


def histories(planted, *columns):
    """For each sequence, its uploads in order."""
    planted.rows("SELECT")
    found = {}
    for row in planted.collection.provenance():
        values = tuple(getattr(row, column) for column in columns)
        found.setdefault(row.passage_id, []).append((row.title, *values) if values else row.title)
    return list(found.values())


def test_uploads_are_in_order_of_date_and_a_missing_date_is_not_early(planted):
    planted.add("undated", CLIP)
    planted.add("third", CLIP, published="2024-03-11")
    first = planted.add("first", CLIP, published="2024-03-01", channel="Witness")
    planted.twin("second", "third", published="2024-03-01 06:00")
    assert histories(planted, "rank", "delay", "first_video_id", "first_channel") == [
        [
            ("first", 1, timedelta(0), first, "Witness"),
            ("second", 2, timedelta(hours=6), first, "Witness"),
            ("third", 3, timedelta(days=10), first, "Witness"),
            ("undated", None, None, first, "Witness"),
        ]
    ]


def test_nobody_is_first_without_a_date_and_equal_dates_share_the_rank(planted):
    planted.add("a", CLIP)
    planted.add("b", CLIP)
    assert histories(planted, "rank", "first_video_id") == [[("a", None, None), ("b", None, None)]]
    planted.conn.execute("UPDATE vidmine_data.videos SET published_at = '2024-03-01'")
    assert sorted(histories(planted, "rank")[0]) == [("a", 1), ("b", 1)]


def test_the_first_is_found_through_longer_links_and_despite_missing_ones(planted):
    planted.add("film", (1, 0, 60), published="2020-01-01")
    planted.add("pirate", (2, 0, 7), (1, 0, 60), published="2021-01-01")
    planted.add("excerpt", (1, 20, 30), published="2022-01-01", linked=False)
    planted.link("pirate", "excerpt")
    assert [("film", 20), ("pirate", 27), ("excerpt", 0)] in histories(planted, "start_seconds")


def test_overlapping_excerpts_count_together_where_they_cross(planted):
    planted.add("source", (1, 0, 40), published="2020-01-01")
    for number, start in enumerate((4, 10, 16), 1):
        planted.add(f"n{number}", (1, start, start + 20), published=f"2021-01-0{number}")
    busiest, *others = histories(planted)
    assert busiest == ["source", "n1", "n2", "n3"]
    assert sorted(others) == [["source", f"n{number}"] for number in (1, 2, 3)]


def test_edits_are_told_from_the_first_upload_through_any_chain_of_links(planted):
    for year, name in enumerate(("first", "second", "third"), 2020):
        planted.add(name, (1, 0, 10), published=f"{year}-01-01", linked=False)
    planted.link("second", "first", speed=0.8, angle=-10, shown=(1, 0.6))
    planted.link("second", "third", speed=-0.8, angle=10, mirrored=True, shown=(0.6, 1))
    assert histories(planted, "edits") == [
        [
            ("first", ""),
            ("second", "turned 10°, 1.25× speed, cropped"),
            ("third", "mirrored, backwards, cropped"),
        ]
    ]


def test_a_link_to_the_first_upload_outranks_a_detour_whose_errors_add_up(planted):
    for year, name in enumerate("abcd", 2020):
        planted.add(name, CLIP, published=f"{year}-01-01", linked=False)
    for pair in ("ab", "ac", "bc", "bd", "cd"):
        planted.link(*pair, angle=5 * (pair == "bc"))
    assert histories(planted, "edits") == [[(name, "") for name in "abcd"]]


def test_a_third_video_does_not_bring_together_two_that_were_judged_different(planted):
    for year, name in enumerate("abc", 2020):
        planted.add(name, CLIP, published=f"{year}-01-01")
    planted.collection.verdict("a.mp4", "b.mp4", "different", wait=False)
    assert sorted(histories(planted)) == [["a", "c"], ["b", "c"]]


def test_a_verdict_or_a_removal_makes_another_video_first(planted):
    for year, name in enumerate("abcd", 2020):
        planted.add(name, CLIP, published=f"{year}-01-01", linked=False)
    for other in "abc":
        planted.link(other, "d")
    planted.collection.verdict("a.mp4", "d.mp4", "different", wait=False)
    assert histories(planted) == [["b", "c", "d"]]
    planted.collection.remove("b.mp4")
    assert histories(planted, "rank") == [[("c", 1), ("d", 2)]]


@pytest.mark.parametrize(
    ("before", "after", "channels", "witness", "is_boilerplate"),
    [
        pytest.param(10, 12, "ABC", "Witness", False, id="three newsrooms and a witness"),
        pytest.param(10, 12, "ABC", None, False, id="three newsrooms"),
        pytest.param(10, 12, "", None, False, id="no metadata"),
        pytest.param(3, 40, "ABC", None, False, id="their lead story"),
        pytest.param(0, 20, "ABC", "Witness", False, id="they open with the witness's clip"),
        pytest.param(10, 12, "AAA", "Witness", False, id="one newsroom and a witness"),
        pytest.param(10, 12, "AAA", None, True, id="one channel's bumper"),
        pytest.param(10, 12, "AAA", "A", True, id="which it also uploads by itself"),
        pytest.param(20, 0, "ABC", None, True, id="an app's end card"),
        pytest.param(3, 40, "", None, True, id="titles after a first scene"),
    ],
)
def test_boilerplate_belongs_to_a_channel_or_to_the_ends(
    planted, before, after, channels, witness, is_boilerplate
):
    if witness:
        planted.add("clip", CLIP, channel=witness)
    for number in range(3):
        shots = [(number, 0, before), CLIP, (number + 3, 0, after)]
        planted.add(f"n{number}", *shots, channel=channels[number : number + 1] or None)
    assert bool(planted.rows("SELECT FROM vidmine.boilerplate")) == is_boilerplate
    assert len(histories(planted)) == (not is_boilerplate)


def test_a_new_channel_decides_boilerplate_again(planted):
    for number in range(3):
        planted.add(f"n{number}", (number, 0, 10), CLIP, (number + 3, 0, 10))
    assert len(histories(planted)) == 1
    planted.conn.execute("UPDATE vidmine_data.videos SET channel = 'A'")
    assert histories(planted) == []


@pytest.mark.parametrize("boxes", [QUARTERS, [None] * 4], ids=["boxes", "as 0.1.0 stored it"])
def test_a_grid_joins_none_of_its_sources(planted, boxes):
    for name in ("grid", "grid again"):
        planted.add(name, (1, 0, 8), published="2024-12-01")
    for name, box in zip("abcd", boxes, strict=True):
        planted.add(name, (1, 0, 8), published="2024-01-01", linked=False)
        planted.link(name, "grid", shown=(1, 0.25), box_b=box)
        planted.link(name, "grid again", shown=(1, 0.25), box_b=box)
    assert planted.versions() == [["grid", "grid again"]]
    assert {to for _, to in planted.keywords_pass()} == {"grid", "grid again"}
    expected = [[name, "grid", "grid again"] for name in "abcd"] + [["grid", "grid again"]]
    assert sorted(histories(planted)) == expected
    containers = planted.pairs("SELECT container_id FROM vidmine.containment")
    assert containers == {("grid",), ("grid again",)}
    assert planted.rows("SELECT count(DISTINCT component_id) FROM vidmine.sequences") == [(5,)]


def test_a_split_screen_has_two_layers_and_a_recut_for_a_phone_is_a_version(planted):
    for name in ("left", "right", "split", "phone"):
        planted.add(name, (1, 0, 8), linked=False)
    planted.link("left", "split", shown=(1, 0.5), box_b=[0.0, 0.0, 0.5, 1.0])
    assert planted.versions() == []
    planted.link("right", "split", shown=(1, 0.5), box_b=[0.5, 0.0, 1.0, 1.0])
    planted.link("left", "phone", shown=(1, 0.3), box_b=[0.0, 0.35, 1.0, 0.65])
    assert planted.versions() == [["left", "phone"]]


def test_a_video_with_an_inset_is_a_version_of_neither_it_nor_its_backdrop(planted):
    for name in ("clip", "reaction", "backdrop"):
        planted.add(name, (1, 0, 10), linked=False)
    planted.link("clip", "reaction", shown=(1, 0.25))
    planted.link("backdrop", "reaction")
    assert planted.versions() == []
    assert planted.keywords_pass() == {("clip", "reaction"), ("backdrop", "reaction")}
    assert sorted(histories(planted)) == [["clip", "reaction"], ["reaction", "backdrop"]]


def test_the_command_lists_one_videos_sequences_in_order_of_time(planted, vidmine):
    planted.add("goal", (1, 0, 10), published="2024-03-01", channel="Sport")
    planted.add("save", (2, 0, 8))
    planted.add("best", (2, 0, 8), (1, 0, 10), published="2024-03-04")
    planted.rows("SELECT")
    command = "--database", planted.collection.url, "provenance", "best.mp4"
    done = vidmine(*command)
    assert [word for word in done.stdout.split() if word in ("first", "unknown", "+3")] == [
        *("first", "unknown"),
        *("first", "+3"),
    ]
    assert "1 video without a date could be earlier" in done.stderr
    rows = json.loads(vidmine(*command, "--limit", "1", "--format", "json").stdout)
    assert [row["title"] for row in rows] == ["best", "save"]
