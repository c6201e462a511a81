"""What a collection holds, what is left to do, and what went wrong."""

from dataclasses import dataclass
from datetime import datetime

from vidmine_db.formats.report import Added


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
class Summary:
    """The outcome of a run."""

    added: Added
    totals: Totals
    refused: tuple[Failure, ...]
    """The files and rows of this run that were left out."""
    given_up: tuple[Failure, ...]
    """Jobs that kept failing. Their results are missing until a later run succeeds."""


@dataclass(frozen=True)
class SettingValue:
    """A setting as it stands."""

    name: str
    value: object
    default: object
    help: str
