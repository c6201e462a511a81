"""Store a content's inventory, and take it for those that were read without one."""

from contextlib import suppress

from psycopg.types.json import Jsonb

from vidmine_db.db import Connection, due, queries
from vidmine_db.errors import UnreadableError
from vidmine_db.media.access import here
from vidmine_db.media.facts import Inventory
from vidmine_db.pipeline.read import settings
from vidmine_db.pipeline.stage import Stage

READ_INVENTORY = "vidmine_db.media.inventory:read_inventory"
RUN_OF_IDS = 64  # Contents that share a job.


def store_inventory(conn: Connection, content_id: int, inventory: Inventory) -> None:
    """One that is there already stays."""
    bit_depth, hdr, *lists = inventory
    conn.execute(queries("inventories")["store"], [bit_depth, hdr, *map(Jsonb, lists), content_id])


def _take_missing(conn: Connection, part: str) -> None:
    """A file that is out of reach is passed over. It is marked again when a scan finds it back."""
    marks = due.between(conn, "inventory", int(part), int(part) + RUN_OF_IDS - 1)
    if not marks.ids:
        return
    limits, found = settings.limits(conn), {}
    for content_id, *stamp in conn.execute(queries("inventories")["files"], [marks.items]):
        if content_id not in found and (path := here.unchanged_path(*stamp)):
            with suppress(OSError, UnreadableError):
                found[content_id] = here.decoder.call(READ_INVENTORY, path, limits)
    with conn.transaction():
        due.answer(conn, marks)
        for content_id, inventory in found.items():
            store_inventory(conn, content_id, inventory)


INVENTORY = Stage(
    "inventory",
    lambda conn: [str(first) for first in due.ranges(conn, "inventory", RUN_OF_IDS)],
    _take_missing,
)
