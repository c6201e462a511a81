"""What all requests share: the collection's connections, and where its files are."""

import logging
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Annotated

import psycopg
from fastapi import Depends, Path, Request

from vidmine_db.api.collection import Collection
from vidmine_db.errors import VidmineError
from vidmine_db.media.mounts import Mounts

CONNECTIONS = 6
"""The most that are open at once. Further requests wait their turn."""

Id = Annotated[int, Path(ge=0, lt=2**63)]

log = logging.getLogger("vidmine_db")


class Site:
    """A collection, as one explorer reaches it.

    psycopg_pool would not do: with the database down, it makes a request wait instead of failing.
    """

    def __init__(self, url: str, mounts: Mounts) -> None:
        self.mounts = mounts
        self.skimmed = 0
        """How many files were only skimmed when a page last looked."""
        self._url = url
        self._idle: list[Collection] = []
        self._turns = threading.Semaphore(CONNECTIONS)
        self._behind = threading.Event()
        self._follower: threading.Thread | None = None

    @contextmanager
    def writing(self) -> Iterator[Collection]:
        """Borrow a connection."""
        with self._turns:
            try:
                collection = self._idle.pop()
            except IndexError:
                collection = Collection(self._url)
            try:
                # If the server has restarted this fails, and the next use connects again.
                with suppress(psycopg.OperationalError):
                    self.skimmed = len(collection.skimmed_videos())
                yield collection
            finally:
                self._idle.append(collection)

    @contextmanager
    def reading(self) -> Iterator[Collection]:
        """Borrow a connection on which all queries see the collection at one moment."""
        with self.writing() as collection, collection.conn.transaction():
            collection.conn.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ, READ ONLY")
            yield collection

    def catch_up_soon(self) -> None:
        """Work out in the background what a verdict leads to, since there may be no worker."""
        self._behind.set()
        if not self._follower:
            self._follower = threading.Thread(target=self._follow, daemon=True)
            self._follower.start()

    def close(self) -> None:
        while self._idle:
            self._idle.pop().close()

    def _follow(self) -> None:
        from vidmine_db.workers import supervisor

        while self._behind.wait():
            self._behind.clear()
            try:
                with Collection(self._url) as collection:
                    # In this process the work would hold up the pages.
                    supervisor.catch_up(collection, here=False, on_progress=lambda _: None)
            except (VidmineError, psycopg.Error) as error:
                log.warning(
                    "Keywords and events will follow the verdict at the next run: %s", error
                )


async def _site_of(request: Request) -> Site:
    site: Site = request.app.state.site
    return site


Here = Annotated[Site, Depends(_site_of)]
