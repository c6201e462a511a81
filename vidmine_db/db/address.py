"""Where a collection is: in an embedded server's home, or on a server that others run."""

import os
from dataclasses import dataclass, field
from pathlib import Path

from vidmine_db import arguments
from vidmine_db.db.connection import open_connection, scalar
from vidmine_db.db.embedded import EmbeddedServer, default_home
from vidmine_db.db.versions import SchemaState, require_current, version_of
from vidmine_db.errors import UsageError


@dataclass(frozen=True)
class Address:
    """A URL, and the embedded server behind it if there is one."""

    url: str = field(repr=False)
    server: EmbeddedServer | None = None

    @classmethod
    def choose(cls, database: str | None = None, home: str | Path | None = None) -> "Address":
        """An argument beats VIDMINE_DATABASE_URL, which beats VIDMINE_HOME and the default."""
        if database is not None and home is not None:
            raise UsageError("Give either a database URL or a home, not both.")
        if "" in (database, home):
            raise UsageError("The database URL or home that was given is empty.")
        if home is not None:
            home = arguments.path("home", home)
        if database is not None and (not isinstance(database, str) or "\0" in database):
            raise UsageError("database must be a URL. For a folder, give a home.")
        if home is None and (url := database or os.environ.get("VIDMINE_DATABASE_URL")):
            return cls(url)
        server = EmbeddedServer(Path(home or os.environ.get("VIDMINE_HOME") or default_home()))
        return cls(server.url, server)

    def start(self) -> str:
        """Start the embedded server, if that is the one, and return the URL."""
        if self.server:
            self.server.start()
        return self.url

    def prepare(self, *, create: bool = False) -> str:
        """Return the URL of a running database whose schema is this release's.

        The embedded one is migrated on demand. A shared one is only ever created here, with
        `create`, since others may be using it.
        """
        with open_connection(self.start()) as conn:
            version = version_of(conn)
        behind = version in (SchemaState.EMPTY, SchemaState.OLDER)
        if (behind and self.server) or (create and version is SchemaState.EMPTY):
            self.upgrade()
        else:
            require_current(version)
        return self.url

    def upgrade(self) -> None:
        """Bring tables, views and functions to this release, in one transaction."""
        from vidmine_db.db import migrate

        with migrate.transaction(self.start()) as connection:
            migrate.upgrade(connection)

    def upgrade_script(self) -> str:
        """The SQL that `upgrade` would run."""
        from vidmine_db.db import migrate

        with open_connection(self.start()) as conn:
            if (version := version_of(conn)) is SchemaState.NEWER:
                require_current(version)
            query = "SELECT revision FROM vidmine.version"
            return migrate.upgrade_script(
                None if version is SchemaState.EMPTY else scalar(conn, query)
            )
