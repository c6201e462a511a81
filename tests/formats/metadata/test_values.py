import contextlib
import json
from datetime import UTC, datetime, timedelta, timezone

import pytest
from hypothesis import given
from hypothesis import strategies as st

from vidmine_db.errors import UnreadableError
from vidmine_db.formats import names
from vidmine_db.formats.metadata import values
from vidmine_db.formats.metadata.dates import Dates
from vidmine_db.formats.metadata.values import BadValueError

DAY = datetime(2024, 3, 5, tzinfo=UTC)
TIME = DAY.replace(hour=15, minute=4)


def read_dates(*column, day_first=None):
    dates = Dates(day_first, lambda: enumerate(column, 2))
    return [dates.read(value) for value in column]


@pytest.mark.parametrize(
    "written",
    [
        *("2024-03-05", "2024/3/5", "2024.03.05", "20240305", 20240305, 20240305.0, 45356),
        *("45356", "2024年3月5日", "24年03月05号", "２０２４－０３－０５", "2024年3月5日 星期二"),
        *("5 Mar 2024", "March 5th, 2024", "5-Mar-24", datetime(2024, 3, 5)),
    ],
)
def test_days(written):
    assert read_dates(written) == [DAY]


@pytest.mark.parametrize(
    "written",
    [
        *("2024-03-05T15:04:00Z", "2024-03-05 15:04", "2024-03-05T20:34:00.000+0530"),
        *("2024-03-05 23:04:00+08", "2024-03-05 23:04 UTC+8", "2024-03-05 15:04:00 UTC"),
        *("20240305150400", "20240305T150400Z", 1709651040, "1709651040000", 45356.627777778),
        *("45356,627777778", "2024年3月5日 15时04分00秒", "2024/3/5 下午 03:04:00"),
        *("Tue, 05 Mar 2024 10:04:00 EST", "Tue Mar 05 15:04:00 +0000 2024"),
        "Tue Mar 05 2024 23:04:00 GMT+0800 (China Standard Time)",
    ],
)
def test_times(written):
    assert read_dates(written) == [TIME]


@pytest.mark.parametrize(
    "written",
    ["soon", "3天前", "2024", "March", "03-05", "10:30", "2024-02-30", "2024-13-01", 12, True, [1]],
)
def test_what_is_no_date_is_not_guessed(written):
    with pytest.raises(BadValueError):
        read_dates(written)


@pytest.mark.parametrize(
    ("written", "meant"),
    [
        ("2024年3月5日 中午11:30", "2024-03-05 11:30"),
        ("2024年3月5日 中午12:30", "2024-03-05 12:30"),
        ("2024年3月5日 晚上11:30", "2024-03-05 23:30"),
        ("2024年3月5日 晚上12:30", "2024-03-06 00:30"),
        ("15/03/70", "1970-03-15"),
    ],
)
def test_noon_midnight_and_short_years(written, meant):
    assert read_dates(written) == read_dates(meant)


def test_a_zone_with_several_meanings_is_not_guessed():
    with pytest.raises(BadValueError, match="CST"):
        read_dates("2024-03-05 15:04 CST")


def test_one_date_settles_the_order_for_its_column():
    assert read_dates("05/03/2024", "25/03/2024")[0] == DAY
    assert read_dates("3/5/24 3:04 PM", "3/25/24")[0] == TIME
    assert read_dates("2024/03/05", "05.03.2024", day_first=True) == [DAY, DAY]
    assert read_dates("03/03/2024") == [DAY.replace(day=3)]


@pytest.mark.parametrize("column", [["05/03/2024", "2024-03-25"], ["25/03/2024", "03/25/2024"]])
def test_an_unsettled_order_names_the_option(column):
    with pytest.raises(UnreadableError, match=r"line 2.*--day-first or --month-first"):
        read_dates(*column)


def test_a_date_against_the_stated_order_is_not_turned_round():
    with pytest.raises(BadValueError, match="month first"):
        read_dates("25/03/2024", day_first=False)


@given(
    st.datetimes(datetime(1975, 1, 1), datetime(2060, 1, 1)),
    st.integers(-44, 52),
    st.sampled_from(["%Y-%m-%dT%H:%M:%S%z", "%d/%m/%Y %H:%M:%S %z", "%b %d, %Y %I:%M:%S %p %z"]),
)
def test_any_time_survives_being_written(time, quarters, form):
    time = time.replace(microsecond=0, tzinfo=timezone(timedelta(minutes=15 * quarters)))
    assert read_dates(time.strftime(form), time.timestamp(), day_first=True) == [time, time]


@given(st.text("0123456789-/.:+ TZ年月日时MarUTC", max_size=30))
def test_any_text_is_a_time_with_a_zone_or_a_bad_value(text):
    with contextlib.suppress(BadValueError):
        (time,) = read_dates(text, day_first=True)
        assert time is None or time.utcoffset() is not None


@pytest.mark.parametrize(
    "written",
    [
        *(separator.join(["world cup", "足球", "C++"]) for separator in "|,，、;"),
        *("world cup&&足球&&C++", " world cup , 足球 ,, C++ , 足球", '"world cup"|"足球"|"C++"'),
        *('world cup|"足球"|"C++"', '"world cup", "足球", "C++"', '"world cup" "足球" "C++"'),
        *('["world cup", "\\u8db3球", "C++"]', "['world cup', '足球', 'C++']"),
        *("[world cup, 足球, C++]", '{"world cup",足球,C++}'),
        ["world cup", " 足球", None, "", {"name": "C++"}],
    ],
)
def test_tags(written):
    assert values.read_tags(written) == ["world cup", "足球", "C++"]


def test_tags_at_the_edges():
    assert values.read_tags("[none]") == values.read_tags("[]") == []
    assert values.read_tags("") is values.read_tags(float("nan")) is None
    assert values.read_tags("#one #two") == ["one", "two"]
    assert values.read_tags('"a, b",c') == ["a, b", "c"]
    assert values.read_tags("a, b, this|that") == ["a", "b", "this|that"]
    assert values.read_tags("[4K]|[HDR]") == ["[4K]", "[HDR]"]
    assert values.read_tags(2024.0) == ["2024"]


@given(st.lists(st.text(st.characters(codec="utf-8"), max_size=8), max_size=6))
def test_a_list_of_tags_is_read_as_each_tag_would_be(tags):
    expected = list(dict.fromkeys(filter(None, map(values.tidy, tags))))
    assert values.read_tags(tags) == expected
    assert values.read_tags(json.dumps(tags)) == values.read_tags(repr(tags)) == expected


@given(st.text("ab\"'|,&#[](){} \n\r\\\0", max_size=12))
def test_any_text_gives_clean_tags(text):
    assert all(tag and tag.isprintable() for tag in values.read_tags(text) or [])


@pytest.mark.parametrize(
    ("written", "expected"),
    [
        *((text, text) for text in ("007", "1231600000000000001", "-a6EWIh2D1N", "12345e67890")),
        (1231600000000000001, "1231600000000000001"),
        (42.0, "42"),
        ('="007"', "007"),
        ("'-a6EWIh2D1N", "-a6EWIh2D1N"),
        ("https://www.youtube.com/watch?t=1&v=-a6EWIh2D1N", "-a6EWIh2D1N"),
        ("https://www.bilibili.com/video/BV1xx411c7mD/?p=1", "BV1xx411c7mD"),
    ],
)
def test_ids_are_text(written, expected):
    assert values.read_id(written) == expected


@pytest.mark.parametrize("written", ["1.2316E+18", "1,2316E+18", "#NAME?", 1.2316e18])
def test_damaged_ids(written):
    with pytest.raises(BadValueError, match="damaged by a spreadsheet"):
        values.read_id(written)


def test_titles_keep_their_text_and_lose_what_is_none():
    for title in ("=1+1", "<script>", "'; --", "NaN", "None", "👨‍🔧 ＮＢＡ"):
        assert values.read_title(title) == title
    assert values.read_title(" \x1b[31mCafe\u0301\x1b[0m\r\nau\xa0lait\0") == "Café au lait"


@given(st.from_regex(r"[A-Za-z0-9_-]{11}", fullmatch=True))
def test_any_youtube_id_is_found_in_the_names_that_downloaders_give(youtube_id):
    for name in ("{}.mp4", "A title [{}].mkv", "A title-{}.webm", "20240305_{}_标题.f137.mp4"):
        assert youtube_id in names.ids_in_name(name.format(youtube_id))
