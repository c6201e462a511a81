"""The one way in which kernels are compiled."""

import fcntl
import zlib
from collections.abc import Callable
from functools import cache, partial
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
import numpy as np
from numba.core.compiler_lock import global_compiler_lock

Function = TypeVar("Function", bound=Callable[..., Any])

# Without these, numba widens to 64 bits and a vector holds half as many. To mypy they are numbers.
f32 = cast(Callable[[Any], float], np.float32)
i32 = cast(Callable[[Any], int], np.int32)

# No kernel is called from C, and a wrapper for that is a tenth of the time to compile.
OPTIONS: dict[str, Any] = {
    "cache": True,
    "fastmath": True,
    "error_model": "numpy",
    "no_cfunc_wrapper": True,
}


def kernel(function: Function) -> Function:
    """Compile on first use and keep the result on disk. Sums may be reordered, to vectorise."""
    source = Path(function.__code__.co_filename)
    # Numba's cache watches a kernel's own file, but not the kernels and constants that it imports.
    function.__qualname__ += f"_{_digest(source.parent)}"
    dispatcher: Any = numba.njit(**OPTIONS)(function)
    dispatcher.compile = partial(_in_turn, source, dispatcher.compile)
    return cast(Function, dispatcher)


def _in_turn(source: Path, compile_: Callable[[Any], Any], signature: Any) -> Any:
    """Workers all need a kernel at once. Let one compile it, and the others load the result."""
    if global_compiler_lock.is_locked():  # type: ignore[no-untyped-call]
        return compile_(signature)  # For a calling kernel, which has the turn already.
    with source.open("rb") as file:
        fcntl.flock(file, fcntl.LOCK_EX)
        return compile_(signature)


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
