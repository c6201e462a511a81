"""Child processes that use one core each and never outlive their parent."""

import os
import signal
import subprocess
import sys
import threading
from collections.abc import Sequence

# There is a process for each core, so a library's own threads would only fight over them.
ONE_THREAD = dict.fromkeys(
    ["OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "NUMBA_NUM_THREADS"], "1"
)


def start_child(
    module: str, *arguments: str, output: int | None = None, keep_open: Sequence[int] = ()
) -> "subprocess.Popen[bytes]":
    """Run a module of this package. It must call `exit_with_parent`."""
    # The child takes our import path, and not its working folder, which may hold anyone's files.
    search_path = os.pathsep.join(map(os.path.abspath, sys.path))
    # A blocked signal is inherited, which leaves Ctrl-C to the parent from the very start.
    mask = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
    try:
        return subprocess.Popen(
            [sys.executable, "-P", "-m", module, *arguments],
            env=os.environ | ONE_THREAD | {"PYTHONPATH": search_path},
            stdin=subprocess.PIPE,
            stdout=output,
            stderr=subprocess.STDOUT if output else None,
            pass_fds=keep_open,
        )
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, mask)


def exit_with_parent() -> None:
    """End this process once its standard input closes, as it does however the parent dies."""

    def watch() -> None:
        while os.read(sys.stdin.fileno(), 1):
            pass
        os._exit(0)

    threading.Thread(target=watch, daemon=True).start()


def end_child(child: "subprocess.Popen[bytes]") -> None:
    """Kill a child. None has anything to save: work is committed whole or not at all."""
    child.kill()
    child.wait()
    if child.stdin:
        child.stdin.close()


def how_it_ended(status: int) -> str:
    """Describe a return code."""
    return f"signal {signal.Signals(-status).name}" if status < 0 else f"exit status {status}"


def cores() -> int:
    """How many cores this process may use."""
    if sys.platform == "linux":
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1
