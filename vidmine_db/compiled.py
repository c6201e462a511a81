"""The one way in which kernels are compiled."""

import zlib
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
import numpy as np

Function = TypeVar("Function", bound=Callable[..., Any])

# Without these, numba widens to 64 bits and a vector holds half as many. To mypy they are numbers.
f32 = cast(Callable[[Any], float], np.float32)
i32 = cast(Callable[[Any], int], np.int32)


def kernel(function: Function) -> Function:
    """Compile on first use and keep the result on disk. Sums may be reordered, to vectorise."""
    # Numba's cache watches a kernel's own file, but not the kernels and constants that it imports.
    function.__qualname__ += f"_{_digest(Path(function.__code__.co_filename).parent)}"
    compiler = numba.njit(cache=True, fastmath=True, error_model="numpy")
    return cast(Function, compiler(function))


@cache
def _digest(folder: Path) -> str:
    sources = b"".join(path.read_bytes() for path in sorted(folder.glob("*.py")))
    return f"{zlib.crc32(sources):08x}"
