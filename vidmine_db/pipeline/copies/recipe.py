"""Which scheme each medium is mined with, and how that scheme's lists are laid out."""

from collections.abc import Callable, Collection
from typing import Any, NamedTuple

from vidmine_db.algorithms.signatures.registry import PICTURE, SCHEMES
from vidmine_db.db import Connection, queries
from vidmine_db.db.locks import Lock, lock_until_commit
from vidmine_db.pipeline.copies import settings
from vidmine_db.pipeline.settings import Setting

PARTITIONS = 4
"""Of new lists. They double as the lists grow."""

ValueOf = Callable[[Setting[Any], Connection], Any]
"""Either `Setting.get` or `Setting.chosen`."""


class Recipe(NamedTuple):
    """A row of `recipes`, or without an id one that is not stored."""

    medium: str
    scheme: str
    sentence_length: int | None
    partitions: int
    id: int = 0
    generation: int = 0


def recipes(conn: Connection, value_of: ValueOf = Setting.get) -> dict[str, Recipe]:
    """What the settings ask for, by medium."""
    method, depth, length = (value_of(setting, conn) for setting in settings.OF_LISTS)
    return {
        it.medium: Recipe(it.medium, name, length if it.depth else None, PARTITIONS)
        for name, it in SCHEMES.items()
        if it.method in (None, method) and it.depth in (None, depth)
    }


def chosen_recipe(conn: Connection) -> Recipe:
    """What the user has chosen for pictures, whether or not the stages have adopted it yet."""
    return recipes(conn, Setting.chosen)[PICTURE]


def stored_recipe(conn: Connection, medium: str = PICTURE) -> Recipe | None:
    """What a medium's lists were built under; None before its first mining."""
    row = conn.execute(queries("copies")["recipe"], [medium]).fetchone()
    return Recipe(*row) if row else None


def hold_recipe(conn: Connection, medium: str) -> Recipe:
    """Read a recipe, and keep it and the settings from changing until this transaction ends."""
    lock_until_commit(conn, Lock.SETTINGS, shared=True)
    return stored_recipe(conn, medium) or recipes(conn)[medium]


def store_recipes(conn: Connection, changed: Collection[Setting[Any]] = ()) -> None:
    """Make the recipes agree with the adopted settings, and make due the work that this undoes."""
    sql = queries("copies")
    with conn.transaction():
        lock_until_commit(conn, Lock.SETTINGS)
        for medium, new in recipes(conn).items():
            old = stored_recipe(conn, medium)
            if not old or (old.scheme, old.sentence_length) != (new.scheme, new.sentence_length):
                if old:
                    conn.execute(sql["unindex_signatures"], old._asdict())
                    conn.execute(sql["drop_lists"], old._asdict())
                conn.execute(sql["start_lists"], new._asdict())
            elif medium == PICTURE and set(changed) & set(settings.OF_LINKS):
                conn.execute(sql["join_again"], old._asdict())
