"""The arguments and options that several commands take."""

from datetime import datetime
from typing import Annotated, TextIO

import typer

from vidmine_db.errors import UsageError


def read_text(file: TextIO) -> str:
    """Read a file that was opened as UTF-8."""
    try:
        return file.read()
    except UnicodeDecodeError:
        raise UsageError(f"{file.name} is not UTF-8. Save it as UTF-8 and try again.") from None


def _parse_time(text: str) -> datetime:
    try:
        return datetime.fromisoformat(text)
    except ValueError:
        raise typer.BadParameter(f"Write 2024-05-31 or 2024-05-31T18:00, not {text!r}.") from None


Since = Annotated[
    datetime | None,
    typer.Option(parser=_parse_time, metavar="DATE", help="From this time, in UTC."),
]
Until = Annotated[
    datetime | None, typer.Option(parser=_parse_time, metavar="DATE", help="Before this time.")
]
Limit = Annotated[int, typer.Option("--limit", "-n", min=0, help="The most rows to list.")]
VideoArgument = Annotated[str, typer.Argument(help="An id, an external id or a path.")]
MountOption = Annotated[
    list[str] | None,
    typer.Option(metavar="ADDED=HERE", help="Where this machine has a folder that was added."),
]
Workers = Annotated[
    int | None, typer.Option(min=1, help="How many processes.", show_default="one a core")
]
