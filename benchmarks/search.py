#!/usr/bin/env python3
"""Measure what `text_quality.py search` does not.

    search.py complete FILE.jsonl    are titles found by two or three of their own Han characters?
    search.py english FILE.jsonl     mean average precision, with each `event`'s name as a query
    search.py speed FILE.jsonl       the server's CPU time for each kind of query, and table sizes

With --database it asks a collection that already holds the file's rows, such as one that
`text_scale.py --home` has grown.
"""

import argparse
import json
import random
import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np
from harness import scratch_collection
from text_quality import DEPTH, Row, average_precision, read_rows, surface_words
from text_scale import clocks

import vidmine_db
from vidmine_db.api.collection import Collection

QUERIES = 100
TABLES = ["search_texts", "search_lines", "description_sentences", "glosses"]


def complete(collection: Collection, rows: list[Row], rng: random.Random) -> dict[str, Any]:
    """The share of the titles that LIKE finds which search gives as full matches."""
    runs = [run for row in rows for run in re.findall("[\u4e00-\u9fff]{3,}", row["title"])]
    like = "SELECT id FROM vidmine.videos WHERE strpos(title, %s) > 0"
    full = "SELECT video_id FROM vidmine.search(%s, vidmine.count_matches(%s)) WHERE score > 1"
    shares = []
    for run in rng.sample(runs, QUERIES):
        length = rng.choice([2, 3])
        query = run[rng.randrange(len(run) - length + 1) :][:length]
        wanted = set(collection.conn.execute(like, [query]))
        shares.append(len(wanted & set(collection.conn.execute(full, [query] * 2))) / len(wanted))
    return {"mean": np.mean(shares), "least": min(shares)}


def english(collection: Collection, rows: list[Row], rng: random.Random) -> dict[str, Any]:
    members = defaultdict(set)
    for row in rows:
        members[row["event"].replace("_", " ")].add(str(row["id"]))
    precisions = [
        average_precision([hit.external_id for hit in collection.search(query, DEPTH)], wanted)
        for query, wanted in members.items()
    ]
    return {"queries": len(members), "map": round(np.mean(precisions), 3)}


def speed(collection: Collection, rows: list[Row], rng: random.Random) -> dict[str, Any]:
    """Median and 95th percentile in milliseconds, and the megabytes of search's tables."""
    titles = [w for row in rng.sample(rows, 1000) if len(w := surface_words(row["title"])) > 1]
    common = [word for word, _ in Counter(w for words in titles for w in words).most_common(30)]
    channels = [row["channel"] for row in rows if row.get("channel")] or ["none"]
    glossed = collection.conn.execute("""
        SELECT g.word FROM vidmine_data.glosses g JOIN vidmine.vocabulary k ON k.id = g.keyword_id
        WHERE g.weight = 1 ORDER BY k.videos DESC, g.word LIMIT 3000""").fetchall()
    kinds = {
        "phrase": lambda: '"{} {}"'.format(*rng.choice(titles)),
        "excluded word": lambda: f"{rng.choice(rng.choice(titles))} -{rng.choice(common)}",
        "OR": lambda: " OR ".join(rng.sample(rng.choice(titles), 2)),
        "channel": lambda: f'channel:"{rng.choice(channels)}"',
        "channel and word": lambda: f'channel:"{rng.choice(channels)}" {rng.choice(common)}',
        "one character": lambda: rng.choice("".join(rng.choice(titles))),
        "translated": lambda: rng.choice(glossed)[0],
    }
    report = {}
    for kind, draw in kinds.items():
        times = []
        for query in [draw() for _ in range(QUERIES)]:
            start = clocks(collection)
            collection.search(query)
            times.append(1000 * (clocks(collection) - start)[1])
        report[kind] = np.percentile(times, [50, 95]).round(1).tolist()
    sizes = """SELECT it, pg_total_relation_size('vidmine_data.' || it) >> 20
               FROM unnest(%s::text[]) it
               UNION ALL SELECT 'database', pg_database_size(current_database()) >> 20"""
    return report | dict(collection.conn.execute(sizes, [TABLES]))


@contextmanager
def holding(rows: list[Row]) -> Iterator[Collection]:
    """A new collection of the rows, without their answers."""
    with scratch_collection() as (home, collection):
        lines = (json.dumps({key: row[key] for key in row if key != "event"}) for row in rows)
        (home.parent / "videos.jsonl").write_text("\n".join(lines))
        collection.run(home.parent / "videos.jsonl")
        yield collection


def main() -> None:
    tasks = {task.__name__: task for task in (complete, english, speed)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("task", choices=tasks)
    parser.add_argument("file", type=Path)
    parser.add_argument("--database", metavar="URL")
    args = parser.parse_args()
    rows = read_rows(args.file)
    with vidmine_db.connect(args.database) if args.database else holding(rows) as collection:
        print(json.dumps(tasks[args.task](collection, rows, random.Random(1))))


if __name__ == "__main__":
    main()
