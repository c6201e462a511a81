"""The stage that labels new videos with the stored model."""

from vidmine_db.db import Connection, queries, scalar
from vidmine_db.pipeline.stage import Stage


def _due(conn: Connection) -> list[str]:
    return ["next"] if scalar(conn, queries("classes")["due"]) else []


def _run(conn: Connection, part: str) -> None:
    from vidmine_db.pipeline.classes.labelling import label_due

    label_due(conn)


CLASSES = Stage("classes", _due, _run)
