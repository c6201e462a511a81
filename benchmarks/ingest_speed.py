#!/usr/bin/env python3
"""Measure how fast metadata is read and stored, and in how much memory.

    ingest_speed.py FILE... [--rows N]

Repeats the files' rows under new ids until there are N, and adds them twice to a new embedded
database. Prints a JSON line for each pass. The files are JSON Lines, or CSV with the id first.
"""

import argparse
import csv
import json
from itertools import cycle, islice
from pathlib import Path

from harness import measured, peak_mb, scratch_collection


def write_table(sources: list[Path], count: int, path: Path) -> None:
    tables = [list(csv.reader(source.open(encoding="utf-8", newline=""))) for source in sources]
    rows = islice(cycle(row for table in tables for row in table[1:]), count)
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(tables[0][0])
        writer.writerows([f"video-{number}", *row[1:]] for number, row in enumerate(rows))


def write_lines(sources: list[Path], count: int, path: Path) -> None:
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
        path = home.parent / f"rows{args.files[0].suffix}"
        write = write_table if path.suffix == ".csv" else write_lines
        write(args.files, args.rows, path)
        for step in ("first", "again"):
            with measured(home) as cost:
                added = collection.add(path)
            counts = {"pass": step, "new": added.new, "updated": added.updated}
            print(json.dumps(counts | cost.rounded() | {"python_peak_mb": peak_mb()}), flush=True)


if __name__ == "__main__":
    main()
