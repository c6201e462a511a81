"""The settings of topic detection and tracking."""

from dataclasses import dataclass

from vidmine_db.db import Connection
from vidmine_db.pipeline.keywords import settings as text
from vidmine_db.pipeline.settings import Setting, between, or_auto

# The paper gives no threshold. This one suits a sparse stream; a dense one wants less.
PAPER_SIMILARITY = 0.3

_AGAIN = "All events and topics are found again, under new ids."

IDLE_DAYS = Setting(
    "events.idle_days",
    7,
    between(1, 365),
    "The days without a video after which an event is frozen.",
    _AGAIN,
)
EVENT_SIMILARITY: Setting[float | str] = Setting(
    "events.similarity",
    "auto",
    or_auto(0.05, 1.0),
    "The least similarity within an event. auto follows the stream; paper: 0.3.",
    _AGAIN,
)
TOPIC_SIMILARITY: Setting[float | str] = Setting(
    "topics.similarity",
    "auto",
    or_auto(0.05, 1.0),
    "The least similarity within a topic. auto is 0.25 to 0.35; paper: 0.3.",
    _AGAIN,
)


@dataclass(frozen=True)
class EventSettings:
    """The values of the settings that events depend on."""

    paper: bool
    idle_days: int
    # None for auto.
    event_similarity: float | None
    topic_similarity: float | None

    @classmethod
    def current(cls, conn: Connection) -> "EventSettings":
        """Those that the stages follow."""
        chosen = EVENT_SIMILARITY.get(conn), TOPIC_SIMILARITY.get(conn)
        event, topic = (None if isinstance(value, str) else value for value in chosen)
        return cls(text.METHOD.get(conn) == "paper", IDLE_DAYS.get(conn), event, topic)
