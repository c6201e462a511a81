import signal
import subprocess
import sys
import time
from contextlib import contextmanager

from vidmine_db.workers import planner

PATIENCE_S = 180  # Generous, because a first run compiles its kernels.


def wait_for(condition):
    """Return the condition's first true value."""
    deadline = time.monotonic() + PATIENCE_S
    while not (value := condition()):
        assert time.monotonic() < deadline, "It never happened."
        time.sleep(0.05)
    return value


def wait_until_done(collection):
    wait_for(lambda: not planner.plan(collection.conn))


def _heed_ctrl_c():
    """A shell starts its background commands, and so perhaps these tests, deaf to it."""
    signal.signal(signal.SIGINT, signal.SIG_DFL)


@contextmanager
def started(url, *arguments, **options):
    """A `vidmine` command that runs in the background until the block ends."""
    command = [sys.executable, "-m", "vidmine_db", "--database", url, *map(str, arguments)]
    with subprocess.Popen(
        command, stderr=subprocess.PIPE, text=True, preexec_fn=_heed_ctrl_c, **options
    ) as process:
        try:
            yield process
        finally:
            process.kill()
