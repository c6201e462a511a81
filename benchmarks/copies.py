#!/usr/bin/env python3
"""Time and score a whole `vidmine run` on a collection from make_copies.py, beside its peers.

Each run starts from nothing, so its cost includes creating the database. Prints a JSON line a run.
"""

import argparse
import json
import os
import sys
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from harness import (
    VIDMINE,
    measured,
    output_of,
    scratch_home,
)
from score_copies import read_links, score

LINKS = "SELECT path_a, path_b, start_a, end_a, start_b, end_b FROM vidmine.{}"
SKIMMED = "SELECT count(*) FILTER (WHERE skimmed) AS skimmed FROM vidmine.videos"
STAGES = "SELECT stage, done_last_hour * seconds_per_job AS seconds FROM vidmine.stages"


def scored(collection: Path, links: str) -> dict[str, Any]:
    with tempfile.NamedTemporaryFile("w", encoding="utf-8") as file:
        file.write(links)
        file.flush()
        return score(
            json.loads((collection / "truth.json").read_text()), read_links(Path(file.name))
        )


def product(
    collection: Path, settings: Sequence[Sequence[str]], view: str, *options: str
) -> dict[str, Any]:
    with scratch_home() as home:
        vidmine = [*VIDMINE, "--home", str(home)]
        with measured(home) as cost:
            for name, value in settings:
                output_of([*vidmine, "settings", name, value])
            output_of([*vidmine, "run", *options, collection / "videos"])
        links = output_of([*vidmine, "sql", LINKS.format(view), "--format", "csv"])
        stages = json.loads(output_of([*vidmine, "sql", STAGES, "--format", "json"]))
        skimmed = output_of([*vidmine, "sql", SKIMMED, "--format", "json"])
    by_stage = {row["stage"]: round(row["seconds"], 1) for row in stages if row["seconds"]}
    return (
        cost.rounded()
        | json.loads(skimmed)[0]
        | {"worker_s_by_stage": by_stage}
        | scored(collection, links)
    )


def peer(collection: Path, script: Path) -> dict[str, Any]:
    with measured() as cost:
        links = output_of([sys.executable, script, collection / "videos"])
    return cost.rounded() | scored(collection, links)


@contextmanager
def on_one_core() -> Iterator[None]:
    """Hold every process that starts meanwhile, PostgreSQL's too, to one core."""
    cores = os.sched_getaffinity(0)
    os.sched_setaffinity(0, [min(cores)])
    try:
        yield
    finally:
        os.sched_setaffinity(0, cores)


def report(tool: str, result: dict[str, Any]) -> None:
    print(json.dumps({"tool": tool} | result), flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("collection", type=Path, help="the OUT folder of a make_ script")
    parser.add_argument("--set", nargs=2, action="append", default=[], metavar=("NAME", "VALUE"))
    parser.add_argument("--quick", action="store_true", help="run again with --quick")
    parser.add_argument("--one-core", action="store_true", help="run again on a single core")
    parser.add_argument(
        "--peer",
        type=Path,
        action="append",
        default=[],
        help="a script that takes a folder and prints links, such as peer_vpdq.py",
    )
    parser.add_argument("--sound", action="store_true", help="score sound, as for make_sounds.py")
    args = parser.parse_args()
    view = "sound_links" if args.sound else "links"
    report("vidmine", product(args.collection, args.set, view))
    if args.quick:
        report("vidmine --quick", product(args.collection, args.set, view, "--quick"))
    if args.one_core:
        with on_one_core():
            report("vidmine on one core", product(args.collection, args.set, view))
    for script in args.peer:
        report(script.stem, peer(args.collection, script))


if __name__ == "__main__":
    main()
