#!/usr/bin/env python3
"""Compare the original keywords, the paper's method and the default on events and classes.

    event_comparisons.py events|classes|propagation|daily|batches FILE.jsonl... [--seeds N...]

`events` gives B-cubed F1, miss and false alarm. `classes` scores the three classifiers on the
task of text_quality.py, and `propagation` the linear one as alpha and the iterations vary. `daily`
adds a file's last days one by one, and compares the result with a rebuild; it also times the
stage and the views. `batches` compares shuffled batches with one. Prints a JSON line a file.
"""

import argparse
import json
import random
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from datetime import datetime
from pathlib import Path
from typing import Any
from unittest.mock import patch

import numpy as np
import text_quality
from harness import finish, measured, query_ms, scratch_collection
from text_quality import Product, Row, Scores, b_cubed_f1, print_scores, read_rows

from vidmine_db.api.collection import Collection
from vidmine_db.db import queries
from vidmine_db.pipeline.events.stages import EVENTS
from vidmine_db.pipeline.stages import MINING

# With an alpha of 0 nothing is propagated, which is the paper's baseline.
METHODS: dict[str, dict[str, object]] = {
    "default": {},
    "paper": {"text.method": "paper"},
    "original": {"text.method": "paper", "text.alpha": 0},
}
SWEEPS = {"text.alpha": (0, 0.2, 0.4, 0.6, 0.8, 0.9), "text.iterations": (1, 2, 3, 5)}
PAPER_THRESHOLDS = (0.3, 0.1)
DAYS_ADDED = 7
BATCHES = 9
PAGES = {
    "latest events": "* FROM vidmine.events WHERE size > 1 ORDER BY last_at DESC NULLS LAST",
    "largest events": "* FROM vidmine.events ORDER BY size DESC",
    "largest topics": "* FROM vidmine.topics ORDER BY size DESC",
    "timeline": "* FROM vidmine.topic_timeline((SELECT id FROM vidmine.topics ORDER BY size DESC"
    " LIMIT 1))",
    "top topics of a month": "* FROM vidmine.top_topics(vidmine_data.latest_date() - interval"
    " '30 days')",
    "rising": "* FROM vidmine.rising()",
}


class Trial:
    """A scratch collection whose stages run in this process, so that each can be timed."""

    def __init__(self, home: Path, collection: Collection) -> None:
        self.home, self.collection, self.conn = home, collection, collection.conn

    @classmethod
    @contextmanager
    def holding(cls, rows: Sequence[Row]) -> Iterator["Trial"]:
        with scratch_collection() as (home, collection):
            trial = cls(home, collection)
            trial.add(rows)
            yield trial

    def add(self, rows: Sequence[Row]) -> None:
        file = self.home.parent / "videos.jsonl"
        file.write_text("\n".join(json.dumps(r | {"event": None, "category": None}) for r in rows))
        self.collection.add(file)

    def work(self, settings: dict[str, object] | None = None, *, events: bool = True) -> None:
        for name, value in (settings or {}).items():
            self.collection.change_setting(name, value)
        for stage in MINING if events else MINING[: MINING.index(EVENTS)]:
            finish(stage, self.conn)

    def timed_events(self) -> dict[str, float]:
        self.work(events=False)
        with measured(self.home) as cost:
            self.work()
        return cost.rounded()

    def places(self, rows: Sequence[Row], column: str = "id") -> list[int]:
        """The event or topic of each row. One that has none is alone."""
        query = f"""SELECT v.external_id, e.{column} FROM vidmine.videos v
                    JOIN vidmine.event_videos m ON m.video_id = v.id
                    JOIN vidmine.events e ON e.id = m.event_id"""
        found = dict(self.conn.execute(query).fetchall())
        return [found.get(row["id"], -number) for number, row in enumerate(rows)]

    def classify(self, rows: list[Row], seeds: Sequence[int], method: Any) -> float:
        """The mean score on the classification task, with this collection as the product."""

        @contextmanager
        def relabelled(_: list[Row], labelled: Sequence[str]) -> Iterator["Trial"]:
            self.conn.execute("UPDATE vidmine_data.videos SET category = NULL WHERE category > ''")
            query = "UPDATE vidmine_data.videos SET category = %s WHERE external_id = %s"
            chosen = [(row["category"], row["id"]) for row in rows if row["id"] in labelled]
            self.conn.cursor().executemany(query, chosen)
            self.collection.classify(method)
            yield self

        with patch.object(Product, "holding", relabelled):
            tasks = [text_quality.classify(rows, random.Random(seed), True) for seed in seeds]
        return float(np.mean([task["product"] for task in tasks]))

    def command(self, name: str) -> None:
        """The task's `classify`, which `relabelled` has already done."""

    def by_video(self, view: str, column: str) -> dict[str, list[Any]]:
        query = f"""SELECT v.external_id, t.{column} FROM vidmine.{view} t
                    JOIN vidmine.videos v ON v.id = t.video_id"""
        return {name: [value] for name, value in self.conn.execute(query)}


def miss_and_false_alarm(rows: list[Row], places: list[int]) -> Scores:
    """Means over the true events of two videos or more, each against its best found event.

    As in the paper, false alarms are counted among the other videos of the event's own span.
    """
    truth, found = np.array([row["event"] for row in rows]), np.array(places)
    dates = [datetime.fromisoformat(row.get("published_at", "2000-01-01")) for row in rows]
    times = np.array([date.timestamp() for date in dates])
    misses, alarms = [], []
    for event in np.unique(truth):
        inside = truth == event
        if inside.sum() > 1:
            candidates, counts = np.unique(found[inside], return_counts=True)
            others = ~inside & (times >= times[inside].min()) & (times <= times[inside].max())
            misses.append(1 - counts.max() / inside.sum())
            alarms.append(
                (found[others] == candidates[counts.argmax()]).sum() / max(others.sum(), 1)
            )
    return {"miss": np.mean(misses), "false alarm": np.mean(alarms)}


def events(rows: list[Row], seeds: Sequence[int]) -> Scores:
    scores = {}
    with Trial.holding(rows) as trial:
        for name, settings in METHODS.items():
            for threshold in PAPER_THRESHOLDS if settings else ["auto"]:
                trial.work(settings | {"events.similarity": threshold})
                places = trial.places(rows)
                f1 = b_cubed_f1([row["event"] for row in rows], places)
                scores[f"{name} {threshold}"] = {"f1": f1, **miss_and_false_alarm(rows, places)}
    return scores


def classes(rows: list[Row], seeds: Sequence[int]) -> Scores:
    scores = {}
    with Trial.holding(rows) as trial:
        for name, settings in METHODS.items():
            trial.work(settings, events=False)
            scores[name] = {it: trial.classify(rows, seeds, it) for it in ("linear", "rbf", "knn")}
    return scores


def propagation(rows: list[Row], seeds: Sequence[int]) -> Scores:
    scores: Scores = {}
    with Trial.holding(rows) as trial:
        for method in ("default", "paper"):
            for setting, values in SWEEPS.items():
                swept = scores[f"{method} {setting}"] = {}
                for value in values:
                    trial.work({"text.method": method, setting: value}, events=False)
                    swept[value] = trial.classify(rows, seeds, "linear")
                trial.collection.change_setting(setting, None)
    return scores


def daily(rows: list[Row], seeds: Sequence[int]) -> Scores:
    days = sorted({row["published_at"][:10] for row in rows})[-DAYS_ADDED:]
    latest = [row for row in rows if row["published_at"] >= days[0]]
    with Trial.holding(rows[: -len(latest)]) as trial:
        trial.work()
        for day in days:
            trial.add([row for row in latest if row["published_at"].startswith(day)])
            one_day = trial.timed_events()
        grown = {column: trial.places(rows, column) for column in ("id", "topic_id")}
        trial.conn.execute(queries("events")["start_over"])
        scores: Scores = {"one day": one_day, "rebuild": trial.timed_events()}
        for name, column in (("events", "id"), ("topics", "topic_id")):
            pair = grown[column][-len(latest) :], trial.places(rows, column)[-len(latest) :]
            scores[name] = len(set(trial.places(rows, column)))
            scores[f"agreement of the added days' {name}"] = b_cubed_f1(*pair)
        scores["page ms"] = {
            name: query_ms(trial.conn, f"SELECT {query} LIMIT 50") for name, query in PAGES.items()
        }
    return scores


def batches(rows: list[Row], seeds: Sequence[int]) -> Scores:
    with Trial.holding(rows) as trial:
        trial.work()
        whole = [trial.places(rows, column) for column in ("id", "topic_id")]
    shuffled = random.Random(seeds[0]).sample(rows, len(rows))
    with Trial.holding(shuffled[::BATCHES]) as trial:
        trial.work()
        for start in range(1, BATCHES):
            trial.add(shuffled[start::BATCHES])
            trial.work()
        parts = [trial.places(rows, column) for column in ("id", "topic_id")]
    agreement = map(b_cubed_f1, whole, parts)
    return dict(zip(("agreement of events", "agreement of topics"), agreement, strict=True))


def main() -> None:
    tasks: dict[str, Callable[[list[Row], Sequence[int]], Scores]] = {
        task.__name__: task for task in (events, classes, propagation, daily, batches)
    }
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("task", choices=tasks)
    parser.add_argument("files", type=Path, nargs="+")
    parser.add_argument("--seeds", type=int, nargs="+", default=[1, 2, 3])
    args = parser.parse_args()
    for path in args.files:
        print_scores(path, tasks[args.task](read_rows(path), args.seeds), digits=4)


if __name__ == "__main__":
    main()
