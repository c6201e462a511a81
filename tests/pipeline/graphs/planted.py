"""Videos and links put straight into the tables, with no file and no decoding.

A video is a list of shots, each `(footage, start, end)`: some seconds of a numbered piece of
footage. Its miniatures, its links and its comparisons follow from that. Copies with another
`mark`, as with a logo or a dub, are found to differ.
"""

import hashlib
import os
from functools import cache

import numpy as np
from psycopg.types.json import Jsonb

from vidmine_db.algorithms.graphs.pictures import MINIATURE_RATE, MINIATURE_SIDE
from vidmine_db.db import scalar
from vidmine_db.pipeline.graphs.stages import GRAPHS
from vidmine_db.pipeline.graphs.update import update_changed
from vidmine_db.pipeline.stages import MINING


@cache
def _waves(footage):
    rng = np.random.default_rng(footage)
    return rng.uniform((60, 0.1, 0), (190, 0.6, 6.3), (MINIATURE_SIDE**2, 3)).T


def draw(shots):
    """Miniatures in which every cell drifts slowly about a level of its own."""
    rows = []
    for footage, start, end in shots:
        level, rate, phase = _waves(footage)
        steps = np.arange(round((end - start) * MINIATURE_RATE))
        seconds = start + (steps[:, None] + 0.5) / MINIATURE_RATE
        rows.append(level + 40 * np.sin(rate * seconds + phase))
    return np.concatenate(rows).round().astype(np.uint8)


def shared(shots_a, shots_b):
    """The links between two lists of shots, as (start_a, end_a, start_b, end_b)."""
    found, at_a = [], 0
    for footage, start_a, end_a in shots_a:
        at_b = 0
        for other, start_b, end_b in shots_b:
            start, end = max(start_a, start_b), min(end_a, end_b)
            if footage == other and start < end:
                a, b = at_a + start - start_a, at_b + start - start_b
                link = [a, a + end - start, b, b + end - start]
                if found and (found[-1][1], found[-1][3]) == (a, b):
                    link[0], _, link[2], _ = found.pop()
                found.append(link)
            at_b += end_b - start_b
        at_a += end_a - start_a
    return found


class Planted:
    """Videos are known by their names, which are their titles too."""

    def __init__(self, collection):
        self.collection, self.conn = collection, collection.conn
        self.ids, self.contents, self.shots, self.quality = {}, {}, {}, {}
        self.compared = 0

    def add(self, name, *shots, linked=True, folder="/videos", published=None, **facts):
        """Add a video, and its links to all that came before unless `linked` is false."""
        channel = facts.pop("channel", None)
        self.contents[name] = self._add_content(name, shots, **facts)
        self._add_video(name, folder, published, channel)
        for other in self.shots if linked else ():
            self.link(other, name, shots)
        self.shots[name] = shots
        return self.ids[name]

    def twin(self, name, of, *, folder="/videos", published=None):
        """Add a file with the same bytes as another."""
        self.contents[name] = self.contents[of]
        self._add_video(name, folder, published)
        return self.ids[name]

    def link(self, a, b, shots=None, *, shown=(1, 1), **edits):
        """`edits` are further columns of the links, such as `speed` or `box_b`."""
        for times in shared(self.shots[a], shots or self.shots[b]):
            values = [self.contents[a], self.contents[b], *times, *shown, *edits.values()]
            self.conn.execute(
                "INSERT INTO vidmine_data.links (kind, min_similarity, mean_similarity,"
                " max_similarity, content_a, content_b, start_a, end_a, start_b, end_b,"
                f" {', '.join(['shown_a', 'shown_b', *edits])})"
                f" VALUES ('partial', 1, 1, 1, {', '.join(['%s'] * len(values))})",
                values,
            )

    def settle(self):
        """Run the graphs stage and those after it. The earlier ones would look for files."""
        for stage in MINING[MINING.index(GRAPHS) :]:
            while parts := stage.pending(self.conn):
                stage.run(self.conn, parts[0])

    def rows(self, query):
        """Run the stage, then a query."""
        update_changed(self.conn)
        return self.conn.execute(query).fetchall()

    def pairs(self, query):
        """The rows of a query of video ids, as a set of tuples of names."""
        names = {id_: name for name, id_ in self.ids.items()}
        return {tuple(names[id_] for id_ in row) for row in self.rows(query)}

    def compare(self):
        """Store the comparisons that the advice asks for, until it asks for no more."""
        names = {self.contents[name]: name for name in self.quality}
        asked = "SELECT DISTINCT keeper_content_id, content_id, start_seconds"
        while wanted := self.rows(f"{asked} FROM vidmine_data.advice WHERE NOT compared"):
            self.compared += len(wanted)
            self.conn.cursor().executemany(
                "INSERT INTO vidmine_data.comparisons VALUES (%s, %s, %s, %s, 0, false)",
                [(a, b, at, Jsonb(self._findings(names[a], names[b]))) for a, b, at in wanted],
            )

    def _findings(self, a, b):
        def lacks(kept, other):
            common = sum(end - start for start, end, *_ in shared(*map(self.shots.get, (a, b))))
            if common < sum(end - start for _, start, end in self.shots[other]) - 0.01:
                return ["has frames that the kept file lacks", 0]
            return ["is sharper", None] if self.quality[kept][0] < self.quality[other][0] else None

        differs = self.quality[a][1] != self.quality[b][1]
        return [["shows something else", 3] if differs else None, lacks(a, b), lacks(b, a)]

    def dropped(self):
        """Each video that may be dropped, and its keeper."""
        self.compare()
        return dict(
            self.pairs("SELECT video_id, covered_by FROM vidmine.duplicates WHERE NOT keep")
        )

    def versions(self):
        query = "SELECT array_agg(title) FROM vidmine.versions JOIN vidmine.videos ON id = video_id"
        return sorted(sorted(titles) for (titles,) in self.rows(f"{query} GROUP BY footage_id"))

    def keywords_pass(self):
        """Pairs of (from, to)."""
        return self.pairs("SELECT source_id, video_id FROM vidmine_data.copy_edges")

    def _add_content(
        self, name, shots, *, detail=64, size=1000, width=640, height=360, mark=None, **others
    ):
        seconds = sum(end - start for _, start, end in shots)
        self.quality[name] = detail, mark
        values = {
            "digest": hashlib.sha256(name.encode()).digest(),
            "size": size,
            "seconds": seconds,
            "width": width,
            "height": height,
            "codec": "h264",
            "frame_rate": 25,
            "detail": detail,
            "miniatures": draw(shots).tobytes(),
            "has_sound": False,
        } | others
        return scalar(
            self.conn,
            f"INSERT INTO vidmine_data.contents ({', '.join(values)})"
            f" VALUES ({', '.join(['%s'] * len(values))}) RETURNING id",
            list(values.values()),
        )

    def _add_video(self, name, folder, published, channel=None):
        path = f"{folder}/{name}.mp4"
        self.ids[name] = scalar(
            self.conn,
            "INSERT INTO vidmine_data.videos"
            " (title, path, location, published_at, channel, content_id, size, modified_ns)"
            " SELECT %s, %s, %s, %s, %s, id, size, 0 FROM vidmine_data.contents WHERE id = %s"
            " RETURNING id",
            [name, path, os.fsencode(path), published, channel, self.contents[name]],
        )
