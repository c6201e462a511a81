"""Put ready-made signatures into a scratch collection, mine them, and say what it cost."""

import hashlib
import json
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from harness import finish, measured, peak_mb, scratch_collection
from score_copies import score

import vidmine_db
from vidmine_db.algorithms.graphs.pictures import MINIATURE_SIDE
from vidmine_db.algorithms.signatures.registry import PICTURE, SOUND
from vidmine_db.api.copies import Link
from vidmine_db.db import scalar
from vidmine_db.pipeline.copies.contents import Footage
from vidmine_db.pipeline.copies.recipe import recipes
from vidmine_db.pipeline.copies.stages import STAGES
from vidmine_db.pipeline.read.stages import store_signature
from vidmine_db.pipeline.settings import Setting
from vidmine_db.pipeline.stages import ADOPT

ADD = """
    WITH content AS (
        INSERT INTO vidmine_data.contents (digest, size, seconds, width, height, codec, frame_rate,
                                           detail, miniatures, has_sound)
        VALUES (%(digest)s, 1, %(seconds)s, 640, 360, 'h264', 25, 1, %(blank)s, false)
        RETURNING id)
    INSERT INTO vidmine_data.videos (title, path, location, content_id, size, modified_ns)
    SELECT %(name)s::text, '/' || %(name)s, ('/' || %(name)s)::bytea, id, 1, 0 FROM content
    RETURNING content_id
"""
PLANTED = """
    SELECT split_part(title, '-', 1), count(DISTINCT v.id) FILTER (WHERE l.video_a IS NOT NULL),
           count(DISTINCT v.id)
    FROM vidmine_data.videos v
    LEFT JOIN {} l
      ON greatest(path_a, path_b) = v.path AND least(path_a, path_b) || '-copy' = v.path
    WHERE title LIKE '%-copy' GROUP BY 1 ORDER BY 1
"""
FALSE_PAIRS = """
    SELECT count(DISTINCT (video_a, video_b)) FROM {}
    WHERE replace(path_a, '-copy', '') <> replace(path_b, '-copy', '')
"""
CANDIDATES = """
    SELECT coalesce(sum((length(pairs) - 4) / (
        SELECT sum(get_byte(widths, n)) FROM generate_series(0, 3) n)), 0)
    FROM vidmine_data.candidates, substring(pairs, 1, 4) widths
"""


class Scratch:
    """A collection whose stages run in this one process, with signatures of one medium."""

    def __init__(self, home: Path, collection: vidmine_db.Collection, medium: str) -> None:
        self.home, self.collection, self.conn = home, collection, collection.conn
        self.medium = medium
        self.links = "vidmine.sound_links" if medium == SOUND else "vidmine.links"

    def plant(self, videos: Iterable[tuple[str, Footage]]) -> None:
        """Store signatures, as decoding would have."""
        scheme = recipes(self.conn, Setting.chosen)[self.medium].scheme
        blank = bytes(MINIATURE_SIDE**2)
        with self.conn.transaction():
            if not scalar(self.conn, "SELECT count(*) FROM vidmine_data.signatures"):
                self.conn.execute("TRUNCATE vidmine_data.signatures")  # Spares the write-ahead log.
            for name, video in videos:
                digest = hashlib.sha256(name.encode()).digest()
                row = {"name": name, "digest": digest, "seconds": video.seconds, "blank": blank}
                store_signature(self.conn, scalar(self.conn, ADD, row), scheme, video.signature)

    def mine(self) -> dict[str, Any]:
        """Run every stage of copy mining, and report CPU seconds with PostgreSQL's included.

        The server puts off vacuuming and writing, and a short run would end before paying for
        them. So they are done first for what was planted, and at the end for what was mined.
        """
        by_stage, candidates = {}, 0
        ADOPT.run(self.conn, "all")
        self._tidy()
        with measured(self.home) as total:
            for stage in STAGES:
                if stage.name == "link":
                    candidates = int(scalar(self.conn, CANDIDATES))
                if stage.pending(self.conn):
                    with measured(self.home) as cost:
                        finish(stage, self.conn)
                    by_stage[stage.name] = round(cost.cpu, 1)
                    if cost.wall > 60:
                        report(f"stage {stage.name}", cost.rounded())
            with measured(self.home) as cost:
                self._tidy()
            by_stage["vacuum and checkpoint"] = round(cost.cpu, 1)
        return total.rounded() | {"cpu_s_by_stage": by_stage, "candidates": candidates}

    def _tidy(self) -> None:
        self.conn.execute("VACUUM")
        self.conn.execute("CHECKPOINT")

    def planted(self) -> dict[str, Any]:
        """Score the links against the names that `synthetic` gives: found and planted, by kind."""
        rows = self.conn.execute(PLANTED.format(self.links))
        found = {kind: counts for kind, *counts in rows}
        return {"found": found, "false_pairs": self.count(FALSE_PAIRS.format(self.links))}

    def video_ids(self) -> list[int]:
        return [id_ for (id_,) in self.conn.execute("SELECT id FROM vidmine.videos ORDER BY id")]

    def recall_against_cap(self, collection: Path) -> None:
        """Mine the planted files of a collection from make_copies.py online, under several caps."""
        for cap in (None, 16, 8, 4, 2):
            result = scored(
                collection, self.collection.rerank(self.video_ids(), bucket_cap=cap).links
            )
            shown = {
                name: result[name] for name in ("recall", "recall_copy_to_copy", "false_pairs")
            }
            report(f"real clips online, bucket cap {cap or 'unset'}", shown)

    def count(self, query: str) -> int:
        return int(scalar(self.conn, query))


@contextmanager
def scratch(
    parent: Path | None = None, method: str = "default", medium: str = PICTURE
) -> Iterator[Scratch]:
    """An empty collection, deleted afterwards."""
    with scratch_collection(parent) as (home, collection):
        collection.change_setting("copies.method", method)
        yield Scratch(home, collection, medium)


def scored(collection: Path, links: Iterable[Link]) -> dict[str, Any]:
    """Score links between the files of a collection from make_copies.py."""
    found: dict[tuple[str, str], list[Any]] = {}
    for link in links:
        (a, in_a), (b, in_b) = sorted(
            [
                (Path(str(link.path_a)).name, (link.start_a, link.end_a)),
                (Path(str(link.path_b)).name, (link.start_b, link.end_b)),
            ]
        )
        found.setdefault((a, b), []).append((in_a, in_b))
    return score(json.loads((collection / "truth.json").read_text()), found)


def report(what: str, result: dict[str, Any]) -> None:
    """Print a line of results, with the most memory that this process has held so far."""
    peak = peak_mb()
    print(json.dumps({"what": what} | result | {"peak_mb": peak}, ensure_ascii=False), flush=True)
