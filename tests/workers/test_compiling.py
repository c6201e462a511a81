"""The list of kernels that are compiled ahead is in step with the code."""

import inspect
from pkgutil import resolve_name

import numba
import numpy as np

from tests.support.list_kernels import described
from vidmine_db.media.decoder import Limits
from vidmine_db.workers.compiling import listed_kernels, numba_type

REMEDY = "Run `python -m tests.support.list_kernels`."


def test_every_listed_kernel_takes_its_listed_arguments():
    assert listed_kernels()
    for name, arguments in listed_kernels():
        parameters = inspect.signature(resolve_name(name).py_func).parameters
        assert len(parameters) == len([numba_type(it) for it in arguments]), REMEDY


def test_types_are_read_as_they_were_written():
    frozen = np.frombuffer(bytes(8), np.uint8)
    value = (1, True, (np.ones((2, 2), "f4").T, frozen, np.ones(4, bool)[::2]), Limits(0.5, 1))
    assert numba_type(described(numba.typeof(value))) == numba.typeof(value)
