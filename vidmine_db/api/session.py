"""What every part of the Python API stands on: a connection, typed rows, and naming videos."""

import logging
import os
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager
from functools import cached_property
from numbers import Integral
from pathlib import Path
from typing import TYPE_CHECKING, Self, TypeAlias, TypeVar

from psycopg.abc import Params
from psycopg.rows import kwargs_row

from vidmine_db import arguments
from vidmine_db.db import queries, scalar
from vidmine_db.db.connection import Connection, open_connection, untimed_transaction
from vidmine_db.errors import UsageError
from vidmine_db.phrases import counted
from vidmine_db.waiting import waiting

if TYPE_CHECKING:
    from vidmine_db.media.decoder import Decoder

log = logging.getLogger(__name__)

VideoRef: TypeAlias = int | str | Path
"""A video's id, its external id, or the path or name of its file."""

Row = TypeVar("Row")


class Session:
    """An open connection to a collection. Use one in each thread."""

    def __init__(self, url: str) -> None:
        self.url = url
        self._conn = open_connection(url)
        self._closing = ExitStack()
        self._skims_told = 0

    @property
    def conn(self) -> Connection:
        """The psycopg connection, in autocommit mode. It is opened again after a restart."""
        if self._conn.broken:
            self._conn = open_connection(self.url)
        return self._conn

    @cached_property
    def _decoder(self) -> "Decoder":
        """Its process starts with the first file that is matched."""
        from vidmine_db.media.decoder import Decoder

        return self._closing.enter_context(closing(Decoder()))

    def close(self) -> None:
        """Close the connection. An embedded server goes on running."""
        self._closing.close()
        self._conn.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self.close()

    def video_id(self, video: VideoRef) -> int:
        """Find the one video that is meant. `id:7` and `external:7` settle a tie."""
        try:
            text = f"id:{video}" if isinstance(video, Integral) else arguments.path("video", video)
        except UsageError:
            arguments.refuse("video", "one id, external id or path", video)
        shown = os.fsencode(text).decode(errors="backslashreplace")
        number = shown.removeprefix("id:")
        is_id = number.isascii() and number.isdigit() and len(number) < 11
        is_id = is_id and str(int(number)) == number and int(number) <= arguments.LARGEST_INT
        found = self.conn.execute(
            "SELECT id, title FROM vidmine.videos WHERE id = %s OR external_id = %s ORDER BY id",
            [int(number) if is_id else None, shown.removeprefix("external:")],
        ).fetchall()
        found = found or self._videos_at(shown)
        if not found:
            raise UsageError(f"No video has the id, external id or path {shown!r}.")
        if len(found) > 1:
            listed = ", ".join(f"id:{id_} ({title[:40]})" for id_, title in found[:5])
            raise UsageError(f"{shown!r} could mean several videos. Write one of: {listed}")
        return int(found[0][0])

    def skimmed_videos(self) -> list[int]:
        """The ids of the videos that `run(quick=True)` has only skimmed."""
        return list(scalar(self.conn, queries("skims")["videos"]))

    def _warn_of_skims(self) -> None:
        """No answer about copies may pass for complete. It is said once for each count."""
        count, before = len(self.skimmed_videos()), self._skims_told
        self._skims_told = count
        if count and count != before:
            log.warning(
                "%s only skimmed, so copies may be missing, and an earlier upload with them. "
                "`vidmine run` reads the rest.",
                counted(count, "file is", "files are"),
            )

    def _video_ids(self, videos: Sequence[VideoRef]) -> list[int]:
        """Look ids up all at once, and other names one by one. A repeat is dropped."""
        numbers = [it for it in videos if type(it) is int and abs(it) <= arguments.LARGEST_INT]
        query = "SELECT id FROM vidmine.videos WHERE id = ANY (%b::int[])"
        known = {id_ for (id_,) in self.conn.execute(query, [numbers])}
        ids = (it if type(it) is int and it in known else self.video_id(it) for it in videos)
        return list(dict.fromkeys(ids))

    def _videos_at(self, path: str) -> list[tuple[int, str]]:
        query = "SELECT id, title FROM vidmine.videos WHERE {} ORDER BY id LIMIT 5"
        whole = os.fsencode(os.path.realpath(path)).decode(errors="backslashreplace")
        ending = f"/{path}"
        return (
            self.conn.execute(query.format("path = %s"), [whole]).fetchall()
            or self.conn.execute(
                query.format("right(path, %s) = %s"), [len(ending), ending]
            ).fetchall()
        )

    @contextmanager
    def _changing(self, *, reading_first: bool = True) -> Iterator[Connection]:
        """A transaction that ends by queueing the work that its changes have made due."""
        from vidmine_db.workers import planner

        conn = self.conn
        with waiting(), untimed_transaction(conn):
            yield conn
            planner.plan(conn, reading_first=reading_first)

    def _select(self, kind: type[Row], source: str, params: Params | None = None) -> list[Row]:
        """Select the fields of the dataclass `kind`. `source` is all that follows FROM."""
        return self._rows(kind, f"SELECT {', '.join(kind.__annotations__)} FROM {source}", params)

    @waiting()
    def _rows(
        self, kind: Callable[..., Row], query: str, params: Params | None = None
    ) -> list[Row]:
        """Run a query whose columns are named as the fields of `kind`."""
        with self.conn.cursor(row_factory=kwargs_row(kind)) as cursor:
            return cursor.execute(query, params).fetchall()
