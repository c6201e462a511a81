import gzip
import json
import zipfile

import pytest

from tests.formats.metadata.samples import as_lines, read, save, save_workbook
from vidmine_db.errors import UnreadableError
from vidmine_db.formats.metadata import limits


@pytest.mark.parametrize(
    ("row", "refused"),
    [
        ({"title": "x" * (limits.MAX_TITLE_CHARS + 1)}, True),
        ({"id": "x" * (limits.MAX_NAME_CHARS + 1)}, False),
        ({"tags": ["x" * (limits.MAX_NAME_CHARS + 1)]}, False),
        ({"tags": list(range(limits.MAX_TAGS + 1))}, False),
        ({"path": "x" * (limits.MAX_PATH_CHARS + 1)}, False),
    ],
)
def test_a_value_past_its_limit_is_reported_in_few_words(tmp_path, row, refused):
    text = as_lines({"title": "One", **row}, {"title": "Two"})
    rows, (problem,) = read(save(tmp_path / "a.jsonl", text))
    assert (len(rows), problem.line, problem.refused) == (2 - refused, 1, refused)
    assert "limit" in problem.cause
    assert len(problem.cause) < 150


@pytest.mark.parametrize("name", ["a.csv", "a.jsonl", "a.json"])
def test_an_endless_record(tmp_path, name):
    start = "title\n" if name == "a.csv" else '{"title": "'
    with pytest.raises(UnreadableError, match="longer than the limit"):
        read(save(tmp_path / name, start + "x" * (limits.MAX_RECORD_CHARS + 1_000)))


def test_deep_nesting(tmp_path):
    deep = '{"title": "One", "x": ' + "[" * 100_000 + "]" * 100_000 + "}"
    rows, (problem,) = read(save(tmp_path / "a.jsonl", deep + '\n{"title": "Two"}\n'))
    assert ([row.title for row in rows], problem.cause) == (["Two"], "it is nested too deeply")
    with pytest.raises(UnreadableError, match="nested too deeply"):
        read(save(tmp_path / "a.json", deep))


def test_a_file_that_unpacks_without_end(tmp_path):
    with pytest.raises(UnreadableError, match="unpacks to more than"):
        read(save(tmp_path / "a.csv.gz", gzip.compress(b"\n" * 10**6) * 1_000))


def test_a_workbook_that_unpacks_too_far(tmp_path):
    path = save_workbook(tmp_path / "a.xlsx", a=[["title"], ["One"]])
    with zipfile.ZipFile(path, "a", zipfile.ZIP_DEFLATED) as book:
        book.writestr("xl/worksheets/sheet2.xml", bytes(limits.WORKBOOK_ALLOWANCE_BYTES))
    with pytest.raises(UnreadableError, match="unpacks to more than"):
        read(path)


def test_problems_past_the_limit_are_counted(tmp_path):
    rows = [{"title": "One", "date": "never"}] * (limits.MAX_PROBLEMS + 5)
    _, problems = read(save(tmp_path / "a.json", json.dumps(rows)))
    assert len(problems) == limits.MAX_PROBLEMS + 1
    assert problems[-1].cause == "5 more values were left empty"
