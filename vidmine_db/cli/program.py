"""Carry the global options to the commands."""

import typer

from vidmine_db.api import Collection
from vidmine_db.db.address import Address

REFUSED_SOME = 3  # The exit status of a command that finished but refused some inputs.


def address(ctx: typer.Context) -> Address:
    """The database that the user chose."""
    chosen = ctx.find_object(Address)
    assert chosen
    return chosen


def collection(ctx: typer.Context, *, create: bool = False) -> Collection:
    """Open the chosen collection until the command ends."""
    return ctx.with_resource(Collection(address(ctx).prepare(create=create)))
