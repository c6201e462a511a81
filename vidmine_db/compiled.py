"""The one way in which kernels are compiled."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba

Function = TypeVar("Function", bound=Callable[..., Any])


def kernel(function: Function) -> Function:
    """Compile on first use and keep the result on disk. Sums may be reordered, to vectorise."""
    compiler = numba.njit(cache=True, fastmath=True, error_model="numpy")
    return cast(Function, compiler(function))
