"""Compare a keeper with those of its group that it has not been compared with."""

from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from psycopg.types.json import Jsonb

from vidmine_db.algorithms.duplicates.outcomes import Finding, Outcome
from vidmine_db.algorithms.graphs import pictures
from vidmine_db.db import Connection, queries, scalar
from vidmine_db.errors import UnreadableError
from vidmine_db.media.access import here
from vidmine_db.media.decoder import Limits

COMPARE_FILES = "vidmine_db.media.comparing:compare_files"
BYTES_A_PIXEL, MOST_AT_ONCE = 80, 64
"""What a file takes of the decoder's memory, and how many are open at once however small."""
SAME_LENGTH_S = 0.15


class Side(NamedTuple):
    """A content that is to be compared."""

    id: int
    digest: bytes
    pixels: int
    seconds: float
    offset: float
    """The keeper's time code at which links say that it starts."""
    path: Path | None


def compare_group(
    conn: Connection, keeper_id: int, files: Iterable[Sequence[Any]], limits: Limits
) -> None:
    """`files` are the rows of the query `to_compare`.

    Each pass over the keeper serves as many others as memory allows, and is committed.
    """
    sides: dict[int, Side] = {}
    for *facts, location, size, modified_ns in files:
        if facts[0] not in sides or not sides[facts[0]].path:
            sides[facts[0]] = Side._make([*facts, here.unchanged_path(location, size, modified_ns)])
    if keeper := sides.pop(keeper_id, None):
        for other in sides.values():
            if not keeper.path or not other.path:
                _store_failure(conn, keeper, other, "a file is offline or has changed")
        reached = [_aligned(conn, keeper, it) for it in sides.values() if keeper.path and it.path]
        for batch in _batches(reached, (limits.memory_mb << 20) // 2):
            _compare(conn, keeper, batch, limits)


def _miniatures(conn: Connection, content_id: int) -> pictures.Miniatures:
    return pictures.miniatures(scalar(conn, queries("graphs")["miniatures"], [content_id]) or b"")


def _aligned(conn: Connection, keeper: Side, other: Side) -> Side:
    """Links are good to half a second, and the comparison needs a start within a few frames."""
    if abs(keeper.seconds - other.seconds) <= SAME_LENGTH_S:
        return other._replace(offset=0.0)
    kept, theirs = _miniatures(conn, keeper.id), _miniatures(conn, other.id)
    if not len(kept) or not len(theirs):
        return other
    if len(kept) < len(theirs):
        return other._replace(offset=-pictures.refine_offset(theirs, kept, -other.offset))
    return other._replace(offset=pictures.refine_offset(kept, theirs, other.offset))


def _batches(sides: Sequence[Side], memory: int) -> Iterator[list[Side]]:
    batch: list[Side] = []
    for side in sides:
        pixels = side.pixels + sum(it.pixels for it in batch)
        if batch and (pixels * BYTES_A_PIXEL > memory or len(batch) == MOST_AT_ONCE):
            yield batch
            batch = []
        batch.append(side)
    if batch:
        yield batch


def _compare(conn: Connection, keeper: Side, others: Sequence[Side], limits: Limits) -> None:
    assert keeper.path
    try:
        starts = [(it.path, it.offset) for it in others]
        outcomes: list[Outcome] = here.decoder.call(COMPARE_FILES, keeper.path, limits, starts)
        # A proof is stored by content, so it must be of these very bytes.
        alike = [it for it, outcome in zip(others, outcomes, strict=True) if outcome.alike]
        for side in [keeper, *alike] if alike else ():
            if side.path and here.decoder.digest(side.path, limits) != side.digest:
                raise UnreadableError(f"{side.path.name!r} has changed since it was read")
    except (OSError, UnreadableError) as error:
        if len(others) == 1:
            _store_failure(conn, keeper, others[0], getattr(error, "strerror", None) or str(error))
        else:
            for other in others:
                _compare(conn, keeper, [other], limits)
        return
    with conn.transaction():
        for other, outcome in zip(others, outcomes, strict=True):
            _store(conn, keeper, other, outcome, failed=False)


def _store_failure(conn: Connection, keeper: Side, other: Side, cause: str) -> None:
    """It stands until the next request, which tries again."""
    outcome = Outcome(other.offset, Finding(f"could not be compared: {cause}"))
    _store(conn, keeper, other, outcome, failed=True)


def _store(conn: Connection, a: Side, b: Side, outcome: Outcome, *, failed: bool) -> None:
    offset, *findings, lead = outcome
    values = [offset, Jsonb(findings), lead, failed, a.id, b.id]
    conn.execute(queries("duplicates")["store_comparison"], values)
