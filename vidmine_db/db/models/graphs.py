"""What follows from the links, and what people say of them."""

from sqlalchemy import CheckConstraint, ForeignKey
from sqlalchemy.orm import Mapped, mapped_column

from vidmine_db.db.models.base import Base
from vidmine_db.db.models.catalog import Content, Video


class Verdict(Base):
    """A person's word on whether two contents show the same footage."""

    __tablename__ = "verdicts"
    __table_args__ = (CheckConstraint("content_a <= content_b", name="ordered"),)

    content_a: Mapped[int] = mapped_column(
        ForeignKey(Content.id, ondelete="CASCADE"), primary_key=True
    )
    content_b: Mapped[int] = mapped_column(
        ForeignKey(Content.id, ondelete="CASCADE"), primary_key=True, index=True
    )
    same: Mapped[bool]


class CopyEdge(Base):
    """A video receives keywords from another that holds a share of its footage."""

    __tablename__ = "copy_edges"
    __table_args__ = (CheckConstraint("share > 0 AND share <= 1", name="share"),)

    video_id: Mapped[int] = mapped_column(
        ForeignKey(Video.id, ondelete="CASCADE"), primary_key=True
    )
    source_id: Mapped[int] = mapped_column(
        ForeignKey(Video.id, ondelete="CASCADE"), primary_key=True, index=True
    )
    share: Mapped[float]


class FootageVersion(Base):
    """A video that is one of several versions of a piece of footage."""

    __tablename__ = "footage_versions"

    video_id: Mapped[int] = mapped_column(
        ForeignKey(Video.id, ondelete="CASCADE"), primary_key=True
    )
    footage_id: Mapped[int] = mapped_column(index=True)
    versions: Mapped[int]
