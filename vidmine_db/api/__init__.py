"""The Python API: `connect()` and the collection that it returns."""

from pathlib import Path

from vidmine_db.classes.api import ClassesApi
from vidmine_db.copies.api import CopiesApi
from vidmine_db.db.address import Address
from vidmine_db.db.api import DatabaseApi
from vidmine_db.demo.api import DemoApi
from vidmine_db.events.api import EventsApi
from vidmine_db.graphs.api import GraphsApi
from vidmine_db.jobs.api import JobsApi
from vidmine_db.keywords.api import KeywordsApi


class Collection(
    DatabaseApi,
    DemoApi,
    JobsApi,
    KeywordsApi,
    CopiesApi,
    EventsApi,
    ClassesApi,
    GraphsApi,
):
    """Videos, and all that has been mined from them. Every command is a call on this."""


def connect(
    database: str | None = None, *, home: str | Path | None = None, create: bool = True
) -> Collection:
    """Open the collection at a PostgreSQL URL, or the embedded one in a home folder.

    With neither, VIDMINE_DATABASE_URL or VIDMINE_HOME decides, or else the default home.
    The embedded server is started and migrated as needed. A shared database gets its schema if
    it has none and `create` is true, and is refused if it is of another release.
    """
    return Collection(Address.choose(database, home).prepare(create=create))
