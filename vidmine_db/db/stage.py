"""A step of the pipeline, as the scheduler sees it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from vidmine_db.db.connection import Connection


@dataclass(frozen=True)
class Stage:
    """Work that the tables show to be due, in parts that workers can do side by side."""

    name: str
    """One or two words for people, such as `link` or `neighbours`."""
    pending: Callable[[Connection], Sequence[str]]
    """Names the parts that are due. It is called often, only reads, and imports nothing heavy."""
    run: Callable[[Connection, str], None]
    """Does one part, and commits the result together with the mark that it is done.

    It may be killed at any point, repeated, or run while new input arrives.
    """
