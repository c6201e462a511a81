"""What the candidates of a skimmed content lead to: not links, but hints that it has a copy."""

from collections.abc import Mapping
from functools import partial

import numpy as np

from vidmine_db.algorithms.copies.buckets import Candidates
from vidmine_db.algorithms.signatures.registry import PICTURE
from vidmine_db.algorithms.signatures.scheme import Signature
from vidmine_db.algorithms.signatures.skimming import Hint, find_hints
from vidmine_db.db import queries, scalar
from vidmine_db.pipeline.copies.contents import Contents
from vidmine_db.pipeline.copies.verifying import plausibility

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
    judge = partial(_plausibility, contents)
    return candidates[~theirs], find_hints(rows, times, keyframes, judge)


def _plausibility(contents: Contents, rows: Candidates) -> list[float]:
    batches = np.array_split(rows, len(rows) // BATCH_KEYFRAMES + 1)
    return [it for batch in batches for it in plausibility(contents, batch)]
