"""The stages of copy mining, and what makes each due. Their heavy modules load when they run."""

from vidmine_db.db import Connection, queries, scalar
from vidmine_db.pipeline.copies.recipe import (
    PARTITIONS,
    adopt_recipe,
    adopted_recipe,
    hold_recipe,
    wanted_recipe,
)
from vidmine_db.pipeline.copies.settings import SETTINGS
from vidmine_db.pipeline.stage import Stage

PART_BYTES = 32 << 20
"""Work is split into parts of about this much. Smaller ones each fetch the same signatures."""


def _parts(conn: Connection, query: str) -> list[str]:
    """Name parts as `3/32`, given a query for the bytes that wait in each partition or shard."""
    waiting: dict[int, int] = dict(conn.execute(queries("copies")[query]).fetchall())
    parts = min(max(2, 1 << int(sum(waiting.values()) // PART_BYTES).bit_length()), PARTITIONS)
    return [f"{part}/{parts}" for part in sorted({number % parts for number in waiting})]


def _share(part: str) -> tuple[int, int]:
    number, _, parts = part.partition("/")
    return int(number), int(parts)


def _recipe_due(conn: Connection) -> list[str]:
    adopted = adopted_recipe(conn)
    if adopted is None and not scalar(conn, queries("copies")["any_signature"]):
        return []
    return [] if adopted == wanted_recipe(conn) else ["all"]


def _index(conn: Connection, part: str) -> None:
    from vidmine_db.pipeline.copies.indexing import index_signatures

    index_signatures(conn, *_share(part))


def _join(conn: Connection, part: str) -> None:
    from vidmine_db.pipeline.copies.joining import join_partitions

    join_partitions(conn, *_share(part))


def _link(conn: Connection, part: str) -> None:
    from vidmine_db.pipeline.copies.linking import link_shards

    link_shards(conn, *_share(part))


def _sweep_due(conn: Connection) -> list[str]:
    return ["all"] if scalar(conn, queries("copies")["any_outdated_link"]) else []


def _sweep(conn: Connection, part: str) -> None:
    with conn.transaction():
        hold_recipe(conn)
        conn.execute(queries("copies")["sweep_links"])


STAGES = [
    Stage("recipe", _recipe_due, lambda conn, _: adopt_recipe(conn), SETTINGS),
    Stage("index", lambda conn: _parts(conn, "index_backlog"), _index),
    Stage("join", lambda conn: _parts(conn, "join_backlog"), _join),
    Stage("link", lambda conn: _parts(conn, "link_backlog"), _link),
    Stage("sweep", _sweep_due, _sweep),
]
