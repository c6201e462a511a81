"""The `vidmine` command: a thin layer over the Python API."""

import io
import os
import signal
import sys
from typing import Annotated

import psycopg
import typer

from vidmine_db.cli import (
    classes,
    copies,
    database,
    demo,
    duplicates,
    events,
    graphs,
    keywords,
    running,
    search,
    status,
    web,
)
from vidmine_db.cli.output import say
from vidmine_db.db.address import Address
from vidmine_db.db.versions import release
from vidmine_db.errors import UsageError, VidmineError

app = typer.Typer(no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False)
for commands in (
    running.commands,
    demo.commands,
    status.commands,
    search.commands,
    keywords.commands,
    copies.commands,
    events.commands,
    classes.commands,
    duplicates.commands,
    graphs.commands,
    web.commands,
    database.commands,
):
    app.add_typer(commands)


def _show_version(asked: bool) -> None:
    if asked:
        print(f"vidmine {release()}")
        raise typer.Exit


@app.callback()
def _choose_database(
    ctx: typer.Context,
    home: Annotated[
        str | None,
        typer.Option(metavar="DIR", help="The embedded database's folder; or set VIDMINE_HOME."),
    ] = None,
    database: Annotated[
        str | None,
        typer.Option(metavar="URL", help="A PostgreSQL server; or set VIDMINE_DATABASE_URL."),
    ] = None,
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, help="Show the version.")
    ] = False,
) -> None:
    """Mine videos into PostgreSQL: which share footage and where, and what each is about."""
    ctx.obj = Address.choose(database, home)


def main() -> None:
    """Run a command. Set VIDMINE_DEBUG=1 to see the traceback of an expected error."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        app(prog_name="vidmine")
    except (VidmineError, psycopg.Error, OSError) as error:
        if os.environ.get("VIDMINE_DEBUG"):
            raise
        say(f"Error: {error}")
        sys.exit(2 if isinstance(error, UsageError) else 1)
