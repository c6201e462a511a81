"""What to keep, on planted links and comparisons."""

from itertools import combinations, permutations

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.pipeline.graphs.planted import Planted
from vidmine_db.algorithms.duplicates.candidates import Candidates, Content, PlainCopy, ReadyFile
from vidmine_db.algorithms.duplicates.keeping import Adviser
from vidmine_db.algorithms.duplicates.outcomes import Finding, Outcome, shortfall
from vidmine_db.errors import UsageError

CLIP = (1, 0, 12)
DROPPED = "SELECT video_id FROM vidmine.duplicates WHERE NOT keep"


def advice(planted):
    planted.compare()
    query = (
        "SELECT title, advice, reason FROM vidmine.duplicates JOIN vidmine.videos ON id = video_id"
    )
    return {title: (advice, reason) for title, advice, reason in planted.rows(query)}


def test_an_original_covers_its_plain_copies_but_only_once_they_are_compared(planted):
    planted.add("large", CLIP, detail=40, width=1280, height=720, size=5000)
    planted.add("excerpt", (1, 3.3, 9.3), size=400, published="2020-05-01")
    planted.add("original", CLIP, published="2021-01-01")
    planted.add("small", CLIP, detail=40, width=320, height=180, size=200)
    planted.add("logo", CLIP, detail=90, mark="logo")
    assert planted.rows("SELECT DISTINCT advice, keep FROM vidmine.duplicates") == [
        ("review", True)
    ]
    assert advice(planted) == {
        "original": ("keep", "holds all that the dropped files do"),
        "excerpt": ("drop", "excerpt"),
        "large": ("drop", "enlargement, with no more detail"),
        "small": ("drop", "smaller copy"),
        "logo": ("review", "shows something else, at 0:03.0"),
    }
    totals = "SELECT videos, bytes_freed, earliest_id, to_review FROM vidmine.duplicate_groups"
    assert planted.rows(totals) == [(5, 5600, planted.ids["excerpt"], 1)]
    starts = planted.rows("SELECT covered_from FROM vidmine.duplicates WHERE reason = 'excerpt'")
    assert starts == [(pytest.approx(3.3, abs=0.05),)]


def test_equal_bytes_need_no_comparison_and_go_with_their_twin(planted):
    planted.add("clip", CLIP)
    twin = planted.add("logo", CLIP, detail=40, mark="logo")
    planted.twin("logo (1)", of="logo")
    covers = "SELECT video_id, covered_by FROM vidmine.duplicates WHERE NOT keep"
    assert dict(planted.pairs(covers)) == {"logo (1)": "logo"} == planted.dropped()
    planted.conn.execute("UPDATE vidmine_data.videos SET status = 'missing' WHERE id = %s", [twin])
    assert planted.conn.execute(DROPPED).fetchall() == []


@pytest.mark.parametrize("link", [{"shown": (0.7, 1)}, {"mirrored": True}, {"speed": 1.1}], ids=str)
def test_a_copy_that_is_linked_with_an_edit_is_not_even_compared(planted, link):
    planted.add("original", CLIP)
    planted.add("altered", CLIP, detail=90, linked=False)
    planted.link("original", "altered", **link)
    assert advice(planted) == {}
    assert planted.versions() == [["altered", "original"]]


@pytest.mark.parametrize("link", [{"shown": (0.85, 1)}, {"angle": 2}, {"speed": 0.95}], ids=str)
def test_a_link_that_is_a_little_off_leaves_it_to_the_comparison(planted, link):
    planted.add("original", CLIP)
    planted.add("poor", CLIP, detail=30, linked=False)
    planted.link("original", "poor", **link)
    assert planted.dropped() == {"poor": "original"}


def test_a_choice_outranks_the_comparison_and_outlives_removal(planted):
    a, b = planted.add("a", CLIP), planted.add("b", CLIP, detail=40, mark="logo")
    planted.add("small", CLIP, detail=30)
    assert planted.dropped() == {"small": "a"}
    choose = planted.collection.choose
    choose(a, b, "a")
    assert planted.dropped() == {"small": "a", "b": "a"}
    choose(a, b, "both")
    assert advice(planted)["b"] == ("keep", "chosen to be kept")
    choose(a, "small.mp4", "both")
    assert planted.dropped() == {}
    choose(a, "small.mp4", "undo")
    choose(a, b, "b")
    assert planted.dropped() == {"a": "b"}
    planted.collection.remove(b)
    del planted.shots["b"]
    planted.add("b", CLIP, detail=40, mark="logo")
    assert planted.dropped() == {"a": "b"}
    with pytest.raises(UsageError, match="keeper and another"):
        choose(a, planted.add("unrelated", (2, 0, 5)), "a")


@pytest.mark.parametrize(
    ("folder", "verdict"),
    [
        *(
            (it, "drop")
            for it in ("@Recycle", "$RECYCLE.BIN/S-1", ".Trash-1000/files", "Downloads")
        ),
        *((it, "keep") for it in ("@Recently-Snapshot/GMT", ".zfs/snapshot/a", "Backups.backupdb")),
    ],
)
def test_the_filed_copy_is_the_keeper(planted, folder, verdict):
    planted.add("a", CLIP, folder=f"/{folder}", published="2001-01-01")
    filed = planted.twin("filed", of="a", folder="/home/anna/Videos/Family/2023/Summer")
    assert advice(planted)["a"][0] == verdict
    assert planted.rows("SELECT group_id FROM vidmine.duplicate_groups") == [(filed,)]


def test_a_better_copy_in_a_bin_replaces_nothing_and_nothing_in_a_library_is_dropped(planted):
    binned = planted.add("binned", CLIP, detail=90, folder="/nas/#recycle")
    filed = planted.add("filed", CLIP)
    planted.add("owned", CLIP, detail=30, folder="/Photos Library.photoslibrary/originals")
    planted.add("disc", (1, 0, 6), detail=30, folder="/film/VIDEO_TS")
    assert planted.dropped() == {}
    assert advice(planted)["binned"] == ("review", "is sharper; in a bin")
    with pytest.raises(UsageError, match="in a bin"):
        planted.collection.choose(filed, binned, "b")


def test_a_keeper_that_moves_into_a_bin_takes_its_advice_along_at_once(planted):
    planted.add("best", CLIP)
    planted.add("poor", CLIP, detail=30)
    assert planted.dropped() == {"poor": "best"}
    planted.conn.execute(
        "UPDATE vidmine_data.videos SET location = '/Trash/a' WHERE title = 'best'"
    )
    assert planted.conn.execute(DROPPED).fetchall() == []
    assert planted.dropped() == {}


def test_a_third_copy_does_not_make_an_altered_copy_plain(planted):
    planted.add("original", CLIP)
    planted.add("small", CLIP, detail=40, width=320, height=180)
    planted.add("cropped", CLIP, detail=90, linked=False)
    planted.link("original", "cropped", shown=(0.7, 1))
    planted.link("small", "cropped")
    assert "original" not in planted.dropped()


def test_an_excerpt_does_not_go_for_an_altered_copy_in_place_of_the_original(planted):
    planted.add("original", CLIP, detail=70)
    planted.add("small", CLIP, detail=30)
    planted.add("logo", CLIP, mark="logo")
    planted.add("excerpt", (1, 2, 8), detail=40, mark="logo", linked=False)
    planted.link("logo", "excerpt")
    planted.link("original", "excerpt", shown=(0.7, 1))
    assert planted.dropped() == {"small": "original"}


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


@settings(derandomize=True, max_examples=150, deadline=None)
@given(st.data())
def test_whatever_the_comparisons_find_a_drop_has_a_kept_file_that_holds_it(data):
    ids = range(data.draw(st.integers(2, 6)))
    contents = {it: Content(it, bytes([it]), 1, 10, 1, 1, False, False) for it in ids}
    owners = data.draw(st.lists(st.sampled_from(ids), max_size=9))
    files = [
        ReadyFile(at, it, b"%d" % at, None, 0, None, data.draw(st.sampled_from([None, "in a bin"])))
        for at, it in enumerate(owners)
    ]
    found = st.none() | st.just(Finding("something"))
    outcome = st.builds(Outcome, st.just(0), found, found, found, st.integers(-2, 2))
    outcomes = {pair: data.draw(outcome) for pair in combinations(ids, 2)}
    candidates = Candidates(contents, [PlainCopy(a, b, 0) for a, b in outcomes])
    rows = list(Adviser(contents, files, candidates, outcomes).advise())
    by_video = {row.video_id: row for row in rows}
    assert len(by_video) == len(rows)
    outcomes |= {(b, a): it.reversed() for (a, b), it in outcomes.items()}
    for row in (row for row in rows if not row.keep):
        cover = by_video[row.keeper_id if row.twin_id is None else row.twin_id]
        assert cover.keep
        assert not files[cover.video_id].unsafe
        pair = cover.content_id, row.content_id
        assert cover.content_id == row.content_id or not shortfall(outcomes[pair])


def test_a_chain_of_partial_links_drops_nothing(planted):
    for name, start in (("first", 0), ("middle", 5), ("last", 10)):
        planted.add(name, (1, start, start + 10))
    assert planted.dropped() == {}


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
def test_many_copies_make_one_group_with_few_comparisons(planted, copies, logos):
    """Half are equal files. The others link to four representatives, which may carry a logo."""
    with planted.conn.transaction():
        hubs = [f"hub{number}" for number in range(4)]
        for hub in hubs:
            planted.add(hub, (1, 0, 4), detail=70 if logos else 63, mark=logos or None)
        for number in range(copies // 2):
            name = f"copy{number}"
            detail, size = 69 - number % 9, 400 + 80 * (number % 11)
            planted.add(name, (1, 0, 4), detail=detail, size=size, linked=False)
            planted.link(hubs[number % 4], name)
        for number in range(copies // 2 - 4):
            planted.twin(f"twin{number}", of="copy7")
    dropped = planted.dropped()
    assert (len(dropped), len(set(dropped.values()))) == (copies - 1 - logos, 1 + logos)
    assert planted.compared < 4 * copies
    assert [len(group) for group in planted.versions()] == [copies]
    assert planted.rows("SELECT count(*) < 25000 FROM vidmine.video_graph") == [(True,)]
