"""Which time windows are due, how they are grouped into jobs, and how a job commits."""

from collections.abc import Iterator
from contextlib import contextmanager

from vidmine_db.db import Connection, due, queries
from vidmine_db.db.locks import Lock, locked

# These two are also in `vidmine_data.time_window`. Undated videos' windows are numbered from the
# second, which is beyond any date.
WINDOW_DAYS = 30
FIRST_UNDATED = 10_000_000
LAST_WINDOW = 2 * FIRST_UNDATED

# Videos in one job. More saves work at the edges of a span, and costs memory.
SPAN_VIDEOS = 60_000
# Undated videos that are compared with each other: those added at about the same time. More finds
# neighbours that were added further apart, and costs memory.
UNDATED_VIDEOS = 120_000
# Videos that are not due, and that a span may still step over.
SPAN_GAP = 10_000

NEXT_STEP = {"noise": "neighbours", "neighbours": "propagation"}


def due_spans(conn: Connection, step: str) -> list[str]:
    """Group the windows that are due for a step into spans, each named `FIRST:LAST`."""
    windows = conn.execute(queries("keywords")["windows"], [step]).fetchall()
    # Undated videos are within reach of all, so every job after the noise has to load them. Fewer
    # and larger jobs do that less often.
    undated = sum(videos for number, videos, _ in windows if number >= FIRST_UNDATED)
    largest = SPAN_VIDEOS if step == "noise" else max(SPAN_VIDEOS, min(undated, UNDATED_VIDEOS))
    spans: list[list[int]] = []
    size = gap = 0
    for number, videos, marked in windows:
        if not marked:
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


def finish(conn: Connection, marks: due.Marks) -> None:
    """Pass a job's windows on to the next step. Call it in the transaction that stores results."""
    due.answer(conn, marks)
    if marks.stage in NEXT_STEP:
        due.mark(conn, NEXT_STEP[marks.stage], marks.items)


@contextmanager
def claim(conn: Connection, step: str, part: str) -> Iterator[due.Marks]:
    """Keep other jobs off the due windows of a span, so that older results never replace newer."""
    first, last = map(int, part.split(":"))
    while True:
        windows = due.between(conn, step, first, last).items
        with locked(conn, Lock.WINDOW, windows):
            # More windows may have become due during the wait, and those are not locked.
            if set((marks := due.between(conn, step, first, last)).items) <= set(windows):
                yield marks
                return
