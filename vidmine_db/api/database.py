"""The calls that any collection answers: plain SQL, single videos, roles and backups."""

import json
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from datetime import datetime
from importlib import import_module
from math import ceil
from pathlib import Path
from typing import Any, get_args

from psycopg.abc import Params

from vidmine_db import arguments
from vidmine_db.api.session import Session, VideoRef
from vidmine_db.db import roles
from vidmine_db.errors import UsageError
from vidmine_db.waiting import waiting
from vidmine_db.workers.progress import OnProgress, Progress, shows_progress


@dataclass(frozen=True)
class Video:
    """A row of `vidmine.videos`."""

    id: int
    external_id: str | None
    title: str
    tags: list[str]
    channel: str | None
    published_at: datetime | None
    category: str | None
    path: str | None
    seconds: float | None
    width: int | None
    height: int | None
    status: str
    problem: str | None
    description: str | None
    extra: dict[str, Any]
    added_at: datetime
    site: str | None


@dataclass(frozen=True)
class Subtitle:
    """A row of `vidmine.subtitles`."""

    language: str | None
    start_seconds: float
    end_seconds: float
    line: str
    source: str


@dataclass(frozen=True)
class Answer:
    """What a query returned. A statement that returns nothing has no columns."""

    columns: list[str]
    rows: list[tuple[Any, ...]]

    def dicts(self) -> list[dict[str, Any]]:
        """The rows, keyed by column name."""
        return [dict(zip(self.columns, row, strict=True)) for row in self.rows]

    def to_pandas(self) -> Any:
        """The rows as a frame of pandas. Whole numbers stay exact beside nulls."""
        pandas, columns = _library("pandas"), {}
        for at, name in enumerate(self.columns):
            values = [row[at] for row in self.rows]
            with_gaps = set(map(type, values)) == {int, type(None)}
            columns[name] = pandas.Series(values, dtype="Int64" if with_gaps else None)
        return pandas.DataFrame(columns)

    def to_polars(self) -> Any:
        """The rows as a frame of Polars. A JSON object, whose keys vary, becomes its text."""
        rows = [
            [json.dumps(it, ensure_ascii=False) if isinstance(it, dict) else it for it in row]
            for row in self.rows
        ]
        return _library("polars").DataFrame(
            rows, schema=self.columns, orient="row", infer_schema_length=None
        )


class DatabaseApi(Session):
    """Plain SQL, single videos, roles and backups."""

    @waiting()
    def sql(self, query: str, params: Params | None = None) -> Answer:
        """Run SQL, with psycopg's `%s` for any parameters, and return its last rows.

        Columns of the same name are told apart as `title`, `title_2`.
        """
        if params is not None and not isinstance(params, Mapping):
            params = arguments.several(params)
        cursor = self.conn.execute(arguments.text("query", query), params)
        answer = Answer([], [])
        while True:
            if cursor.description is not None:
                names = [column.name for column in cursor.description]
                answer = Answer(_distinct(names), cursor.fetchall())
            if not cursor.nextset():
                return answer

    def video(self, video: VideoRef) -> Video:
        """Look up one video."""
        return self._select(Video, "vidmine.videos WHERE id = %s", [self.video_id(video)])[0]

    def subtitles(self, video: VideoRef) -> list[Subtitle]:
        """A video's subtitles, one source after another."""
        source = "vidmine.subtitles WHERE video_id = %s ORDER BY source, position"
        return self._select(Subtitle, source, [self.video_id(video)])

    def grant(self, duty: roles.Duty, role: str) -> None:
        """As the owner, let an existing PostgreSQL role act as an `analyst` or a `worker`."""
        arguments.choice("duty", duty, get_args(roles.Duty))
        roles.grant(self.conn, duty, arguments.text("role", role))

    @shows_progress
    def backup(self, path: str | Path, *, on_progress: OnProgress = None) -> None:
        """Write the whole collection, as it is at one moment, to a new file."""
        from vidmine_db.db import backup

        report = _in_megabytes("backup", on_progress)
        backup.write(self.conn, Path(arguments.path("path", path)), report)

    @shows_progress
    def restore(
        self, path: str | Path, *, replace: bool = False, on_progress: OnProgress = None
    ) -> None:
        """Load a backup of this or an earlier release. Only `replace` overwrites anything."""
        from vidmine_db.db import backup

        report = _in_megabytes("restore", on_progress)
        backup.restore(self.url, Path(arguments.path("path", path)), report, replace=replace)


def _in_megabytes(stage: str, on_progress: OnProgress) -> Callable[[int, int | None], None]:
    def report(done: int, total: int | None) -> None:
        if on_progress:
            on_progress(Progress(stage, ceil(done / 1e6), total and ceil(total / 1e6)))

    return report


def _library(name: str) -> Any:
    try:
        return import_module(name)
    except ImportError:
        raise UsageError(f"This call needs {name}: pip install {name}") from None


def _distinct(names: list[str]) -> list[str]:
    found: list[str] = []
    for name in names:
        unique, count = name, 1
        while unique in found or (count > 1 and unique in names):
            count += 1
            unique = f"{name}_{count}"
        found.append(unique)
    return found
