"""A person's word on topics and events. It outlives every later run, and new settings."""

from collections.abc import Iterator
from contextlib import contextmanager

from vidmine_db import arguments
from vidmine_db.api.events import EventsApi
from vidmine_db.api.session import VideoRef
from vidmine_db.db import Connection, queries, scalar
from vidmine_db.db.locks import Lock, lock_until_commit
from vidmine_db.errors import UsageError

LONGEST_NAME = 200  # Characters.


class EventEditsApi(EventsApi):
    """Edits show at once. Unless `wait` is false, a call also works out what follows from it."""

    def rename_topic(self, topic: int, name: str) -> None:
        """Give a topic a name. The videos that it has now stay in it."""
        name = " ".join(arguments.text("name", name).split())
        if not 0 < len(name) <= LONGEST_NAME:
            arguments.refuse("name", f"1 to {LONGEST_NAME} characters", name)
        with self._editing(wait=False) as conn:
            _hold(conn, self._require("topic", topic), name=name)

    def merge_topics(self, topic: int, other: int, *, wait: bool = True) -> None:
        """Make `other` a part of `topic`."""
        with self._editing(wait) as conn:
            topic, other = self._require("topic", topic), self._require("topic", other)
            if topic == other:
                raise UsageError("A merge takes two topics, and these are one and the same.")
            _hold(conn, topic, other=other)
            moved = scalar(conn, _sql("any_event"), [other])
            conn.execute(queries("events")["move_events"], [[other], [topic]])
            conn.execute(_sql("forget_topic"), [other])
            conn.execute(queries("events")["drop_topics"], [[other]])
            conn.execute(queries("events")["recount"], [[moved]])

    def reset_topic(self, topic: int, *, wait: bool = True) -> None:
        """Undo a topic's name and merges, and leave its events to the miner again."""
        with self._editing(wait) as conn:
            topic = self._require("topic", topic)
            if not conn.execute(_sql("forget_topic"), [topic]).rowcount:
                raise UsageError(f"Topic {topic} has been neither renamed nor merged.")
            conn.execute(_sql("track_again"), [topic])

    def take_out(self, *videos: VideoRef, wait: bool = True) -> None:
        """Take videos out of their events. Each becomes an event and a topic of its own."""
        with self._editing(wait) as conn:
            ids = self._video_ids(arguments.several(*videos))
            conn.execute(_sql("take_out"), {"videos": ids})
            _place_again(conn, ids)

    def put_back(self, *videos: VideoRef, wait: bool = True) -> None:
        """Undo `take_out`: the miner places the videos again."""
        with self._editing(wait) as conn:
            ids = self._video_ids(arguments.several(*videos))
            found = {id_ for (id_,) in conn.execute(_sql("put_back"), [ids])}
            if others := [id_ for id_ in ids if id_ not in found]:
                raise UsageError(f"Video {others[0]} was not taken out of an event.")
            _place_again(conn, ids)

    @contextmanager
    def _editing(self, wait: bool) -> Iterator[Connection]:
        from vidmine_db.workers import supervisor

        with self._changing() as conn:
            lock_until_commit(conn, Lock.EVENTS)
            yield conn
        if wait:
            supervisor.catch_up(self)


def _sql(name: str) -> str:
    return queries("events_edits")[name]


def _hold(conn: Connection, topic: int, name: str | None = None, other: int | None = None) -> None:
    for query in ("name_topic", "hold_videos"):
        conn.execute(_sql(query), {"topic": topic, "name": name, "other": other})


def _place_again(conn: Connection, video_ids: list[int]) -> None:
    for query in ("detach", "unplace"):
        conn.execute(queries("events")[query], [video_ids])
