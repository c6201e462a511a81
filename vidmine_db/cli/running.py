"""The commands that add input and do the work."""

import logging
from typing import Annotated

import typer

from vidmine_db.cli import summary
from vidmine_db.cli.program import REFUSED_SOME, collection
from vidmine_db.cli.options import MountOption, Workers
from vidmine_db.cli.output import counted, say
from vidmine_db.cli.progress import progress_display, show_logs
from vidmine_db.errors import UsageError
from vidmine_db.media.mounts import parse_mounts

commands = typer.Typer()

# Paths are taken as text, because a Path turns an empty argument into the current folder.
Paths = Annotated[
    list[str] | None,
    typer.Argument(help="Folders, video files and metadata files."),
]
Columns = Annotated[
    list[str] | None,
    typer.Option("--column", metavar="FIELD=NAME", help="Name a column, as in title=Headline."),
]
DayFirst = Annotated[
    bool | None,
    typer.Option("--day-first/--month-first", help="How to read dates such as 01/02/2024."),
]


def _columns(pairs: list[str] | None) -> dict[str, str]:
    for pair in pairs or []:
        if "=" not in pair:
            raise UsageError(f"--column is written FIELD=NAME, as in title=Headline, not {pair!r}.")
    return {field: name for field, _, name in (pair.partition("=") for pair in pairs or [])}


@commands.command()
def run(
    ctx: typer.Context,
    paths: Paths = None,
    column: Columns = None,
    day_first: DayFirst = None,
    workers: Workers = None,
) -> None:
    """Add videos and metadata, then bring every result up to date."""
    columns = _columns(column)
    show_logs(logging.WARNING)
    with progress_display() as show:
        opened = collection(ctx, create=True)
        outcome = opened.run(
            *paths or [], columns=columns, day_first=day_first, workers=workers, on_progress=show
        )
    summary.finish_run(ctx, outcome, has_demo=bool(opened.demo_videos()))


@commands.command()
def add(
    ctx: typer.Context, paths: Paths = None, column: Columns = None, day_first: DayFirst = None
) -> None:
    """Add videos and metadata, and leave the work to the workers."""
    columns = _columns(column)
    with progress_display() as show:
        added = collection(ctx).add(
            *paths or [], columns=columns, day_first=day_first, on_progress=show
        )
    summary.show_added(added)
    summary.show_failures(f"Refused {counted(len(added.refused), 'input')}:", added.refused)
    say("The work is queued for `vidmine worker` or `vidmine run`.")
    raise typer.Exit(REFUSED_SOME if added.refused else 0)


@commands.command()
def worker(ctx: typer.Context, workers: Workers = None, mount: MountOption = None) -> None:
    """Do queued work until stopped. Run it on any number of machines."""
    mounts = parse_mounts(mount or [])
    show_logs(logging.INFO)
    try:
        collection(ctx).work(workers=workers, mounts=mounts)
    except KeyboardInterrupt:
        logging.getLogger("vidmine_db").info("Stopped")


@commands.command()
def retry(ctx: typer.Context) -> None:
    """Queue again the files and jobs that failed."""
    count = collection(ctx).retry()
    say(f"Queued {counted(count, 'failure')} for `vidmine worker` or `vidmine run`.")


@commands.command()
def remove(
    ctx: typer.Context,
    videos: Annotated[
        list[str] | None, typer.Argument(help="Ids, external ids or paths of videos.")
    ] = None,
    under: Annotated[
        list[str] | None, typer.Option(metavar="DIR", help="Every video in this folder.")
    ] = None,
) -> None:
    """Forget videos and all that was derived from them. No file is touched."""
    if not videos and not under:
        raise UsageError("Name the videos to forget, or a folder with --under.")
    count = collection(ctx).remove(*videos or [], under=under or [])
    say(f"Forgot {counted(count, 'video')}. Workers, or `vidmine run`, will update the others.")
