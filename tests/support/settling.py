"""Do a collection's work inside the test's own process, which spares starting workers."""

from vidmine_db.media.access import here
from vidmine_db.pipeline.read.stages import Reader
from vidmine_db.pipeline.stages import MINING

MOST_ROUNDS = 200
STAGES = [Reader({}, here.decoder, "test").stage, *MINING]


def settle(collection, *paths):
    """Add any paths, then run every stage in order until nothing is due."""
    conn = collection.conn
    if paths:
        collection.add(*paths)
    for _ in range(MOST_ROUNDS):
        due = next(((stage, parts) for stage in STAGES if (parts := stage.pending(conn))), None)
        if not due:
            # The jobs that `add` queued have nothing left to do.
            with conn.transaction():
                conn.execute("SET LOCAL search_path = vidmine_jobs; DELETE FROM procrastinate_jobs")
            return
        for part in due[1]:
            due[0].advance(conn, part)
    raise AssertionError(f"Stage {due[0].name} is still due: {due[1]}")


def compared(collection):
    """The advice on duplicates, once all that it asks for has been compared."""
    if collection.request_comparisons():
        settle(collection)
    return collection.duplicates(compare=False)
