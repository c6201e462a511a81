"""Look a file up in the collection without adding it."""

import logging
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path
from typing import NamedTuple

import numpy as np

from vidmine_db.algorithms.copies import lists
from vidmine_db.algorithms.copies.buckets import DOUBT, Buckets, Candidates
from vidmine_db.algorithms.copies.partners import in_order
from vidmine_db.algorithms.signatures.registry import SCHEMES
from vidmine_db.algorithms.signatures.skimming import Hint
from vidmine_db.db import Connection, queries
from vidmine_db.errors import VidmineError
from vidmine_db.media.decoder import Decoder, Limits
from vidmine_db.phrases import time_code
from vidmine_db.pipeline.copies.blocks import look_up
from vidmine_db.pipeline.copies.contents import Contents, Footage
from vidmine_db.pipeline.copies.hints import take_hints
from vidmine_db.pipeline.copies.recipe import Recipe, chosen_recipe, stored_recipe
from vidmine_db.pipeline.copies.verifying import Found, find_links, worth_verifying

log = logging.getLogger(__name__)

MOST_HINTS = 10
OUTSIDER = 0
"""Stands for the file's content id. Stored ones start at 1."""

Among = Mapping[int, int] | None
"""The only videos to look in, each with its content; or None for all."""


class FileMatch(NamedTuple):
    """A stored video that shares footage with a file of so many `seconds`."""

    video_id: int
    path: str | None
    seconds: float
    found: Found | None
    """The file is side a. None if the video has the file's very bytes."""


def searched_recipe(conn: Connection) -> Recipe:
    """What the pictures' lists are built under, if this release can search them."""
    recipe = stored_recipe(conn) or chosen_recipe(conn)
    if recipe.scheme not in SCHEMES:
        raise VidmineError(
            "Nothing can be matched yet: this release describes pictures in a new way. "
            "`vidmine run` reads the stored files again, and keeps their links and verdicts."
        )
    return recipe


def match_file(
    conn: Connection, decoder: Decoder, path: Path, limits: Limits, among: Among = None
) -> list[FileMatch]:
    """Decode a file as a worker would, and find what it shares with the indexed videos."""
    recipe = searched_recipe(conn)
    signatures, facts = decoder.decode(path, [recipe.scheme], limits)
    assert facts
    footage = Footage(signatures[recipe.scheme], facts.seconds)
    return match_footage(conn, recipe, footage, decoder.digest(path, limits), among)


def _links(contents: Contents, footage: Footage, candidates: Candidates) -> Iterator[Found]:
    turned = worth_verifying(contents, candidates)[:, [1, 0, 3, 2, DOUBT]]
    return find_links(contents, in_order(turned))


def match_footage(
    conn: Connection,
    recipe: Recipe,
    footage: Footage,
    digest: bytes = b"",
    among: Among = None,
    verify: Callable[[Contents, Footage, Candidates], Iterator[Found]] = _links,
    leeway: int = 0,
) -> list[FileMatch]:
    """Find what a signature shares with the indexed videos. It reads only its own buckets.

    The candidates that `verify` gets have the signature as their side b. `leeway` is that of
    `Contents.mine`.
    """
    sql = queries("copies")
    with conn.transaction():
        conn.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ READ ONLY")
        contents = Contents(conn, recipe)
        contents.admit(OUTSIDER, footage)
        filed = lists.file_postings([(OUTSIDER, contents.scheme.postings(footage.signature))])
        stored = look_up(conn, recipe, filed)
        if among is not None:
            stored = stored[np.isin(lists.contents_of(stored[:, 1]), list(among.values()))]
        found: dict[int, list[Found]] = {}
        candidates = contents.mine(Buckets.of(filed, stored), leeway=leeway)
        candidates, hints = take_hints(contents, candidates, {OUTSIDER: footage.signature})
        _tell_of(conn, hints)
        for one in verify(contents, footage, candidates):
            found.setdefault(one.content_b, []).append(one)
        videos = conn.execute(sql["matched_videos"], {"contents": list(found), "digest": digest})
        return [
            FileMatch(id_, path, footage.seconds, one)
            for id_, path, content, identical in videos
            if among is None or id_ in among
            for one in ([None] if identical else found[content])
        ]


def _tell_of(conn: Connection, hints: list[Hint]) -> None:
    """A skimmed video cannot be linked, but the user may want to look at it."""
    longest = sorted(hints, key=lambda hint: hint.start_a - hint.end_a)[:MOST_HINTS]
    for content, start in {hint.content_a: hint.start_a for hint in longest[::-1]}.items():
        for (path,) in conn.execute(queries("skims")["path"], [content]):
            log.warning("%r is only skimmed, and seems to match near %s.", path, time_code(start))
