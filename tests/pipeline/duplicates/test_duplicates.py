"""What to keep, on planted links."""

from itertools import permutations

import pytest

from tests.pipeline.graphs.planted import Planted
from vidmine_db.algorithms.duplicates import keeping
from vidmine_db.errors import UsageError

CLIP = (1, 0, 12)
DROPPED = "SELECT video_id FROM vidmine.duplicates WHERE NOT keep"


def test_an_original_covers_a_smaller_copy_an_enlargement_and_an_excerpt(planted):
    planted.add("large", CLIP, detail=40, width=1280, height=720, size=5000, tune=1)
    planted.add("excerpt", (1, 3.3, 9.3), size=400, tune=1, published="2020-05-01")
    planted.add("original", CLIP, tune=1, published="2021-01-01")
    planted.add("small", CLIP, detail=40, width=320, height=180, size=200, tune=1)
    assert planted.dropped() == dict.fromkeys(["small", "large", "excerpt"], "original")
    assert [(row.keep, row.reason) for row in planted.collection.duplicates()] == [
        (True, "longest and most detail"),
        (False, "excerpt"),
        (False, "enlargement, with no more detail"),
        (False, "smaller copy"),
    ]
    assert planted.collection.duplicates([planted.ids["small"]]) == []
    (group,) = planted.collection.duplicate_groups()
    assert (group.videos, group.bytes_freed, group.earliest_id) == (4, 5600, planted.ids["excerpt"])
    assert planted.rows("SELECT * FROM vidmine.duplicate_groups") == [tuple(vars(group).values())]
    starts = planted.rows("SELECT covered_from FROM vidmine.duplicates WHERE reason = 'excerpt'")
    assert starts == [(pytest.approx(3.3, abs=0.05),)]


@pytest.mark.parametrize(
    ("facts", "link"),
    [
        pytest.param({}, {"shown": (0.7, 1)}, id="crop"),
        pytest.param({}, {"shown": (1, 0.6)}, id="framed"),
        pytest.param({}, {"mirrored": True}, id="mirror"),
        pytest.param({}, {"speed": 1.1}, id="retimed"),
        pytest.param({"logo": True}, {}, id="logo"),
        pytest.param({"tune": None}, {}, id="silent"),
        pytest.param({"tune": 2}, {}, id="dubbed"),
        pytest.param({"frame_rate": 10}, {}, id="frames dropped"),
        pytest.param({"problem": "damaged"}, {}, id="damaged"),
    ],
)
def test_an_altered_copy_replaces_nothing_however_sharp(planted, facts, link):
    planted.add("original", CLIP, tune=1)
    planted.add("altered", CLIP, **{"detail": 90, "tune": 1} | facts, linked=False)
    planted.link("original", "altered", **link)
    assert planted.dropped() == {}
    assert planted.versions() == [["altered", "original"]]


def test_an_original_is_no_excerpt_of_a_slowed_copy_whose_link_missed_the_speed(planted):
    planted.add("original", CLIP)
    planted.add("slowed", CLIP, slowed=1.04, detail=90)
    assert planted.dropped() == {}


def test_a_third_copy_does_not_make_an_altered_copy_plain(planted):
    planted.add("original", CLIP)
    planted.add("small", CLIP, detail=40, width=320, height=180)
    planted.add("cropped", CLIP, detail=90, linked=False)
    planted.link("original", "cropped", shown=(0.9, 1))
    planted.link("small", "cropped")
    assert "original" not in planted.dropped()


def test_a_sharper_excerpt_and_its_source_are_both_kept(planted):
    planted.add("source", CLIP, detail=40)
    planted.add("excerpt", (1, 2, 8))
    assert planted.dropped() == {}


@pytest.mark.parametrize(
    "shots",
    [
        pytest.param([(1, 0.5, 20)], id="half a second short"),
        pytest.param([(2, 0, 1), (1, 1, 20)], id="another first second"),
        pytest.param([(1, 0, 6), (2, 0, 1), (1, 7, 20)], id="a second replaced"),
    ],
)
def test_nothing_is_dropped_for_a_video_that_lacks_a_moment_of_it(planted, shots):
    planted.add("original", CLIP)
    planted.add("longer", *shots, detail=90)
    assert planted.dropped() == {}


def test_a_chain_of_partial_links_drops_nothing(planted):
    for name, start in (("first", 0), ("middle", 5), ("last", 10)):
        planted.add(name, (1, start, start + 10))
    assert planted.dropped() == {}


def test_tolerances_do_not_add_up_along_a_chain(planted):
    for step in range(6):
        planted.add(f"v{step}", CLIP, detail=64 * 0.98**step, published=f"202{9 - step}-01-01")
    assert planted.dropped() == {f"v{step}": "v1" for step in (0, 2, 3, 4, 5)}


def test_the_advice_is_the_same_in_any_order_of_arrival(new_collection):
    advice = []
    for names in list(permutations("abc"))[::2]:
        with new_collection() as collection:
            planted = Planted(collection)
            for name in names:
                planted.add(name, CLIP)
                planted.add(f"{name} part", (1, 2, 7))
                planted.dropped()
            planted.add(f"{names[0]}0", (2, 0, 9))
            for name in names[1:]:
                planted.twin(f"{name}0", of=f"{names[0]}0")
            advice.append(planted.dropped())
    assert advice[0] == advice[1] == advice[2]
    assert len(advice[0]) == 7
    assert advice[0]["b0"] == advice[0]["c0"] == "a0"


def test_of_equals_the_earliest_upload_is_kept(planted):
    planted.add("again", CLIP, size=9000, published="2022-01-01")
    planted.add("first", CLIP, published="2020-01-01")
    assert planted.dropped() == {"again": "first"}


def test_two_rows_that_name_one_file_are_no_duplicates(planted):
    planted.add("clip", CLIP)
    planted.twin("clip", of="clip")
    assert planted.rows("SELECT FROM vidmine.duplicates") == []


def test_protected_files_are_kept_and_win_ties(planted):
    planted.add("clip", CLIP, folder="/archive2")
    planted.twin("filed away", of="clip", folder="/archive/2020")
    planted.add("small", CLIP, detail=30, folder="/archive")
    assert planted.dropped() == {"filed away": "clip", "small": "clip"}
    planted.collection.protect("/archive/")
    assert planted.conn.execute(DROPPED).fetchall() == [(planted.ids["clip"],)]
    assert planted.dropped() == {"clip": "filed away"}
    assert planted.collection.protected_folders() == ["/archive"]
    planted.collection.protect("/archive", undo=True)
    assert len(planted.conn.execute(DROPPED).fetchall()) == 2
    with pytest.raises(UsageError, match="no folder"):
        planted.collection.protect("/archiv")


@pytest.mark.parametrize(
    "change",
    [
        "UPDATE vidmine_data.videos SET status = 'missing' WHERE title = 'best'",
        "UPDATE vidmine_data.videos SET status = 'pending' WHERE title = 'best'",
        "UPDATE vidmine_data.videos SET status = 'failed' WHERE title = 'best'",
        "UPDATE vidmine_data.videos SET content_id = 4 WHERE title = 'best'",
        "DELETE FROM vidmine_data.videos WHERE title = 'best'",
        "INSERT INTO vidmine_data.verdicts VALUES (1, 2, false), (1, 3, false)",
    ],
)
def test_advice_goes_the_moment_that_its_keeper_does(planted, change):
    for name, detail in (("best", 64), ("fair", 50), ("poor", 30)):
        planted.add(name, CLIP, detail=detail)
    planted.add("other", (2, 0, 5), problem="kept apart")
    assert planted.dropped() == {"fair": "best", "poor": "best"}
    planted.conn.execute(change)
    assert planted.conn.execute("SELECT FROM vidmine.duplicates").fetchall() == []
    assert planted.dropped()["poor"] == "fair"


@pytest.mark.parametrize(("copies", "logos"), [(2000, False), (200, True)])
def test_many_copies_make_one_group_with_few_comparisons(planted, monkeypatch, copies, logos):
    """Half are equal files. The others link to four representatives, which may carry a logo."""
    compared = []
    compare = keeping.compare
    monkeypatch.setattr(keeping, "compare", lambda *a, **k: compared.append(1) or compare(*a, **k))
    with planted.conn.transaction():
        hubs = [f"hub{number}" for number in range(4)]
        for hub in hubs:
            planted.add(hub, (1, 0, 4), detail=70 if logos else 63, logo=logos)
        for number in range(copies // 2):
            name = f"copy{number}"
            detail, size = 69 - number % 9, 400 + 80 * (number % 11)
            planted.add(name, (1, 0, 4), detail=detail, size=size, linked=False)
            planted.link(hubs[number % 4], name)
        for number in range(copies // 2 - 4):
            planted.twin(f"twin{number}", of="copy7")
    dropped = planted.dropped()
    assert (len(dropped), len(set(dropped.values()))) == (copies - 1 - logos, 1 + logos)
    assert len(compared) < 4 * copies
    assert [len(group) for group in planted.versions()] == [copies]
    assert planted.rows("SELECT count(*) < 25000 FROM vidmine.video_graph") == [(True,)]


@pytest.mark.parametrize(
    ("facts", "dropped"),
    [
        pytest.param({"detail": 64.5, "size": 400}, {"copy": "original"}, id="compressed"),
        pytest.param({"detail": 67, "size": 300}, {}, id="blocky"),
        pytest.param({"detail": 60, "size": 1700}, {}, id="bloated"),
        pytest.param({"detail": 58, "size": 1100}, {"copy": "original"}, id="softened"),
        pytest.param({"width": 1280, "height": 720}, {"copy": "original"}, id="enlarged"),
        pytest.param({"detail": 70, "width": 1280, "height": 720}, {}, id="enlarged and ringing"),
    ],
)
def test_a_copy_whose_lead_may_be_an_artefact_does_not_beat_its_original(planted, facts, dropped):
    planted.add("original", CLIP)
    planted.add("copy", CLIP, **facts)
    assert planted.dropped() == dropped
