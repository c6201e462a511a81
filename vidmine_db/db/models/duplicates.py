"""The advice on duplicates, and the folders that it must spare."""

from sqlalchemy import CheckConstraint
from sqlalchemy.orm import Mapped, mapped_column

from vidmine_db.db.models.base import Base, reference
from vidmine_db.db.models.catalog import VideosTable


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
