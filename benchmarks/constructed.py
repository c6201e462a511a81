"""Give every video of a collection constructed footage, without decoding anything.

A tenth of the videos are then originals with two copies each, 1,000 form one component, and one
clip has 2,000 copies.
"""

import numpy as np
from graphs import CONTENTS, SECONDS, VIRAL, link

from vidmine_db.db import Connection, scalar
from vidmine_db.pipeline.graphs.update import update_changed

TANGLE = 1_000
FEWEST_VIDEOS = 2 * (VIRAL + TANGLE)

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
