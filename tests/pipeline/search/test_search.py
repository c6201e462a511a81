import json
import re
from datetime import date

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.pipeline.keywords.videos import insert, on, titles, work
from vidmine_db.db import scalar
from vidmine_db.errors import UsageError

NAMES = "Beyoncé Müller Путин 서울 दिल्ली ＮＢＡ"
TITLES = [
    NAMES,
    "航天員出艙",
    "航天员返回地球",
    "神舟7号发射成功",
    "特朗普宣布退出伊朗核协议",
    "US sanctions",
    "WHO warning",
    "World Cup draw",
    "F1 qualifying",
    "Learn C++",
    "Vitamin C",
    "Organization of universities",
    "Church organ recital",
    "IMG_0042",
    "=1+1 <script> '; -- injection",
]
PIECES = [
    *"航天员 +#'.\\(*[-\"@:&!|7",
    " ",
    " OR ",
    "US",
    "the",
    "rockets",
    "channel:",
    "category:",
]
BARE = "Yao Ming dunks for the Rockets"


@pytest.fixture(scope="module")
def library(new_collection):
    with new_collection() as collection:
        conn = collection.conn
        for title in TITLES:
            insert(conn, title)
        for day in (100, 300, 200):
            insert(conn, "Evening bulletin", day=day)
        for day, verb in enumerate(["scores", "blocks", "wins"]):
            insert(conn, f"Yao Ming {verb} for the Rockets", ["basketball"], day)
        insert(conn, BARE, day=3)
        insert(conn, "Yao Ming of the Rockets retires", day=900)
        work(conn)
        yield collection


@pytest.mark.parametrize(
    ("query", "title"),
    [
        *[(word, NAMES) for word in ("beyonce", "BEYONCÉ", "muller", "ПУТИН", "서울", "दिल्ली")],
        ("nba", NAMES),
        ("ＵＳ", "US sanctions"),
        ("U.S.", "US sanctions"),
        ("WHO", "WHO warning"),
        ("world cup", "World Cup draw"),
        ("f1", "F1 qualifying"),
        ("c++", "Learn C++"),
        ("神舟7号", "神舟7号发射成功"),
        ("特朗普伊朗核协议", "特朗普宣布退出伊朗核协议"),
        ("特朗普宣佈退出伊朗核協議", "特朗普宣布退出伊朗核协议"),
        ("qualified", "F1 qualifying"),
        ("university", "Organization of universities"),
        ("organ", "Church organ recital"),
        ("img_0042", "IMG_0042"),
        ("'; -- injection", "=1+1 <script> '; -- injection"),
    ],
)
def test_what_a_person_types_finds_the_video(library, query, title):
    (hit,) = library.search(query)
    assert hit.title == title and hit.score > 1


@pytest.mark.parametrize("query", ["航天員", "航天员", "航天"])
def test_traditional_and_simplified_are_one_keyword(library, query):
    assert set(titles(library.search(query))) == {"航天員出艙", "航天员返回地球"}
    count = "SELECT count(DISTINCT keyword) FROM vidmine.keywords WHERE keyword LIKE '航天%'"
    assert scalar(library.conn, count) == 1


@pytest.mark.parametrize("query", ["", "  ", "the of who", "的", "%", "_", "\\", "\0", "zyzzyva"])
def test_a_query_without_a_keyword_has_no_rows(library, query):
    assert library.search(query) == []


def test_a_null_query_has_no_rows(library):
    assert scalar(library.conn, "SELECT count(*) FROM vidmine.search(NULL)") == 0


def test_an_overlong_query_is_refused(library):
    with pytest.raises(UsageError, match="500 characters"):
        library.search("rockets " * 100)


def test_an_added_keyword_finds_a_video_after_those_that_have_it(library):
    *own, last = library.search("basketball")
    assert len(own) == 3 and all(hit.score > 1 and not hit.added_keywords for hit in own)
    assert (last.title, last.added_keywords) == (BARE, ["basketball"]) and last.score < 1
    assert library.search("basketball", enriched=False) == own


def test_newer_comes_first_among_equals(library):
    assert [hit.published_at for hit in library.search("bulletin")] == [on(300), on(200), on(100)]
    assert library.search("bulletin", 1)[0].published_at == on(300)


def test_time_bounds_include_the_start_and_leave_out_the_end_and_the_undated(library):
    def days(**bounds):
        return [(hit.published_at - on(0)).days for hit in library.search("bulletin f1", **bounds)]

    assert days(since=on(200)) == [300, 200]
    assert days(until=on(200)) == [100]
    assert days(since=date(2024, 4, 11), until=on(301)) == [300, 200]
    assert days(since=on(300), until=on(100)) == []


def test_related_videos_are_of_any_date(library):
    related = library.related(library.search("dunks")[0].video_id)
    assert len(related) == 4 and "Yao Ming of the Rockets retires" in titles(related)
    assert all({"yao", "ming"} <= set(video.shared_keywords) for video in related)
    assert library.related(library.search("0042")[0].video_id) == []


def test_queries_work_in_a_read_only_transaction(library):
    with library.conn.transaction():
        library.conn.execute("SET TRANSACTION READ ONLY")
        assert library.related(library.search("rockets")[0].video_id)


@given(st.text(max_size=25) | st.lists(st.sampled_from(PIECES), max_size=12).map("".join))
def test_no_query_is_an_error(library, query):
    scores = [hit.score for hit in library.search(query)]
    assert scores == sorted(scores, reverse=True)


def test_the_commands(library, vidmine):
    def command(*arguments):
        return vidmine("--database", library.url, *arguments).stdout

    table = command("search", "basketball", "--since", "2024-01-03")
    assert len(table.splitlines()) == 3 and "+basketball" in table
    (hit,) = json.loads(command("search", "dunks", "--original", "--format", "json"))
    assert re.search(
        r"basketball +[\d.]+ +neighbour .*from \d+ \(Yao Ming \w+ for the Rockets\) and 2 more",
        command("keywords", str(hit["video_id"])),
    )
    assert "retires" in command("related", str(hit["video_id"]))
