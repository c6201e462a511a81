"""The stage that compares files. It has work only after `request`, so a plain run skips it."""

from collections.abc import Callable

from vidmine_db.db import Connection, due, queries, scalar
from vidmine_db.media.decoder import Limits
from vidmine_db.pipeline.stage import Stage

NAME = "compare"
FINISH = "finish"


def _query(name: str) -> str:
    """One of the stage's queries, which build on `uncompared`."""
    sql = queries("duplicates")
    return sql[name].format(uncompared=sql["uncompared"])


def request(conn: Connection) -> bool:
    """Ask for the comparisons that the advice lacks, and tell whether there may be any."""
    conn.execute(_query("forget_attempts"))
    needed = bool(due.earliest(conn, "graphs") or scalar(conn, _query("uncompared_keepers")))
    if needed:
        due.mark(conn, NAME, [0])
    return needed


def _pending(conn: Connection) -> list[str]:
    """A part for each keeper. Its results change the advice, which may then want more."""
    if not due.earliest(conn, NAME):
        return []
    keepers = [*map(str, scalar(conn, _query("uncompared_keepers")))]
    return keepers or ([] if due.earliest(conn, "graphs") else [FINISH])


def comparing_stage(limits: Callable[[Connection], Limits]) -> Stage:
    """`limits` gives what the decoder may take."""

    def run(conn: Connection, part: str) -> None:
        from vidmine_db.pipeline.duplicates.comparing import compare_group

        if part == FINISH:
            conn.execute(_query("finish"))
        else:
            files = conn.execute(_query("to_compare"), {"keeper": int(part)})
            compare_group(conn, int(part), files, limits(conn))

    return Stage(NAME, _pending, run)
