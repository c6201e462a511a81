"""The advice on duplicates, and the comparisons, choices and protected folders that it rests on."""

from typing import Any

from sqlalchemy import CheckConstraint
from sqlalchemy.dialects.postgresql import JSONB
from sqlalchemy.orm import Mapped, mapped_column

from vidmine_db.db.models.base import Base, reference
from vidmine_db.db.models.catalog import ContentsTable, VideosTable


class ProtectedFoldersTable(Base):
    """A folder whose files are never advised to be dropped."""

    location: Mapped[bytes] = mapped_column(primary_key=True)
    """As the file system has it, with a slash at the end."""
    path: Mapped[str]


class AdviceTable(Base):
    """A member of a group of duplicates. It holds only while both videos have these contents."""

    __table_args__ = (CheckConstraint("keep OR video_id <> keeper_id", name="keeper"),)

    video_id: Mapped[int] = reference(VideosTable.id, key=True)
    content_id: Mapped[int]
    keeper_id: Mapped[int] = reference(VideosTable.id, index=True)
    keeper_content_id: Mapped[int]
    keep: Mapped[bool]
    reason: Mapped[str]
    start_seconds: Mapped[float]
    earliest: Mapped[bool]
    review: Mapped[bool] = mapped_column(server_default="false")
    compared: Mapped[bool] = mapped_column(server_default="true")
    """False while its comparison with the keeper is wanted."""
    differs_at: Mapped[float | None]
    twin_id: Mapped[int | None]
    """The identical file that it is dropped for, if that is not the keeper."""


class ComparisonsTable(Base):
    """What comparing two files found, as in `algorithms.duplicates.outcomes.Outcome`."""

    content_a: Mapped[int] = reference(ContentsTable.id, key=True)
    content_b: Mapped[int] = reference(ContentsTable.id, key=True, index=True)
    start_seconds: Mapped[float]
    findings: Mapped[Any] = mapped_column(JSONB)
    """The difference, what a lacks and what b lacks: each null, or the fields of a `Finding`."""
    lead: Mapped[float]
    failed: Mapped[bool]
    """True if a file could not be read. The next request tries again."""


class ChoicesTable(Base):
    """Which of two files a person keeps. It is by digest, so that it outlives their removal."""

    kept_digest: Mapped[bytes] = mapped_column(primary_key=True)
    other_digest: Mapped[bytes] = mapped_column(primary_key=True)
    keep_both: Mapped[bool]


class FileNotesTable(Base):
    """A file that has changed since the last scan, in a way that bears on its advice."""

    video_id: Mapped[int] = reference(VideosTable.id, key=True)
    note: Mapped[str]
    """`absent` if it is gone or altered, and `accompanied` if it has gained files beside it."""
