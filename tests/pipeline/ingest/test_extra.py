"""All that an export says is stored, whether it comes from a file or from Python."""

import sys
from datetime import UTC, datetime

import pytest

from tests.formats.metadata.samples import as_lines, save, stored
from vidmine_db.errors import UsageError
from vidmine_db.formats.metadata import limits

ROWS = [
    {"id": 7231600000000000001, "title": "One", "tags": ["x", "y"], "views": 12, "code": "007",
     "published_at": datetime(2024, 3, 5, tzinfo=UTC), "owner": {"name": "Ann", "fans": 3}},
    {"id": 7231600000000000002, "title": "Two", "tags": [], "views": None, "code": None,
     "published_at": None, "owner": None},
]  # fmt: skip
FIELDS = "external_id, title, tags, channel, published_at, extra::text"
STORED = [
    ("7231600000000000001", "One", ["x", "y"], "Ann", ROWS[0]["published_at"],
     '{"code": "007", "owner": {"fans": 3}, "views": 12}'),
    ("7231600000000000002", "Two", [], None, None, "{}"),
]  # fmt: skip


def test_other_columns_are_merged_as_fields_are(conn, load):
    load(a="id,title,description,Views,Code\nv,One,About it,10,007\nv,One,,20,\n")
    (added_at,) = stored(conn, "added_at")
    assert load(b=as_lines({"id": "v", "likes": 3, "Code": None})).updated == 1
    assert stored(conn, "description, extra, (extra->>'Views')::bigint, added_at") == [
        ("About it", {"Views": "20", "Code": "007", "likes": 3}, 20, added_at)
    ]


def test_a_file_inherits_all_that_its_row_said(collection, load, tmp_path):
    collection.add(save(tmp_path / "a [a6EWIh2D1Nx].mp4", "a"))
    load(a="id,title,description,views\na6EWIh2D1Nx,One,About it,10\n")
    collection.add(save(tmp_path / "b [a6EWIh2D1Nx].webm", "bb"))
    assert stored(collection.conn, "description, extra") == [("About it", {"views": "10"})] * 2


def test_the_true_count_of_failures(collection, load):
    load(a="title,channel\nOne,C\n" + ",C\n" * (limits.MAX_PROBLEMS + 500))
    assert sum(failure.count for failure in collection.failures()) == 1_500


@pytest.mark.parametrize("kind", ["list", "generator", "pandas", "polars", "pyarrow", "parquet"])
def test_rows_from_python_and_parquet(collection, tmp_path, kind):
    pandas, polars, arrow = map(pytest.importorskip, ("pandas", "polars", "pyarrow"))
    polars.DataFrame(ROWS).write_parquet(tmp_path / "a.parquet")
    given = {
        "list": ROWS,
        "generator": (row for row in ROWS),
        "pandas": pandas.DataFrame(ROWS).set_index("id"),
        "polars": polars.DataFrame(ROWS),
        "pyarrow": arrow.Table.from_pylist(ROWS),
        "parquet": tmp_path,
    }[kind]
    added = collection.add(given)
    assert (added.problems, stored(collection.conn, FIELDS)) == ((), STORED)


def test_bad_rows_from_python(collection, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    save(tmp_path / "a.mp4", "a")
    assert collection.add(row for row in ()).new == 0
    with pytest.raises(UsageError, match="Row 2 must be a dictionary"):
        collection.add([{"title": "One"}, "Two"])
    rows = [
        {"path": tmp_path / "a.mp4", "date": "01/02/2024"},
        {"path": "b.mp4", "date": "25/02/2024"},
    ]
    (problem,) = collection.add(iter([*rows, {"date": "2024-01-01"}])).refused
    assert problem.line == 3
    assert stored(collection.conn, "status, extract(month FROM published_at)") == [
        ("pending", 2),
        ("missing", 2),
    ]


def test_parquet_that_cannot_be_read(collection, tmp_path, monkeypatch):
    pytest.importorskip("pyarrow")
    path = save(tmp_path / "a.parquet", b"PAR1 and no more")
    assert "cut short" in collection.add(path).refused[0].cause
    monkeypatch.setitem(sys.modules, "pyarrow", None)
    assert "pip install" in collection.add(path).refused[0].cause


def test_results_become_frames(collection):
    pytest.importorskip("pandas"), pytest.importorskip("polars")
    collection.add(ROWS)
    query = "SELECT *, nullif(external_id::bigint, 7231600000000000002) AS big FROM vidmine.videos"
    answer = collection.sql(f"{query} ORDER BY id")
    for frame in (answer.to_pandas(), answer.to_polars()):
        assert (list(frame.columns), list(frame["title"])) == (answer.columns, ["One", "Two"])
        assert frame["big"][0] == 7231600000000000001
    empty = collection.sql(f"{query} WHERE false")
    assert empty.to_pandas().shape == empty.to_polars().shape == (0, len(answer.columns))
