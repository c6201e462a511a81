"""The `index` stage: send each new signature's postings to the partitions that will file them."""

from vidmine_db.algorithms.copies import lists
from vidmine_db.algorithms.signatures.registry import load_scheme
from vidmine_db.db import Connection, queries
from vidmine_db.db.bulk import write_rows
from vidmine_db.pipeline.copies.blocks import POSTINGS_COLUMNS, make_room
from vidmine_db.pipeline.copies.contents import signature_of
from vidmine_db.pipeline.copies.recipe import hold_recipe, recipes, store_recipes, stored_recipe

BATCH_KEYFRAMES = 25_000
"""One transaction takes about this many. It bounds memory; more makes fewer, larger arrivals."""
_COLUMNS = {"scheme": "text", "leaving": "bool", "partition": "int2"} | POSTINGS_COLUMNS


def index_signatures(conn: Connection, medium: str, part: int, parts: int) -> None:
    """Index this part's share of the new signatures, and withdraw those that were removed."""
    stored = stored_recipe(conn, medium)
    # The lists start at the first mining, and again when a release brings a new format.
    if not stored or stored.scheme != recipes(conn)[medium].scheme:
        store_recipes(conn)
    make_room(conn, medium)
    for leaving in (False, True):
        while _send_batch(conn, medium, part, parts, leaving):
            pass


def _send_batch(conn: Connection, medium: str, part: int, parts: int, leaving: bool) -> bool:
    with conn.transaction():
        recipe = hold_recipe(conn, medium)
        scheme = load_scheme(recipe.scheme, recipe.sentence_length)
        rows = conn.execute(
            queries("copies")["take_retired" if leaving else "take_unindexed"],
            {"scheme": recipe.scheme, "part": part, "parts": parts, "keyframes": BATCH_KEYFRAMES},
            binary=True,
        )
        if not rows.rowcount:
            return False
        filed = lists.file_postings(
            (id_, scheme.postings(signature_of(*row))) for id_, *row in rows
        )
        shares = lists.pack(filed, lists.partition_of(filed[:, 0], recipe.partitions))
        arrivals = ((recipe.scheme, leaving, *share) for share in shares)
        write_rows(conn, "vidmine_data.arrivals", _COLUMNS, arrivals)
    return True
