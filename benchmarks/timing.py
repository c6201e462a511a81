#!/usr/bin/env python3
"""Time the commands, Python calls, SQL functions, views and pages, on two collections.

    timing.py METADATA...

The small one is the demo. The large one is mined from these files, and after its changes have
been timed it is given the footage of constructed.py. Everything is asked at its worst: for the
commonest word, the largest topic and the most copied video. Prints milliseconds as a table, each
the median of three; a change is made once. SQL is asked for its first 100 rows.
What mines or moves files has benchmarks of its own.
"""

import argparse
import inspect
import statistics
import subprocess
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Any

import httpx
from constructed import FEWEST_VIDEOS, add_footage
from harness import VIDMINE, scratch_collection, timings

from vidmine_db import Collection
from vidmine_db.db import scalar

REPEATS = 3
Job = tuple[str, Callable[[], object]]

WORST = {
    "query": "SELECT keyword FROM vidmine.vocabulary ORDER BY videos DESC",
    "event": "SELECT id FROM vidmine.events ORDER BY size DESC",
    "topic": "SELECT id FROM vidmine.topics ORDER BY size DESC",
    "other": "SELECT id FROM vidmine.topics ORDER BY size DESC OFFSET 1",
    "video": """SELECT v.id FROM vidmine.videos v
                LEFT JOIN vidmine.link_sides s ON s.video_id = v.id
                GROUP BY v.id ORDER BY count(s.video_id) DESC, v.id""",
    "b": "SELECT max(other_id) FROM vidmine.links_of({video})",
    "group": "SELECT group_id FROM vidmine.duplicate_groups ORDER BY videos DESC",
    "videos": "SELECT ARRAY(SELECT id FROM vidmine.videos ORDER BY id LIMIT 100)",
    "member": "SELECT video_id FROM vidmine.event_videos WHERE event_id = {event}",
}
COMMANDS = """
    --version; status; settings; db url; sql VALUES(1); search {query}; timeline {query};
    related {video}; keywords {video}; dictionary; events; events {query}; topics; topics {query};
    copies; copies {video}; provenance; provenance {video}; compilations; reused; graph; protect;
    rerank {video} {b}; match {file}
"""
CHANGES = """
    add; run; retry; missing_videos; add_synonyms; remove_synonyms; rename_topic; merge_topics;
    reset_topic; take_out; put_back; judge_keyword; backup
"""
# A command has to load the code that the calls before it have left in this process.
CHANGING_COMMANDS = "keywords {video} --undo dusk; events --take-out {member}"
# The first are the changing calls. The rest mine, move files, or need a role or labels.
NOT_QUERIES = f"""{CHANGES};
    add_to_dictionary; remove_from_dictionary; change_setting; verdict; choose; classify; remove;
    restore; demo; work; close; grant; protect; request_comparisons; set_aside; bring_back;
    droppable; videos_against; match_each; link_sounds; sql
"""
PAGES = """
    /; /failures; /skimmed; /search; /search?fold=1&page=2000; /search?q={query};
    /search?q={query}&fold=1&page=10; /videos/{video}; /videos/{video}/keywords; /events;
    /events?order=largest&page=100; /events/{event}; /topics; /topics/{topic}; /taken-out; /links;
    /links?page=1000; /links/{video}/{b}; /sounds; /still; /duplicates; /duplicates/{group};
    /duplicates.csv; /review; /sequences; /sequences/{video}; /graph; /graph.json;
    /graph.json?kind=sequences; /graph.json?q={query}
"""
FUNCTIONS = """
SELECT proname, proargnames[:pronargs - pronargdefaults] FROM pg_proc
WHERE pronamespace = 'vidmine'::regnamespace ORDER BY 1
"""
VIEWS = "SELECT viewname FROM pg_views WHERE schemaname = 'vidmine' ORDER BY 1"


def listed(text: str) -> list[str]:
    return [item.strip() for item in text.split(";")]


def worst_cases(collection: Collection) -> dict[str, Any]:
    values: dict[str, Any] = {}
    for name, query in WORST.items():
        values[name] = scalar(collection.conn, f"{query.format(**values)} LIMIT 1")
    return values


def call(collection: Collection, name: str, values: dict[str, Any]) -> Job:
    """A call with the arguments that it needs, and without comparing any files."""
    function = getattr(collection, name)
    parameters = inspect.signature(function).parameters
    needed = [key for key, it in parameters.items() if it.default is it.empty and key != "paths"]
    options = {"compare": False} if "compare" in parameters else {}
    return f"Python {name}", partial(function, *(values[key] for key in needed), **options)


def command(home: Path, line: str, values: dict[str, Any]) -> Job:
    words = [*VIDMINE, "--home", str(home), *(it.format(**values) for it in line.split())]
    return f"vidmine {line}", partial(subprocess.run, words, capture_output=True, check=True)


def changes(collection: Collection, home: Path) -> Iterator[Job]:
    values = worst_cases(collection)
    values |= {"entries": ["dusk", "nightfall"], "name": "Renamed", "path": home.parent / "a.zip"}
    values |= {"videos": values["member"], "keyword": "dusk", "judgement": "accept"}
    yield from (call(collection, name, values) for name in listed(CHANGES))
    yield from (command(home, line, values) for line in listed(CHANGING_COMMANDS))


def queries(collection: Collection, home: Path, file: Path) -> Iterator[Job]:
    values, conn = worst_cases(collection) | {"file": file}, collection.conn
    yield from (command(home, line, values) for line in listed(COMMANDS))
    for name, _ in inspect.getmembers(Collection, inspect.isfunction):
        if not name.startswith("_") and name not in listed(NOT_QUERIES):
            yield call(collection, name, values)
    values |= {f"{name}_id": values[name] for name in ("video", "event", "topic")}
    in_sql = values | {"video_ids": values["videos"], "keyframe": 0, "a": [1, 2], "b": [2, 3]}
    for name, needed in conn.execute(FUNCTIONS).fetchall():
        query = f"SELECT * FROM vidmine.{name}({', '.join(['%s'] * len(needed))}) LIMIT 100"
        yield f"SQL {name}()", partial(collection.sql, query, [in_sql[it] for it in needed])
    for (name,) in conn.execute(VIEWS).fetchall():
        yield f"view {name}", partial(collection.sql, f"TABLE vidmine.{name} LIMIT 100")
    with explorer(home) as client:
        for address in listed(PAGES):
            yield f"page {address}", lambda it=address: _get(client, it.format(**values))


def _get(client: httpx.Client, address: str) -> None:
    client.get(address).raise_for_status()


@contextmanager
def explorer(home: Path) -> Iterator[httpx.Client]:
    serve = [*VIDMINE, "--home", str(home), "serve", "--port", "0"]
    with subprocess.Popen(serve, stderr=subprocess.PIPE, text=True) as server:
        try:
            assert server.stderr
            link = next(word for line in server.stderr for word in line.split() if "//" in word)
            address, options = link.split("?")[0], {"trust_env": False, "follow_redirects": True}
            with httpx.Client(base_url=address, timeout=120, **options) as client:
                client.get(link)  # This signs in.
                yield client
        finally:
            server.terminate()


def milliseconds(jobs: Iterator[Job], repeats: int = REPEATS) -> dict[str, float]:
    return {name: 1000 * statistics.median(timings(work, repeats)) for name, work in jobs}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("metadata", nargs="+", type=Path)
    parser.add_argument("--over", type=float, default=0, help="leave out rows under so many ms")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "synthetic-demo", "launch-news.mp4")
        with scratch_collection() as (home, collection):
            collection.demo(folder)
            small = milliseconds(queries(collection, home, file))
            small |= milliseconds(changes(collection, home), 1)
        with scratch_collection() as (home, collection):
            if collection.run(*args.metadata).totals.videos < FEWEST_VIDEOS:
                parser.error(f"it takes at least {FEWEST_VIDEOS:,} videos")
            large = milliseconds(changes(collection, home), 1)
            add_footage(collection.conn)
            collection.conn.execute("VACUUM ANALYZE")
            large |= milliseconds(queries(collection, home, file))
    print("| | Small | Large |\n| --- | --- | --- |")
    slow = [name for name in small if max(small[name], large[name]) >= args.over]
    for name in sorted(slow, key=large.__getitem__, reverse=True):
        print(f"| `{name}` | {small[name]:,.0f} | {large[name]:,.0f} |")
    print(f"| The other {len(small) - len(slow)} | Under {args.over:g} | Under {args.over:g} |")


if __name__ == "__main__":
    main()
