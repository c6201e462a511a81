"""Compare a keeper with those of its group that it has not been compared with."""

import os
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from psycopg.types.json import Jsonb

from vidmine_db.algorithms.duplicates.outcomes import Finding, Outcome
from vidmine_db.algorithms.graphs import pictures
from vidmine_db.db import Connection, queries, scalar
from vidmine_db.db.locks import Lock, locked
from vidmine_db.errors import UnreadableError
from vidmine_db.media.access import here
from vidmine_db.media.decoder import Limits

COMPARE_FILES = "vidmine_db.media.comparing:compare_files"
BYTES_A_PIXEL, BYTES_A_FILE, BASE_MB = 60, 34 << 20, 400
"""What the decoder takes for each file that it has open, and for itself."""
MOST_AT_ONCE = 200
"""A process may have as few as 256 files open."""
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

    One pass over the keeper serves them all, unless that takes over half of the machine's memory.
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
        machine_mb = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE") >> 20
        for batch in _batches(keeper, reached, max(limits.memory_mb, machine_mb // 2)):
            needed_mb = max(limits.memory_mb, _memory_mb([keeper, *batch]))
            # Passes that need more than one file may have take turns, so they cannot add up.
            with locked(conn, Lock.LARGE_GROUP, [0] if needed_mb > limits.memory_mb else []):
                _compare(conn, keeper, batch, limits._replace(memory_mb=needed_mb))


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


def _memory_mb(sides: Iterable[Side]) -> int:
    return BASE_MB + (sum(BYTES_A_FILE + BYTES_A_PIXEL * it.pixels for it in sides) >> 20)


def _batches(keeper: Side, sides: Sequence[Side], memory_mb: int) -> Iterator[list[Side]]:
    batch: list[Side] = []
    for side in sides:
        if batch and (_memory_mb([keeper, *batch, side]) > memory_mb or len(batch) == MOST_AT_ONCE):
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
            for half in (others[::2], others[1::2]):
                _compare(conn, keeper, half, limits)
        return
    with conn.transaction():
        for other, outcome in zip(others, outcomes, strict=True):
            _store(conn, keeper, other, _with_peak(conn, keeper, other, outcome), failed=False)


def _with_peak(conn: Connection, keeper: Side, other: Side, outcome: Outcome) -> Outcome:
    """The comparison stops at the first difference. The stored miniatures show any greater one."""
    if not (found := outcome.difference):
        return outcome
    both = _miniatures(conn, keeper.id), _miniatures(conn, other.id)
    peak = pictures.most_different(*both, outcome.offset, found.seconds or 0)
    return outcome._replace(difference=found._replace(peak=peak))


def _store_failure(conn: Connection, keeper: Side, other: Side, cause: str) -> None:
    """It stands until the next request, which tries again."""
    outcome = Outcome(other.offset, Finding(f"could not be compared: {cause}"))
    _store(conn, keeper, other, outcome, failed=True)


def _store(conn: Connection, a: Side, b: Side, outcome: Outcome, *, failed: bool) -> None:
    offset, *findings, lead = outcome
    values = [offset, Jsonb(findings), lead, failed, a.id, b.id]
    conn.execute(queries("duplicates")["store_comparison"], values)
