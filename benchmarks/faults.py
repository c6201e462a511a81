#!/usr/bin/env python3
"""Mine the same input twice, once in peace and once under faults, and compare the results.

Three workers run while they and their decoders are killed, PostgreSQL is shut down without
warning and, with --small-disk, its disk fills up. The faults are spread over all the stages.
An analyst queries throughout. Prints JSON, and exits with 1 if anything was lost.
"""

import argparse
import errno
import json
import os
import random
import shutil
import subprocess
import sys
import threading
import time
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import psutil
import psycopg
from harness import VIDMINE, scratch_collection

import vidmine_db
from vidmine_db.db.connection import UnreachableError
from vidmine_db.db.embedded import EmbeddedServer
from vidmine_db.workers import planner

WORKERS = 3
FULL_FOR_S = 10.0
LARGEST_DISK = 8 << 30  # Bytes. A larger file system is taken for a mistake, and never filled.
LONGEST_S = 3600

RESULTS = {
    "videos": "SELECT id, status, seconds, problem FROM vidmine.videos",
    "links": """SELECT path_a, path_b, kind, start_a, end_a, start_b, end_b, mean_similarity
                FROM vidmine.links""",
    "duplicates": "SELECT path, keep, covered_by FROM vidmine.duplicates",
    "videos with keywords": "SELECT DISTINCT video_id FROM vidmine.keywords",
    "videos in events": "SELECT DISTINCT video_id FROM vidmine.event_videos",
}
QUESTIONS = [
    "SELECT count(*) FROM vidmine.links",
    "SELECT * FROM vidmine.search('news')",
    "SELECT * FROM vidmine.duplicates",
    "SELECT * FROM vidmine.events LIMIT 20",
    "SELECT * FROM vidmine.stages",
]


class Site:
    """A server, its workers and an analyst, with the ways to harm them."""

    def __init__(self, home: Path, rng: random.Random) -> None:
        self.home, self.rng, self.server = home, rng, EmbeddedServer(home)
        self.workers: list[subprocess.Popen[bytes]] = []
        self.answers: Counter[str] = Counter()
        self.outages = 0  # Odd while the server may be down.
        self.closing = threading.Event()

    @contextmanager
    def running(self) -> Iterator[None]:
        analyst = threading.Thread(target=self.ask_questions)
        analyst.start()
        try:
            self.workers = [self.start_worker() for _ in range(WORKERS)]
            yield
        finally:
            self.closing.set()
            analyst.join()
            for worker in self.workers:
                worker.terminate()
                worker.wait()

    def start_worker(self) -> "subprocess.Popen[bytes]":
        command = [*VIDMINE, "--database", self.server.url, "worker", "--workers=1"]
        return subprocess.Popen(command)

    def ask_questions(self) -> None:
        while not self.closing.wait(0.5):
            outages = self.outages
            try:
                with psycopg.connect(self.server.url) as conn:
                    for question in QUESTIONS:
                        conn.execute(question)
                self.answers["answered"] += 1
            except psycopg.Error as error:
                down = outages % 2 == 1 or outages != self.outages
                self.answers["failed in an outage" if down else f"wrongly failed: {error}"] += 1

    def kill(self) -> None:
        """Kill a worker's command, its worker process or its decoder."""
        index = self.rng.randrange(WORKERS)
        command = psutil.Process(self.workers[index].pid)
        victim = self.rng.choice([command, *command.children(recursive=True)])
        with suppress(psutil.NoSuchProcess):
            victim.kill()
        if victim is command:
            self.workers[index].wait()
            self.workers[index] = self.start_worker()

    @contextmanager
    def outage(self) -> Iterator[None]:
        self.outages += 1
        yield
        self.server.start()
        self.outages += 1

    def shutdown(self) -> None:
        with self.outage():
            self.server.stop("immediate")
            time.sleep(self.rng.uniform(0, 2))

    def full_disk(self) -> None:
        """PostgreSQL stops itself if it cannot write its log, so this counts as an outage."""
        ballast = self.home.parent / "ballast"
        with self.outage():
            with ballast.open("wb", buffering=0) as file:
                end = time.monotonic() + FULL_FOR_S
                while time.monotonic() < end:
                    try:
                        file.write(bytes(1 << 20))
                    except OSError as error:
                        if error.errno != errno.ENOSPC:
                            raise
                        time.sleep(0.05)
            ballast.unlink()


def results(collection: vidmine_db.Collection) -> dict[str, Counter[Any]]:
    return {name: Counter(collection.sql(query).rows) for name, query in RESULTS.items()}


def position(collection: vidmine_db.Collection) -> tuple[int, int] | None:
    """The place of the stage being worked on and its finished jobs, or None when all is done."""
    while True:
        with suppress(psycopg.OperationalError, UnreachableError):
            if not planner.plan(collection.conn):
                return None
            busy = [(n, it) for n, it in enumerate(collection.stages()) if it.waiting + it.running]
            if busy:
                return busy[0][0], busy[0][1].done_last_hour
        time.sleep(0.2)


def compare(
    inputs: Sequence[Path], faults: Sequence[str], seed: int, disk: Path | None = None
) -> dict[str, Any]:
    rng = random.Random(seed)
    with scratch_collection() as (_, collection):
        collection.run(*inputs)
        expected = results(collection)
        stages = [(n, it) for n, it in enumerate(collection.stages()) if it.done_last_hour]
    # A long stage draws more faults, but not so many that the short ones are spared.
    weights = [(it.done_last_hour * (it.seconds_per_job or 0)) ** 0.5 for _, it in stages]
    moments = [
        (number, rng.randrange(stage.done_last_hour))
        for number, stage in rng.choices(stages, weights, k=len(faults))
    ]
    schedule = sorted(zip(moments, faults, strict=True), reverse=True)

    dealt: Counter[str] = Counter()
    deadline = time.monotonic() + LONGEST_S
    with scratch_collection(disk) as (home, collection):
        collection.add(*inputs)
        site = Site(home, rng)
        with site.running():
            while now := position(collection):
                if time.monotonic() > deadline:
                    sys.exit("The work did not finish.")
                time.sleep(rng.uniform(0, 0.2))
                while schedule and schedule[-1][0] <= now:
                    fault = schedule.pop()[1]
                    getattr(site, fault)()
                    dealt[fault] += 1
                    time.sleep(rng.uniform(0, 0.5))
        found, failures = results(collection), collection.failures(["job", "unseen"])
    different = [name for name in RESULTS if found[name] != expected[name]]
    wrong = [answer for answer in site.answers if answer.startswith("wrongly")]
    return {
        "faults": dealt,
        "rows": {name: rows.total() for name, rows in expected.items()},
        "different": different,
        "failures": list(map(str, failures)),
        "analyst": site.answers,
        "passed": not (different or failures or wrong),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("inputs", type=Path, nargs="+", help="folders and metadata files")
    parser.add_argument("--kills", type=int, default=50)
    parser.add_argument("--shutdowns", type=int, default=5)
    parser.add_argument("--small-disk", type=Path, help="the mount point of a file system to fill")
    parser.add_argument("--seed", type=int, default=1)
    args = parser.parse_args()
    faults = ["kill"] * args.kills + ["shutdown"] * args.shutdowns
    if disk := args.small_disk:
        if not os.path.ismount(disk) or shutil.disk_usage(disk).total > LARGEST_DISK:
            parser.error("--small-disk must be a file system of its own, of at most 8 GB")
        faults.append("full_disk")
    outcome = compare(args.inputs, faults, args.seed, disk)
    print(json.dumps(outcome, indent=1))
    sys.exit(0 if outcome["passed"] else 1)


if __name__ == "__main__":
    main()
