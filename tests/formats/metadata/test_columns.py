"""Columns are recognised by their words and values, and the others are kept."""

import json

import pytest

from tests.formats.metadata.platforms import EXPORTS
from tests.formats.metadata.samples import as_csv, as_lines, read, save
from vidmine_db.errors import UnreadableError
from vidmine_db.formats.metadata import limits
from vidmine_db.formats.metadata.reader import UnrelatedError

ID = "a6EWIh2D1Nx"


def only_row(tmp_path, **columns):
    (row,), problems = read(save(tmp_path / "a.jsonl", as_lines(columns)))
    assert not problems
    return row


@pytest.mark.parametrize("name", EXPORTS)
def test_an_export_comes_in_whole_also_from_a_folder(tmp_path, name):
    text, expected = EXPORTS[name]
    (row,), problems = read(save(tmp_path / name, text), named=False)
    assert ({field: getattr(row, field) for field in expected}, problems) == (expected, [])
    assert "1863" in row.extra


@pytest.mark.parametrize(
    ("name", "field", "value"),
    [
        *(
            (name, "published_at", "2024-03-05")
            for name in ("createTime", "Date of upload (local)")
        ),
        *(
            (name, "published_at", "2024-03-05")
            for name in ("视频发布时间", "PUBDATE", "動画公開時刻")
        ),
        *((name, "channel", "Ann") for name in ("Uploader name", "authorMeta/name", "作者昵称")),
        ("Content", "id", ID),
        ("Watch it here", "id", f"https://youtu.be/{ID}"),
        ("Clip", "path", "a.mp4"),
    ],
)
def test_names_that_have_no_entry(tmp_path, name, field, value):
    assert getattr(only_row(tmp_path, title="One", **{name: value}), field)


@pytest.mark.parametrize(
    "column",
    [
        *({"Content": "Documentary"}, {"published": True}, {"start_time": 12345.0}),
        *({"upload_time": "10:30"}, {"updated_at": "2024-03-05"}, {"tag_count": 3}),
        *({"caption": "false"}, {"playlist_title": "Best of"}, {"sponsor": {"description": "Tea"}}),
    ],
)
def test_what_only_looks_like_a_field_is_kept_as_it_is(tmp_path, column):
    row = only_row(tmp_path, title="One", **column)
    assert (set(row[2:-1]), json.loads(row.extra)) == ({"One", None}, column)


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("comments.csv", f"comment_id,video_id,text,video_title_length\nc,{ID},Nice,3\n"),
        ("posts.csv", "id,text,created_at,user\n1,Hello,2024-03-05,ann\n"),
        ("staff.csv", "id,Job title,tags\n1,Editor,x\n"),
        ("speech.json", '{"text": "Hello", "segments": [{"id": 0, "start": 0, "text": "Hello"}]}'),
    ],
)
def test_other_lists_with_texts_are_not_videos(tmp_path, name, text):
    with pytest.raises(UnrelatedError):
        read(save(tmp_path / name, text), named=False, beside=["speech.mp4"] * ("json" in name))


def test_the_plainest_name_wins_wherever_it_stands(tmp_path):
    others = {"original_video_id": ID, "meta": {"id": "m"}, "original_title": "Old", "summary": "S"}
    row = only_row(tmp_path, **others, id="a", title="One", description="About")
    assert (row.id, row.title, row.description) == ("a", "One", "About")
    assert only_row(tmp_path, title="One", copy_of=f"https://youtu.be/{ID}").id is None


def test_categories_and_playlists_are_not_videos(tmp_path):
    items = [
        {"kind": "youtube#videoCategory", "id": "1", "snippet": {"title": "Music"}},
        {"_type": "url", "ie_key": "YoutubeTab", "id": "PL1", "title": "Best of"},
        {"_type": "url", "ie_key": "Youtube", "id": ID, "title": "One"},
    ]
    rows, _ = read(save(tmp_path / "a.json", json.dumps({"items": items})))
    assert [row.id for row in rows] == [ID]


def test_the_marks_of_a_search_are_removed(tmp_path):
    marked = '<em class="keyword">猫</em>咪 &amp; <em class="keyword">狗</em>'
    assert only_row(tmp_path, title=marked).title == "猫咪 & 狗"


def test_other_columns_are_kept_as_given(tmp_path):
    table = [
        ["", "title", "date", "code", "n", "n", "blank", "description"],
        ["0", "One", "never", "007", "7231600000000000001", "a\0b", "", "Two\r\nlines"],
    ]
    (row,), _ = read(save(tmp_path / "a.csv", as_csv(table)))
    assert row.description == "Two\nlines"
    assert json.loads(row.extra) == {
        "(column 1)": "0",
        "date": "never",
        "code": "007",
        "n": "7231600000000000001",
        "n (column 6)": "ab",
    }


def test_a_downloaders_bookkeeping_is_left_out(tmp_path):
    signed = "https://cdn.example/a.mp4?expire=1&sig=SECRET"
    kept = {"webpage_url": "https://a.example/watch?v=1", "chapters": [{"title": "Intro"}]}
    row = only_row(
        tmp_path,
        id="a",
        title="One",
        url=signed,
        cookies="SECRET",
        nan=float("nan"),
        formats=[{"url": "https://cdn.example/1"}],
        http_headers={"Cookie": "SECRET"},
        stream={"manifest": signed, "fps": 25},
        subtitles="yes",
        **kept,
    )
    assert json.loads(row.extra) == kept | {"stream": {"fps": 25}, "subtitles": "yes"}
    assert row.site == "a.example"


def test_only_the_largest_columns_give_way_to_the_limit(tmp_path):
    text = as_lines({"title": "One", "views": 3, "script": "x" * limits.MAX_EXTRA_CHARS})
    (row,), (problem,) = read(save(tmp_path / "a.jsonl", text))
    assert (row.extra, problem.refused) == ('{"views":3}', False)
    assert problem.cause.startswith("script would take")


def test_a_header_past_the_limit(tmp_path):
    text = "A note\n" * (limits.MAX_ROWS_ABOVE_HEADER + 1) + "id,title\na,One\n"
    with pytest.raises(UnreadableError, match="limit"):
        read(save(tmp_path / "a.csv", text))


@pytest.mark.parametrize(
    ("encoding", "title"),
    [("cp1251", "Новости дня: погода в Москве"), ("euc_kr", "서울의 아침 뉴스와 오늘의 날씨")],
)
def test_any_encoding_is_detected_or_can_be_named(tmp_path, encoding, title):
    path = save(tmp_path / "a.csv", ("id,title\n" + f"a,{title}\n" * 3).encode(encoding))
    assert read(path)[0][0].title == read(path, encoding=encoding)[0][0].title == title
    rows, problems = read(path, encoding="utf-8")
    assert (rows, [problem.line for problem in problems]) == ([], [2, 3, 4])
