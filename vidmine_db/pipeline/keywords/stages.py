"""The stages of the text side. Their work is imported only when there is some."""

from functools import partial
from typing import Any

from vidmine_db.db import Connection, due, queries
from vidmine_db.pipeline.keywords.settings import ALPHA, ITERATIONS, METHOD, REACH
from vidmine_db.pipeline.keywords.windows import claim, due_spans
from vidmine_db.pipeline.settings import Setting
from vidmine_db.pipeline.stage import Stage, when_marked

# The range of video ids whose texts one job reads.
TEXTS_A_JOB = 26_000


def _learn(conn: Connection, _: str) -> None:
    from vidmine_db.pipeline.keywords.learning import learn

    learn(conn)


def _unread(conn: Connection) -> list[str]:
    firsts = due.ranges(conn, "words", TEXTS_A_JOB)
    return [f"{first}:{first + TEXTS_A_JOB - 1}" for first in firsts]


def _read(conn: Connection, part: str) -> None:
    from vidmine_db.pipeline.keywords.reading import read_texts

    read_texts(conn, *map(int, part.split(":")))


def _run(conn: Connection, part: str, step: str) -> None:
    from vidmine_db.pipeline.keywords.steps import WORK

    with claim(conn, step, part) as marks:
        if marks.items:
            WORK[step](conn, marks)


def read_texts_again(conn: Connection, _: object = None) -> None:
    """Mark every text as due to be split into words."""
    conn.execute(queries("keywords")["mark_all_texts"])


def _over_windows(step: str, *settings: Setting[Any]) -> Stage:
    def redo(conn: Connection, _: object) -> None:
        conn.execute(queries("keywords")["mark_all_windows"], [step])

    return Stage(step, partial(due_spans, step=step), partial(_run, step=step), settings, redo)


STAGES = [
    Stage("lexicon", when_marked("lexicon"), _learn),
    Stage("words", _unread, _read, [METHOD], read_texts_again),
    _over_windows("noise"),
    _over_windows("neighbours", REACH),
    _over_windows("propagation", ALPHA, ITERATIONS),
]
