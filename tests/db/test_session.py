import pytest

from vidmine_db.errors import UsageError


@pytest.fixture
def videos(collection, tmp_path):
    table = tmp_path / "videos.csv"
    table.write_text("id,title,path\n007,First,a/clip.mp4\n1,Second,b/clip.mp4\n-x,Third,c.mp4\n")
    collection.add(table)
    return collection


@pytest.mark.parametrize(
    ("name", "title"),
    [
        (1, "First"),
        ("id:1", "First"),
        ("007", "First"),
        ("external:1", "Second"),
        ("-x", "Third"),
        ("3", "Third"),
        ("c.mp4", "Third"),
        ("b/clip.mp4", "Second"),
    ],
)
def test_a_video_is_named_by_id_external_id_or_path(videos, name, title):
    assert videos.video(name).title == title


@pytest.mark.parametrize(
    ("name", "message"),
    [("1", "several"), ("clip.mp4", "several"), ("9" * 30, "No video"), ("%", "No video")],
)
def test_a_name_that_fits_no_video_or_two_is_refused(videos, name, message):
    with pytest.raises(UsageError, match=message):
        videos.video(name)


def test_sql_returns_the_last_rows_and_keeps_columns_of_one_name(collection):
    answer = collection.sql("SELECT 0; SELECT 1 AS n, '5%' AS n, 3 AS n_2; SET jit = off")
    assert answer.dicts() == [{"n": 1, "n_3": "5%", "n_2": 3}]


def test_a_setting_is_checked_stored_and_reset(collection):
    name = "decode.memory_mb"
    with pytest.raises(UsageError, match="must be a whole number from 512"):
        collection.change_setting(name, "lots")
    collection.change_setting(name, 900)
    assert collection.settings(name)[0].value == 900
    collection.change_setting(name, None)
    (setting,) = collection.settings(name)
    assert setting.value == setting.default
