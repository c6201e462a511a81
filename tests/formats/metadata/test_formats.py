import csv
import gzip
import io
import json
import lzma
from datetime import UTC, datetime

import pytest
import xlwt
from hypothesis import given
from hypothesis import strategies as st

from tests.formats.metadata.samples import as_csv, as_lines, read, save, save_workbook
from vidmine_db.errors import UnreadableError, UsageError
from vidmine_db.formats.metadata import json_files, values
from vidmine_db.formats.metadata.columns import Columns
from vidmine_db.formats.metadata.reader import MetadataReader, UnrelatedError

HEADER = ["id", "title", "tags", "published_at"]
TABLE = [
    ["007", 'Café "Zürich", live; uncut', "music|live show", "2024-03-15"],
    ["-x1", "神舟七号发射成功", "航天", "2024-01-02"],
]
OBJECTS = [dict(zip(HEADER, row, strict=True)) for row in TABLE]
CSV = as_csv([HEADER, *TABLE])
EXPECTED = [
    (id_, title, tags.split("|"), datetime.fromisoformat(day).replace(tzinfo=UTC))
    for id_, title, tags, day in TABLE
]
SAVED = {
    "plain.csv": CSV,
    "old-mac.csv": CSV.replace("\r\n", "\r").rstrip(),
    "bom.csv": CSV.encode("utf-8-sig"),
    "unicode.txt": as_csv([HEADER, *TABLE], delimiter="\t").encode("utf-16"),
    "no-bom.csv": CSV.encode("utf-16-le"),
    "semicolons.CSV": "sep=;\n" + as_csv([HEADER, *TABLE], delimiter=";"),
    "titled.csv": 'My videos, 2024\nTitle,"An export"\n\n' + CSV + ",,,\nTotal,,,\n",
    "margins.csv": as_csv([[], *(["", *row, ""] for row in [HEADER, *TABLE])]),
    "spaces.csv": as_csv([f" {cell} " for cell in row] for row in [HEADER, *TABLE]),
    "words.csv": as_csv([["Video ID", "TITLE", "Keywords", "Upload date"], *TABLE]),
    "chinese.csv": as_csv([["视频ID", "标题", "标签", "发布时间"], *TABLE]),
    "joined.csv": as_csv([HEADER, TABLE[0], HEADER, TABLE[1]]),
    "fenced.csv": f"```csv\n{CSV}```\n",
    "not-a-workbook.xls": CSV,
    "packed.csv.gz": gzip.compress(CSV.encode()),
    "lines.jsonl": as_lines(*OBJECTS),
    "lines.json": as_lines(*OBJECTS),
    "packed.jsonl.xz": lzma.compress(as_lines(*OBJECTS).encode()),
    "array.jsonl": json.dumps(OBJECTS, indent=2),
    "powershell.json": json.dumps(OBJECTS, ensure_ascii=False).encode("utf-16"),
    "jq.jsonl": "\n".join(json.dumps(row, indent=2) for row in OBJECTS),
    "reply.json": json.dumps({"code": 0, "data": {"page": 1, "list": OBJECTS}}),
    "pages.jsonl": as_lines(*({"items": [row]} for row in OBJECTS)),
    "playlist.json": json.dumps({"id": "PL1", "title": "Best of", "entries": OBJECTS}),
    "any-key.json": json.dumps({"my export": OBJECTS}),
    "nested.jsonl": as_lines(*({"data": {"a": 1}, **row} for row in OBJECTS)),
}


def fields(rows):
    return [(row.id, row.title, row.tags, row.published_at) for row in rows]


@pytest.mark.parametrize("name", SAVED)
def test_every_way_of_saving_gives_the_same_rows(tmp_path, name):
    rows, problems = read(save(tmp_path / name, SAVED[name]))
    assert (fields(rows), problems) == (EXPECTED, [])


@pytest.mark.parametrize(
    ("encoding", "title"),
    [
        ("gbk", "今天的新闻联播"),
        ("cp950", "今天的新聞報導～完整版"),
        ("cp1252", "Zürich bei Nacht – die schönsten Straßen"),
        ("utf-8", "Beyoncé"),
    ],
)
@pytest.mark.parametrize("ascii_rows", [0, 15_000])
def test_encodings_are_told_from_one_title(tmp_path, encoding, title, ascii_rows):
    text = "id,title\n" + "a,Plain enough\n" * ascii_rows + f"b,{title}\n"
    rows, _ = read(save(tmp_path / "a.csv", text.encode(encoding)))
    assert rows[-1].title == title


def test_a_stray_byte_spoils_only_its_row(tmp_path):
    good = "神舟七号发射成功，航天员出舱\n".encode() * 50
    rows, (problem,) = read(save(tmp_path / "a.csv", b"title\n" + good + b"Caf\xe9 \x81\n" + good))
    assert {row.title for row in rows} == {"神舟七号发射成功，航天员出舱"}
    assert (problem.line, problem.refused) == (52, True)
    assert "encoding" in problem.cause


def test_workbooks(tmp_path):
    dated = [[*row[:3], datetime.fromisoformat(row[3])] for row in TABLE]
    path = save_workbook(
        tmp_path / "a.xlsx",
        notes=[["Exported for the archive"]],
        first=[["Videos"], [], HEADER, [*dated[0], None, "A note"]],
        second=[[None, *HEADER], [None, *dated[1]]],
    )
    rows, problems = read(path)
    assert (fields(rows), problems) == (EXPECTED, [])
    assert [(row.sheet, row.line) for row in rows] == [("first", 4), ("second", 2)]


def test_workbooks_of_excel_97(tmp_path):
    book = xlwt.Workbook()
    sheet = book.add_sheet("videos")
    for line, row in enumerate([HEADER, *EXPECTED]):
        for column, cell in enumerate(row):
            if isinstance(cell, datetime):
                style = xlwt.easyxf(num_format_str="d/m/yy")
                sheet.write(line, column, cell.replace(tzinfo=None), style)
            else:
                sheet.write(line, column, "|".join(cell) if isinstance(cell, list) else cell)
    book.save(tmp_path / "a.xls")
    assert fields(read(tmp_path / "a.xls")[0]) == EXPECTED


def test_a_long_number_in_a_sheet_is_a_damaged_id(tmp_path):
    path = save_workbook(tmp_path / "a.xlsx", a=[HEADER[:2], [7231600000000000001, 2012]])
    (row,), (problem,) = read(path)
    assert (row.id, row.title, problem.refused) == (None, "2012", False)


def test_kaggle(tmp_path):
    text = (
        "video_id,trending_date,title,channel_title,category_id,publish_time,tags,description\n"
        'a,17.14.11,"One","Chan",25,2017-11-13T07:30:00.000Z,"big news"|"today","Two\nlines"\n'
        'b,17.14.11,"Two","Chan",10,2017-11-12T07:30:00.000Z,[none],""\n'
    )
    rows, problems = read(save(tmp_path / "a.csv", text))
    assert [(r.line, r.tags, r.published_at.day, r.channel, r.category) for r in rows] == [
        (2, ["big news", "today"], 13, "Chan", "News & Politics"),
        (4, [], 12, "Chan", "Music"),
    ]
    assert not problems
    saved_again = as_csv(csv.reader(io.StringIO(text.replace('"today"', '"to"|"day"'))))
    rows, problems = read(save(tmp_path / "a.csv", saved_again))
    assert (rows[0].tags, rows[0].description) == (["big news", "to", "day"], "Two\nlines")


@pytest.mark.parametrize("header", ["title,trending_date,views", "title,date,rank"])
def test_the_day_of_a_chart_is_no_upload_date(tmp_path, header):
    (row,), _ = read(save(tmp_path / "a.csv", f"{header}\nOne,2024-03-15,1\n"))
    assert row.published_at is None


def test_youtube_data_api(tmp_path):
    snippet = {"title": "Tom &amp; Jerry", "channelTitle": "Chan", "publishedAt": "2024-03-15"}
    found = {"kind": "youtube#searchResult", "snippet": snippet}
    items = [
        {"kind": "youtube#video", "id": "a", "snippet": snippet | {"categoryId": "10"}},
        found | {"id": {"kind": "youtube#video", "videoId": "b"}},
        found | {"id": {"kind": "youtube#channel", "channelId": "UC1"}},
        {
            "kind": "youtube#playlistItem",
            "id": "of the item",
            "snippet": snippet | {"resourceId": {"videoId": "c"}, "videoOwnerChannelTitle": "Own"},
        },
    ]
    rows, _ = read(save(tmp_path / "a.json", json.dumps({"kind": "list", "items": items})))
    assert [(r.id, r.title, r.channel, r.category, bool(r.published_at)) for r in rows] == [
        ("a", "Tom &amp; Jerry", "Chan", "Music", True),
        ("b", "Tom & Jerry", "Chan", None, True),
        ("c", "Tom &amp; Jerry", "Own", None, False),
    ]


def test_yt_dlp(tmp_path):
    info = {
        **OBJECTS[0],
        "published_at": None,
        "upload_date": "20240315",
        "release_date": "19750101",
        "chapters": [{"title": "Intro"}],
        "categories": ["Education"],
        "channel": None,
        "uploader": "Chan",
        "extractor": "youtube",
        "filename": "never downloaded.mp4",
    }
    (row,), _ = read(save(tmp_path / "a.info.json", json.dumps(info)), named=False)
    assert fields([row]) == EXPECTED[:1]
    assert (row.category, row.channel, row.path) == ("Education", "Chan", None)
    playlist = json.dumps({"id": "PL1", "title": "Best of", "_type": "playlist"})
    assert read(save(tmp_path / "b.info.json", playlist), named=False) == ([], [])


def test_chosen_columns(tmp_path):
    path = save(tmp_path / "a.csv", "Headline,Title,date\nStorm hits,Dr,2024-03-15\n")
    reader = MetadataReader(str(path), Columns({"title": "headline", "published_at": ""}))
    assert fields(reader.rows()) == [(None, "Storm hits", None, None)]
    assert reader.summary.columns == {"title": "Headline"}
    with pytest.raises(UsageError, match="the fields are"):
        Columns({"titel": "Headline"})


@pytest.mark.parametrize(
    ("name", "contents", "cause"),
    [
        ("a.csv", "", "empty"),
        ("a.csv", "Headline,Views\nStorm,1\n", "Headline, Views.*--column title="),
        ("a.jsonl", '{"headline": "Storm"}', "headline.*--column title="),
        ("a.csv", "title,Title\nOne,Two\n", "two columns"),
        ("a.csv", "title,date\nOne,01/02/2024\n", "--day-first"),
        ("a.csv.gz", gzip.compress(CSV.encode(), mtime=0)[:-20], "cut short"),
        ("a.xlsx", b"PK\x03\x04 and no more", "damaged"),
    ],
)
def test_a_file_that_cannot_be_read_says_why(tmp_path, name, contents, cause):
    with pytest.raises(UnreadableError, match=cause):
        read(save(tmp_path / name, contents))


def test_the_row_count_holds(tmp_path):
    table = [["title", "notes"], ["Two\nlines", " " * 200_000], ["A\0NUL", ""], ["Last", ""]]
    rows, problems = read(save(tmp_path / "a.csv", as_csv(table)))
    assert [(row.line, row.title) for row in rows] == [(2, "Two lines"), (4, "ANUL"), (5, "Last")]
    assert not problems


def test_bad_rows_of_a_table_spoil_no_other(tmp_path):
    text = (
        'id,title,date\na,"Never closed,\nb,Fine,\nc,"Quoted",someday\nd,One, two,2024-03-15\n'
        ',,2024-03-15\ne,Also fine,\nf,"Cut sho'
    )
    rows, problems = read(save(tmp_path / "a.csv", text))
    assert [row.id for row in rows] == ["b", "c", "e"]
    assert [(p.line, p.refused) for p in problems] == [
        (2, True),
        (4, False),
        (5, True),
        (6, True),
        (8, True),
    ]
    assert str(problems[1]) == f"{tmp_path}/a.csv, line 4: date 'someday' is not a date"


def test_bad_json_spoils_no_earlier_row(tmp_path):
    lines = '{"title": "One"}\n{"title": \n7\n{"title": ["x"]}\n{"title": "Two"}\n'
    rows, problems = read(save(tmp_path / "a.jsonl", lines))
    assert ([row.title for row in rows], [p.line for p in problems]) == (["One", "Two"], [2, 3, 4])
    rows, (problem,) = read(save(tmp_path / "a.json", '[\n{"title": "One"},\n{"title": "Tw'))
    assert ([row.title for row in rows], problem.line) == (["One"], 3)


TITLES = st.lists(st.text("ab,;\t|\"'\n\\ 中{}[]", max_size=8).map("T{}.".format), min_size=1)


@given(TITLES, st.sampled_from(",;\t|"))
def test_any_titles_survive_csv(tmp_path, titles, delimiter):
    text = as_csv([["n", "title"], *enumerate(titles)], delimiter=delimiter)
    rows, problems = read(save(tmp_path / "a.csv", text))
    assert ([row.title for row in rows], problems) == (list(map(values.tidy, titles)), [])


@given(TITLES, st.integers(1, 40), st.sampled_from([None, 1]))
def test_json_is_read_alike_in_chunks_of_any_size(tmp_path, monkeypatch, titles, chunk, indent):
    monkeypatch.setattr(json_files, "CHUNK_CHARS", chunk)
    document = {"total": 1234567.5, "items": [{"title": title, "ok": True} for title in titles]}
    rows, problems = read(save(tmp_path / "a.json", json.dumps(document, indent=indent)))
    assert ([row.title for row in rows], problems) == (list(map(values.tidy, titles)), [])


@pytest.mark.parametrize(
    ("name", "contents"),
    [
        ("package.json", '{"name": "app", "keywords": ["x"], "author": "Someone"}'),
        ("window.json", '{"id": 1, "title": "Settings", "tags": ["ui"], "path": "/home"}'),
        ("todo.json", '[{"id": 1, "title": "Buy milk"}, {"id": 2, "title": "Call home"}]'),
        ("books.csv", "title,author,date\nEmma,Austen,1815\n"),
        ("log.jsonl", '{"timestamp": 1, "file": "a.py"}\n'),
        ("sizes.csv", "path,bytes\na.mp4,100\n"),
        ("broken.json", "{not json"),
        ("empty.csv", ""),
    ],
)
def test_other_programs_files_in_a_folder_are_passed_over(tmp_path, name, contents):
    with pytest.raises(UnrelatedError):
        read(save(tmp_path / name, contents), named=False)


@pytest.mark.parametrize(
    "text",
    ["id,title\na,One\n", "file,title,notes\na.mp4,One,\n", "标题,up主,播放量\nOne,某人,1\n"],
)
def test_lists_of_videos_in_a_folder_are_read(tmp_path, text):
    assert read(save(tmp_path / "a.csv", text), named=False)[0][0].title == "One"
