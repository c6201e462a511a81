"""`vidmine sql` and `vidmine db`."""

from pathlib import Path
from typing import Annotated

import typer

from vidmine_db.cli.program import address, collection
from vidmine_db.cli.output import Format, FormatOption, print_rows, say
from vidmine_db.db.roles import Duty
from vidmine_db.errors import UsageError

commands = typer.Typer()
db = typer.Typer(no_args_is_help=True, help="Start, stop, upgrade and back up the database.")
commands.add_typer(db, name="db")


@commands.command()
def sql(
    ctx: typer.Context,
    query: Annotated[str | None, typer.Argument(help="The SQL.")] = None,
    file: Annotated[
        typer.FileText | None,
        typer.Option(encoding="utf-8-sig", help="Read the SQL from a file; - is standard input."),
    ] = None,
    form: FormatOption = Format.TABLE,
) -> None:
    """Run a query. Schema vidmine is on the search path."""
    if (query is None) == (file is None):
        raise UsageError("Give either a query or --file.")
    try:
        text = file.read() if file else str(query)
    except UnicodeDecodeError:
        raise UsageError("The file of SQL is not UTF-8. Save it as that.") from None
    opened = collection(ctx)
    opened.sql(
        "SELECT set_config('search_path', current_setting('search_path') || ',vidmine', false)"
    )
    answer = opened.sql(text)
    if answer.columns or form is Format.JSON:
        print_rows(answer.columns, answer.rows, form)


@db.command()
def start(ctx: typer.Context) -> None:
    """Start the embedded server. It runs until it is stopped."""
    address(ctx).prepare()
    say('The database is running. Open it with: psql "$(vidmine db url)"')


@db.command()
def stop(ctx: typer.Context) -> None:
    """Stop the embedded server, if it is running."""
    server = address(ctx).server
    if not server:
        say("That database is not the embedded one, so it was left running.")
    else:
        say("Stopped the database." if server.stop() else "The database was not running.")


@db.command()
def url(ctx: typer.Context) -> None:
    """Print the URL for psql and other clients."""
    print(address(ctx).url)


@db.command()
def upgrade(
    ctx: typer.Context,
    print_sql: Annotated[
        bool, typer.Option("--sql", help="Print the SQL and change nothing.")
    ] = False,
) -> None:
    """Create the schema, or bring it to this release."""
    if print_sql:
        print(address(ctx).upgrade_script())
    else:
        address(ctx).upgrade()
        say("The database is up to date.")


@db.command()
def grant(
    ctx: typer.Context,
    duty: Annotated[Duty, typer.Argument(help="An analyst only reads; a worker also writes.")],
    role: Annotated[str, typer.Argument(help="An existing PostgreSQL role.")],
) -> None:
    """Give a role the rights of an analyst or a worker. They outlast upgrades."""
    collection(ctx).grant(duty, role)
    say(f"{role} now has the rights of {'an analyst' if duty is Duty.ANALYST else 'a worker'}.")


@db.command()
def backup(
    ctx: typer.Context, file: Annotated[Path, typer.Argument(help="A new file, such as a.zip.")]
) -> None:
    """Write the whole collection to one file, which any supported PostgreSQL can restore."""
    collection(ctx).backup(file)
    say(f"Wrote {file}.")


@db.command()
def restore(
    ctx: typer.Context,
    file: Annotated[Path, typer.Argument(exists=True, help="A file from `vidmine db backup`.")],
    replace: Annotated[
        bool, typer.Option("--replace", help="Overwrite the collection that is there.")
    ] = False,
) -> None:
    """Load a backup, and migrate it to this release."""
    collection(ctx, create=True).restore(file, replace=replace)
    say(f"Restored {file}.")
