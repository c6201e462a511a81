"""The command that serves the explorer."""

import logging
import os
import secrets
from contextlib import suppress
from typing import Annotated

import typer

from vidmine_db.cli.context import MountOption, address
from vidmine_db.cli.output import say
from vidmine_db.cli.progress import show_logs
from vidmine_db.jobs.children import ONE_THREAD
from vidmine_db.mounts import parse_mounts

commands = typer.Typer()


@commands.command()
def serve(
    ctx: typer.Context,
    port: Annotated[int, typer.Option(min=0, max=65535, help="0 takes any free port.")] = 8000,
    host: Annotated[
        str, typer.Option(metavar="ADDRESS", help="Any but loopback needs a token.")
    ] = "127.0.0.1",
    token: Annotated[
        str | None,
        typer.Option(envvar="VIDMINE_TOKEN", help="What visitors must show; made up if needed."),
    ] = None,
    mount: MountOption = None,
) -> None:
    """Explore the collection in a browser."""
    os.environ.update(ONE_THREAD)  # More threads only slow the layout's thin matrix products.
    from vidmine_db.web import app, guard

    mounts = parse_mounts(mount or [])
    url = address(ctx).prepare()
    show_logs(logging.WARNING)
    with app.listen(host, port) as listener:
        bound, port = listener.getsockname()[:2]
        shown = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(bound, bound)
        link = f"http://[{shown}]:{port}/" if ":" in shown else f"http://{shown}:{port}/"
        if not token and not guard.is_loopback(bound):
            token = secrets.token_urlsafe(18)
            link += f"?token={token}"
            say("Other machines can reach this address, so it needs a token. The link holds one.")
        server = app.server_for(app.create_app(url, token=token, mounts=mounts))
        say(f"The explorer is at {link} (Ctrl-C stops it)")
        with suppress(KeyboardInterrupt):
            server.run([listener])
