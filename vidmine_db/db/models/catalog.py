"""The videos, the contents of their files, and the inputs that were refused."""

from datetime import datetime
from typing import Any

from sqlalchemy import (
    BigInteger,
    CheckConstraint,
    ForeignKey,
    Identity,
    Index,
    SmallInteger,
    Text,
    func,
    text,
)
from sqlalchemy.dialects.postgresql import JSONB
from sqlalchemy.orm import Mapped, mapped_column

from vidmine_db.db.models.base import Base, reference, unanalysed


class ContentsTable(Base):
    """The bytes of a video file, however many paths hold them."""

    __table_args__ = (
        CheckConstraint("seconds >= 0 AND width > 0 AND height > 0", name="measures"),
        Index(None, "id", postgresql_where=text("skimmed")),
    )

    id: Mapped[int] = mapped_column(Identity(), primary_key=True)
    digest: Mapped[bytes] = mapped_column(unique=True)
    size: Mapped[int] = mapped_column(BigInteger)
    seconds: Mapped[float]
    width: Mapped[int]
    height: Mapped[int]
    codec: Mapped[str]
    frame_rate: Mapped[float] = mapped_column(server_default="0")
    detail: Mapped[float]
    miniatures: Mapped[bytes] = mapped_column(server_default="")
    has_sound: Mapped[bool]
    problem: Mapped[str | None]
    skimmed: Mapped[bool] = mapped_column(server_default="false")
    """Its pictures' signature is of I-frames alone. Reading it in full replaces the row."""


class PicturesTable(Base):
    """A small still, kept so that a video can be shown while its file is offline."""

    content_id: Mapped[int] = reference(ContentsTable.id, key=True)
    position: Mapped[int] = mapped_column(SmallInteger, primary_key=True)
    seconds: Mapped[float]
    jpeg: Mapped[bytes]


class VideosTable(Base):
    """An upload: metadata, a file, or both."""

    __table_args__ = (
        CheckConstraint("status IN ('pending', 'ready', 'failed', 'missing')", name="status"),
        CheckConstraint("(path IS NULL) = (location IS NULL)", name="location"),
        Index(None, "external_id", postgresql_where=text("external_id IS NOT NULL")),
        Index(None, "key", postgresql_where=text("key IS NOT NULL")),
        # A long path would not fit in a B-tree's entry.
        Index(
            None, "location", postgresql_where=text("location IS NOT NULL"), postgresql_using="hash"
        ),
        Index(None, "content_id", postgresql_where=text("content_id IS NOT NULL")),
        Index(None, "status", postgresql_where=text("status <> 'ready'")),
        Index(None, "published_at"),
        unanalysed("videos", "tags", "description", "extra"),
    )

    id: Mapped[int] = mapped_column(Identity(), primary_key=True)
    external_id: Mapped[str | None]
    key: Mapped[str | None] = mapped_column(Text(collation="C"))
    """By what its metadata is known again: `id:` and an id, `row:` with a list's digest and an id,
    or `text:` and a digest of title, channel and time. Two files of one upload share it."""
    title: Mapped[str]
    tags: Mapped[list[str]] = mapped_column(server_default="{}")
    channel: Mapped[str | None]
    published_at: Mapped[datetime | None]
    category: Mapped[str | None]
    path: Mapped[str | None]
    """The location as text, for people."""
    location: Mapped[bytes | None]
    """The absolute path as the file system has it, which need not be UTF-8."""
    size: Mapped[int | None] = mapped_column(BigInteger)
    modified_ns: Mapped[int | None] = mapped_column(BigInteger)
    content_id: Mapped[int | None] = mapped_column(ForeignKey(ContentsTable.id))
    status: Mapped[str] = mapped_column(server_default="ready")
    problem: Mapped[str | None]
    link: Mapped[bytes | None]
    """A symlink that leads to the file; or the location itself, if the file has hard links."""
    description: Mapped[str | None]
    extra: Mapped[dict[str, Any]] = mapped_column(JSONB, server_default="{}")
    """The other columns of its rows, under their own names."""
    added_at: Mapped[datetime] = mapped_column(server_default=func.now())
    site: Mapped[str | None]


class SubtitlesTable(Base):
    """A line of a video's subtitles."""

    video_id: Mapped[int] = reference(VideosTable.id, key=True)
    source: Mapped[str] = mapped_column(primary_key=True)
    """What follows the video's name in that of a file, such as `.en.srt`; or `track 2`."""
    position: Mapped[int] = mapped_column(primary_key=True)
    language: Mapped[str | None]
    start_seconds: Mapped[float]
    end_seconds: Mapped[float]
    line: Mapped[str]


class SubtitleFilesTable(Base):
    """A file of subtitles as it was when it was read, so that it is read only once."""

    video_id: Mapped[int] = reference(VideosTable.id, key=True)
    source: Mapped[str] = mapped_column(primary_key=True)
    location: Mapped[bytes]
    size: Mapped[int] = mapped_column(BigInteger)
    modified_ns: Mapped[int] = mapped_column(BigInteger)


class FormerLocationsTable(Base):
    """Where a moved file was, so that metadata that still names that path finds it."""

    id: Mapped[int] = mapped_column(BigInteger, Identity(), primary_key=True)
    location: Mapped[bytes]
    video_id: Mapped[int] = reference(VideosTable.id, index=True)


class KeyAliasesTable(Base):
    """The key of a row without an id that was once matched to a video by title, and stays so."""

    key: Mapped[str] = mapped_column(Text(collation="C"), primary_key=True)
    video_id: Mapped[int] = reference(VideosTable.id, index=True)


class ProblemsTable(Base):
    """A metadata file, row, value or folder that could not be read."""

    id: Mapped[int] = mapped_column(BigInteger, Identity(), primary_key=True)
    path: Mapped[str]
    line: Mapped[int | None]
    cause: Mapped[str]
    refused: Mapped[bool]
    """False when the row was kept, with one value left empty."""
    count: Mapped[int] = mapped_column(server_default="1")
    """How many rows or values it stands for."""
