"""What the candidates of a skimmed content lead to: not links, but hints that it has a copy."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from vidmine_db.algorithms.arrays import starts_of
from vidmine_db.algorithms.copies.buckets import Candidates
from vidmine_db.algorithms.signatures.registry import PICTURE
from vidmine_db.algorithms.signatures.scheme import HEAD_BYTES, KeyframeRow, Signature
from vidmine_db.algorithms.signatures.skimming import extents, in_step
from vidmine_db.db import queries, scalar
from vidmine_db.pipeline.copies.contents import Contents

LONGEST_GAP_S, LONGEST_GAP_SHARE = 60.0, 0.25
"""Between two keyframe pairs of a hint. The share is of the longer video, and keeps an opening
and an ending from passing for all that lies between them."""
FEW_COMPARISONS = 300_000
"""One pair of keyframes is a hint if its video's keyframes, times the collection's, are fewer.
About one comparison in three million passes by chance, so otherwise it takes two in step."""
BATCH_KEYFRAMES = 10_000


class Hint(NamedTuple):
    """Two contents that seem to share at least these stretches."""

    content_a: int
    content_b: int
    start_a: float
    end_a: float
    start_b: float
    end_b: float


def take_hints(
    contents: Contents, candidates: Candidates, unstored: Mapping[int, Signature] | None = None
) -> tuple[Candidates, list[Hint]]:
    """Split off the candidates of skimmed contents, and give the others and the hints."""
    skimmed = scalar(contents.conn, queries("skims")["skimmed_contents"])
    if not skimmed or contents.recipe.medium != PICTURE:
        return candidates, []
    theirs = np.isin(candidates[:, :2], skimmed).any(axis=1)
    rows = np.unique(candidates[theirs, :4], axis=0)
    return candidates[~theirs], _hints(contents, rows, unstored or {}) if len(rows) else []


def _hints(contents: Contents, rows: Candidates, unstored: Mapping[int, Signature]) -> list[Hint]:
    conn, sql, scheme = contents.conn, queries("skims"), contents.recipe.scheme
    named = np.unique(rows[:, :2]).tolist()
    stored = conn.execute(sql["time_codes"], [scheme, named], binary=True)
    times = {id_: np.array(seconds, np.float32) for id_, seconds in stored}
    times |= {id_: signature.seconds for id_, signature in unstored.items()}
    ids = sorted(times)
    rows = rows[np.isin(rows[:, :2], ids).all(axis=1)]  # Some may have been removed.
    if not len(rows):
        return []
    side, counts = np.searchsorted(ids, rows[:, :2]), np.array([len(times[id_]) for id_ in ids])
    codes, starts = np.concatenate([times[id_] for id_ in ids]), starts_of(counts)
    seconds, pair = codes[starts[side] + rows[:, 2:]], side[:, 0] * len(ids) + side[:, 1]
    gap = np.minimum(LONGEST_GAP_SHARE * codes[starts[side + 1] - 1].max(axis=1), LONGEST_GAP_S)
    alone = counts[side].min(axis=1) * scalar(conn, sql["keyframes"], [scheme]) < FEW_COMPARISONS

    def chained(among: Candidates) -> tuple[Candidates, Candidates]:
        """Those that make a hint if all are true, and each one's stretches."""
        chain = in_step(pair[among], seconds[among], gap[among])
        spans = extents(chain, seconds[among])[chain]
        enough = alone[among] | (spans[:, 1::2] > spans[:, ::2]).all(axis=1)
        return among[enough], spans[enough]

    # Time codes rule out nearly all chance collisions, and spare fetching their keyframes.
    likely, _ = chained(np.arange(len(rows)))
    kept, spans = chained(likely[_are_plausible(contents, rows[likely], unstored)])
    found = np.unique(np.column_stack([rows[kept, :2], spans]), axis=0)
    return [Hint(int(a), int(b), *span) for a, b, *span in found.tolist()]


def _are_plausible(
    contents: Contents, rows: Candidates, unstored: Mapping[int, Signature]
) -> list[int]:
    """The places of those rows whose two keyframes agree in their points."""

    def keyframes(places: Candidates) -> list[KeyframeRow | None]:
        return [
            KeyframeRow(own.glocal[keyframe].tobytes(), own.trace[:HEAD_BYTES])
            if (own := unstored.get(content))
            else row
            for (content, keyframe), row in zip(
                places.tolist(), contents.keyframe_rows(places), strict=True
            )
        ]

    passed = []
    for start in range(0, len(rows), BATCH_KEYFRAMES):
        sides = (keyframes(rows[start : start + BATCH_KEYFRAMES, side::2]) for side in (0, 1))
        for place, (a, b) in enumerate(zip(*sides, strict=True), start):
            if a and b and contents.scheme.plausible(a, b):
                passed.append(place)
    return passed
