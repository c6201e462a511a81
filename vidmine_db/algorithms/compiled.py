"""The one way in which kernels are compiled."""

import fcntl
import gc
import time
import zlib
from collections.abc import Callable
from contextlib import ExitStack, suppress
from functools import cache, partial
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
import numpy as np
from numba.core.caching import FunctionCache
from numba.core.compiler_lock import global_compiler_lock

Function = TypeVar("Function", bound=Callable[..., Any])

# Without these, numba widens to 64 bits and a vector holds half as many. To mypy they are numbers.
f32 = cast(Callable[[Any], float], np.float32)
i32 = cast(Callable[[Any], int], np.int32)

# No kernel is called from C, and a wrapper for that is a tenth of the time to compile.
OPTIONS: dict[str, Any] = {"fastmath": True, "error_model": "numpy", "no_cfunc_wrapper": True}
LONGEST_TURN_S = 60  # After waiting this long for another process, we compile a kernel ourselves.


class _OptionalCache(FunctionCache):
    """Numba's cache, except that a damaged entry or a full disk costs only the time to compile."""

    def load_overload(self, sig: Any, target_context: Any) -> Any:
        try:
            code = super().load_overload(sig, target_context)  # type: ignore[no-untyped-call]
        except Exception:  # Unpickling damaged bytes can raise anything.
            with suppress(OSError):
                self.flush()  # type: ignore[no-untyped-call]
            return None
        # Two processes that save one kernel for other types at once can take the same file.
        return code if code and code.signature.args == tuple(sig) else None

    def save_overload(self, sig: Any, data: Any) -> None:
        with suppress(Exception):
            super().save_overload(sig, data)  # type: ignore[no-untyped-call]


def kernel(function: Function, **options: Any) -> Function:
    """Compile on first use and keep the result on disk if possible. Sums may be reordered."""
    source = Path(function.__code__.co_filename)
    # Numba's cache watches a kernel's own file, but not the kernels and constants that it imports.
    function.__qualname__ += f"_{_digest(source.parent)}"
    dispatcher: Any = numba.njit(**OPTIONS, **options)(function)
    # Numba raises RuntimeError if it finds no folder to write to. Then each process compiles.
    with suppress(RuntimeError):
        dispatcher._cache = _OptionalCache(function)  # type: ignore[no-untyped-call]
        lock = Path(dispatcher._cache.cache_path, f"{source.stem}.{function.__name__}.lock")
        dispatcher.compile = partial(_in_turn, lock, dispatcher.compile)
    return cast(Function, dispatcher)


def inner_kernel(function: Function) -> Function:
    """A kernel that makes no array and returns none, and so need not count references to any.

    In a short kernel that is called in a loop, the counting can take longer than the work.
    """
    return kernel(function, _nrt=False)


def _in_turn(lock: Path, compile_: Callable[[Any], Any], signature: Any) -> Any:
    """Workers all need a kernel at once. Let one compile it, and the others load the result."""
    if global_compiler_lock.is_locked():  # type: ignore[no-untyped-call]
        return compile_(signature)  # For a calling kernel, which has the turn already.
    with ExitStack() as turn:
        # The lock only saves time, so we go on without it. NFS locks only files open for writing.
        with suppress(OSError):
            _wait_for_lock(turn.enter_context(lock.open("ab")).fileno())
        if gc.isenabled():  # Searching for garbage meanwhile would add a tenth to the time.
            gc.disable()
            turn.callback(gc.enable)
        return compile_(signature)


def _wait_for_lock(descriptor: int) -> None:
    give_up = time.monotonic() + LONGEST_TURN_S
    while time.monotonic() < give_up:
        try:
            fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
            return
        except BlockingIOError:
            time.sleep(0.01)


@cache
def _digest(folder: Path) -> str:
    sources = b"".join(path.read_bytes() for path in sorted(folder.glob("*.py")))
    return f"{zlib.crc32(sources):08x}"


@kernel
def popcount(bits: np.uint64) -> int:
    """Count the set bits. The compiler knows this idiom, and makes one instruction of it."""
    one = np.uint64(0x0101010101010101)
    bits -= bits >> np.uint64(1) & one * np.uint64(0x55)
    bits = (bits & one * np.uint64(0x33)) + (bits >> np.uint64(2) & one * np.uint64(0x33))
    bits = (bits + (bits >> np.uint64(4))) & one * np.uint64(0x0F)
    return int(np.int64(bits * one >> np.uint64(56)))


def start_numba() -> None:
    """Spend now the quarter of a second that the first kernel of a process takes to load."""
    popcount(np.uint64(0))
