"""Print rows to standard output, and messages to standard error."""

import sys
from collections.abc import Callable, Mapping, Sequence
from datetime import datetime
from decimal import Decimal
from os.path import commonpath, dirname, join
from typing import Annotated, Any, Literal, TypeVar

import typer
from rich.cells import cell_len

from vidmine_db.formats.results import export
from vidmine_db.waiting import writing

Format = Literal["table", "csv", "json"]
FormatOption = Annotated[Format, typer.Option("--format", help="How to print the rows.")]
Record = TypeVar("Record")

MOST_WRAPPED_ROWS = 500
"""A longer table is not fitted to the terminal, which takes a millisecond a row."""


@writing()
def say(message: str) -> None:
    """Tell the user something, apart from the results."""
    print(export.printable(message), file=sys.stderr, flush=True)


@writing()
def show(line: str = "") -> None:
    """Print a line of the result."""
    print(export.one_line(line), flush=True)


def short_names(paths: Sequence[str | None], form: Format) -> dict[str | None, str]:
    """For a table, leave out the folder that all the paths share, and say which that is."""
    if form != "table" or not paths:
        return {}
    known = {path for path in paths if path}
    folder = commonpath(list({dirname(path) for path in known}) or ["/"])
    say(f"Files are in {folder}")
    prefix = join(folder, "")
    return {None: "", **{path: path.removeprefix(prefix) for path in known}}


def print_records(
    kind: type[Record],
    records: Sequence[Record],
    form: Format,
    *,
    table: Sequence[str] | Callable[[Record], Mapping[str, object]] = (),
    empty: str = "",
    also: Mapping[str, Sequence[object]] | None = None,
) -> None:
    """Print instances of the dataclass `kind`, or say `empty` if there is none.

    `table` names the fields that a table shows, or gives a record's cells by their headings.
    `also` has further columns for a table, each with a value for every record.
    """
    columns = list(kind.__annotations__)
    rows: Sequence[Mapping[str, object]] = [vars(record) for record in records]
    if form == "table" and records and table:
        rows = [table(record) for record in records] if callable(table) else rows
        columns = list(rows[0] if callable(table) else table)
        for heading, values in (also or {}).items():
            columns.append(heading)
            rows = [{**row, heading: value} for row, value in zip(rows, values, strict=True)]
    print_rows(columns, [[row[column] for column in columns] for row in rows], form, empty=empty)


@writing()
def print_rows(
    columns: Sequence[str], rows: Sequence[Sequence[Any]], form: Format, *, empty: str = ""
) -> None:
    """Print rows of values."""
    if form == "json":
        export.write_json(sys.stdout, columns, rows)
    elif form == "csv":
        export.write_csv(sys.stdout, columns, rows)
    elif rows or not empty:
        _print_table([export.one_line(column) for column in columns], rows)
    if not rows and empty:
        say(empty)


def _print_table(columns: Sequence[str], rows: Sequence[Sequence[Any]]) -> None:
    cells = [[export.one_line(_shown(value)) for value in row] for row in rows]
    numeric = [
        all(type(row[index]) in (int, float, Decimal, type(None)) for row in rows)
        for index in range(len(columns))
    ]
    if sys.stdout.isatty() and len(rows) <= MOST_WRAPPED_ROWS:
        from rich import box
        from rich.console import Console
        from rich.table import Table
        from rich.text import Text

        table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True)
        for column, right in zip(columns, numeric, strict=True):
            table.add_column(Text(column), justify="right" if right else "left", overflow="fold")
        for row in cells:
            table.add_row(*map(Text, row))
        Console().print(table)
        return
    # Otherwise a row is one whole line, for grep.
    padded = map(_padded, zip(columns, *cells, strict=True), numeric)
    sys.stdout.writelines("  ".join(line).rstrip() + "\n" for line in zip(*padded, strict=True))


def _padded(column: Sequence[str], right: bool) -> list[str]:
    """Make a column's cells equally wide on the screen."""
    widths = [len(cell) if cell.isascii() else cell_len(cell) for cell in column]
    widest = max(widths)
    gaps = zip(column, (" " * (widest - width) for width in widths), strict=True)
    return [gap + cell if right else cell + gap for cell, gap in gaps]


def _shown(value: Any) -> str:
    match value:
        case str():
            return value
        case None:
            return ""
        case bool():
            return "yes" if value else "no"
        case float():
            return f"{value:.3g}" if abs(value) < 0.1 else f"{value:.3f}".rstrip("0").rstrip(".")
        case datetime():
            return value.strftime("%Y-%m-%d %H:%M:%S").removesuffix(" 00:00:00")
        case list() | tuple():
            return ", ".join(map(_shown, value))
    return str(export.plain(value))
