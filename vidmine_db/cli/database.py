"""`vidmine sql` and `vidmine db`."""

from pathlib import Path
from typing import Annotated

import typer

from vidmine_db.api.database import DatabaseApi
from vidmine_db.cli.options import read_text
from vidmine_db.cli.output import FormatOption, print_rows, say
from vidmine_db.cli.program import address, app, collection
from vidmine_db.db.roles import Duty
from vidmine_db.errors import UsageError
from vidmine_db.waiting import writing

db = typer.Typer(no_args_is_help=True, help="Start, stop, upgrade and back up the database.")
app.add_typer(db, name="db")


@app.command()
def sql(
    query: Annotated[str | None, typer.Argument(help="The SQL.")] = None,
    file: Annotated[
        typer.FileText | None,
        typer.Option(encoding="utf-8-sig", help="Read the SQL from a file; - is standard input."),
    ] = None,
    form: FormatOption = "table",
) -> None:
    """Run a query. Schema vidmine is on the search path."""
    if (query is None) == (file is None):
        raise UsageError("Give either a query or --file.")
    text = read_text(file) if file else str(query)
    opened = collection(DatabaseApi)
    opened.sql(
        "SELECT set_config('search_path', current_setting('search_path') || ',vidmine', false)"
    )
    answer = opened.sql(text)
    if answer.columns or form == "json":
        print_rows(answer.columns, answer.rows, form)


@db.command()
def start() -> None:
    """Start the embedded server. It runs until it is stopped."""
    address().prepare()
    say('The database is running. Open it with: psql "$(vidmine db url)"')


@db.command()
def stop() -> None:
    """Stop the embedded server, if it is running."""
    server = address().server
    if not server:
        say("That database is not the embedded one, so it was left running.")
    else:
        say("Stopped the database." if server.stop() else "The database was not running.")


@db.command()
def url() -> None:
    """Print the URL for psql and other clients."""
    print(address().url)


@db.command()
def upgrade(
    print_sql: Annotated[
        bool, typer.Option("--sql", help="Print the SQL and change nothing.")
    ] = False,
) -> None:
    """Create the schema, or bring it to this release."""
    if print_sql:
        script = address().upgrade_script()
        with writing():
            print(script)
    else:
        address().upgrade()
        say("The database is up to date.")


@db.command()
def grant(
    duty: Annotated[Duty, typer.Argument(help="An analyst only reads; a worker also writes.")],
    role: Annotated[str, typer.Argument(help="An existing PostgreSQL role.")],
) -> None:
    """Give a role the rights of an analyst or a worker. They outlast upgrades."""
    collection(DatabaseApi).grant(duty, role)
    say(f"{role} now has the rights of {'an analyst' if duty == 'analyst' else 'a worker'}.")


@db.command()
def backup(file: Annotated[Path, typer.Argument(help="A new file, such as a.zip.")]) -> None:
    """Write the whole collection to one file, which any supported PostgreSQL can restore."""
    from vidmine_db.cli.progress import progress_lines

    opened = collection(DatabaseApi)
    opened.backup(file, on_progress=progress_lines())
    say(f"Wrote {file}.")


@db.command()
def restore(
    file: Annotated[Path, typer.Argument(exists=True, help="A file from `vidmine db backup`.")],
    replace: Annotated[
        bool, typer.Option("--replace", help="Overwrite the collection that is there.")
    ] = False,
) -> None:
    """Load a backup, and migrate it to this release."""
    from vidmine_db.cli.progress import progress_lines

    opened = collection(DatabaseApi, create=True)
    opened.restore(file, replace=replace, on_progress=progress_lines())
    say(f"Restored {file}.")
