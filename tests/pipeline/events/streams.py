"""A constructed stream of titles whose events and topics are known."""

import json
import random
from collections import defaultdict
from datetime import UTC, datetime, timedelta
from itertools import count

from tests.support.settling import settle

START = datetime(2020, 1, 1, tzinfo=UTC)


def words(key, number):
    """Made-up words, the same for the same key."""
    rng = random.Random(f"words {key}")
    return ["".join(rng.choices("bcdfghjklmnpqrtvwxz", k=7)) for _ in range(number)]


def video(name, title, day, **more):
    when = {} if day is None else {"published_at": (START + timedelta(days=day)).isoformat()}
    return {"id": name, "title": title, **when, **more}


def event(topic, number, day, size=10, days=2.0):
    """Videos named `topic/number/i`, with three of the topic's words and two of the event's."""
    rng = random.Random(f"{topic} {number}")
    lasting, passing = words(topic, 4), words((topic, number), 3)
    return [
        video(
            f"{topic}/{number}/{i}",
            " ".join([*rng.sample(lasting, 3), *rng.sample(passing, 2), *words(rng.random(), 1)]),
            None if day is None else day + days * i / size,
        )
        for i in range(size)
    ]


def chatter(first_day, last_day, a_day=2):
    """Videos that have nothing in common."""
    slots = range(first_day * a_day, last_day * a_day)
    return [video(f"alone{i}/0/0", " ".join(words(i, 5)), i / a_day) for i in slots]


def stream():
    """Three topics that each come back twice, over a hundred days."""
    rows = chatter(0, 100)
    for offset, topic in enumerate(["launch", "league", "flood"]):
        for number in range(3):
            rows += event(topic, number, 5 + 30 * number + offset, size=8 + 2 * offset)
    return sorted(rows, key=lambda row: row["published_at"])


def partition(labels):
    """The sets of keys that share a value."""
    groups = defaultdict(set)
    for key, label in labels.items():
        groups[label].add(key)
    return {frozenset(group) for group in groups.values()}


def true_events(rows):
    return partition({row["id"]: row["id"].rpartition("/")[0] for row in rows})


def true_topics(rows):
    return partition({row["id"]: row["id"].partition("/")[0] for row in rows})


class Feed:
    """A collection that is given rows, and asked where they went."""

    def __init__(self, collection, folder):
        self.collection, self.conn = collection, collection.conn
        self._files = (folder / f"{number}.jsonl" for number in count())

    def add(self, rows):
        path = next(self._files)
        path.write_text("\n".join(map(json.dumps, rows)))
        settle(self.collection, path)

    def places(self, column="id"):
        """A column of each video's event, by the video's name."""
        query = f"""SELECT v.external_id, e.{column}
                    FROM vidmine.event_videos m JOIN vidmine.events e ON e.id = m.event_id
                    JOIN vidmine.videos v ON v.id = m.video_id"""
        return dict(self.conn.execute(query).fetchall())

    def check_totals(self):
        """Stored sizes and spans are those of the members."""
        pairs = [
            (
                "SELECT id, size, first_at, last_at FROM vidmine.events",
                """SELECT event_id, count(*), min(published_at) FILTER (WHERE NOT by_copy),
                          max(published_at) FILTER (WHERE NOT by_copy)
                   FROM vidmine.event_videos JOIN vidmine.videos ON id = video_id GROUP BY 1""",
            ),
            (
                "SELECT id, events, size, first_at, last_at FROM vidmine.topics",
                """SELECT topic_id, count(*), sum(size), min(first_at), max(last_at)
                   FROM vidmine.events GROUP BY 1""",
            ),
        ]
        for stored, counted in pairs:
            assert set(self.conn.execute(stored)) == set(self.conn.execute(counted))
