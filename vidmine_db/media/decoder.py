"""Keep decoding in a long-lived child process, so that a file can crash or hang only that."""

import signal
import subprocess
import time
from collections.abc import Sequence
from multiprocessing.connection import Pipe
from pathlib import Path
from typing import Any, NamedTuple

from vidmine_db.errors import UnreadableError
from vidmine_db.media.children import end_child, how_it_ended, start_child
from vidmine_db.media.facts import Decoded, OnProgress

MOST_FAULTS = 2  # Crashes and hangs, after which a file is refused.
MOST_KILLS = 6  # A kill comes from outside, so it is less likely to be the file's doing.
WARM_UP_S = 600  # How long a new child may take to load and compile its code.
LONGEST_S = 24 * 3600  # For a file that creeps on and so never counts as stalled.

Call = tuple[bytes, str, Sequence[Any]]
"""A path, a function as `module:name`, and the arguments that follow the path."""
DIGEST = "vidmine_db.media.digest:file_digest"
READ_SIGNATURES = "vidmine_db.media.reader:read_signatures"


class Limits(NamedTuple):
    """What one file may cost."""

    stall_seconds: float
    memory_mb: int


class DecoderBrokenError(RuntimeError):
    """The decoder cannot start or lacks a library, which is no file's fault."""


class _LostError(Exception):
    def __init__(self, reason: str, *, killed: bool = False) -> None:
        super().__init__(reason)
        self.killed = killed


class Decoder:
    """Hashes and decodes files, one at a time.

    Both raise OSError for a file that cannot be reached, UnreadableError for a bad one, and
    DecoderBrokenError if no file could be read on this machine.
    """

    def __init__(self) -> None:
        self._child: subprocess.Popen[bytes] | None = None
        self._memory_mb, self._starting = 0, False
        self._warm: set[str] = set()

    def warm_up(self, scheme: str, limits: Limits) -> None:
        """Have a new child load a scheme's code while the caller goes on. Call `decode` next."""
        if not self._child:
            self._start(limits.memory_mb, scheme)

    def digest(self, path: Path, limits: Limits) -> bytes:
        """Hash a file. This too is done in the child, because a dead mount hangs its reader."""
        return bytes(self.call(DIGEST, path, limits))

    def decode(
        self,
        path: Path,
        schemes: Sequence[str],
        limits: Limits,
        may_skim: bool = False,
        on_progress: OnProgress = None,
    ) -> Decoded:
        """Make the one decoding pass over a file, for at most one scheme of each medium."""
        call = bytes(path), READ_SIGNATURES, [schemes, may_skim]
        return Decoded(*self._ask(call, limits, schemes, on_progress))

    def call(self, function: str, path: Path, limits: Limits, *arguments: Any) -> Any:
        """Run `module:name` on a file. It takes the path, the arguments and `on_progress`."""
        return self._ask((bytes(path), function, arguments), limits)

    def close(self) -> None:
        """End the child. Another starts when it is needed."""
        if self._child:
            end_child(self._child)
            self._pipe.close()
            self._child = None

    def _ask(
        self,
        call: Call,
        limits: Limits,
        schemes: Sequence[str] = (),
        on_progress: OnProgress = None,
    ) -> Any:
        faults = kills = 0
        while True:
            self._prepare(schemes, limits.memory_mb)
            try:
                return self._request(call, limits.stall_seconds, on_progress)
            except _LostError as lost:
                self.close()
                kills += lost.killed
                faults += not lost.killed
                if faults == MOST_FAULTS or kills == MOST_KILLS:
                    raise UnreadableError(f"{lost}, in each of {faults + kills} tries") from None

    def _prepare(self, schemes: Sequence[str], memory_mb: int) -> None:
        """Have a child that is known to work. No file is involved, so none is blamed."""
        for tries in range(1, MOST_KILLS + 1):
            try:
                running = self._child and self._child.poll() is None
                if not running or self._memory_mb != memory_mb:
                    self._start(memory_mb)
                self._await_start()
                for scheme in set(schemes) - self._warm:
                    self._request(scheme, WARM_UP_S)
                    self._warm.add(scheme)
                return
            except _LostError as lost:
                self.close()
                if not lost.killed or tries == MOST_KILLS:
                    raise DecoderBrokenError(f"{lost} while starting") from None

    def _request(self, request: Call | str, wait: float, on_progress: OnProgress = None) -> Any:
        give_up = time.monotonic() + LONGEST_S
        try:
            self._pipe.send(request)
            while self._pipe.poll(wait) and time.monotonic() < give_up:
                kind, value = self._pipe.recv()
                if kind == "done":
                    return value
                if kind != "progress":
                    break
                if on_progress:
                    on_progress(value)
            else:
                raise _LostError(f"the decoder hung for {wait:g} s")
        except (EOFError, OSError):
            raise self._death() from None
        except BaseException:
            self.close()  # Or the next request would get this one's answer.
            raise
        if kind == "fault":
            raise _LostError(value)
        if kind == "broken":
            self.close()
            raise DecoderBrokenError(value)
        raise value

    def _death(self) -> _LostError:
        assert self._child
        status = self._child.wait()
        killed = -status in (signal.SIGKILL, signal.SIGTERM)
        verb = "was killed" if killed else "crashed"
        return _LostError(f"the decoder {verb} ({how_it_ended(status)})", killed=killed)

    def _start(self, memory_mb: int, *schemes: str) -> None:
        self.close()
        self._pipe, theirs = Pipe()
        with theirs:
            self._child = start_child(
                "vidmine_db.media.decoder_child",
                str(theirs.fileno()),
                str(memory_mb),
                *schemes,
                keep_open=[theirs.fileno()],
            )
        self._memory_mb, self._warm, self._starting = memory_mb, set(), True

    def _await_start(self) -> None:
        try:
            if self._starting:
                self._pipe.recv()
                self._starting = False
        except (EOFError, OSError):
            raise self._death() from None
