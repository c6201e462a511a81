"""The stage that brings the graphs up to date."""

from vidmine_db.db import Connection
from vidmine_db.pipeline.stage import Stage, when_marked


def _run(conn: Connection, part: str) -> None:
    from vidmine_db.pipeline.graphs.update import update_changed

    update_changed(conn)


GRAPHS = Stage("graphs", when_marked("graphs"), _run)
STAGES = [GRAPHS]
