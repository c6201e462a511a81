"""The stages of copy mining, and what makes each due. Their heavy modules load when they run."""

from pkgutil import resolve_name
from typing import Any

from vidmine_db.db import Connection, due, queries, scalar
from vidmine_db.db.locks import Lock, lock_until_commit
from vidmine_db.pipeline.copies.recipe import recipes, store_recipes
from vidmine_db.pipeline.copies.settings import OF_LINKS, OF_LISTS
from vidmine_db.pipeline.stage import Stage, when_marked

PART_BYTES = 32 << 20
"""Work is split into parts of about this much. Smaller ones each fetch the same signatures."""
MOST_PARTS = 32
LARGE_POSTINGS, LEAST_GROWTH = 100_000_000, 0.25
"""While files are being read, lists this large wait until they would grow by this share. An
addition of many hours reads nearly all of them, so steps of one size would cost quadratic time."""


def _in_parts(name: str, function: str, **declared: Any) -> Stage:
    """A stage with parts such as `picture 3/32`, of the bytes that the query NAME_backlog finds."""

    def pending(conn: Connection) -> list[str]:
        named = []
        for medium, recipe in recipes(conn).items():
            where = {"scheme": recipe.scheme, "shares": MOST_PARTS}
            rows = conn.execute(queries("copies")[f"{name}_backlog"], where)
            waiting: dict[int, int] = dict(rows.fetchall())
            needed = 1 << int(sum(waiting.values()) // PART_BYTES).bit_length()
            parts = min(max(2, needed), MOST_PARTS)
            named += [f"{medium} {part}/{parts}" for part in sorted({n % parts for n in waiting})]
        return named

    def run(conn: Connection, part: str) -> None:
        medium, _, share = part.rpartition(" ")
        # A job that names no medium in use does nothing. What is due gets planned again.
        if medium in recipes(conn):
            resolve_name(f"{__package__}.{function}")(conn, medium, *map(int, share.split("/")))

    return Stage(name, pending, run, **declared)


def _few_have_arrived(conn: Connection) -> bool:
    sql = queries("copies")["postings_held_and_waiting"]
    sizes = (
        conn.execute(sql, {"scheme": it.scheme}).fetchall()[0] for it in recipes(conn).values()
    )
    held, waiting = map(sum, zip(*sizes, strict=True))
    return bool(held >= LARGE_POSTINGS and waiting < LEAST_GROWTH * held)


def _sweep(conn: Connection, part: str) -> None:
    with conn.transaction():
        lock_until_commit(conn, Lock.SETTINGS, shared=True)
        conn.execute(queries("copies")["sweep_links"])


def _follow_hints(conn: Connection, part: str) -> None:
    with conn.transaction():
        conn.execute(queries("skims")["follow_hints"], [due.take(conn, "hints")])


STAGES = [
    _in_parts(
        "index",
        "indexing:index_signatures",
        settings=OF_LISTS,
        redo=store_recipes,
        can_wait=_few_have_arrived,
    ),
    _in_parts("join", "joining:join_partitions", settings=OF_LINKS, redo=store_recipes),
    _in_parts("link", "linking:link_shards"),
    Stage("sweep", lambda conn: list(scalar(conn, queries("copies")["sweep_due"])), _sweep),
    Stage("hints", when_marked("hints"), _follow_hints),
]
