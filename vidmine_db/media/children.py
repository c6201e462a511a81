"""Child processes that use one core each and never outlive their parent."""

import os
import resource
import signal
import subprocess
import sys
import threading
from collections.abc import Sequence
from contextlib import suppress
from weakref import WeakSet

# There is a process for each core, so a library's own threads would only fight over them.
ONE_THREAD = dict.fromkeys(
    ["OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "NUMBA_NUM_THREADS"], "1"
)
EXIT_WAIT_S = 1.0  # Compiled code that holds the GIL can keep a child from exiting when told.
CAPS_MEMORY = sys.platform == "linux"  # macOS does not hold mapped memory to RLIMIT_DATA.

_children: "WeakSet[subprocess.Popen[bytes]]" = WeakSet()


def start_child(
    module: str, *arguments: str, output: int | None = None, keep_open: Sequence[int] = ()
) -> "subprocess.Popen[bytes]":
    """Run a module of this package. It must call `exit_with_parent`."""
    # The child takes our import path, and not its working folder, which may hold anyone's files.
    search_path = os.pathsep.join(map(os.path.abspath, sys.path))
    # A blocked signal is inherited, which leaves Ctrl-C to the parent from the very start.
    mask = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
    try:
        child = subprocess.Popen(
            [sys.executable, "-P", "-m", module, *arguments],
            env=os.environ | ONE_THREAD | {"PYTHONPATH": search_path},
            stdin=subprocess.PIPE,
            stdout=output,
            stderr=subprocess.STDOUT if output else None,
            pass_fds=keep_open,
        )
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, mask)
    _children.add(child)
    return child


def exit_with_parent() -> None:
    """End this process once its standard input closes, as it does however the parent dies."""

    def watch() -> None:
        while os.read(sys.stdin.fileno(), 1):
            pass
        # Waiting for our own children makes their CPU time count as ours, for `time` and the like.
        for child in list(_children):
            child.kill()
            child.wait()
        os._exit(0)

    threading.Thread(target=watch, daemon=True).start()


def limit_memory(memory_mb: int) -> None:
    """Cap what this process may allocate, on Linux, and have a crash leave no core file."""
    if CAPS_MEMORY:
        # Unlike a cap on address space, this leaves out the libraries and what is only reserved.
        _, hard = resource.getrlimit(resource.RLIMIT_DATA)
        cap = memory_mb << 20 if hard == resource.RLIM_INFINITY else min(memory_mb << 20, hard)
        resource.setrlimit(resource.RLIMIT_DATA, (cap, hard))
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))


def end_child(child: "subprocess.Popen[bytes]") -> None:
    """End a child at once. None has anything to save: work is committed whole or not at all."""
    assert child.stdin
    with suppress(BrokenPipeError):
        child.stdin.close()
    with suppress(subprocess.TimeoutExpired):
        child.wait(EXIT_WAIT_S)
    child.kill()
    child.wait()


def how_it_ended(status: int) -> str:
    """Describe a return code."""
    return f"signal {signal.Signals(-status).name}" if status < 0 else f"exit status {status}"


def cores() -> int:
    """How many cores this process may use."""
    if sys.platform == "linux":
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1
