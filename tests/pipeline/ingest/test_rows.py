"""Rows become videos, and importing again updates them."""

from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from psycopg.conninfo import make_conninfo

from tests.formats.metadata.samples import as_lines, row_versions, save, stored
from vidmine_db.db.connection import open_connection
from vidmine_db.errors import UsageError
from vidmine_db.pipeline.ingest.catalog import add


def test_importing_again_updates_and_erases_nothing(conn, load):
    assert load(a="id,title,tags,channel\nz,One,x|y,Chan\nb,Two,x,Chan\n").new == 2
    added = load(b="id,title,channel\nb,Second,\nc,Three,\nz,One,Chan\n")
    assert (added.new, added.updated) == (1, 1)
    load(c="id,tags,category\nz,[none],Music\n")
    assert stored(conn, "id, external_id, title, tags, channel, category") == [
        (1, "z", "One", [], "Chan", "Music"),
        (2, "b", "Second", ["x"], "Chan", None),
        (3, "c", "Three", [], None, None),
    ]


def test_one_video_on_several_days_and_in_several_files(conn, load):
    load(a="id,title,tags\nv,Old,x\nw,Other,\nv,New,\n", b="id,title\nv,Newest\n")
    assert stored(conn, "title, tags") == [("Newest", ["x"]), ("Other", [])]


def test_rows_without_ids(conn, load):
    load(a="title,date,tags\nNews,2024-03-15,x\nNews,2024-03-16,x\nCats,,x\nCats,,y\nCats,,x\n")
    assert len(stored(conn, "id")) == 4
    added = load(b="title,date,channel,tags\nNews,2024-03-16,Chan,z\nNews,2024-03-17,Chan,z\n")
    assert (added.new, added.updated) == (1, 1)
    assert stored(conn, "channel, tags")[:2] == [(None, ["x"]), ("Chan", ["z"])]


def test_a_match_by_title_outlives_the_arrival_of_a_namesake(conn, load):
    load(a="title,channel\nCats,C\n")
    load(b="title,tags\nCats,x\n")
    load(c="title,channel\nCats,D\n", b="title,tags\nCats,y\n")
    assert stored(conn, "channel, tags") == [("C", ["y"]), ("D", [])]


def test_damaged_ids_are_not_merged_and_can_be_mended(conn, load):
    damaged = "id,title,channel\n#NAME?,One,C\n#NAME?,Two,C\n1.2E+18,Three,C\n1.2E+18,Four,C\n"
    added = load(a=damaged)
    assert (added.new, len(added.problems), added.refused) == (4, 4, ())
    load(b="id,title,channel\n-a,One,C\n1200000000000000001,Three,C\n")
    load(a=damaged)
    assert stored(conn, "external_id") == ["-a", None, "1200000000000000001", None]


def test_numbers_that_a_site_gave_are_ids_in_every_file(conn, load):
    load(a="id,title\n78976165,Old\n007,Old\n")
    load(b="id,title\n78976165,New\n", c="id,title\n007,New\n")
    assert stored(conn, "external_id, title") == [("78976165", "New"), ("007", "New")]


def test_a_file_is_refused_whole_and_the_others_load(conn, load, tmp_path):
    late = "title,date\n" + "One,2024-03-15\n" * 30 + "Two,01/02/2024\n"
    (problem,) = load(a=late, b="title\nFine\n").refused
    assert (problem.file, stored(conn, "title")) == (f"{tmp_path}/a.csv", ["Fine"])
    add(conn, [tmp_path / "a.csv"], day_first=True)
    assert stored(conn, "published_at")[-1].month == 2


def test_problems_last_until_their_file_is_mended(conn, load):
    query = "SELECT right(path, 5), line, refused FROM vidmine_data.problems ORDER BY 1, 2"
    load(a="id,title,date\nv,One,never\nw,,\n", b="title,date\nTwo,never\n")
    assert conn.execute(query).fetchall() == [
        ("a.csv", 2, False),
        ("a.csv", 3, True),
        ("b.csv", 2, False),
    ]
    load(a="id,title\nv,One\n")
    assert conn.execute(query).fetchall() == [("b.csv", 2, False)]


def test_a_title_under_another_name(conn, load, tmp_path):
    (problem,) = load(a="id,Headline,date\nv,One,never\nw,Two,\n").refused
    assert "Headline" in problem.cause
    assert "--column title=" in problem.cause
    with pytest.raises(UsageError, match="title=Headlin"):
        add(conn, [tmp_path / "a.csv"], columns={"title": "Headlin"})
    added = add(conn, [tmp_path / "a.csv"], columns={"title": "Headline"})
    assert added.metadata[0].columns == {"id": "id", "title": "Headline", "published_at": "date"}
    assert stored(conn, "title") == ["One", "Two"]


def test_two_adds_at_once(conn, tmp_path, server_url):
    path = save(tmp_path / "a.csv", "id,title\n" + "".join(f"v{n},One\n" for n in range(2_000)))

    def run(_):
        with open_connection(make_conninfo(server_url, dbname=conn.info.dbname)) as own:
            return add(own, [path]).new

    with ThreadPoolExecutor(2) as pool:
        assert sorted(pool.map(run, range(2))) == [0, 2_000]


ROWS = st.lists(
    st.fixed_dictionaries(
        {"title": st.sampled_from(["One", "Two"])},
        optional={
            "id": st.sampled_from(["1", "2", "a6EWIh2D1Nx", "v001"]),
            "channel": st.sampled_from(["C", "D"]),
            "tags": st.sampled_from(["x", "y"]),
            "path": st.sampled_from(["a.mp4", "b [a6EWIh2D1Nx].mp4", "gone.mp4", "lost.mp4"]),
        },
    ),
    min_size=1,
    max_size=4,
)


@settings(max_examples=30)
@given(st.lists(st.lists(ROWS, min_size=1, max_size=2), min_size=1, max_size=2), st.booleans())
def test_whatever_came_before_a_repeated_add_changes_no_row(conn, tmp_path, batches, with_videos):
    videos = [save(tmp_path / name, name) for name in ("a.mp4", "b [a6EWIh2D1Nx].mp4", "v001.mp4")]
    with conn.transaction(force_rollback=True):
        for number, batch in enumerate(batches):
            paths = [
                save(tmp_path / f"{number}-{index}.jsonl", as_lines(*rows))
                for index, rows in enumerate(batch)
            ] + videos * with_videos
            add(conn, paths)
        before = row_versions(conn)
        add(conn, paths)
        assert row_versions(conn) == before
        files = [path for path in stored(conn, "path") if path]
        assert len(files) == len(set(files))
