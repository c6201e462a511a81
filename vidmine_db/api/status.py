"""What a collection holds, what is left to do, what went wrong, and the settings."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime

from vidmine_db import arguments
from vidmine_db.api.session import Session
from vidmine_db.db import queries
from vidmine_db.db.connection import untimed_transaction
from vidmine_db.pipeline.stages import SETTINGS, change_setting, setting_named

FAILURE_KINDS = ("file", "unseen", "input", "value", "job")


@dataclass(frozen=True)
class Totals:
    """The size of a collection."""

    videos: int
    files: int
    hours: float
    pending: int
    failed: int
    missing: int
    links: int
    keywords_added: int


@dataclass(frozen=True)
class StageStatus:
    """A row of `vidmine.stages`."""

    stage: str
    waiting: int
    running: int
    failed: int
    done_last_hour: int
    seconds_per_job: float | None


@dataclass(frozen=True)
class WorkerStatus:
    """A row of `vidmine.workers`."""

    worker: str
    stage: str | None
    part: str | None
    since: datetime | None


@dataclass(frozen=True)
class Failure:
    """A row of `vidmine.failures`."""

    kind: str
    video_id: int | None
    path: str | None
    line: int | None
    reason: str

    def __str__(self) -> str:
        place = f"{self.path}, line {self.line}" if self.line else self.path
        return f"{place}: {self.reason}" if place else self.reason


@dataclass(frozen=True)
class SettingValue:
    """A setting as it stands."""

    name: str
    value: object
    default: object
    help: str


class StatusApi(Session):
    """The state of a collection, and its settings."""

    def totals(self) -> Totals:
        """Count the videos, their hours, their links and the keywords that were added."""
        return self._rows(Totals, queries("status")["totals"])[0]

    def stages(self) -> list[StageStatus]:
        """The backlog and throughput of each stage."""
        return self._rows(StageStatus, queries("status")["stages"])

    def workers(self) -> list[WorkerStatus]:
        """The workers that are connected, on any machine."""
        return self._rows(WorkerStatus, queries("status")["workers"])

    def failures(self, kinds: Sequence[str] | None = None) -> list[Failure]:
        """What could not be read or done, and why."""
        if kinds is not None:
            kinds = [
                arguments.choice("kinds", it, FAILURE_KINDS) for it in arguments.several(kinds)
            ]
        return self._rows(Failure, queries("status")["failures"], {"kinds": kinds})

    def settings(self, name: str | None = None) -> list[SettingValue]:
        """All settings, or one, with the values in force."""
        rows = self.conn.execute("SELECT name, value FROM vidmine.settings")
        stored: dict[str, str] = dict(rows.fetchall())
        return [
            SettingValue(
                it.name,
                it.parse(stored[it.name]) if it.name in stored else it.default,
                it.default,
                it.help,
            )
            for it in (
                map(setting_named, sorted(SETTINGS)) if name is None else [setting_named(name)]
            )
        ]

    def change_setting(self, name: str, value: object | None) -> str:
        """Change a setting, or with None reset it. Returns what the next run will recompute."""
        from vidmine_db.workers import planner

        setting, conn = setting_named(name), self.conn
        with untimed_transaction(conn):
            changed = change_setting(conn, setting, None if value is None else str(value))
            planner.plan(conn, reading_first=True)
        return setting.recomputes if changed else ""
