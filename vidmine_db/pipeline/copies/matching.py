"""Look a file up in the collection without adding it."""

from collections.abc import Iterator
from contextlib import closing
from pathlib import Path
from typing import NamedTuple

import numpy as np

from vidmine_db.algorithms.copies import lists
from vidmine_db.algorithms.copies.buckets import Buckets
from vidmine_db.algorithms.copies.lists import Filed
from vidmine_db.algorithms.copies.partners import by_pair
from vidmine_db.db import Connection, bulk, queries
from vidmine_db.errors import UnreadableError
from vidmine_db.media.decoder import Decoder, Limits
from vidmine_db.pipeline.copies.contents import Contents, Footage
from vidmine_db.pipeline.copies.recipe import Recipe, chosen_recipe, stored_recipe
from vidmine_db.pipeline.copies.verifying import Found, link_pair, worth_verifying

OUTSIDER = 0
"""Stands for the file's content id. Stored ones start at 1."""


class FileMatch(NamedTuple):
    """A stored video that shares footage with a file of so many `seconds`."""

    video_id: int
    path: str | None
    seconds: float
    found: Found | None
    """The file is side a. None if the video has the file's very bytes."""


def match_file(conn: Connection, path: Path, limits: Limits) -> list[FileMatch]:
    """Decode a file as a worker would, and find what it shares with the indexed videos."""
    recipe = stored_recipe(conn) or chosen_recipe(conn)
    with closing(Decoder()) as decoder:
        try:
            signatures, facts = decoder.decode(path, [recipe.scheme], limits)
            digest = decoder.digest(path, limits)
        except UnreadableError as error:
            raise UnreadableError(f"{path}: {error}") from None
    assert facts
    return match_footage(conn, recipe, Footage(signatures[recipe.scheme], facts.seconds), digest)


def match_footage(
    conn: Connection, recipe: Recipe, footage: Footage, digest: bytes = b""
) -> list[FileMatch]:
    """Find what a signature shares with the indexed videos. It reads only its own buckets."""
    sql = queries("copies")
    with conn.transaction():
        conn.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ READ ONLY")
        conn.execute(sql["plan_for_blocks"])
        found: dict[int, list[Found]] = {}
        for one in _links(Contents(conn, recipe), footage):
            found.setdefault(one.content_b, []).append(one)
        videos = conn.execute(sql["matched_videos"], {"contents": list(found), "digest": digest})
        return [
            FileMatch(id_, path, footage.seconds, one)
            for id_, path, content, identical in videos
            for one in ([None] if identical else found[content])
        ]


def _links(contents: Contents, footage: Footage) -> Iterator[Found]:
    contents.admit(OUTSIDER, footage.signature)
    filed = lists.file_postings([(OUTSIDER, contents.scheme.postings(footage.signature))])
    buckets = Buckets.of(filed, _look_up(contents.conn, contents.recipe, filed))
    pairs = by_pair(worth_verifying(contents, contents.mine(buckets)))
    for (other, _, keyframes), (theirs,) in contents.in_batches(pairs, [p[:1] for p in pairs]):
        yield from link_pair(contents, OUTSIDER, other, footage, theirs, keyframes[:, ::-1].copy())


def _look_up(conn: Connection, recipe: Recipe, filed: Filed) -> Filed:
    """The stored lists of these postings' sentences."""
    sql = queries("copies")
    depths: dict[int, int] = dict(conn.execute(sql["depths"], [recipe.scheme]).fetchall())
    sentences = np.unique(filed[:, 0])
    stored, partitions = [filed[:0]], lists.partition_of(sentences, recipe.partitions)
    for partition, share in lists.split(sentences, partitions):
        blocks = np.unique(lists.block_of(share, depths.get(partition, 0), recipe.partitions))
        where = {"recipe": recipe.id, "blocks": blocks.tolist(), "sentences": share.tolist()}
        packed = bulk.read_packed(conn, sql["look_up"], where, "i8", "<i8")
        stored.append(lists.unpack_lists(*packed))
    return np.concatenate(stored)
