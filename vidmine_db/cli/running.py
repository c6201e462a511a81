"""The commands that add input and do the work."""

import logging
import sys
from pathlib import Path
from typing import Annotated

import platformdirs
import typer

from vidmine_db import arguments
from vidmine_db.api.collection import Collection
from vidmine_db.api.demo import FOLDER
from vidmine_db.cli import output, summary
from vidmine_db.cli.options import MountOption, Workers
from vidmine_db.cli.output import say
from vidmine_db.cli.program import address, app, collection
from vidmine_db.cli.progress import progress_lines, show_logs
from vidmine_db.errors import UsageError
from vidmine_db.formats.report import Ids
from vidmine_db.media.mounts import parse_mounts
from vidmine_db.phrases import counted
from vidmine_db.waiting import writing
from vidmine_db.workers.compiling import compiling_ahead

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
Encoding = Annotated[
    str | None,
    typer.Option(metavar="NAME", help="The encoding of text, as in gbk.", show_default="detected"),
]
KnownIds = Annotated[
    Ids | None,
    typer.Option(help="Whether known ids with other titles are the same videos or separate ones."),
]
Quick = Annotated[
    bool,
    typer.Option("--quick", help="Skim large files, and read only those that may have a copy."),
]


def _columns(pairs: list[str] | None) -> dict[str, str]:
    for pair in pairs or []:
        if "=" not in pair:
            raise UsageError(f"--column is written FIELD=NAME, as in title=Headline, not {pair!r}.")
    return {field: name for field, _, name in (pair.partition("=") for pair in pairs or [])}


@app.command()
def run(
    paths: Paths = None,
    column: Columns = None,
    day_first: DayFirst = None,
    encoding: Encoding = None,
    ids: KnownIds = None,
    quick: Quick = False,
    workers: Workers = None,
) -> None:
    """Add videos and metadata, then bring every result up to date."""
    columns = _columns(column)
    show_logs(logging.WARNING)
    opened = collection(Collection, create=True)
    outcome = opened.run(
        *paths or [],
        columns=columns,
        day_first=day_first,
        encoding=encoding,
        ids=ids,
        quick=quick,
        workers=workers,
        on_progress=progress_lines(),
    )
    summary.finish_run(outcome, has_demo=bool(opened.demo_videos()))


@app.command()
def demo(
    under: Annotated[
        str | None,
        typer.Option(metavar="DIR", help="Where to write the files.", show_default="the home"),
    ] = None,
    remove: Annotated[
        bool, typer.Option("--remove", help="Forget the demo's videos, and no others.")
    ] = False,
    workers: Workers = None,
) -> None:
    """Generate a small synthetic collection, and run it."""
    if remove:
        opened = collection(Collection)
        say(f"Forgot {counted(opened.remove(*opened.demo_videos()), 'synthetic video')}.")
        return
    server = address().server
    parent = server.home if server else platformdirs.user_cache_path("vidmine")
    if under is not None:
        parent = Path(arguments.path("--under", under))
    say("The demo is synthetic: its videos are drawn by a program, and its titles are invented.")
    show_logs(logging.WARNING)
    with compiling_ahead():
        opened = collection(Collection, create=True)
        outcome = opened.demo(parent, workers=workers, on_progress=progress_lines())
    output.show(f"The synthetic files are in {parent / FOLDER}")
    summary.finish_run(outcome, "volcano", has_demo=True)


@app.command()
def add(
    paths: Paths = None,
    column: Columns = None,
    day_first: DayFirst = None,
    encoding: Encoding = None,
    ids: KnownIds = None,
    quick: Quick = False,
) -> None:
    """Add videos and metadata, and leave the work to the workers."""
    columns, opened = _columns(column), collection(Collection)
    added = opened.add(
        *paths or [],
        columns=columns,
        day_first=day_first,
        encoding=encoding,
        ids=ids,
        quick=quick,
        on_progress=progress_lines(),
    )
    summary.show_added(added)
    summary.show_failures("Refused {}:", "input", added.refused)
    say("The work is queued for `vidmine worker` or `vidmine run`.")
    raise typer.Exit(summary.REFUSED_SOME if added.refused else 0)


@app.command()
def worker(workers: Workers = None, mount: MountOption = None) -> None:
    """Do queued work until stopped. Run it on any number of machines."""
    mounts = parse_mounts(mount or [])
    show_logs(logging.INFO)
    try:
        opened = collection(Collection)
        with writing():
            opened.work(workers=workers, mounts=mounts)
    except KeyboardInterrupt:
        logging.getLogger("vidmine_db").info("Stopped")


@app.command()
def retry() -> None:
    """Queue again the files and jobs that failed."""
    count = collection(Collection).retry()
    say(f"Queued {counted(count, 'failure')} for `vidmine worker` or `vidmine run`.")


@app.command()
def remove(
    videos: Annotated[
        list[str] | None, typer.Argument(help="Ids, external ids or paths of videos.")
    ] = None,
    under: Annotated[
        list[str] | None, typer.Option(metavar="DIR", help="Every video in this folder.")
    ] = None,
    missing: Annotated[
        bool, typer.Option("--missing", help="Every video whose file is gone.")
    ] = False,
) -> None:
    """Forget videos and all that was derived from them. No file is touched."""
    if not videos and not under and not missing:
        raise UsageError("Name the videos to forget, a folder with --under, or --missing.")
    opened = collection(Collection)
    gone = opened.missing_videos() if missing else []
    if missing:
        say(f"{counted(len(gone), 'file is', 'files are')} gone, or on a drive that is unplugged.")
    if gone and sys.stdin.isatty():
        with writing():
            typer.confirm("Forget their videos?", abort=True, err=True)
    count = opened.remove(*videos or [], gone, under=under or [])
    say(f"Forgot {counted(count, 'video')}. Workers, or `vidmine run`, will update the others.")
