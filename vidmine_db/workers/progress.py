"""How far a long call has come, and the bar that shows it on a terminal."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from functools import cache, wraps
from typing import ParamSpec, TypeAlias, TypeVar

from vidmine_db import waiting
from vidmine_db.formats.results.export import one_line, printable

UNITS = {"read": "files", "backup": "MB", "restore": "MB"}

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")


@dataclass(frozen=True)
class Progress:
    """The step that is running. It counts files while they are read, and jobs after that.

    The steps `backup` and `restore` count megabytes of rows.
    """

    stage: str
    done: int
    total: int | None = None
    """Unknown while folders and metadata are being scanned."""
    seconds_left: float | None = None
    note: str | None = None
    """Something to tell the user once, such as why stored files are being read again."""
    hours_done: float | None = None
    """Of footage, while files are read. It rises within a long file too."""
    hours_total: float | None = None
    """As the files' headers declare it. Until all have been looked at, it is an estimate."""


OnProgress: TypeAlias = Callable[[Progress], None] | None


def describe(progress: Progress) -> str:
    """Say what is done and what is left, as in `3 of 8 files, about 20 s left`."""
    unit = UNITS.get(progress.stage)
    if progress.total is None:
        return f"{progress.done:,} {unit or ''}".rstrip()
    text = f"{progress.done:,} of {progress.total:,} {unit or 'jobs'}"
    text = text.removesuffix("s") if progress.total == 1 else text
    if progress.hours_done is not None and progress.hours_total is not None:
        scale, name = (1, "hours") if progress.hours_total >= 2 else (60, "minutes")
        done, total = progress.hours_done * scale, progress.hours_total * scale
        text = f"{done:,.1f} of {total:,.1f} {name} of footage, {text}"
    if progress.seconds_left is None:
        return text
    return f"{text}, about {_duration(progress.seconds_left)} left"


def _duration(seconds: float) -> str:
    """Write a time as people say it."""
    minutes = round(seconds / 60)
    if minutes < 2:
        return f"{max(1, round(seconds))} s"
    return f"{minutes} min" if minutes < 90 else f"{minutes // 60} h {minutes % 60} min"


def shows_progress(call: Callable[Arguments, Result]) -> Callable[Arguments, Result]:
    """Make the bar the default of a call's `on_progress`, where standard error is a terminal."""

    @wraps(call)
    def shown(*args: Arguments.args, **kwargs: Arguments.kwargs) -> Result:
        if kwargs.get("on_progress") or not waiting.is_watched():
            return call(*args, **kwargs)
        with waiting.waiting(), _bar() as kwargs["on_progress"]:
            return call(*args, **kwargs)

    return shown


@contextmanager
def _bar() -> Iterator[Callable[[Progress], None]]:
    """Show reports once the call has lasted a while. The bar is erased at the end."""
    began = time.monotonic()
    with ExitStack() as stack:
        drawing = cache(lambda: stack.enter_context(_drawing()))

        def show(now: Progress) -> None:
            if now.note:
                with waiting.writing():
                    print(printable(now.note), file=sys.stderr, flush=True)
            elif time.monotonic() - began >= waiting.PATIENCE_S:
                drawing()(now)

        yield show


@contextmanager
def _drawing() -> Iterator[Callable[[Progress], None]]:
    from rich import progress as bars
    from rich.console import Console

    bar = bars.Progress(
        bars.SpinnerColumn(),
        bars.TextColumn("{task.description:<12}", markup=False),
        bars.BarColumn(),
        bars.TextColumn("{task.fields[detail]}"),
        console=Console(stderr=True),
        transient=True,
        refresh_per_second=4,
        redirect_stdout=False,
    )
    with waiting.writing(), bar:
        task = bar.add_task("", total=None, detail="")

        def draw(now: Progress) -> None:
            name, detail = one_line(now.stage), describe(now)
            done, total = (
                (now.hours_done, now.hours_total) if now.hours_total else (now.done, now.total)
            )
            bar.update(task, description=name, completed=done, total=total, detail=detail)

        yield draw
