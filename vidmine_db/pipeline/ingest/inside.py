"""The stage that takes subtitles from inside files, and a title and a date where none is known."""

from contextlib import suppress
from typing import Any

from psycopg.rows import namedtuple_row

from vidmine_db.db import Connection, due, queries
from vidmine_db.errors import UnreadableError
from vidmine_db.media.access import here
from vidmine_db.pipeline.read import settings
from vidmine_db.pipeline.stage import Stage

READ_TRACKS = "vidmine_db.media.subtitles:read_tracks"
RUN_OF_IDS = 16  # Videos that share a job.


def _take(conn: Connection, part: str) -> None:
    """A file that is out of reach is passed over. It is marked again when a scan finds it back."""
    marks = due.between(conn, "inside", int(part), int(part) + RUN_OF_IDS - 1)
    if not marks.ids:
        return
    sql = queries("subtitles")
    with conn.cursor(row_factory=namedtuple_row) as cursor:
        videos: list[Any] = cursor.execute(sql["insides"], [marks.items]).fetchall()
    lines = {video.id: _read_tracks(conn, video) for video in videos}
    with conn.transaction():
        due.answer(conn, marks)
        for video in videos:
            if conn.execute(sql["hold_video"], [video.id, video.content_id]).fetchone():
                _store(conn, video, lines[video.id])


def _read_tracks(conn: Connection, video: Any) -> dict[int, Any] | None:
    from vidmine_db.media.subtitles import TEXT_CODECS

    indexes = [track["index"] for track in video.tracks if track["codec"] in TEXT_CODECS]
    if not indexes:
        return {}
    if path := here.unchanged_path(video.location, video.size, video.modified_ns):
        with suppress(OSError, UnreadableError):
            return dict(here.decoder.call(READ_TRACKS, path, settings.limits(conn), indexes))
    return None


def _store(conn: Connection, video: Any, tracks: dict[int, Any] | None) -> None:
    from vidmine_db.formats import inner_tags, names
    from vidmine_db.pipeline.ingest.subtitles import store_lines

    sql = queries("subtitles")
    described = {
        "id": video.id,
        "names": [names.title_from_name(path) for path in (video.location, video.link) if path],
        "title": inner_tags.title(video.tags),
        "date": inner_tags.date(video.tags),
    }
    conn.execute(sql["describe_by_tags"], described)
    if tracks is not None:
        languages = {track["index"]: track.get("language") for track in video.tracks}
        sources = {index: f"track {index}" for index in tracks}
        conn.execute(sql["delete_other_tracks"], [video.id, list(sources.values())])
        for index, lines in tracks.items():
            store_lines(conn, video.id, sources[index], languages[index], lines)


INSIDE = Stage(
    "inside", lambda conn: [str(first) for first in due.ranges(conn, "inside", RUN_OF_IDS)], _take
)
