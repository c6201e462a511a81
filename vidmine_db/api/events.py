"""Events and topics in the Python API."""

from dataclasses import dataclass
from datetime import date, datetime
from typing import Any, Literal

from vidmine_db import arguments
from vidmine_db.api.session import Session, VideoRef
from vidmine_db.db import scalar
from vidmine_db.errors import UsageError

Order = Literal["size", "latest", "earliest"]

_ORDERS = {
    "size": "size DESC, id",
    "latest": "last_at DESC NULLS LAST, size DESC, id",
    "earliest": "first_at, id",
}
MOST_RISING_DAYS = 36_500  # As in vidmine.rising.


@dataclass(frozen=True)
class Event:
    """Videos about one happening. While it is not frozen, its topic is only the likely one."""

    id: int
    topic_id: int
    first_at: datetime | None
    last_at: datetime | None
    size: int
    keywords: list[str]
    title: str
    """That of its most typical video."""
    typical_video_id: int
    first_video_id: int
    first_title: str
    frozen: bool


@dataclass(frozen=True)
class Topic:
    """Events on one subject. `size` counts their videos."""

    id: int
    first_at: datetime | None
    last_at: datetime | None
    size: int
    events: int
    keywords: list[str]
    title: str
    """That of its largest event."""
    typical_video_id: int


@dataclass(frozen=True)
class EventVideo:
    """A video in an event, by its keywords or `by_copy` of a better described one."""

    video_id: int
    external_id: str | None
    published_at: datetime | None
    title: str
    similarity: float
    by_copy: bool


@dataclass(frozen=True)
class Day:
    """One day (UTC) of a timeline."""

    day: date
    videos: int
    events: int


@dataclass(frozen=True)
class RisingTopic:
    """A topic with more recent videos than expected, and the event that has most of them."""

    topic_id: int
    event_id: int
    recent: int
    expected: float
    score: float
    keywords: list[str]
    title: str


class EventsApi(Session):
    """Topic detection and tracking."""

    def events(
        self,
        *,
        topic: int | None = None,
        since: date | None = None,
        until: date | None = None,
        min_size: int = 1,
        open_only: bool = False,
        order: Order = "size",
        limit: int | None = 50,
    ) -> list[Event]:
        """List the events that were going on from `since` and before `until`."""
        if topic is not None:
            self._require("topic", topic)
        source, asked = _listing("events", since, until, min_size, order, limit)
        also = "(%(topic)s::int IS NULL OR topic_id = %(topic)s) AND NOT (%(open)s AND frozen)"
        return self._select(Event, source.format(also), asked | {"topic": topic, "open": open_only})

    def event_of(self, video: VideoRef) -> Event | None:
        """The event that holds a video, if any does."""
        query = """SELECT * FROM vidmine.events
                   WHERE id = (SELECT event_id FROM vidmine.event_videos WHERE video_id = %s)"""
        return next(iter(self._rows(Event, query, [self.video_id(video)])), None)

    def event_videos(self, event: int) -> list[EventVideo]:
        """An event's videos, starting with the one that broke the story."""
        self._require("event", event)
        source = """vidmine.event_videos m JOIN vidmine.videos v ON v.id = m.video_id
                    WHERE event_id = %s ORDER BY by_copy, published_at, video_id"""
        return self._select(EventVideo, source, [event])

    def event_timeline(self, event: int) -> list[Day]:
        """The number of an event's videos on each day that has any."""
        self._require("event", event)
        return self._rows(Day, "SELECT *, 1 AS events FROM vidmine.event_timeline(%s)", [event])

    def topics(
        self,
        *,
        since: date | None = None,
        until: date | None = None,
        min_size: int = 1,
        order: Order = "size",
        limit: int | None = 50,
    ) -> list[Topic]:
        """List the topics that span some time from `since` and before `until`."""
        source, asked = _listing("topics", since, until, min_size, order, limit)
        return self._select(Topic, source.format("true"), asked)

    def topic_timeline(self, topic: int) -> list[Day]:
        """The number of a topic's videos and events on each day that has any."""
        self._require("topic", topic)
        return self._rows(Day, "SELECT * FROM vidmine.topic_timeline(%s)", [topic])

    def rising(
        self, *, days: int = 3, as_of: date | None = None, limit: int | None = 20
    ) -> list[RisingTopic]:
        """What rose most in the `days` up to `as_of`, which by default is the latest video."""
        asked = [
            arguments.whole("days", days, 1, MOST_RISING_DAYS),
            arguments.limit("limit", limit),
            arguments.moment("as_of", as_of),
        ]
        query = "SELECT * FROM vidmine.rising(%s::int, %s::int, %s::timestamptz)"
        return self._rows(RisingTopic, query, asked)

    def _require(self, kind: Literal["event", "topic"], number: int) -> None:
        number = arguments.whole(kind, number)
        if not scalar(self.conn, f"SELECT true FROM vidmine.{kind}s WHERE id = %s", [number]):
            raise UsageError(f"There is no {kind} {number}. `vidmine {kind}s` lists them.")


def _listing(
    view: str, since: date | None, until: date | None, least: int, order: str, limit: int | None
) -> tuple[str, dict[str, Any]]:
    """What follows FROM, with `{}` for one more condition; and its parameters."""
    source = f"""vidmine.{view} WHERE size >= %(least)s AND {{}}
                   AND (%(since)s::timestamptz IS NULL OR last_at >= %(since)s)
                   AND (%(until)s::timestamptz IS NULL OR first_at < %(until)s)
                 ORDER BY {_ORDERS[arguments.choice("order", order, _ORDERS)]} LIMIT %(limit)s"""
    return source, {
        "since": arguments.moment("since", since),
        "until": arguments.moment("until", until),
        "least": arguments.count("min_size", least),
        "limit": arguments.limit("limit", limit),
    }
