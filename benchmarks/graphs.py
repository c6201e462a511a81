#!/usr/bin/env python3
"""Time the graphs stage and its views on synthetic links.

    graphs.py [--videos N]

A tenth of the videos are originals with two copies each. One clip has 2,000 copies, which link to
eight representatives. Nothing is decoded: the rows go straight into the tables.
"""

import argparse

import numpy as np
from harness import measured, query_ms, scratch_collection

from vidmine_db.db import Connection
from vidmine_db.pipeline.graphs.update import update_changed

VIRAL = 2_000
SECONDS = 10

CONTENTS = """
INSERT INTO vidmine_data.contents (digest, size, seconds, width, height, codec, frame_rate, detail,
                                   miniatures, has_sound)
SELECT sha256(int4send(n)), 1000000 + n, %(seconds)s, 640, 360, 'h264', 25, 60 - n %% 3 * 10,
       CASE WHEN n <= %(linked)s THEN %(miniatures)s ELSE '' END::bytea, false
FROM generate_series(1, %(videos)s) n
"""
VIDEOS = """
INSERT INTO vidmine_data.videos (title, path, location, size, modified_ns, content_id)
SELECT id, '/videos/' || id, convert_to('/videos/' || id, 'UTF8'), size, 0, id
FROM vidmine_data.contents ORDER BY id
"""
LINKS = """
INSERT INTO vidmine_data.links (content_a, content_b, start_a, end_a, start_b, end_b, kind,
                                min_similarity, mean_similarity, max_similarity)
SELECT a, b, 0, %s, 0, %s, 'whole', 1, 1, 1 FROM unnest(%s::int[], %s::int[]) AS pairs (a, b)
"""
QUERIES = (
    "SELECT * FROM vidmine.duplicates WHERE video_id = 2500",
    "SELECT * FROM vidmine.duplicate_groups ORDER BY bytes_freed DESC LIMIT 20",
    "SELECT count(*) FROM vidmine.duplicates",
    "SELECT * FROM vidmine.video_graph WHERE component_id = 2502",
    "SELECT count(DISTINCT component_id) FROM vidmine.sequence_graph",
    "SELECT * FROM vidmine.containment WHERE video_id = 2500",
    "SELECT * FROM vidmine.reused_sequences ORDER BY uses DESC, videos DESC LIMIT 20",
    "SELECT * FROM vidmine.provenance WHERE video_id = 2500",
)


def link(conn: Connection, pairs: list[tuple[int, int]]) -> None:
    conn.execute(LINKS, [SECONDS, SECONDS, *map(list, zip(*pairs, strict=True))])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--videos", type=int, default=100_000)
    videos = parser.parse_args().videos
    linked = VIRAL + 3 * (videos // 10)
    miniatures = np.random.default_rng(1).bytes(SECONDS * 2 * 256)
    threes = range(VIRAL + 1, linked, 3)
    steps = {
        f"{videos:,} videos": [(n + a, n + b) for n in threes for a, b in ((0, 1), (0, 2), (1, 2))],
        f"{VIRAL:,} copies": [(a, b) for a in range(1, 9) for b in range(a + 1, VIRAL + 1)],
        "one more link": [(VIRAL + 1, videos)],
    }
    with scratch_collection() as (home, collection):
        conn = collection.conn
        sizes = {"videos": videos, "linked": linked + 1, "seconds": SECONDS}
        conn.execute(CONTENTS, sizes | {"miniatures": miniatures})
        conn.execute(VIDEOS)
        for step, pairs in steps.items():
            link(conn, pairs)
            conn.execute("ANALYZE")
            with measured(home) as cost:
                update_changed(conn)
            print(f"{cost.cpu:7.2f} CPU s  the stage, for {step}", flush=True)
        for query in QUERIES:
            print(f"{query_ms(conn, query):7.1f} ms     {query}")


if __name__ == "__main__":
    main()
