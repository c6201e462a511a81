"""The program to which every module adds its commands, and the database that the user chose."""

from contextvars import ContextVar
from typing import Annotated, TypeVar

import typer

from vidmine_db.api.session import Session
from vidmine_db.db.address import Address
from vidmine_db.db.versions import release
from vidmine_db.waiting import waiting

app = typer.Typer(no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False)
invocation: ContextVar[typer.Context] = ContextVar("invocation")
"""Holds the options that came before the command."""

Area = TypeVar("Area", bound=Session)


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
    ctx.with_resource(waiting())
    invocation.set(ctx)


def address() -> Address:
    """The database that the user chose."""
    chosen: Address = invocation.get().obj
    return chosen


def collection(area: type[Area], *, create: bool = False) -> Area:
    """Open one area of the chosen collection until the command ends. The others are not loaded."""
    opened = area(address().prepare(create=create))
    invocation.get().with_resource(opened)
    return opened
