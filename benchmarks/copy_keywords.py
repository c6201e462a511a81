#!/usr/bin/env python3
"""Measure what copies do for keywords: search, events and spam, with and without their edges.

    copy_keywords.py COPIES METADATA.jsonl[.xz] [--seed N] [--home DIR]

COPIES is a folder made by make_copies.py. The pairing is constructed: each source clip is given
the title and tags of a random row of METADATA, which has nothing to do with its pictures. Its
copies are blanked, spammed or described alike, and the other rows have no file. The run without
edges has the same rows and no files. --home reuses a collection that holds only COPIES/videos.
"""

import argparse
import json
import random
import tempfile
from collections import Counter, defaultdict
from contextlib import nullcontext
from pathlib import Path
from statistics import fmean
from typing import Any

from harness import scratch_home
from text_quality import read_rows

import vidmine_db

Row = dict[str, Any]

ROLES = ("blank", "spammed", "described")
RESULTS = 20
WHOLE = 0.8  # The share of its source that a whole copy shows.
POPULAR_TAGS = 300


def pair_up(truth: dict[str, Row], rows: list[Row], rng: random.Random) -> list[Row]:
    """The metadata of both runs. `role`, `source` and `spam` are answers, and are not added."""
    titles = Counter(row["title"] for row in rows)
    usable = [row for row in rows if titles[row["title"]] == 1 and len(row.get("tags", ())) >= 3]
    sources = {e["spans"][0]["source"]: name for name, e in truth.items() if e["kind"] == "source"}
    drawn = iter(rng.sample(usable, len(usable)))
    described = {source: next(drawn) for source in sorted(sources)}
    tags = Counter(tag for row in rows for tag in set(row.get("tags", ())))
    popular = sorted(tags, key=lambda tag: (-tags[tag], tag))[:POPULAR_TAGS]
    dates = [row["published_at"] for row in rows]

    made, taken = [], set()
    for number, (name, entry) in enumerate(sorted(truth.items())):
        source = entry["spans"][0]["source"]
        row = next(drawn) if entry["kind"] == "excerpt" else described[source]
        taken.add(row["id"])
        if entry["kind"] in ("source", "excerpt"):
            made.append(row | {"id": name, "role": entry["kind"]})
            continue
        copy = row | {"id": name, "role": rng.choice(ROLES), "source": sources[source]}
        copy |= {"channel": f"uploader {number}", "published_at": rng.choice(dates)}
        if copy["role"] == "blank":
            copy |= {"title": f"IMG_{number:04}", "tags": []}
        elif copy["role"] == "spammed":
            own = f"{row['title']} {' '.join(row['tags'])}".lower()
            copy["spam"] = rng.sample([tag for tag in popular if tag.lower() not in own], 2)
            copy["tags"] = row["tags"] + copy["spam"]
        made.append(copy)
    return made + [row for row in rows if row["id"] not in taken]


def load(collection: vidmine_db.Collection, rows: list[Row], videos: Path | None) -> None:
    with tempfile.NamedTemporaryFile("w", suffix=".jsonl") as file:
        for row in rows:
            given = {
                key: row.get(key) for key in ("id", "title", "tags", "channel", "published_at")
            }
            if videos and "role" in row:
                given["path"] = str(videos / row["id"])
            print(json.dumps(given), file=file, flush=True)
        collection.run(file.name)


def score(collection: vidmine_db.Collection, rows: list[Row], truth: dict[str, Row]) -> Row:
    def by_video(query: str) -> dict[str, set[Any]]:
        found = defaultdict(set)
        named = f"SELECT external_id, it FROM ({query}) q JOIN vidmine.videos ON id = video_id"
        for video, value in collection.sql(named).rows:
            found[video].add(value)
        return found

    def seconds(name: str) -> float:
        return float(sum((s["end"] - s["start"]) * s["speed"] for s in truth[name]["spans"]))

    titles = {row["id"]: row["title"] for row in rows}
    blank = [row for row in rows if row.get("role") == "blank"]
    whole = [row for row in blank if seconds(row["id"]) >= WHOLE * seconds(row["source"])]
    found = {
        row["id"]: row["id"]
        in {hit.external_id for hit in collection.search(titles[row["source"]], RESULTS)}
        for row in blank
    }
    events = by_video("SELECT video_id, event_id AS it FROM vidmine.event_videos")
    described = defaultdict(set)
    for row in rows:
        if row.get("role") in ("source", "spammed", "described"):
            described[row.get("source", row["id"])] |= events[row["id"]]
    noise = by_video("SELECT video_id, tag AS it FROM vidmine.noisy_tags")
    givers = by_video(
        "SELECT n.video_id, v.external_id AS it FROM vidmine.neighbours n"
        " JOIN vidmine.videos v ON v.id = n.neighbour_id WHERE n.origin = 'copy'"
    )
    spammed = [row for row in rows if row.get("role") == "spammed"]
    tags = [(tag in noise[row["id"]], tag in row["spam"]) for row in spammed for tag in row["tags"]]
    compilations = {row["id"] for row in rows if row.get("role") == "excerpt"}
    return {
        f"blanked whole copies found, of {len(whole)}": fmean(found[row["id"]] for row in whole),
        f"all blanked copies found, of {len(blank)}": fmean(found.values()),
        "blanked copies in their source's event": fmean(
            bool(events[row["id"]] & events[row["source"]]) for row in blank
        ),
        "or in that of another described copy": fmean(
            bool(events[row["id"]] & described[row["source"]]) for row in blank
        ),
        "spam tags flagged": fmean(flagged for flagged, spam in tags if spam),
        "genuine tags flagged on those videos": fmean(
            flagged for flagged, spam in tags if not spam
        ),
        "compilations that pass keywords on": fmean(
            name in set().union(*givers.values()) for name in compilations
        ),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("copies", type=Path)
    parser.add_argument("metadata", type=Path)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--home", type=Path)
    args = parser.parse_args()

    truth = json.loads((args.copies / "truth.json").read_text())
    rows = pair_up(truth, read_rows(args.metadata), random.Random(args.seed))
    scores = []
    for videos in (None, args.copies.resolve() / "videos"):
        place = nullcontext(args.home) if videos and args.home else scratch_home()
        with place as home, vidmine_db.connect(home=home) as collection:
            load(collection, rows, videos)
            scores.append(score(collection, rows, truth))
    print(f"{'':44}without  with edges")
    for measure in scores[0]:
        print(f"{measure:44}{scores[0][measure]:7.3f}{scores[1][measure]:12.3f}")


if __name__ == "__main__":
    main()
