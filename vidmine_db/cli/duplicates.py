"""`vidmine duplicates` and `protect`."""

import logging
import sys
from collections.abc import Sequence
from typing import Annotated

import typer
from rich.filesize import decimal

from vidmine_db import arguments
from vidmine_db.api.acting import ActingApi, Handled
from vidmine_db.api.duplicates import Duplicate, DuplicateGroup
from vidmine_db.cli.options import Workers
from vidmine_db.cli.output import FormatOption, print_records, print_rows, say
from vidmine_db.cli.program import app, collection
from vidmine_db.cli.progress import progress_lines, show_logs
from vidmine_db.cli.summary import REFUSED_SOME
from vidmine_db.errors import UsageError
from vidmine_db.formats import names
from vidmine_db.formats.results.export import one_line
from vidmine_db.phrases import counted
from vidmine_db.waiting import writing

NO_DUPLICATES = "No video is made redundant by another."


@app.command()
def duplicates(
    groups: Annotated[bool, typer.Option("--groups", help="Print one row a group.")] = False,
    move_to: Annotated[
        str | None, typer.Option(metavar="DIR", help="Set the droppable files aside there.")
    ] = None,
    undo: Annotated[
        str | None, typer.Option(metavar="DIR", help="Put back the files set aside there.")
    ] = None,
    print0: Annotated[
        bool, typer.Option("--print0", help="Print the droppable paths, for xargs -0.")
    ] = False,
    workers: Workers = None,
    form: FormatOption = "table",
) -> None:
    """Compare the files that seem alike, and advise which to keep, drop or review."""
    if groups + print0 + (move_to is not None) + (undo is not None) > 1:
        raise UsageError("Choose one of --groups, --move-to, --undo and --print0.")
    show_logs(logging.WARNING)
    opened = collection(ActingApi)
    if move_to is not None:
        handled = opened.set_aside(move_to, workers=workers, on_progress=progress_lines())
        _finish(handled, "Set aside {}. `--undo` with the same folder puts them back.")
    elif undo is not None:
        handled = opened.bring_back(undo, on_progress=progress_lines())
        _finish(handled, "Put back {}.")
    elif print0:
        handled = opened.droppable(workers=workers, on_progress=progress_lines())
        with writing():
            sys.stdout.buffer.writelines(bytes(path) + b"\0" for path in handled.paths)
        _finish(handled, "Listed {}.")
    elif groups:
        found = opened.duplicate_groups(workers=workers, on_progress=progress_lines())
        print_records(DuplicateGroup, found, form, empty=NO_DUPLICATES)
    else:
        rows = opened.duplicates(workers=workers, on_progress=progress_lines())
        _advise(rows, form)


def _advise(rows: Sequence[Duplicate], form: FormatOption) -> None:
    dated = any(row.earliest for row in rows)

    def cells(row: Duplicate) -> dict[str, object]:
        return {
            "group": row.group_id,
            "video": row.video_id,
            "advice": row.advice,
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
    if doubts := sum(row.advice == "review" and row.video_id != row.group_id for row in rows):
        say(f"{counted(doubts, 'video')} to review: `vidmine serve` plays each beside its keeper.")


def _finish(handled: Handled, message: str) -> None:
    for path, cause in handled.left.items():
        say(one_line(f"Left {names.shown(bytes(path))}: {cause}"))
    say(message.format(f"{counted(len(handled.paths), 'file')} ({decimal(sum(handled.sizes))})"))
    raise typer.Exit(REFUSED_SOME if handled.left else 0)


@app.command()
def protect(
    folders: Annotated[list[str] | None, typer.Argument(help="Without any, list them.")] = None,
    undo: Annotated[bool, typer.Option("--undo", help="Protect them no longer.")] = False,
    form: FormatOption = "table",
) -> None:
    """Always keep the files in these folders."""
    if undo and not folders:
        raise UsageError("Name the folders that are to be protected no longer.")
    opened = collection(ActingApi, create=bool(folders))
    for folder in arguments.paths("folders", folders or ()):
        opened.protect(folder, undo=undo)
    rows = [[path] for path in opened.protected_folders()]
    print_rows(["path"], rows, form, empty="No folder is protected.")
