"""The stage that labels new videos with the stored model."""

from vidmine_db.db import Connection
from vidmine_db.pipeline.stage import Stage, when_marked


def _run(conn: Connection, part: str) -> None:
    from vidmine_db.pipeline.classes.labelling import label_due

    label_due(conn)


CLASSES = Stage("classes", when_marked("classes"), _run)
STAGES = [CLASSES]
