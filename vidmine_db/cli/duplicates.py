"""`vidmine duplicates` and `protect`."""

from typing import Annotated

import typer
from rich.filesize import decimal

from vidmine_db import arguments
from vidmine_db.api.duplicates import Duplicate, DuplicateGroup
from vidmine_db.cli.output import FormatOption, counted, print_records, print_rows, say
from vidmine_db.cli.program import app, collection
from vidmine_db.errors import UsageError

NO_DUPLICATES = "No video is made redundant by another."


@app.command()
def duplicates(
    groups: Annotated[bool, typer.Option("--groups", help="Print one row a group.")] = False,
    form: FormatOption = "table",
) -> None:
    """Advise which copies to keep and which may be dropped. No file is touched."""
    if groups:
        print_records(DuplicateGroup, collection().duplicate_groups(), form, empty=NO_DUPLICATES)
        return
    rows = collection().duplicates()
    dated = any(row.earliest for row in rows)

    def cells(row: Duplicate) -> dict[str, object]:
        return {
            "group": row.group_id,
            "video": row.video_id,
            "advice": "keep" if row.keep else "drop",
            "size": decimal(row.bytes),
            "reason": row.reason,
            **({"earliest": row.published_at if row.earliest else None} if dated else {}),
            "path": row.path,
        }

    print_records(Duplicate, rows, form, table=cells, empty=NO_DUPLICATES)
    if rows:
        sizes = [row.bytes for row in rows if not row.keep]
        found = counted(len({row.group_id for row in rows}), "group")
        say(f"{found}. Dropping {counted(len(sizes), 'video')} would free {decimal(sum(sizes))}.")


@app.command()
def protect(
    folders: Annotated[list[str] | None, typer.Argument(help="Without any, list them.")] = None,
    undo: Annotated[bool, typer.Option("--undo", help="Protect them no longer.")] = False,
    form: FormatOption = "table",
) -> None:
    """Always keep the files in these folders."""
    if undo and not folders:
        raise UsageError("Name the folders that are to be protected no longer.")
    opened = collection(create=bool(folders))
    for folder in arguments.paths("folders", folders or ()):
        opened.protect(folder, undo=undo)
    rows = [[path] for path in opened.protected_folders()]
    print_rows(["path"], rows, form, empty="No folder is protected.")
