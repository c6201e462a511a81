#!/usr/bin/env python3
"""Measure how fast metadata is read and stored, and in how much memory.

    ingest_speed.py FILE.jsonl... [--rows N]

Repeats the files' rows under new ids until there are N, and adds them twice to a new embedded
database. Prints a JSON line for each pass.
"""

import argparse
import json
from itertools import cycle, islice
from pathlib import Path

from harness import measured, peak_mb, scratch_collection


def write_rows(sources: list[Path], count: int, path: Path) -> None:
    lines = (line for source in cycle(sources) for line in source.open(encoding="utf-8"))
    with path.open("w", encoding="utf-8") as file:
        for number, line in enumerate(islice(lines, count)):
            row = json.loads(line) | {"id": f"video-{number}"}
            print(json.dumps(row, ensure_ascii=False), file=file)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("files", type=Path, nargs="+")
    parser.add_argument("--rows", type=int, default=100_000)
    args = parser.parse_args()
    with scratch_collection() as (home, collection):
        path = home.parent / "rows.jsonl"
        write_rows(args.files, args.rows, path)
        for step in ("first", "again"):
            with measured(home) as cost:
                added = collection.add(path)
            counts = {"pass": step, "new": added.new, "updated": added.updated}
            print(json.dumps(counts | cost.rounded() | {"python_peak_mb": peak_mb()}), flush=True)


if __name__ == "__main__":
    main()
