"""The stages of the text side. Their work is imported only when there is some."""

from functools import partial

from vidmine_db.db import Connection, queries
from vidmine_db.pipeline.keywords.windows import STEPS, claim, due_spans
from vidmine_db.pipeline.stage import Stage

# The range of video ids whose texts one job reads.
TEXTS_A_JOB = 26_000


def _unread(conn: Connection) -> list[str]:
    firsts = conn.execute(queries("keywords")["unread_ranges"], {"size": TEXTS_A_JOB})
    return [f"{first}:{first + TEXTS_A_JOB - 1}" for (first,) in firsts]


def _read(conn: Connection, part: str) -> None:
    from vidmine_db.pipeline.keywords.reading import read_texts

    read_texts(conn, *map(int, part.split(":")))


def _run(conn: Connection, part: str, step: str) -> None:
    from vidmine_db.pipeline.keywords.steps import WORK

    with claim(conn, step, part) as span:
        if span.windows:
            WORK[step](conn, span)


STAGES = [
    Stage("words", _unread, _read),
    *(Stage(step, partial(due_spans, step=step), partial(_run, step=step)) for step in STEPS),
]
