"""A verdict shows in every view by the time that the call returns."""

import pytest

from vidmine_db.errors import UsageError

CLIP = (1, 0, 12)
VIEWS = (
    "links",
    "sequence_graph",
    "video_graph",
    "containment",
    "reused_sequences",
    "versions",
    "duplicates",
)


def views_with_rows(conn):
    return [view for view in VIEWS if conn.execute(f"SELECT FROM vidmine.{view}").fetchall()]


def judge(planted, a, b, verdict):
    planted.collection.verdict(planted.ids[a], planted.ids[b], verdict, wait=False)


@pytest.mark.parametrize("identical", [False, True])
def test_different_parts_a_pair_until_it_is_undone(planted, identical):
    planted.add("a", CLIP)
    planted.twin("b", of="a") if identical else planted.add("b", CLIP, detail=40)
    assert planted.dropped() == {"b": "a"}
    judge(planted, "b", "a", "different")
    assert views_with_rows(planted.conn) == []
    assert planted.keywords_pass() == set()
    assert planted.rows("SELECT verdict FROM vidmine.verdicts") == [("different",)]
    judge(planted, "a", "b", "undo")
    assert views_with_rows(planted.conn) == list(VIEWS)


def test_same_joins_a_pair_that_the_miner_missed(planted):
    planted.add("a", CLIP)
    planted.add("b", CLIP, detail=40, linked=False)
    judge(planted, "a", "b", "same")
    assert views_with_rows(planted.conn) == list(VIEWS)
    assert planted.dropped() == {"b": "a"}
    judge(planted, "a", "b", "different")
    assert views_with_rows(planted.conn) == []


def test_same_does_not_drop_a_video_with_other_sound(planted):
    planted.add("a", CLIP)
    planted.add("b", CLIP, detail=40, mark="dubbed", linked=False)
    judge(planted, "a", "b", "same")
    assert (planted.versions(), planted.dropped()) == ([["a", "b"]], {})


@pytest.mark.parametrize("pair", ["ab", "bc"])
def test_a_third_copy_does_not_reunite_two_that_are_different(planted, pair):
    for name, detail in zip("abc", (64, 50, 40), strict=True):
        planted.add(name, CLIP, detail=detail)
    judge(planted, *pair, "different")
    assert [len(set(pair) & set(group)) for group in planted.versions()] == [1]
    grouped = planted.pairs("SELECT group_id, video_id FROM vidmine.duplicates")
    assert len({name for _, name in grouped} & set(pair)) <= 1


def test_a_verdict_needs_two_videos_that_were_read(planted):
    planted.add("a", CLIP)
    planted.conn.execute("INSERT INTO vidmine_data.videos (title) VALUES ('only words')")
    for arguments, message in (
        ((1, 1, "same"), "one and the same"),
        ((1, 2, "same"), "no file"),
        ((1, 2, "maybe"), "same, different or undo"),
    ):
        with pytest.raises(UsageError, match=message):
            planted.collection.verdict(*arguments)


def test_keywords_follow_footage_and_verdicts(planted):
    planted.add("Volcano erupts over harbour", CLIP)
    blank = planted.add("IMG_0042", CLIP, detail=40)
    planted.add("Goalkeeper", (2, 0, 8))
    planted.add("Blooper marathon", CLIP, (2, 0, 8))
    planted.settle()
    search = planted.collection.search
    assert blank in [hit.video_id for hit in search("volcano")]
    assert [hit.title for hit in search("blooper")] == ["Blooper marathon"]
    assert [(hit.title, hit.versions) for hit in search("volcano", distinct_footage=True)] == [
        ("Volcano erupts over harbour", 2),
        ("Blooper marathon", 1),
    ]
    judge(planted, "Volcano erupts over harbour", "IMG_0042", "different")
    planted.settle()
    assert blank not in [hit.video_id for hit in search("volcano")]
