"""What a collection holds, what is left to do, what went wrong, and the settings."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime

from vidmine_db import arguments
from vidmine_db.api.session import Session
from vidmine_db.db import queries
from vidmine_db.formats.report import located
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
    sound_links: int
    skimmed: int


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
    count: int = 1

    def __str__(self) -> str:
        return located(self.path, self.line, self.reason)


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
        return self._select(StageStatus, "vidmine.stages ORDER BY position")

    def workers(self) -> list[WorkerStatus]:
        """The workers that are connected, on any machine."""
        return self._select(WorkerStatus, "vidmine.workers ORDER BY worker")

    def failures(self, kinds: Sequence[str] | None = None) -> list[Failure]:
        """What could not be read or done, and why."""
        listed = arguments.several([] if kinds is None else kinds)
        wanted = [arguments.choice("kinds", kind, FAILURE_KINDS) for kind in listed]
        source = "vidmine.failures WHERE %s OR kind = ANY (%s) ORDER BY kind, path, line, reason"
        return self._select(Failure, source, [kinds is None, wanted])

    def settings(self, name: str | None = None) -> list[SettingValue]:
        """All settings, or one, with the values in force."""
        rows = self.conn.execute("SELECT name, value FROM vidmine.settings")
        stored: dict[str, str] = dict(rows.fetchall())
        found = []
        for it in map(setting_named, sorted(SETTINGS) if name is None else [name]):
            value = it.parse(stored[it.name]) if it.name in stored else it.default
            found.append(SettingValue(it.name, value, it.default, it.help))
        return found

    def change_setting(self, name: str, value: object | None) -> str:
        """Change a setting, or with None reset it. Returns what the next run will recompute."""
        setting = setting_named(name)
        with self._changing() as conn:
            changed = change_setting(conn, setting, None if value is None else str(value))
        return setting.recomputes if changed else ""
