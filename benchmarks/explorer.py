#!/usr/bin/env python3
"""Time every page of the explorer over HTTP, and the layout of 1,000 videos.

    explorer.py METADATA...        mine these files in a scratch collection
    explorer.py --restore BACKUP   or start from a backup of a collection without files

The pages are timed twice: as mined, and after every video has been given constructed footage. A
tenth of the videos are then originals with two copies each, 1,000 form one component, and one clip
has 2,000 copies. Nothing is decoded for that: the rows go straight into the tables.
"""

import argparse
import statistics
import subprocess
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import httpx
import numpy as np
import psutil
from graphs import CONTENTS, SECONDS, VIRAL, link
from harness import (
    VIDMINE,
    scratch_collection,
    server_cpu,
)

from vidmine_db.db import Connection, scalar
from vidmine_db.pipeline.graphs.update import update_changed

TANGLE = 1_000
REPEATS = 5

FILES = """
UPDATE vidmine_data.videos v
SET content_id = n.place, path = '/videos/' || v.id,
    location = convert_to('/videos/' || v.id, 'UTF8'),
    size = 1000000 + n.place, modified_ns = 0
FROM (SELECT id, row_number() OVER (ORDER BY id) AS place FROM vidmine_data.videos) n
WHERE n.id = v.id
"""
PICTURES = """
INSERT INTO vidmine_data.pictures (content_id, position, seconds, jpeg)
SELECT id, n, 1 + 2.5 * n, '' FROM vidmine_data.contents, generate_series(0, 3) n
"""
COMMONEST = "SELECT keyword FROM vidmine.vocabulary ORDER BY videos DESC LIMIT 1"


def add_footage(conn: Connection) -> None:
    videos = scalar(conn, "SELECT count(*) FROM vidmine.videos")
    linked = VIRAL + TANGLE + 3 * (videos // 10)
    rng = np.random.default_rng(1)
    sizes = {"videos": videos, "linked": linked + 2, "seconds": SECONDS}
    conn.execute(CONTENTS, sizes | {"miniatures": rng.bytes(SECONDS * 2 * 256)})
    conn.execute(FILES)
    first = VIRAL + 1
    tangle = range(first + 1, first + TANGLE)
    threes = range(first + TANGLE, linked, 3)
    link(conn, [(a, b) for a in range(1, 9) for b in range(a + 1, first)])
    link(conn, sorted({(int(a), b) for b in tangle for a in rng.integers(first, b, 2)}))
    link(conn, [(n + a, n + b) for n in threes for a, b in ((0, 1), (0, 2), (1, 2))])
    conn.execute("ANALYZE")
    update_changed(conn)
    conn.execute(PICTURES)  # Empty ones: a page reads only their time codes.


def addresses(conn: Connection) -> Iterator[str]:
    """Each page at its worst: the commonest word, the largest topic, the most copied video."""
    word = scalar(conn, COMMONEST)
    event = scalar(conn, "SELECT id FROM vidmine.events ORDER BY size DESC LIMIT 1")
    topic = scalar(conn, "SELECT id FROM vidmine.topics ORDER BY size DESC LIMIT 1")
    ids = scalar(conn, "SELECT array_agg(id ORDER BY id) FROM vidmine.videos")
    yield from ("/", "/failures", "/search", "/search?fold=1&page=2000", f"/search?q={word}")
    yield from (f"/search?q={word}&fold=1&page=10", f"/videos/{ids[0]}", f"/videos/{ids[-1]}")
    yield from ("/events", "/events?order=largest&page=100", f"/events/{event}")
    yield from ("/topics", "/topics?order=latest", f"/topics/{topic}")
    yield from ("/links", "/duplicates", "/graph", "/graph?kind=sequences")
    yield from ("/graph?kind=containment", "/sequences")
    if group := scalar(conn, "SELECT group_id FROM vidmine.duplicate_groups ORDER BY videos DESC"):
        yield from ("/links?page=1000", f"/links/{ids[0]}/{ids[1]}", f"/duplicates/{group}")
        yield f"/sequences/{ids[0]}"
        yield from (f"/graph.json?video={ids[VIRAL]}", f"/graph.json?q={word}", "/graph.json")


@contextmanager
def explorer(home: Path) -> Iterator[tuple[httpx.Client, psutil.Process]]:
    command = [*VIDMINE, "--home", str(home), "serve", "--port", "0"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as server:
        try:
            assert server.stderr
            link = next(word for line in server.stderr for word in line.split() if "//" in word)
            with httpx.Client(base_url=link.split("?")[0], timeout=120, trust_env=False) as client:
                client.get(link)  # This signs in.
                yield client, psutil.Process(server.pid)
        finally:
            server.terminate()


def time_pages(home: Path, conn: Connection, heading: str) -> None:
    """CPU is the mean for a request, of the explorer and PostgreSQL together."""
    print(f"{heading}\n median ms  slowest ms  CPU ms")
    with explorer(home) as (client, server):
        for address in list(addresses(conn)):
            times, cpu = [], -sum(server.cpu_times()[:2]) - server_cpu(home)
            for _ in range(REPEATS):
                start = time.perf_counter()
                response = client.get(address).raise_for_status()
                times.append(1000 * (time.perf_counter() - start))
            cpu += sum(server.cpu_times()[:2]) + server_cpu(home)
            figures = (
                f"{statistics.median(times):10.0f}{max(times):12.0f}{1000 * cpu / REPEATS:8.0f}"
            )
            drawn = f"({len(response.json()['vertices']):,} vertices)" if "json" in address else ""
            print(f"{figures}  {address} {drawn}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("metadata", nargs="*", type=Path)
    parser.add_argument("--restore", type=Path, metavar="BACKUP")
    options = parser.parse_args()
    with scratch_collection() as (home, collection):
        if options.restore:
            collection.restore(options.restore)
        else:
            collection.run(*options.metadata)
        if (videos := collection.totals().videos) < 2 * (VIRAL + TANGLE):
            parser.error(f"it takes at least {2 * (VIRAL + TANGLE):,} videos")
        collection.conn.execute("VACUUM ANALYZE")
        time_pages(home, collection.conn, f"{videos:,} videos, text only")
        add_footage(collection.conn)
        collection.conn.execute("VACUUM ANALYZE")
        time_pages(home, collection.conn, f"{videos:,} videos, with constructed footage")


if __name__ == "__main__":
    main()
