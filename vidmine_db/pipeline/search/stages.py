"""The stages that keep the search index. Their work is imported only when there is some."""

from vidmine_db.db import Connection, due
from vidmine_db.pipeline.stage import Stage, when_marked

# The range of video ids whose texts one job files.
VIDEOS_A_JOB = 26_000


def _unfiled(conn: Connection) -> list[str]:
    return [str(first) for first in due.ranges(conn, "search", VIDEOS_A_JOB)]


def _file(conn: Connection, part: str) -> None:
    from vidmine_db.pipeline.search.texts import file_texts

    file_texts(conn, int(part), int(part) + VIDEOS_A_JOB - 1)


def _gloss(conn: Connection, part: str) -> None:
    from vidmine_db.pipeline.search.glosses import gloss_keywords

    gloss_keywords(conn)


STAGES = [Stage("search", _unfiled, _file), Stage("glosses", when_marked("glosses"), _gloss)]
