"""Settings. They live in the database, so that all workers agree."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Generic, TypeVar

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
    on_change: Callable[[Connection], None] | None = None
    """Marks that work as due. It runs in the transaction that stored the new value."""

    def get(self, conn: Connection) -> T:
        """The value in force."""
        query = "SELECT value FROM vidmine_data.settings WHERE name = %s"
        stored = scalar(conn, query, [self.name])
        return self.default if stored is None else self.parse(stored)

    def change(self, conn: Connection, text: str | None) -> bool:
        """Store a value, or with None go back to the default. Tells whether that changed it."""
        try:
            value = self.default if text is None else self.parse(text)
        except ValueError as error:
            raise UsageError(f"{self.name} must be {error}, not {text!r}.") from None
        with conn.transaction():
            changed = value != self.get(conn)
            conn.execute("DELETE FROM vidmine_data.settings WHERE name = %s", [self.name])
            if text is not None:
                row = [self.name, str(value)]
                conn.execute("INSERT INTO vidmine_data.settings VALUES (%s, %s)", row)
            if changed and self.on_change:
                self.on_change(conn)
        return changed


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
