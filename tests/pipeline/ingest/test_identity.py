"""One rule says which video a row speaks of, and nothing is overwritten unasked."""

import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.formats.metadata.samples import as_lines, row_versions, save, save_workbook, stored
from vidmine_db.pipeline.ingest.catalog import add

ID = "a6EWIh2D1Nx"


def numbered(titles, first=1):
    return "id,title,tags\n" + "".join(f"{n},{it},{it}\n" for n, it in enumerate(titles, first))


def test_the_size_of_a_file_does_not_change_what_its_ids_mean(conn, load):
    titles = [f"Clip {letter}" for letter in "abcdefghijkl"]
    load(a=numbered(titles[:5], 50_000))
    load(b=numbered(titles, 50_000))
    load(c=numbered(["Corrected", titles[4]], 50_003))
    assert stored(conn, "title") == [*titles[:3], "Corrected", *titles[4:]]


def test_a_list_that_is_rewritten_with_other_videos(conn, load):
    monday, tuesday = ["Cats", "Dogs", "Owls"], ["Rain", "Snow", "Hail", "Fog"]
    load(a=numbered(monday))
    before = row_versions(conn)[:2]
    (problem,) = load(a=numbered(tuesday)).refused
    assert "3 videos into others, such as id 1 from 'Cats' into 'Rain'" in problem.cause
    assert "--ids same" in problem.cause and "--ids separate" in problem.cause
    assert row_versions(conn)[:2] == before

    assert load(a=numbered(tuesday), ids="separate").new == 4
    # Each list is known again by its titles, under any name, also once it is edited or grows.
    assert not load(b=numbered(["Rain", "Sleet", "Hail", "Fog", "Sun"])).problems
    assert not load(c=numbered([*monday, "Bats"])).problems
    expected = [*monday, "Rain", "Sleet", "Hail", "Fog", "Sun", "Bats"]
    assert stored(conn, "title, tags") == [(title, [title]) for title in expected]
    assert load(a=numbered(["Red", "Blue", "Grey"])).refused


def test_many_videos_are_retitled_when_asked(conn, load):
    load(a=numbered(["One", "Two", "Three"]))
    assert load(a=numbered(["Un", "Deux", "Trois"]), ids="same").updated == 3
    assert stored(conn, "title") == ["Un", "Deux", "Trois"]


def test_lists_clash_within_one_import_too(conn, load, tmp_path):
    lists = {"a": numbered(["One", "Two"]), "b": numbered(["Un", "Deux"])}
    assert [it.file for it in load(**lists).refused] == [f"{tmp_path}/b.csv"]
    assert load(c="id,title\n7,Red\n8,Blue\n7,Rouge\n8,Bleu\n").refused
    sheets = {name: [["id", "title"], [5, f"{name} five"], [6, f"{name} six"]] for name in "xy"}
    book = save_workbook(tmp_path / "a.xlsx", **sheets)
    assert "sheet y" in add(conn, [book]).refused[0].cause
    assert stored(conn, "title") == ["One", "Two"]
    assert [add(conn, [book], ids=ids).new for ids in ("separate", None)] == [4, 0]


def test_a_long_id_with_its_upload_time_may_change_its_title(conn, load):
    for language in ("English", "Chinese"):
        rows = "".join(f"{ID}{n},{language} {n},2024-03-15 10:0{n}\n" for n in range(5))
        assert not load(a=f"id,title,date\n{rows}").problems
    assert stored(conn, "title") == [f"Chinese {n}" for n in range(5)]


def test_numbered_rows_with_files_of_their_own(conn, load, tmp_path):
    for name in "abcd":
        save(tmp_path / f"{name}.mp4", name)
    load(
        x="id,title,path\n1,Ant,a.mp4\n2,Bee,b.mp4\n", y="id,title,path\n1,Cow,c.mp4\n2,Doe,d.mp4\n"
    )
    load(z="id,title,tags\n1,Cow,farm\n")
    assert stored(conn, "title, tags") == [("Ant", []), ("Bee", []), ("Cow", ["farm"]), ("Doe", [])]


def test_an_id_holds_within_its_site(conn, load):
    rows = [
        {"id": id_, "title": title, "extractor": "generic", "webpage_url": f"https://{host}/{id_}"}
        for id_, title, host in [
            ("master", "Parking", "town.example"),
            ("master", "Glaciers", "school.example"),
            ("483920", "Pottery", "a.example"),
            ("483920", "Fireworks", "www.b.example"),
            ("master", "Volcanoes", "school.example/2"),
        ]
    ]
    # This is what a release that knew no sites left of them.
    load(a="id,title\nmaster,Glaciers\n483920,Fireworks\n")
    load(b=as_lines(*rows))
    load(c="id,title,platform\n483920,Clay,A\n")
    assert stored(conn, "title, site") == [
        ("Glaciers", "school.example"),
        ("Fireworks", "b.example"),
        ("Parking", "town.example"),
        ("Clay", "a.example"),
        ("Volcanoes", "school.example/2"),
    ]


def test_a_row_that_shows_no_site_meets_one_that_does(conn, load):
    load(a=f"video_id,title\n{ID},Old\n7,Mine\n")
    load(b=f"url,title\nhttps://youtu.be/{ID},New\n", c="id,title,site\n7,Theirs,tube.example\n")
    load(d=f"id,views\n{ID},12\n")
    assert stored(conn, "title, site, extra->>'views'") == [
        ("New", "youtube.com", "12"),
        ("Mine", None, None),
        ("Theirs", "tube.example", None),
    ]


def test_parts_of_an_upload_are_videos(conn, load, tmp_path):
    page = "https://www.bilibili.com/video/BV1aa411b7cD"
    load(a=f"视频链接,标题\n{page}?p=1,向量\n{page}?p=2,矩阵\n{page}/?p=3,行列式\n")
    load(b=f"bvid,url,views\nBV1aa411b7cD,{page}?p=2,9\n")
    add(conn, [save(tmp_path / f"x [BV1aa411b7cD_p{n}].mp4", str(n)) for n in (3, 4)])
    assert stored(conn, "external_id, extra->>'views', path IS NOT NULL") == [
        ("BV1aa411b7cD", None, False),
        ("BV1aa411b7cD_p2", "9", False),
        ("BV1aa411b7cD_p3", None, True),
        (None, None, True),
    ]


@pytest.mark.parametrize("together", [True, False])
def test_a_placeholder_replaces_nothing(conn, load, together):
    gone = {"description": "This video is unavailable.", "views": 0}
    files = {
        "a": as_lines({"id": "a", "title": "Viaduct", "views": 5}, {"id": "b", "title": "Sleeper"}),
        "b": as_lines(
            {"id": "a", "title": "Private video", **gone},
            {"id": "b", "title": "[Deleted video]"},
            {"id": "c", "title": "Private video"},
            {"id": "d", "title": "Private video"},
        ),
        "c": as_lines({"id": "c", "title": "Back again"}),
    }
    for batch in [files] if together else [{name: text} for name, text in files.items()]:
        load(**batch)
    assert sorted(stored(conn, "external_id, title, description, extra")) == [
        ("a", "Viaduct", None, {"views": 5}),
        ("b", "Sleeper", None, {}),
        ("c", "Back again", None, {}),
        ("d", "Private video", None, {}),
    ]


def test_videos_that_were_read_without_their_ids_get_them(conn, load):
    load(a="title\nGate\nChisel\n", b="url,title\nhttps://tok.example/video/6911000001,Bread\n")
    rows = f"{ID}1,Gate,2024-09-27\n{ID}2,Chisel,2023-08-08\n{ID}3,Chisel,2025-01-03\n"
    assert load(a=f"id,title,date\n{rows}6911000001,Bread,\n").new == 1
    assert load(b="url,title\nhttps://tok.example/video/6911000001,Bread\n").new == 0
    assert stored(conn, "external_id") == [f"{ID}1", f"{ID}2", "6911000001", f"{ID}3"]


def test_lists_whose_ids_an_earlier_release_took_for_row_numbers(conn, load):
    lists = {"a": ["Cats", "Dogs", "Owls"], "b": ["Rain", "Snow", "Hail"]}
    for name, titles in lists.items():
        conn.execute(
            "INSERT INTO vidmine_data.videos (key, external_id, title)"
            " SELECT 'row:' || %s || ':' || n, n, title"
            " FROM unnest(%s::text[]) WITH ORDINALITY AS t (title, n)",
            [name * 24, titles],
        )
    added = load(a=numbered(lists["a"]), b=numbered(["Rain", "Sleet", "Hail"]))
    assert (added.new, added.updated) == (0, 6)
    assert stored(conn, "title") == [*lists["a"], "Rain", "Sleet", "Hail"]


VIDEOS = st.lists(
    st.tuples(
        st.sampled_from([*map(str, range(1, 13)), "50000", "007", ID, None]),
        st.sampled_from(["a.example", "b.example", None]),
    ),
    min_size=1,
    max_size=14,
    # Without a site, a long id is the same video on any.
    unique_by=lambda video: ID if video[0] == ID else video,
)


@settings(max_examples=25)
@given(VIDEOS, st.data())
def test_split_grown_shuffled_or_repeated_an_export_gives_the_same_videos(
    conn, tmp_path, videos, data
):
    rows = [
        {"id": id_, "site": site, "title": f"Clip {n}", "views": n}
        for n, (id_, site) in enumerate(videos)
    ]
    pieces = data.draw(st.lists(st.lists(st.sampled_from(rows), min_size=1), max_size=3))
    rest = [row for row in rows if not any(row in piece for piece in pieces)]
    pieces = data.draw(st.permutations([*pieces, rest] if rest else pieces))
    with conn.transaction(force_rollback=True):
        waiting = []
        for number, piece in enumerate(pieces):
            waiting.append(save(tmp_path / f"{number}.json", json.dumps(piece)))
            if number == len(pieces) - 1 or data.draw(st.booleans()):
                assert not add(conn, waiting).problems
                waiting = []
        found = stored(conn, "title, external_id, site, extra->'views'")
        assert sorted(found) == sorted((r["title"], r["id"], r["site"], r["views"]) for r in rows)
