"""Show a run's progress and the workers' logs: a bar on a terminal, plain lines elsewhere."""

import logging
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import UTC, datetime

from vidmine_db.cli.output import say
from vidmine_db.cli.waiting import writing
from vidmine_db.formats.results.export import one_line
from vidmine_db.pipeline.read.stages import READ
from vidmine_db.workers.progress import Progress

LINE_EVERY_S = 10.0
UNITS = {READ: "files", "backup": "MB", "restore": "MB"}


class _LogPrinter(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        when = datetime.fromtimestamp(record.created, UTC)
        say(f"{when:%Y-%m-%dT%H:%M:%SZ} {record.levelname} {one_line(record.getMessage())}")


def show_logs(level: int) -> None:
    """Print what the workers log, a line a message."""
    log = logging.getLogger("vidmine_db")
    log.setLevel(level)
    log.addHandler(_LogPrinter())


def duration(seconds: float) -> str:
    """Write a time as people say it."""
    minutes = round(seconds / 60)
    if minutes < 2:
        return f"{max(1, round(seconds))} s"
    return f"{minutes} min" if minutes < 90 else f"{minutes // 60} h {minutes % 60} min"


def _describe(progress: Progress) -> str:
    unit = UNITS.get(progress.stage)
    if progress.total is None:
        return f"{progress.done:,} {unit or ''}".rstrip()
    text = f"{progress.done:,} of {progress.total:,} {unit or 'jobs'}"
    if progress.hours_done is not None and progress.hours_total is not None:
        scale, name = (1, "hours") if progress.hours_total >= 2 else (60, "minutes")
        done, total = progress.hours_done * scale, progress.hours_total * scale
        text = f"{done:,.1f} of {total:,.1f} {name} of footage, {text}"
    if progress.seconds_left is None:
        return text
    return f"{text}, about {duration(progress.seconds_left)} left"


@contextmanager
def progress_display() -> Iterator[Callable[[Progress], None]]:
    """Give a function that shows each report of progress."""
    if not sys.stderr.isatty():
        yield _progress_lines()
        return
    from rich import progress as bars
    from rich.console import Console

    columns = [
        bars.SpinnerColumn(),
        bars.TextColumn("{task.description:<12}", markup=False),
        bars.BarColumn(),
        bars.TextColumn("{task.fields[detail]}"),
    ]
    console = Console(stderr=True)
    bar = bars.Progress(*columns, console=console, transient=True, refresh_per_second=4)
    with writing(), bar:
        task = bar.add_task("", total=None, detail="")

        def show(now: Progress) -> None:
            if now.note:
                say(now.note)
            name, detail = one_line(now.stage), _describe(now)
            done, total = (
                (now.hours_done, now.hours_total) if now.hours_total else (now.done, now.total)
            )
            bar.update(task, description=name, completed=done, total=total, detail=detail)

        yield show


def _progress_lines() -> Callable[[Progress], None]:
    stage, printed, timed = "", time.monotonic(), False

    def show(now: Progress) -> None:
        nonlocal stage, printed, timed
        if now.note:
            say(now.note)
            return
        first_estimate = now.stage == READ and now.seconds_left is not None and not timed
        new_stage = now.stage != stage and now.total is not None
        if new_stage or first_estimate or time.monotonic() - printed >= LINE_EVERY_S:
            stage, printed, timed = now.stage, time.monotonic(), now.seconds_left is not None
            say(f"{one_line(now.stage)}: {_describe(now)}")

    return show
