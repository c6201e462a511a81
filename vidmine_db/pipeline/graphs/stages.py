"""The stage that brings the graphs up to date."""

from vidmine_db.db import Connection, scalar
from vidmine_db.pipeline.stage import Stage


def _pending(conn: Connection) -> list[str]:
    due = scalar(conn, "SELECT EXISTS (SELECT FROM vidmine_data.graph_changes)")
    return ["changed"] if due else []


def _run(conn: Connection, part: str) -> None:
    from vidmine_db.pipeline.graphs.update import update_changed

    update_changed(conn)


GRAPHS = Stage("graphs", _pending, _run)
