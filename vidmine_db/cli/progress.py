"""Print the workers' logs, and a run's progress where there is no terminal for a bar."""

import logging
import sys
import time
from datetime import UTC, datetime

from vidmine_db.cli.output import say
from vidmine_db.formats.results.export import one_line
from vidmine_db.pipeline.read.stages import READ
from vidmine_db.workers.progress import OnProgress, Progress, describe

LINE_EVERY_S = 10.0


class _LogPrinter(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        when = datetime.fromtimestamp(record.created, UTC)
        say(f"{when:%Y-%m-%dT%H:%M:%SZ} {record.levelname} {one_line(record.getMessage())}")


def show_logs(level: int) -> None:
    """Print what the workers log, a line a message."""
    log = logging.getLogger("vidmine_db")
    log.setLevel(level)
    log.addHandler(_LogPrinter())


def progress_lines() -> OnProgress:
    """Print progress as plain lines. On a terminal this is None, and the call shows its bar."""
    if sys.stderr.isatty():
        return None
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
            say(f"{one_line(now.stage)}: {describe(now)}")

    return show
