"""The command that tries vidmine on synthetic videos."""

import logging
from pathlib import Path
from typing import Annotated

import platformdirs
import typer

from vidmine_db import arguments
from vidmine_db.api.demo import FOLDER
from vidmine_db.cli import summary
from vidmine_db.cli.program import address, collection
from vidmine_db.cli.options import Workers
from vidmine_db.cli.output import counted, say
from vidmine_db.cli.progress import progress_display, show_logs

commands = typer.Typer()


@commands.command()
def demo(
    ctx: typer.Context,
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
    opened = collection(ctx, create=not remove)
    if remove:
        say(f"Forgot {counted(opened.remove(*opened.demo_videos()), 'synthetic video')}.")
        return
    server = address(ctx).server
    parent = server.home if server else platformdirs.user_cache_path("vidmine")
    if under is not None:
        parent = Path(arguments.path("--under", under))
    say("The demo is synthetic: its videos are drawn by a program, and its titles are invented.")
    show_logs(logging.WARNING)
    with progress_display() as show:
        outcome = opened.demo(parent, workers=workers, on_progress=show)
    summary.show(f"The synthetic files are in {parent / FOLDER}")
    summary.finish_run(ctx, outcome, "volcano", has_demo=True)
