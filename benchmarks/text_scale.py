#!/usr/bin/env python3
"""Measure what the text side costs as a collection grows.

    text_scale.py FILE.jsonl [--rows N...] [--undated] [--add-day] [--queries N] [--home DIR]

Rows beyond the file's own are repeats, each moved back by the time that the file covers. One
collection grows to each size in turn, oldest rows first. For each it prints the time, memory and
size of `vidmine run`, and the latency of search beside PostgreSQL's full-text search. With
--add-day the last day comes in a run of its own, and the results are compared with a rebuild.
With --home the collection is made in that new home, and left there for `search.py`.
"""

import argparse
import json
import random
import resource
import time
from collections import Counter
from datetime import datetime, timedelta
from itertools import pairwise
from pathlib import Path
from typing import Any

import numpy as np
from harness import VIDMINE, measured, output_of, peak_mb, scratch_home
from numpy.typing import NDArray
from text_peers import FullText, full_text_words
from text_quality import Row, read_rows, surface_words

import vidmine_db
from vidmine_db.api.collection import Collection
from vidmine_db.db import scalar
from vidmine_db.pipeline.keywords.loading import load_vectors


def write_repeated(rows: list[Row], ages: range, path: Path) -> Path:
    """Write the rows of these ages, where 0 is the file's last row."""
    times = [datetime.fromisoformat(row["published_at"]) for row in rows if "published_at" in row]
    period = max(times) - min(times) + timedelta(days=1) if times else timedelta()
    with path.open("w", encoding="utf-8") as file:
        for number in reversed(ages):
            repeat, index = divmod(number, len(rows))
            row = rows[-1 - index] | {"id": f"{rows[-1 - index]['id']}-{repeat}"}
            if "published_at" in row:
                moved = datetime.fromisoformat(row["published_at"]) - repeat * period
                row["published_at"] = moved.isoformat()
            print(json.dumps(row, ensure_ascii=False), file=file)
    return path


def run(home: Path, *paths: Path) -> dict[str, float]:
    with measured(home) as cost:
        output_of([*VIDMINE, "--home", home, "run", *paths])
    return cost.rounded()


def clocks(collection: Collection) -> NDArray[np.float64]:
    """Seconds on the clock, and of CPU in the connection's server process (Linux)."""
    nanoseconds = Path(f"/proc/{collection.conn.info.backend_pid}/schedstat").read_text().split()[0]
    return np.array([time.perf_counter(), int(nanoseconds) / 1e9])


def latencies(collection: Collection, rows: list[Row], count: int) -> dict[str, Any]:
    """Time queries of one to three words: from a random title, or among the 30 commonest."""
    rng = random.Random(1)
    titles = [words for row in rng.sample(rows, 1000) if (words := surface_words(row["title"]))]
    common = [word for word, _ in Counter(w for words in titles for w in words).most_common(30)]
    sources = {"title words": titles, "common words": [common]}
    peer = FullText(collection.conn)
    systems = {"vidmine": collection.search, "full text": lambda query: peer.search(query, 20)}
    report: dict[str, Any] = {}
    for kind, choices in sources.items():
        drawn = [rng.choice(choices) for _ in range(count)]
        queries = [" ".join(rng.sample(w, min(len(w), rng.randint(1, 3)))) for w in drawn]
        for name, search in systems.items():
            times = []
            for query in queries:
                full_text_words(query)  # Segmenting is not the server's work.
                start = clocks(collection)
                search(query)
                times.append(1000 * (clocks(collection) - start))
            wall, cpu = np.percentile(times, [50, 95], axis=0).round(1).T.tolist()
            report[f"{name}, {kind}"] = {"median_and_p95_ms": wall, "in_server_cpu_ms": cpu}
    peer.drop()
    return report


def add_day(home: Path, day: Path) -> dict[str, Any]:
    """Add the last day, then rebuild everything and compare."""
    with vidmine_db.connect(home=home) as collection:
        conn = collection.conn
        versions = "SELECT video_id, xmin::text FROM vidmine_data.keyword_weights"
        shown = "SELECT video_id, keyword FROM vidmine.keywords WHERE origin = 'neighbour'"
        before = set(conn.execute(versions))
        report: dict[str, Any] = run(home, day)
        after = set(conn.execute(versions))
        ids = np.array([video for video, _ in after])
        vectors, additions = load_vectors(conn, ids).propagated, set(conn.execute(shown))
        for method in ("paper", None):
            collection.change_setting("text.method", method)
        run(home)
        cosines = vectors.multiply(load_vectors(conn, ids).propagated).sum(axis=1).A1
        cosines = cosines[vectors.getnnz(axis=1) > 0]
        rebuilt = set(conn.execute(shown))
    return report | {
        "videos_added": len(after) - len(before),
        "vectors_rewritten": len(after - before),
        "mean_cosine_to_rebuild": round(float(cosines.mean()), 5),
        "share_of_cosines_above_0.99": round(float((cosines > 0.99).mean()), 5),
        "additions_in_common": round(len(additions & rebuilt) / len(additions | rebuilt), 5),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", type=Path, help="JSON Lines in the plain format, in order of time")
    parser.add_argument("--rows", type=int, nargs="+")
    parser.add_argument("--undated", action="store_true", help="leave the dates out")
    parser.add_argument("--add-day", action="store_true")
    parser.add_argument("--queries", type=int, default=100, help="of each kind")
    parser.add_argument("--home", type=Path)
    args = parser.parse_args()
    rows = read_rows(args.file)
    if args.undated:
        rows = [{key: row[key] for key in row if key != "published_at"} for row in rows]
    last = [r for r in rows if args.add_day and r["published_at"] >= rows[-1]["published_at"][:10]]
    rows = rows[: len(rows) - len(last)]
    sizes = sorted(args.rows or [len(rows)])
    with scratch_home() as scratch:
        home = args.home or scratch
        for before, size in pairwise([0, *sizes]):
            ages = range(sizes[-1] - size, sizes[-1] - before)
            cost = run(home, write_repeated(rows, ages, scratch.parent / f"{size}.jsonl"))
            largest = peak_mb(resource.RUSAGE_CHILDREN)
            with vidmine_db.connect(home=home) as collection:
                stored = scalar(collection.conn, "SELECT pg_database_size(current_database())")
                sized = {"largest_process_mb": largest, "database_mb": stored >> 20}
                print(json.dumps({"rows": size, **cost, **sized}), flush=True)
                if args.queries:
                    print(json.dumps(latencies(collection, rows, args.queries)), flush=True)
        if last:
            day = write_repeated(last, range(len(last)), scratch.parent / "day.jsonl")
            print(json.dumps(add_day(home, day)))


if __name__ == "__main__":
    main()
