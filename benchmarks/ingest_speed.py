#!/usr/bin/env python3
"""Measure how fast metadata is read and stored, and in how much memory.

    ingest_speed.py FILE.jsonl... [--rows N]

Repeats the files' rows under new ids until there are N, and adds them twice to a new embedded
database. Prints a JSON line for each pass. PostgreSQL's figures are those of the one connection.
"""

import argparse
import json
import resource
import tempfile
import time
from itertools import cycle, islice
from pathlib import Path

import psutil

import vidmine_db
from vidmine_db.db.embedded import EmbeddedServer
from vidmine_db.ingest import add


def write_rows(sources: list[Path], count: int, path: Path) -> None:
    lines = (line for source in cycle(sources) for line in source.open(encoding="utf-8"))
    with path.open("w", encoding="utf-8") as file:
        for number, line in enumerate(islice(lines, count)):
            row = json.loads(line) | {"id": f"video-{number}"}
            print(json.dumps(row, ensure_ascii=False), file=file)


def measure(collection: vidmine_db.Collection, path: Path) -> dict[str, float]:
    server = psutil.Process(collection.conn.info.backend_pid)
    client_before, server_before = time.process_time(), sum(server.cpu_times()[:2])
    added = add(collection.conn, [path])
    return {
        "new": added.new,
        "updated": added.updated,
        "python_cpu_seconds": round(time.process_time() - client_before, 1),
        "postgres_cpu_seconds": round(sum(server.cpu_times()[:2]) - server_before, 1),
        "python_peak_mb": resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1024,
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("files", type=Path, nargs="+")
    parser.add_argument("--rows", type=int, default=100_000)
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        folder.chmod(0o755)
        write_rows(args.files, args.rows, folder / "rows.jsonl")
        server = EmbeddedServer(folder / "home")
        try:
            with vidmine_db.connect(home=folder / "home") as collection:
                for step in ("first", "again"):
                    figures = measure(collection, folder / "rows.jsonl")
                    print(json.dumps({"pass": step, **figures}), flush=True)
        finally:
            server.stop()


if __name__ == "__main__":
    main()
