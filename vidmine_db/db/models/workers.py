"""What workers share besides procrastinate's own tables, which are in schema `vidmine_jobs`."""

from datetime import datetime

from sqlalchemy import BigInteger, ForeignKey, Identity, Index, SmallInteger, Text, func
from sqlalchemy.orm import Mapped, mapped_column

from vidmine_db.db.models.base import Base
from vidmine_db.db.models.catalog import VideosTable


class SettingsTable(Base):
    """A setting that was changed from its default."""

    name: Mapped[str] = mapped_column(primary_key=True)
    value: Mapped[str]


class AdoptedSettingsTable(Base):
    """A setting as the stages follow it. It lags until the work that it undoes has been marked."""

    name: Mapped[str] = mapped_column(primary_key=True)
    value: Mapped[str]


class DueMarksTable(Base):
    """An item that a stage has yet to do. See `db.due`."""

    __table_args__ = (Index(None, "stage", "at", "item"),)

    stage: Mapped[str] = mapped_column(Text(collation="C"), primary_key=True)
    item: Mapped[int] = mapped_column(primary_key=True)
    id: Mapped[int] = mapped_column(BigInteger, Identity(), primary_key=True)
    at: Mapped[datetime | None]
    """Marks are taken in this order, those without a time last."""


class StageBacklogsTable(Base):
    """How many parts of a stage were due when work was last planned, queued or not."""

    stage: Mapped[str] = mapped_column(primary_key=True)
    position: Mapped[int] = mapped_column(SmallInteger)
    unqueued: Mapped[int]


class FinishedJobsTable(Base):
    """A job of the last day, kept to measure throughput."""

    id: Mapped[int] = mapped_column(BigInteger, Identity(), primary_key=True)
    stage: Mapped[str]
    finished_at: Mapped[datetime] = mapped_column(server_default=func.now(), index=True)
    seconds: Mapped[float]


class JobTroublesTable(Base):
    """What has gone wrong with a job that is still in the queue."""

    job_id: Mapped[int] = mapped_column(BigInteger, primary_key=True, autoincrement=False)
    errors: Mapped[int] = mapped_column(server_default="0")
    deaths: Mapped[int] = mapped_column(server_default="0")
    reason: Mapped[str]


class UnseenFilesTable(Base):
    """A file that a worker could not open. It waits for one that can."""

    video_id: Mapped[int] = mapped_column(
        ForeignKey(VideosTable.id, ondelete="CASCADE"), primary_key=True
    )
    reason: Mapped[str]
