"""This machine's workers: start one a core, relay their logs, and replace those that are killed."""

import json
import logging
import subprocess
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from types import TracebackType
from typing import Self

from vidmine_db.errors import VidmineError
from vidmine_db.media.children import end_child, how_it_ended, start_child
from vidmine_db.media.mounts import Mounts

log = logging.getLogger(__name__)


class _Member:
    def __init__(self, orders: str) -> None:
        self.last_words = ""
        self.process = start_child("vidmine_db.workers.worker_child", output=subprocess.PIPE)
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
                self.last_words = message
                if level < logging.CRITICAL:
                    log.log(level, "worker %d: %s", self.process.pid, message)


class Crew:
    """Worker processes that run for the length of a `with` block."""

    def __init__(self, size: int, url: str, mounts: Mounts, patience_s: float | None) -> None:
        self._orders = json.dumps({"url": url, "mounts": dict(mounts), "patience_s": patience_s})
        self._size = size
        self._members: list[_Member] = []

    def __enter__(self) -> Self:
        self._members = [_Member(self._orders) for _ in range(self._size)]
        return self

    def __exit__(
        self,
        kind: type[BaseException] | None,
        error: BaseException | None,
        traceback: TracebackType | None,
    ) -> None:
        with ThreadPoolExecutor(self._size) as pool:
            list(pool.map(_Member.end, self._members))

    def check(self) -> None:
        """Replace any worker that was killed, and raise the error of one that gave up."""
        for index, member in enumerate(self._members):
            if (status := member.process.poll()) is None:
                continue
            member.end()
            if status >= 0:
                raise VidmineError(member.last_words or f"A worker ended with status {status}.")
            log.warning("Replacing worker %d, lost to %s", member.process.pid, how_it_ended(status))
            self._members[index] = _Member(self._orders)
