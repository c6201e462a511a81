"""Compile the kernels on idle cores, before the workers need them.

`kernels.jsonl` lists those that the demo calls, in the order of first use, with the types of their
arguments. `python -m tests.support.list_kernels` writes it. A kernel that is missing there is
compiled when it is called.
"""

import json
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from pkgutil import resolve_name
from typing import Any

from vidmine_db.media.children import cores, end_child, exit_with_parent, start_child

KERNELS = Path(__file__).with_name("kernels.jsonl")
MOST_PROCESSES = 4  # With more, the longest kernel decides the time.


@contextmanager
def compiling_ahead() -> Iterator[None]:
    """Have child processes compile for the length of a `with` block."""
    shares = min(cores(), MOST_PROCESSES)
    with ExitStack() as children:
        for share in range(shares):
            children.callback(end_child, start_child(__name__, str(share), str(shares)))
        yield


def listed_kernels() -> list[tuple[str, list[Any]]]:
    """Each kernel as `module:name`, with its arguments' types as `numba_type` takes them."""
    return [json.loads(line) for line in KERNELS.read_text(encoding="utf-8").splitlines()]


def numba_type(described: Any) -> Any:
    """A name is a number, a list a tuple, and a dictionary an array or a named tuple."""
    from numba import types

    match described:
        case str():
            return getattr(types, described)
        case list():
            return types.BaseTuple.from_types([numba_type(it) for it in described])  # type: ignore[no-untyped-call]
        case {"class": name, "fields": fields}:
            return types.BaseTuple.from_types(numba_type(fields).types, resolve_name(name))  # type: ignore[no-untyped-call]
    return types.Array(**described | {"dtype": numba_type(described["dtype"])})


def _compile(share: int, shares: int) -> None:
    for index, (name, arguments) in enumerate(listed_kernels()[share::shares]):
        kernel = resolve_name(name)
        kernel.compile(tuple(map(numba_type, arguments)))
        if not index and kernel.stats.cache_hits:
            return  # This is not the first run since installing.


if __name__ == "__main__":
    exit_with_parent()
    _compile(int(sys.argv[1]), int(sys.argv[2]))
