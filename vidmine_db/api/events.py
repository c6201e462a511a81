"""Events and topics in the Python API."""

from dataclasses import dataclass
from datetime import date, datetime
from typing import Literal, TypeVar

from vidmine_db import arguments
from vidmine_db.api.session import Session, VideoRef
from vidmine_db.db import scalar
from vidmine_db.errors import UsageError

Order = Literal["size", "latest", "earliest", "matches"]
Story = TypeVar("Story", "Event", "Topic")

_ORDERS = {
    "size": "size DESC, id",
    "latest": "last_at DESC NULLS LAST, size DESC, id",
    "earliest": "first_at, id",
    "matches": "matches DESC, size, id",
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
    name: str
    whole_size: int
    """The number of all its videos, where `size` counts those of the period that was asked for."""


@dataclass(frozen=True)
class Topic:
    """A running story. `size` counts the videos of its events."""

    id: int
    first_at: datetime | None
    last_at: datetime | None
    size: int
    events: int
    keywords: list[str]
    title: str
    """That of its largest event."""
    typical_video_id: int
    name: str
    edited: bool
    whole_size: int
    """The number of all its videos. `size` and `events` count the period that was asked for."""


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
        words: str = "",
        *,
        topic: int | None = None,
        since: date | None = None,
        until: date | None = None,
        min_size: int = 1,
        open_only: bool = False,
        order: Order | None = None,
        limit: int | None = 50,
        offset: int = 0,
    ) -> list[Event]:
        """List events, the largest first, or with `words` those that match them best.

        With `since` or `until`, they are counted and ranked by their videos in that period.
        """
        also = "NOT frozen" if open_only else "true"
        if topic is not None:
            also += f" AND topic_id = {self._require('topic', topic):d}"
        return self._stories(Event, words, since, until, min_size, order, limit, offset, also)

    def event_of(self, video: VideoRef) -> Event | None:
        """The event that holds a video, if any does."""
        query = """SELECT *, size AS whole_size FROM vidmine.events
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
        words: str = "",
        *,
        since: date | None = None,
        until: date | None = None,
        min_size: int = 1,
        order: Order | None = None,
        limit: int | None = 50,
        offset: int = 0,
    ) -> list[Topic]:
        """List topics, the largest first, or with `words` those that match them best.

        With `since` or `until`, they are counted and ranked by their videos in that period.
        """
        return self._stories(Topic, words, since, until, min_size, order, limit, offset)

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

    def _require(self, kind: Literal["event", "topic"], number: int) -> int:
        number = arguments.whole(kind, number)
        if not scalar(self.conn, f"SELECT true FROM vidmine.{kind}s WHERE id = %s", [number]):
            raise UsageError(f"There is no {kind} {number}. `vidmine {kind}s` lists them.")
        return number

    def _stories(
        self,
        record: type[Story],
        words: str,
        since: date | None,
        until: date | None,
        min_size: int,
        order: Order | None,
        limit: int | None,
        offset: int,
        also: str = "true",
    ) -> list[Story]:
        """List the events or topics that meet the condition `also`."""
        asked = {
            "words": arguments.words("words", words).strip(),
            "since": arguments.moment("since", since),
            "until": arguments.moment("until", until),
            "least": arguments.count("min_size", min_size),
            "limit": arguments.limit("limit", limit),
            "offset": arguments.count("offset", offset),
        }
        kind, period = record.__name__.lower(), "%(since)s::timestamptz, %(until)s::timestamptz"
        columns = {name: f"s.{name}" for name in record.__annotations__}
        columns |= {"whole_size": "s.size"}
        source = f"vidmine.{kind}s s"
        if since or until:
            source += f" JOIN vidmine.top_{kind}s({period}) p ON p.{kind}_id = s.id"
            columns["size"] = "p.videos"
            if record is Topic:
                typical = "(SELECT typical_video_id FROM vidmine.events WHERE id = p.event_id)"
                columns |= {"events": "p.events", "typical_video_id": typical}
                columns["title"] = "(SELECT title FROM vidmine.events WHERE id = p.event_id)"
        if asked["words"]:
            source += f" JOIN vidmine.find_{kind}s(%(words)s, {period}) f ON f.{kind}_id = s.id"
        columns["matches"] = "f.matches" if asked["words"] else columns["size"]
        default = "matches" if asked["words"] else "size"
        ordered = _ORDERS[arguments.choice("order", default if order is None else order, _ORDERS)]
        listed = ", ".join(f"{value} AS {name}" for name, value in columns.items())
        source = f"""(SELECT {listed} FROM {source}) s WHERE size >= %(least)s AND {also}
                     ORDER BY {ordered} LIMIT %(limit)s OFFSET %(offset)s"""
        return self._select(record, source, asked)
