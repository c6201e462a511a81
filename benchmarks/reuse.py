#!/usr/bin/env python3
"""Score what follows from the links: who was first, compilations and versions.

    reuse.py COLLECTION [--home DIR]

COLLECTION comes from make_copies.py or make_edits.py. Each source is dated first, and every other
video on a random later day. With --home, the mined collection is kept there, and is used again.
"""

import argparse
import csv
import json
import random
import tempfile
from collections import Counter, defaultdict
from contextlib import nullcontext
from datetime import date, timedelta
from pathlib import Path
from typing import Any

from harness import scratch_home

import vidmine_db

Truth = dict[str, dict[str, Any]]


def mine(collection: vidmine_db.Collection, videos: Path, truth: Truth) -> None:
    rng = random.Random(1)
    with tempfile.NamedTemporaryFile("w", suffix=".csv") as table:
        writer = csv.writer(table)
        writer.writerow(["path", "title", "published_at"])
        for name, entry in truth.items():
            days = 0 if entry["kind"] == "source" else rng.randint(1, 365)
            writer.writerow([videos.resolve() / name, name, date(2024, 1, 1) + timedelta(days)])
        table.flush()
        collection.run(table.name)


def shown_in(entry: dict[str, Any]) -> set[str]:
    """The sources that a video shows, its backdrop included."""
    return {span["source"] for span in entry["spans"]} | {entry["backdrop"]} - {None}


def score_provenance(collection: vidmine_db.Collection, truth: Truth) -> None:
    histories = defaultdict(list)
    for row in collection.provenance():
        histories[row.passage_id].append(row)
    traced, edits = set(), defaultdict(Counter)
    mixed = late = 0
    for first, *later in histories.values():
        origin = truth[first.title]
        mixed += not shown_in(origin).intersection(*(shown_in(truth[it.title]) for it in later))
        late += origin["kind"] != "source"
        for row in later:
            entry = truth[row.title]
            own = origin["kind"] == "source" and shown_in(origin) == {entry["spans"][0]["source"]}
            if own and row.title not in traced:
                traced.add(row.title)
                words = (it.strip("-0123456789.°× ") for it in row.edits.split(", "))
                edits[entry["kind"]].update(word or "no edit" for word in words)
    kinds = Counter(entry["kind"] for entry in truth.values() if entry["kind"] != "source")
    print(f"Copies whose source is named as first: {len(traced)} of {kinds.total()}")
    print(f"Sequences: {len(histories)}; {mixed} mix footage, and {late} have no source as first")
    for kind, count in sorted(kinds.items()):
        named = ", ".join(f"{word} {times}" for word, times in edits[kind].most_common())
        print(f"  {kind:24} {count:4}  {named}")


def score_groups(collection: vidmine_db.Collection, truth: Truth) -> None:
    true = {name for name, entry in truth.items() if len(entry["spans"]) > 1}
    found = {part.compilation for part in collection.compilations()}
    print(f"Compilations: {len(found & true)} of {len(true)}, and {len(found - true)} false")
    query = "SELECT array_agg(title) FROM vidmine.versions JOIN vidmine.videos ON id = video_id"
    groups = [names for (names,) in collection.sql(f"{query} GROUP BY footage_id").rows]
    mixed = sum(not set.intersection(*(shown_in(truth[it]) for it in names)) for names in groups)
    print(f"Groups of versions: {len(groups)}; {mixed} mix footage")
    print(f"Sequences taken for boilerplate: {len(collection.reused_sequences(boilerplate=True))}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("collection", type=Path)
    parser.add_argument("--home", type=Path)
    args = parser.parse_args()
    truth = json.loads((args.collection / "truth.json").read_text())
    place = nullcontext(args.home) if args.home else scratch_home()
    with place as home, vidmine_db.connect(home=home) as collection:
        mine(collection, args.collection / "videos", truth)
        score_provenance(collection, truth)
        score_groups(collection, truth)


if __name__ == "__main__":
    main()
