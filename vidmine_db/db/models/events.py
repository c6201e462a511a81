"""The queue of events, the pool of topics, and the videos that wait to join them."""

from datetime import datetime

from sqlalchemy import BigInteger, CheckConstraint, ForeignKey, Identity, Index, Integer, text
from sqlalchemy.dialects.postgresql import ARRAY
from sqlalchemy.orm import Mapped, mapped_column

from vidmine_db.db.models.base import Base, reference
from vidmine_db.db.models.catalog import VideosTable


class _Group:
    """What an event and a topic both have."""

    id: Mapped[int] = mapped_column(Identity(), primary_key=True, sort_order=-1)
    size: Mapped[int]
    first_at: Mapped[datetime | None]
    last_at: Mapped[datetime | None]
    keyword_ids: Mapped[list[int]] = mapped_column(ARRAY(Integer))
    """The keywords to show, heaviest first."""
    name: Mapped[str | None]
    """Null until it is named, which takes three videos. Empty if its titles share no phrase."""
    vector: Mapped[bytes | None]
    """The sum of its videos' vectors, cut to the top keywords: pairs of int4 id and float4 weight.

    It is null from when a member leaves until it has been added up again.
    """


def _group_rules(table: str) -> tuple[CheckConstraint | Index, ...]:
    return (
        CheckConstraint("size > 0", name="size"),
        CheckConstraint("first_at <= last_at", name="span"),
        Index(f"{table}_latest_idx", text("last_at DESC NULLS LAST")),
        Index(None, "size"),
        Index(f"{table}_stale_idx", "id", postgresql_where=text("vector IS NULL")),
        Index(f"{table}_unnamed_idx", "id", postgresql_where=text("name IS NULL AND size > 2")),
    )


class TopicsTable(_Group, Base):
    """Events on one subject, however far apart in time. All topics together are the pool."""

    __table_args__ = (
        *_group_rules("topics"),
        # An event looks for its topic under these.
        Index(None, "first_keyword", "size", "id"),
        Index(None, "second_keyword", "size", "id"),
    )

    events: Mapped[int]
    first_keyword: Mapped[int | None]
    second_keyword: Mapped[int | None]


class EventsTable(_Group, Base):
    """Videos about one happening, close in time. Those not yet frozen are the queue."""

    __table_args__ = (
        *_group_rules("events"),
        Index(None, "topic_id", "size"),
        Index("events_queue_idx", "last_at", postgresql_where=text("NOT frozen")),
    )

    topic_id: Mapped[int] = mapped_column(ForeignKey(TopicsTable.id))
    frozen: Mapped[bool]


class EventVideosTable(Base):
    """A video's place in an event."""

    __table_args__ = (
        Index(None, "event_id", "published_at"),
        Index(None, "published_at", postgresql_where=text("published_at IS NOT NULL")),
        Index(None, "twins"),
        Index(None, "channel", "published_at", postgresql_where=text("channel <> 0")),
        CheckConstraint("NOT by_copy OR published_at IS NULL", name="copy"),
    )

    video_id: Mapped[int] = reference(VideosTable.id, key=True)
    event_id: Mapped[int] = mapped_column(ForeignKey(EventsTable.id, ondelete="CASCADE"))
    published_at: Mapped[datetime | None]
    """Null for a copy, whose date says nothing of when the event took place."""
    twins: Mapped[int] = mapped_column(BigInteger)
    """A hash of the title and the day; 0 for a copy."""
    channel: Mapped[int] = mapped_column(BigInteger)
    """A hash of the channel's name, or 0."""
    similarity: Mapped[float]
    by_copy: Mapped[bool]


class EditedTopicsTable(Base):
    """A topic that a person has named or merged. It keeps its id when all are found again."""

    id: Mapped[int] = mapped_column(primary_key=True, autoincrement=False)
    name: Mapped[str | None]


class EditedTopicVideosTable(Base):
    """A video that a topic held when it was edited. It draws its event into that topic."""

    video_id: Mapped[int] = reference(VideosTable.id, key=True)
    topic_id: Mapped[int] = reference(EditedTopicsTable.id, index=True)


class TakenOutTable(Base):
    """A video that a person took out of its event. It is an event and a topic of its own."""

    video_id: Mapped[int] = reference(VideosTable.id, key=True)
