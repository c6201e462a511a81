"""Look a still image up in the collection: which videos show it, and when."""

from collections.abc import Iterator
from functools import partial

import numpy as np

from vidmine_db.algorithms.copies.buckets import Candidates
from vidmine_db.algorithms.copies.partners import by_pair, in_order
from vidmine_db.algorithms.signatures.default.stills.describing import describe_image, scaled_down
from vidmine_db.algorithms.signatures.default.stills.locating import locate
from vidmine_db.algorithms.signatures.registry import SCHEMES
from vidmine_db.algorithms.signatures.scheme import HEAD_BYTES, KeyframeRow
from vidmine_db.db import Connection
from vidmine_db.errors import UsageError
from vidmine_db.media.frames import Image
from vidmine_db.media.images import read_image
from vidmine_db.pipeline.copies.contents import Contents, Footage
from vidmine_db.pipeline.copies.matching import (
    OUTSIDER,
    Among,
    FileMatch,
    match_footage,
    searched_recipe,
)
from vidmine_db.pipeline.copies.verifying import Found

SCREENED, KEYFRAMES_SCREENED = 500, 6
"""Of the contents that share most sentences, so many are judged by so many keyframes each."""
LEEWAY = 4
"""Further bits in which two checks may differ, since an image is up to half a second off."""
MOST_CONTENTS = 50
"""Of those that pass, so many are fetched whole. It bounds the time, and the list of matches."""


def match_image(conn: Connection, data: bytes, among: Among = None) -> list[FileMatch]:
    """Find the videos that show an image, each at the one moment that fits it best."""
    image, recipe = scaled_down(read_image(data)), searched_recipe(conn)
    if SCHEMES[recipe.scheme].method != "default":
        raise UsageError("Images can be matched only while the setting copies.method is default.")
    still = Footage(describe_image(image), 0.0)
    return match_footage(
        conn, recipe, still, among=among, verify=partial(_moments, image), leeway=LEEWAY
    )


def _moments(
    image: Image, contents: Contents, still: Footage, candidates: Candidates
) -> Iterator[Found]:
    pairs = sorted(by_pair(in_order(candidates)), key=lambda pair: -len(pair[2]))[:SCREENED]
    kept = [pair for pair in pairs if _plausible(contents, still, pair[0], pair[2])][:MOST_CONTENTS]
    for (other, _, keyframes), (video,) in contents.in_batches(kept, [pair[:1] for pair in kept]):
        if link := locate(image, still.signature, video.signature, keyframes[:, ::-1]):
            yield Found(OUTSIDER, other, link, "a_in_b", [0.0], [link.start_b])


def _plausible(contents: Contents, still: Footage, other: int, keyframes: Candidates) -> bool:
    pairs, votes = np.unique(keyframes, axis=0, return_counts=True)
    theirs, own = pairs[np.argsort(-votes)[:KEYFRAMES_SCREENED]].T
    rows = contents.keyframe_rows(np.column_stack([np.full_like(theirs, other), theirs]))
    parts, head = still.signature.glocal, still.signature.trace[:HEAD_BYTES]
    return any(
        row and contents.scheme.plausible(KeyframeRow(parts[part].tobytes(), head), row)
        for part, row in zip(own, rows, strict=True)
    )
