"""Every public call does what a user means, or refuses an argument by name."""

import inspect
from pathlib import Path

import numpy as np
import psycopg
import pytest

import vidmine_db
from tests.db.roles import ARGUMENTS
from tests.pipeline.graphs.planted import Planted
from vidmine_db import Collection, UsageError

BAD_PATHS = ["", "a\0b", "\ud800", 7]
BAD_NUMBERS = [-1, "many", 1.5, [1]]
BAD_WORDS = ["", "nonsense", "a\0", [["whole"]]]
BAD_TIMES = ["", "soon", 5]
BAD_VIDEOS = ["", "a.mp4\0", -1, 10**30, 1.5, [[1, 2]]]
# For each name that an argument has in any call: a good value, and some bad ones.
VALUES = {
    **dict.fromkeys(["paths", "under"], ((), [*BAD_PATHS, [""]])),
    **dict.fromkeys(["path", "folder", "parent"], ("/no/such", [*BAD_PATHS, ["/a", "/b"]])),
    "file": (__file__, [*BAD_PATHS, ["/a", "/b"]]),
    **dict.fromkeys(["video", "videos", "a"], (1, BAD_VIDEOS)),
    "b": (2, BAD_VIDEOS),
    **dict.fromkeys(["limit", "max_results", "max_sequences", "offset"], (5, BAD_NUMBERS)),
    **dict.fromkeys(["min_size", "bucket_cap"], (5, BAD_NUMBERS)),
    **dict.fromkeys(["links", "pictures"], ((), ["a", 7, [7]])),
    "against": (None, [*BAD_PATHS, "/no/such", ["/a", "/b"]]),
    "words": ("", [["a", "b"], 7]),
    **dict.fromkeys(["workers", "days", "neighbours"], (1, [*BAD_NUMBERS, 0, 10**30])),
    **dict.fromkeys(["event", "topic", "other"], (1, [*BAD_NUMBERS, 10**30])),
    "groups": (1, [-1, "12", [None]]),
    **dict.fromkeys(["encoding", "ids", "kind", "kinds", "order", "method"], (None, BAD_WORDS)),
    "verdict": ("same", BAD_WORDS),
    "keep": ("undo", BAD_WORDS),
    "judgement": ("accept", BAD_WORDS),
    "keyword": ("a", ["", "?", "a" * 501, ["a"]]),
    "duty": ("analyst", BAD_WORDS),
    "role": ("nobody at all", BAD_WORDS),
    "name": ("text.iterations", BAD_WORDS),
    "value": (2, ["", "a\0", -1, 10**30]),
    **dict.fromkeys(["since", "until", "as_of"], (None, BAD_TIMES)),
    **dict.fromkeys(["columns", "mounts"], (None, ["title=Headline", ["title"]])),
    "query": ("SELECT 1", [["a", "b"], None]),
    "category": (None, ["a\0", ["News"]]),
    "entries": ("a", [7, [["a"]]]),
}
# What a refusal calls an argument, where that is not its name.
CALLED = {"a": "video", "b": "video", "videos": "video", "value": "text.iterations"}
CALLED["other"] = "topic"
CALLS = [
    (call, name)
    for call, function in inspect.getmembers(Collection, inspect.isfunction)
    for name, parameter in inspect.signature(function).parameters.items()
    if not call.startswith("_")
    and name not in ("self", "on_progress", "params")
    and parameter.annotation not in (bool, bool | None)
]


@pytest.fixture(scope="module")
def videos(new_collection):
    with new_collection() as collection:
        planted = Planted(collection)
        planted.add("a", (1, 0, 12), published="2024-05-01")
        planted.add("b", (1, 0, 12), detail=40, published="2024-05-01")
        planted.settle()
        yield collection


def call_with(function, name, value):
    """Call with one argument chosen, and good values for the others that are required."""
    parameters = inspect.signature(function).parameters
    if parameters[name].kind is inspect.Parameter.VAR_POSITIONAL:
        return function(value)
    required = [
        key
        for key, it in parameters.items()
        if it.default is it.empty and it.kind is not it.VAR_POSITIONAL
    ]
    return function(**{key: VALUES[key][0] for key in required} | {name: value})


@pytest.mark.parametrize(("call", "name"), CALLS)
def test_a_bad_argument_is_refused_by_name(videos, call, name):
    # Any words can name a topic.
    for value in ["", ["a"]] if (call, name) == ("rename_topic", "name") else VALUES[name][1]:
        with pytest.raises(UsageError, match=rf"\b{CALLED.get(name, name)}\b"):
            call_with(getattr(videos, call), name, value)
    assert videos.totals().videos == 2


@pytest.mark.parametrize(
    ("call", "name"), [it for it in CALLS if it[1] in ("limit", "max_results")]
)
def test_a_huge_limit_gives_all_rows_and_zero_gives_none(videos, call, name):
    function = getattr(videos, call)
    assert call_with(function, name, 10**30) == call_with(function, name, 100)
    assert call_with(function, name, 0) == []


def test_one_item_does_for_a_list_and_an_empty_list_selects_nothing(videos):
    assert videos.rerank("a.mp4", online=False) == videos.rerank([np.int64(1)], online=False)
    assert videos.graph("videos", "a.mp4", around=True) == videos.graph()
    assert videos.duplicates(1) == videos.duplicates([1])
    assert videos.sql("SELECT %s", "ab").rows == [("ab",)]
    assert videos.graph("videos", [], around=True).edges == ()
    assert videos.rerank([]).order == videos.duplicates([]) == videos.failures([]) == []
    assert videos.remove() == videos.remove([], under=[]) == 0


def test_paths_and_videos_come_alone_or_in_lists(collection, tmp_path):
    table = tmp_path / "videos.csv"
    table.write_text("id,title,path\na,A,x/a.mp4\nb,B,y/b.mp4\nc,C,y/c.mp4\n")
    assert collection.add([table, tmp_path / "absent.csv"]).new == 3
    assert collection.failures("input") == collection.failures(["input"]) != []
    assert collection.remove(under="/no/such") == collection.remove(under=Path("/no/such")) == 0
    assert collection.remove(under=str(tmp_path / "x")) == 1
    assert collection.remove(["b", "c"]) == 2


def test_sql_is_not_cut_short_at_a_nul(videos):
    with pytest.raises(UsageError, match="query"):
        videos.sql("SELECT 1\0 WHERE false")


@pytest.mark.parametrize(("name", "value"), [("home", "a\0"), ("database", Path("/no/such"))])
def test_a_bad_address_is_refused_by_name(name, value):
    with pytest.raises(UsageError, match=name):
        vidmine_db.connect(**{name: value})


@pytest.mark.parametrize("command", ["remove --under", "add", "protect", "demo --under"])
def test_an_empty_argument_is_not_the_current_folder(videos, vidmine, tmp_path, command):
    done = vidmine("--database", videos.url, *command.split(), "", status=2, cwd=tmp_path)
    assert "not empty" in done.stderr


def test_an_empty_home_is_not_the_current_folder(vidmine, tmp_path):
    assert "empty" in vidmine("--home", "", "db", "url", status=2, cwd=tmp_path).stderr


EXTREMES = {
    "integer": ["-1", "0", "2147483647", "-2147483648"],
    "bigint": ["-1", "2147483647", "9223372036854775807", "-9223372036854775808"],
    "text": ["", "%_\\'", "x" * 1000],
    "boolean": [],
    "integer[]": ["{}", "{NULL}", "{-1,2147483647}"],
    "bigint[]": ["{}", "{NULL}", "{-1,9223372036854775807}"],
    "timestamp with time zone": ["infinity", "-infinity", "0001-01-01", "9999-12-31"],
}
FUNCTIONS = """
    SELECT proname, proargnames[:pronargs], pronargs - pronargdefaults,
           ARRAY(SELECT format_type(type, NULL) FROM unnest(proargtypes) type)
    FROM pg_proc WHERE pronamespace = 'vidmine'::regnamespace"""


def test_every_sql_function_answers_or_refuses_an_argument_by_name(videos):
    refused = {}
    for function, names, required, types in videos.sql(FUNCTIONS).rows:
        good = {names[at]: ARGUMENTS[types[at]] for at in range(required)}
        for name, kind in zip(names, types, strict=True):
            given = ", ".join(f"{k} => {v}" for k, v in (good | {name: f"%s::{kind}"}).items())
            for value in [*EXTREMES[kind], None]:
                try:
                    videos.sql(f"SELECT * FROM vidmine.{function}({given})", [value])
                except psycopg.errors.InvalidParameterValue as error:
                    refused[function, name, value] = error.diag.message_primary
    assert all(name in message for (_, name, _), message in refused.items())
    assert refused.keys() >= {
        ("related", "max_results", "-1"),
        ("rising", "days", "2147483647"),
        ("rerank", "group_ids", "{NULL}"),
    }
