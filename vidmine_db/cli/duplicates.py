"""`vidmine duplicates` and `protect`."""

from typing import Annotated

import typer
from rich.filesize import decimal

from vidmine_db import arguments
from vidmine_db.api.duplicates import Duplicate, DuplicateGroup
from vidmine_db.cli.program import collection
from vidmine_db.cli.output import Format, FormatOption, counted, print_records, print_rows, say
from vidmine_db.errors import UsageError

commands = typer.Typer()

NO_DUPLICATES = "No video is made redundant by another."


@commands.command()
def duplicates(
    ctx: typer.Context,
    groups: Annotated[bool, typer.Option("--groups", help="Print one row a group.")] = False,
    form: FormatOption = Format.TABLE,
) -> None:
    """Advise which copies to keep and which may be dropped. No file is touched."""
    if groups:
        print_records(DuplicateGroup, collection(ctx).duplicate_groups(), form, empty=NO_DUPLICATES)
        return
    rows = collection(ctx).duplicates()
    if form is Format.TABLE:
        dated = any(row.earliest for row in rows)
        shown = [
            [
                row.group_id,
                row.video_id,
                "keep" if row.keep else "drop",
                decimal(row.bytes),
                row.reason,
                *([row.published_at if row.earliest else None] if dated else []),
                row.path,
            ]
            for row in rows
        ]
        columns = ["group", "video", "advice", "size", "reason", *["earliest"] * dated, "path"]
        print_rows(columns, shown, form, empty=NO_DUPLICATES)
    else:
        print_records(Duplicate, rows, form, empty=NO_DUPLICATES)
    if rows:
        sizes = [row.bytes for row in rows if not row.keep]
        found = counted(len({row.group_id for row in rows}), "group")
        say(f"{found}. Dropping {counted(len(sizes), 'video')} would free {decimal(sum(sizes))}.")


@commands.command()
def protect(
    ctx: typer.Context,
    folders: Annotated[list[str] | None, typer.Argument(help="Without any, list them.")] = None,
    undo: Annotated[bool, typer.Option("--undo", help="Protect them no longer.")] = False,
    form: FormatOption = Format.TABLE,
) -> None:
    """Always keep the files in these folders."""
    if undo and not folders:
        raise UsageError("Name the folders that are to be protected no longer.")
    opened = collection(ctx, create=bool(folders))
    for folder in arguments.paths("folders", folders or ()):
        opened.protect(folder, undo=undo)
    rows = [[path] for path in opened.protected_folders()]
    print_rows(["path"], rows, form, empty="No folder is protected.")
