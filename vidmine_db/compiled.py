"""The one way in which kernels are compiled."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba
import numpy as np

Function = TypeVar("Function", bound=Callable[..., Any])

# Without these, numba widens to 64 bits and a vector holds half as many. To mypy they are numbers.
f32 = cast(Callable[[Any], float], np.float32)
i32 = cast(Callable[[Any], int], np.int32)


def kernel(function: Function) -> Function:
    """Compile on first use and keep the result on disk. Sums may be reordered, to vectorise."""
    compiler = numba.njit(cache=True, fastmath=True, error_model="numpy")
    return cast(Function, compiler(function))
