import csv
import io
import json
import unicodedata

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from vidmine_db.formats.results import export

HOSTILE = "=1+1 \x1b[2J\x9b\x07 [bold]<script>'; --\r\n视频"


def written(write, *row):
    out = io.StringIO()
    write(out, [f"c{index}" for index in range(len(row))], [row])
    return out.getvalue()


def controls(text):
    return {character for character in text if unicodedata.category(character) == "Cc"}


@given(st.text())
@example(HOSTILE)
def test_json_keeps_text_exactly_and_holds_no_control_character(text):
    output = written(export.write_json, text)
    assert json.loads(output) == [{"c0": text}]
    assert controls(output) <= {"\n"}


@given(st.text(alphabet="=+-@ \t\r\n\x1b,\"'a视"))
@example(HOSTILE)
def test_no_csv_cell_is_a_formula(text):
    output = written(export.write_csv, text, -1.5)
    _, (cell, number) = csv.reader(io.StringIO(output, newline=""))
    assert not cell.lstrip().startswith(("=", "+", "-", "@"))
    assert number == "-1.5"
    assert output.startswith("\ufeff")
    assert controls(output) <= {"\n", "\t"}


@pytest.mark.parametrize("form", ["table", "csv", "json"])
def test_a_title_stays_text_in_every_format(collection, conn, vidmine, form):
    conn.execute("CREATE TABLE titles (title text)")
    conn.execute("INSERT INTO titles VALUES (%s)", [HOSTILE])
    printed = vidmine("--database", collection.url, "sql", "TABLE titles", "--format", form).stdout
    assert "[bold]<script>'; --" in printed
    assert "视频" in printed
    assert controls(printed) == {"\n"}


def test_json_has_numbers_and_booleans_as_such(collection, vidmine):
    query = (
        "SELECT sum(2::int8) a, 0.5 b, true c, 'NaN'::real d, '{x}'::text[] e, date '2020-01-02' f"
    )
    printed = vidmine("--database", collection.url, "sql", query, "--format", "json").stdout
    assert json.loads(printed) == [
        {"a": 2, "b": 0.5, "c": True, "d": None, "e": ["x"], "f": "2020-01-02"}
    ]
