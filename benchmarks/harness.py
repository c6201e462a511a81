"""What the benchmarks share: a scratch collection, and its cost with PostgreSQL's included.

The scripts that make test data or score any tool's results do not import this, nor the product.
"""

import json
import resource
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

import psutil

import vidmine_db
from vidmine_db.db import Connection
from vidmine_db.db.embedded import EmbeddedServer
from vidmine_db.pipeline.stage import Stage

VIDMINE = [sys.executable, "-m", "vidmine_db"]


@dataclass
class Cost:
    """Seconds on the clock, and of CPU in our processes and in the server's."""

    wall: float = 0.0
    own_cpu: float = 0.0
    server_cpu: float = 0.0

    @property
    def cpu(self) -> float:
        return self.own_cpu + self.server_cpu

    def rounded(self) -> dict[str, float]:
        parts = {"wall_s": self.wall, "cpu_s": self.cpu, "of_which_postgresql_s": self.server_cpu}
        return {name: round(value, 1) for name, value in parts.items()}


@contextmanager
def scratch_home(parent: Path | None = None) -> Iterator[Path]:
    """A home that is stopped and deleted afterwards."""
    with tempfile.TemporaryDirectory(dir=parent) as folder:
        Path(folder).chmod(0o755)  # Under root the server runs as another account.
        try:
            yield Path(folder) / "home"
        finally:
            EmbeddedServer(Path(folder) / "home").stop("immediate")


@contextmanager
def scratch_collection(parent: Path | None = None) -> Iterator[tuple[Path, vidmine_db.Collection]]:
    """An empty collection in a scratch home, and that home."""
    with scratch_home(parent) as home, vidmine_db.connect(home=home) as collection:
        yield home, collection


def finish(stage: Stage, conn: Connection) -> None:
    """Do all that is due in a stage, within this process."""
    while parts := stage.pending(conn):
        for part in parts:
            stage.advance(conn, part)


@contextmanager
def mined(rows: Sequence[object], stages: Sequence[Stage]) -> Iterator[vidmine_db.Collection]:
    """A scratch collection of some rows of metadata, with only some stages done."""
    with scratch_collection() as (home, collection):
        (path := home.parent / "videos.jsonl").write_text("\n".join(map(json.dumps, rows)))
        collection.add(path)
        for stage in stages:
            finish(stage, collection.conn)
        yield collection


def timings(
    work: Callable[[], object], repeats: int, clock: Callable[[], float] = time.perf_counter
) -> list[float]:
    """The seconds that each of several calls takes."""
    seconds = []
    for _ in range(repeats):
        start = clock()
        work()
        seconds.append(clock() - start)
    return seconds


def query_ms(conn: Connection, query: str) -> float:
    """The least of five times that a query takes, with its rows fetched."""
    return 1000 * min(timings(lambda: conn.execute(query).fetchall(), 5))


def peak_mb(who: int = resource.RUSAGE_SELF) -> int:
    """The most memory that this process, or the largest of its children, has held."""
    return resource.getrusage(who).ru_maxrss // 1024


def server_cpu(home: Path) -> float:
    """CPU seconds that a home's server has used since it started."""
    pid_file = home / "postgres" / "data" / "postmaster.pid"
    if not pid_file.exists():
        return 0.0
    postmaster = psutil.Process(int(pid_file.read_text().split()[0]))
    seconds = sum(postmaster.cpu_times()[:4])  # Its own, and that of the children that have ended.
    for child in postmaster.children():
        with suppress(psutil.NoSuchProcess):
            seconds += sum(child.cpu_times()[:2])
    return float(seconds)


def own_cpu() -> float:
    """CPU seconds of this process and of the children that it has waited for."""
    usages = map(resource.getrusage, (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN))
    return sum(usage.ru_utime + usage.ru_stime for usage in usages)


@contextmanager
def measured(home: Path | None = None) -> Iterator[Cost]:
    """Fill in the cost of the `with` block when it ends."""
    cost = Cost(-time.monotonic(), -own_cpu(), -server_cpu(home) if home else 0.0)
    yield cost
    cost.wall += time.monotonic()
    cost.own_cpu += own_cpu()
    if home:
        time.sleep(0.2)  # The last connections' processes are still ending.
        cost.server_cpu += server_cpu(home)


def output_of(command: Sequence[str | Path]) -> str:
    """Run a program, and return what it printed. Status 3 only means that input was refused."""
    done = subprocess.run(command, stdout=subprocess.PIPE, encoding="utf-8", check=False)
    if done.returncode not in (0, 3):
        sys.exit(f"{' '.join(map(str, command))} failed")
    return done.stdout
