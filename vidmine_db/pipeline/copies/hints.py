"""What the candidates of a skimmed content lead to: not links, but hints that it has a copy."""

from collections.abc import Mapping
from functools import partial

import numpy as np

from vidmine_db.algorithms.copies.buckets import Candidates
from vidmine_db.algorithms.signatures.registry import PICTURE
from vidmine_db.algorithms.signatures.scheme import HEAD_BYTES, KeyframeRow, Signature
from vidmine_db.algorithms.signatures.skimming import Hint, find_hints
from vidmine_db.db import queries, scalar
from vidmine_db.pipeline.copies.contents import Contents

BATCH_KEYFRAMES = 10_000


def take_hints(
    contents: Contents, candidates: Candidates, unstored: Mapping[int, Signature] | None = None
) -> tuple[Candidates, list[Hint]]:
    """Split off the candidates of skimmed contents, and give the others and the hints."""
    conn, sql, recipe, unstored = contents.conn, queries("skims"), contents.recipe, unstored or {}
    if recipe.medium != PICTURE or not (skimmed := scalar(conn, sql["skimmed_contents"])):
        return candidates, []
    theirs = np.isin(candidates[:, :2], skimmed).any(axis=1)
    rows = candidates[theirs, :4]
    wanted = [recipe.scheme, np.unique(rows[:, :2]).tolist()]
    stored = conn.execute(sql["time_codes"], wanted, binary=True)
    times = {id_: np.array(seconds, np.float32) for id_, seconds in stored}
    times |= {id_: signature.seconds for id_, signature in unstored.items()}
    keyframes = scalar(conn, sql["keyframes"], [recipe.scheme])
    plausible = partial(_are_plausible, contents, unstored)
    return candidates[~theirs], find_hints(rows, times, keyframes, plausible)


def _are_plausible(
    contents: Contents, unstored: Mapping[int, Signature], rows: Candidates
) -> list[bool]:
    def keyframes(places: Candidates) -> list[KeyframeRow | None]:
        stored = contents.keyframe_rows(places)
        return [
            KeyframeRow(own.glocal[keyframe].tobytes(), own.trace[:HEAD_BYTES])
            if (own := unstored.get(content))
            else row
            for (content, keyframe), row in zip(places.tolist(), stored, strict=True)
        ]

    passed: list[bool] = []
    for start in range(0, len(rows), BATCH_KEYFRAMES):
        sides = (keyframes(rows[start : start + BATCH_KEYFRAMES, side::2]) for side in (0, 1))
        passed += [
            bool(a and b and contents.scheme.plausible(a, b)) for a, b in zip(*sides, strict=True)
        ]
    return passed
