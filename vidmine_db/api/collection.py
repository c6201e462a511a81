"""`connect()`, and the collection that it returns."""

from pathlib import Path

from vidmine_db.api.acting import ActingApi
from vidmine_db.api.classes import ClassesApi
from vidmine_db.api.database import DatabaseApi
from vidmine_db.api.demo import DemoApi
from vidmine_db.api.events_edits import EventEditsApi
from vidmine_db.api.graphs import GraphsApi
from vidmine_db.api.keywords import KeywordsApi
from vidmine_db.api.matching import MatchingApi
from vidmine_db.api.running import RunningApi
from vidmine_db.api.search import SearchApi
from vidmine_db.api.sound import SoundApi
from vidmine_db.db.address import Address


class Collection(
    DatabaseApi,
    DemoApi,
    RunningApi,
    KeywordsApi,
    SearchApi,
    MatchingApi,
    SoundApi,
    EventEditsApi,
    ClassesApi,
    GraphsApi,
    ActingApi,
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
