"""What follows from the links, and what people say of them.

In a derived table, the first column names the video whose rows are replaced together.
"""

from sqlalchemy import BigInteger, CheckConstraint, Index, text
from sqlalchemy.orm import Mapped, mapped_column

from vidmine_db.db.models.base import Base, reference
from vidmine_db.db.models.catalog import ContentsTable, VideosTable


class LastingVerdictsTable(Base):
    """A person's word on whether two files show the same footage. It outlives their removal."""

    __table_args__ = (CheckConstraint("digest_a <= digest_b", name="ordered"),)

    digest_a: Mapped[bytes] = mapped_column(primary_key=True)
    digest_b: Mapped[bytes] = mapped_column(primary_key=True, index=True)
    same: Mapped[bool]


class VerdictsTable(Base):
    """A lasting verdict whose two contents are both in the collection, by their ids."""

    __table_args__ = (CheckConstraint("content_a <= content_b", name="ordered"),)

    content_a: Mapped[int] = reference(ContentsTable.id, key=True)
    content_b: Mapped[int] = reference(ContentsTable.id, key=True, index=True)
    same: Mapped[bool]


class SequencesTable(Base):
    """A vertex of the sequence graph."""

    video_id: Mapped[int] = reference(VideosTable.id, index=True)
    id: Mapped[int] = mapped_column(BigInteger, primary_key=True, autoincrement=False)
    start_seconds: Mapped[float]
    end_seconds: Mapped[float]
    component_id: Mapped[int] = mapped_column(BigInteger, index=True)
    boilerplate: Mapped[bool]


class SequenceEdgesTable(Base):
    """The links between two sequences."""

    video_a: Mapped[int] = reference(VideosTable.id, index=True)
    video_b: Mapped[int] = reference(VideosTable.id, index=True)
    sequence_a: Mapped[int] = mapped_column(BigInteger, primary_key=True)
    sequence_b: Mapped[int] = mapped_column(BigInteger, primary_key=True)
    seconds: Mapped[float]
    similarity: Mapped[float | None]
    boilerplate: Mapped[bool]


class VideoEdgesTable(Base):
    """Two videos that share more than boilerplate."""

    __table_args__ = (CheckConstraint("video_a < video_b", name="ordered"),)

    video_a: Mapped[int] = reference(VideosTable.id, key=True)
    video_b: Mapped[int] = reference(VideosTable.id, key=True, index=True)
    seconds: Mapped[float]
    share_a: Mapped[float]
    share_b: Mapped[float]
    component_id: Mapped[int] = mapped_column(index=True)
    layered_a: Mapped[bool] = mapped_column(server_default="false")
    layered_b: Mapped[bool] = mapped_column(server_default="false")


class ContainmentsTable(Base):
    """A video that another shows entirely."""

    video_id: Mapped[int] = reference(VideosTable.id, key=True)
    container_id: Mapped[int] = reference(VideosTable.id, key=True, index=True)
    start_seconds: Mapped[float]
    end_seconds: Mapped[float]
    mutual: Mapped[bool]
    component_id: Mapped[int] = mapped_column(index=True)


class PassagesTable(Base):
    """A stretch of footage that several videos show, and the best place to watch it."""

    __table_args__ = (Index(None, "uses", "videos"),)

    video_id: Mapped[int] = reference(VideosTable.id, key=True)
    id: Mapped[int] = mapped_column(BigInteger, primary_key=True, index=True)
    start_seconds: Mapped[float]
    end_seconds: Mapped[float]
    videos: Mapped[int]
    uses: Mapped[int]
    boilerplate: Mapped[bool]


class OccurrencesTable(Base):
    """Where a video shows a passage."""

    __table_args__ = (Index(None, "video_id", postgresql_where=text("boilerplate")),)

    video_id: Mapped[int] = reference(VideosTable.id, key=True)
    passage_id: Mapped[int] = mapped_column(BigInteger, primary_key=True, index=True)
    start_seconds: Mapped[float] = mapped_column(primary_key=True)
    end_seconds: Mapped[float] = mapped_column(primary_key=True)
    boilerplate: Mapped[bool]


class ProvenanceTable(Base):
    """A video's place in the history of a passage."""

    video_id: Mapped[int] = reference(VideosTable.id, key=True)
    passage_id: Mapped[int] = mapped_column(BigInteger, primary_key=True, index=True)
    start_seconds: Mapped[float]
    end_seconds: Mapped[float]
    rank: Mapped[int | None]
    first_id: Mapped[int | None]
    """No foreign key: removing a video replaces the rows of its whole component."""
    speed: Mapped[float]
    mirrored: Mapped[bool]
    angle: Mapped[float]
    edits: Mapped[str]


class CompilationPartsTable(Base):
    """A part of a compilation, and one video that shows it."""

    compilation_id: Mapped[int] = reference(VideosTable.id, key=True)
    position: Mapped[int] = mapped_column(primary_key=True)
    video_id: Mapped[int] = reference(VideosTable.id, key=True, index=True)
    start_seconds: Mapped[float]
    end_seconds: Mapped[float]
    part_start: Mapped[float]
    part_end: Mapped[float]


class CopyEdgesTable(Base):
    """A video receives keywords from another that holds a share of its footage."""

    __table_args__ = (CheckConstraint("share > 0 AND share <= 1", name="share"),)

    video_id: Mapped[int] = reference(VideosTable.id, key=True)
    source_id: Mapped[int] = reference(VideosTable.id, key=True, index=True)
    share: Mapped[float]


class FootageVersionsTable(Base):
    """A video that is one of several versions of a piece of footage."""

    video_id: Mapped[int] = reference(VideosTable.id, key=True)
    footage_id: Mapped[int] = mapped_column(index=True)
    versions: Mapped[int]
