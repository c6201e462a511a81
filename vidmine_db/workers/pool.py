"""This machine's workers: start one a core, relay their logs, and replace those that are killed."""

import json
import logging
import subprocess
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress

from vidmine_db.errors import VidmineError
from vidmine_db.media.children import end_child, how_it_ended, start_child
from vidmine_db.media.mounts import Mounts

log = logging.getLogger(__name__)


class _WorkerProcess:
    def __init__(self, orders: str) -> None:
        self.last_message = ""
        self.process = start_child("vidmine_db.workers.worker", output=subprocess.PIPE)
        assert self.process.stdin
        with suppress(BrokenPipeError):
            self.process.stdin.write(f"{orders}\n".encode())
            self.process.stdin.flush()
        self._relay = threading.Thread(target=self._relay_log, daemon=True)
        self._relay.start()

    def end(self) -> None:
        end_child(self.process)
        self._relay.join(timeout=2)

    def _relay_log(self) -> None:
        assert self.process.stdout
        with self.process.stdout as lines:
            for line in lines:
                try:
                    level, message = json.loads(line)
                except (ValueError, TypeError):  # A library's warning, or a traceback.
                    level, message = logging.WARNING, line.decode(errors="replace").rstrip()
                self.last_message = message
                if level < logging.CRITICAL:
                    log.log(level, "worker %d: %s", self.process.pid, message)


@contextmanager
def worker_pool(
    size: int, url: str, mounts: Mounts, patience_s: float | None
) -> Iterator[Callable[[], None]]:
    """Run worker processes for the length of a `with` block, and give a check to call often.

    The check replaces any worker that was killed, and raises the error of one that gave up.
    """
    orders = json.dumps({"url": url, "mounts": dict(mounts), "patience_s": patience_s})
    workers = [_WorkerProcess(orders) for _ in range(size)]

    def check() -> None:
        for index, worker in enumerate(workers):
            if (status := worker.process.poll()) is None:
                continue
            worker.end()
            if status >= 0:
                raise VidmineError(worker.last_message or f"A worker ended with status {status}.")
            log.warning("Replacing worker %d, lost to %s", worker.process.pid, how_it_ended(status))
            workers[index] = _WorkerProcess(orders)

    try:
        yield check
    finally:
        with ThreadPoolExecutor(size) as threads:
            list(threads.map(_WorkerProcess.end, workers))
