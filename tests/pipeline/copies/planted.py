"""Paper signatures put straight into the tables: random bit sets, a keyframe a second."""

import hashlib
import os

import numpy as np

from vidmine_db.algorithms.signatures.paper.scheme import glocal, trace_of
from vidmine_db.algorithms.signatures.scheme import Signature
from vidmine_db.db import scalar
from vidmine_db.pipeline.copies import stages
from vidmine_db.pipeline.read.stages import store_signature
from vidmine_db.pipeline.stages import ADOPT

STAGES = [ADOPT, *stages.STAGES]
SCHEME = "paper-1-h8"
LINKS = """
    SELECT path_a, path_b, start_a, end_a, start_b, end_b, kind, speed, mean_similarity
    FROM vidmine.links ORDER BY 1, 2, 3, 5
"""


def footage(seed, seconds=12):
    """The 18 words of each keyframe."""
    return np.random.default_rng(seed).random((seconds, 256)).argsort()[:, :18]


def altered(words, seed, changed=2):
    """The same footage, with some words of each keyframe replaced."""
    noise = np.random.default_rng([seed, 1]).integers(256, size=(len(words), changed))
    return np.hstack([words[:, changed:], noise])


def signature(words):
    rows = np.array([glocal(np.array(row, int), 8) for row in words], np.uint8).reshape(-1, 32)
    seconds = np.arange(len(rows), dtype=np.float32) + 0.5
    return Signature(seconds, rows, trace_of(len(rows)))


def plant(conn, name, *parts, detail=1.0):
    """Add a video of these parts of footage, and return its id."""
    words = [row for part in parts for row in part]
    with conn.transaction():
        content = scalar(
            conn,
            "INSERT INTO vidmine_data.contents (digest, size, seconds, width, height, codec,"
            " frame_rate, detail, miniatures, has_sound)"
            " VALUES (%s, 1, %s, 16, 9, 'h264', 25, %s, %s, false) RETURNING id",
            [
                hashlib.sha256(name.encode()).digest(),
                len(words),
                detail,
                bytes(512 * len(words)),
            ],
        )
        store_signature(conn, content, SCHEME, signature(words))
        return _add_video(conn, name, content)


def twin(conn, name, of):
    """Add a video with the bytes of another."""
    query = "SELECT content_id FROM vidmine_data.videos WHERE id = %s"
    return _add_video(conn, name, scalar(conn, query, [of]))


def _add_video(conn, name, content):
    return scalar(
        conn,
        "INSERT INTO vidmine_data.videos (title, path, location, content_id, size, modified_ns)"
        " VALUES (%s, %s, %s, %s, 1, 0) RETURNING id",
        [name, f"/{name}", os.fsencode(f"/{name}"), content],
    )


def run_stage(conn, name):
    stage = next(stage for stage in STAGES if stage.name == name)
    for part in stage.pending(conn):
        stage.run(conn, part)


def mine(conn):
    """Run the stages of copy mining until none is due, and return the links."""
    while due := next((stage for stage in STAGES if stage.pending(conn)), None):
        run_stage(conn, due.name)
    return links(conn)


def links(conn):
    return conn.execute(LINKS).fetchall()


def pairs(rows):
    """The linked pairs, as sorted strings such as `a-b`."""
    return sorted({"-".join(sorted([a[1:], b[1:]])) for a, b, *_ in rows})


def sentences(words, length):
    return {
        tuple(words[start::stride][:length])
        for stride in (1, 2, 3, 4)
        for start in range(len(words) - stride * (length - 1))
    }
