"""Settings. They live in the database, so that all workers agree."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Generic, TypeVar

from vidmine_db.db import queries
from vidmine_db.db.connection import Connection, scalar
from vidmine_db.errors import UsageError

T = TypeVar("T")


@dataclass(frozen=True)
class Setting(Generic[T]):
    """A value that users may change, stored as plain text that SQL can read too."""

    name: str
    default: T
    parse: Callable[[str], T]
    """Raises ValueError, with the words that complete "must be ..."."""
    help: str
    recomputes: str = ""
    """A sentence that tells the user what a change will redo."""

    def get(self, conn: Connection) -> T:
        """The value that the stages follow. The stage `settings` brings it up to date."""
        return self._stored(conn, "adopted_settings")

    def chosen(self, conn: Connection) -> T:
        """The value that was last asked for."""
        return self._stored(conn, "settings")

    def choose(self, conn: Connection, text: str | None) -> bool:
        """Store a value, or with None go back to the default. Tells whether that changed it."""
        try:
            value = self.default if text is None else self.parse(text)
        except ValueError as error:
            raise UsageError(f"{self.name} must be {error}, not {text!r}.") from None
        changed = value != self.chosen(conn)
        row = {"name": self.name, "value": None if text is None else str(value)}
        conn.execute(queries("settings")["choose"], row)
        return changed

    def _stored(self, conn: Connection, table: str) -> T:
        text = scalar(conn, f"SELECT value FROM vidmine_data.{table} WHERE name = %s", [self.name])
        return self.default if text is None else self.parse(text)


def one_of(*choices: str) -> Callable[[str], str]:
    """A parser for a word from a list."""

    def parse(text: str) -> str:
        if text not in choices:
            raise ValueError(" or ".join(choices))
        return text

    return parse


Number = TypeVar("Number", int, float)


def between(least: Number, most: Number) -> Callable[[str], Number]:
    """A parser for a number within bounds: a whole one, if the bounds are of type int."""
    kind = type(least)
    wanted = f"a {'whole ' if kind is int else ''}number from {least:g} to {most:g}"

    def parse(text: str) -> Number:
        try:
            value = kind(text)
        except ValueError:
            raise ValueError(wanted) from None
        if not least <= value <= most:
            raise ValueError(wanted)
        return value

    return parse


def or_auto(least: Number, most: Number) -> Callable[[str], Number | str]:
    """A parser for a number within bounds, or the word `auto`."""

    def parse(text: str) -> Number | str:
        try:
            return text if text == "auto" else between(least, most)(text)
        except ValueError as error:
            raise ValueError(f"auto or {error}") from None

    return parse
