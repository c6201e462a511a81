"""Which time windows are due, how they are grouped into jobs, and how a job commits."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from vidmine_db.db import Connection, queries, scalar
from vidmine_db.db.connection import Lock

# These two are also in `vidmine_data.time_window`. Undated videos' windows are numbered from the
# second, which is beyond any date.
WINDOW_DAYS = 30
FIRST_UNDATED = 10_000_000

# Videos in one job. More saves work at the edges of a span, and costs memory.
SPAN_VIDEOS = 60_000
# Videos that are not due, and that a span may still step over.
SPAN_GAP = 10_000

STEPS = ("noise", "neighbours", "propagation")


def due_spans(conn: Connection, step: str) -> list[str]:
    """Group the windows that are due for a step into spans, each named `FIRST:LAST`."""
    windows = conn.execute(queries("keywords")["windows"], [step]).fetchall()
    # Undated videos are within reach of all, so every job after the noise has to load them. Jobs
    # grow with their number, or else the work would be quadratic.
    undated = sum(videos for number, videos, _ in windows if number >= FIRST_UNDATED)
    largest = SPAN_VIDEOS if step == "noise" else max(SPAN_VIDEOS, undated)
    spans: list[list[int]] = []
    size = gap = 0
    for number, videos, due in windows:
        if not due:
            gap += videos
            continue
        if (
            spans
            and size + videos <= largest
            and (gap <= SPAN_GAP or spans[-1][0] >= FIRST_UNDATED)
        ):
            spans[-1][1], size = number, size + videos
        else:
            spans.append([number, number])
            size = videos
        gap = 0
    return [f"{first}:{last}" for first, last in spans]


@dataclass(frozen=True)
class Span:
    """The windows of a job, and the marks that it answers."""

    step: str
    windows: list[int]
    marks: list[int]

    def finish(self, conn: Connection) -> None:
        """Pass the windows on to the next step. Call it in the transaction that stores results."""
        following = STEPS[STEPS.index(self.step) + 1 :]
        conn.execute(queries("keywords")["unmark_windows"], [self.marks])
        if following:
            conn.execute(queries("keywords")["mark_windows"], [self.windows, following[0]])


@contextmanager
def claim(conn: Connection, step: str, part: str) -> Iterator[Span]:
    """Keep other jobs off the due windows of a span, so that older results never replace newer."""
    first, last = map(int, part.split(":"))

    def marks() -> list[tuple[int, ...]]:
        return conn.execute(queries("keywords")["marks"], [step, first, last]).fetchall()

    locked = sorted({window for _, window in marks()})
    each = "SELECT count(pg_advisory_{}(%s::int, w)) FROM unnest(%s::int[]) w"
    try:
        scalar(conn, each.format("lock"), [int(Lock.WINDOW), locked])
        due = [(mark, window) for mark, window in marks() if window in locked]
        yield Span(step, sorted({window for _, window in due}), [mark for mark, _ in due])
    finally:
        if not conn.broken:
            scalar(conn, each.format("unlock"), [int(Lock.WINDOW), locked])
