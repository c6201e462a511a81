"""The command that serves the explorer."""

import logging
import os
import secrets
import sys
from contextlib import suppress
from typing import Annotated
from urllib.parse import urlencode

import typer

from vidmine_db.cli.options import MountOption
from vidmine_db.cli.output import say
from vidmine_db.cli.program import address, app
from vidmine_db.cli.progress import show_logs
from vidmine_db.media.children import ONE_THREAD
from vidmine_db.media.mounts import parse_mounts
from vidmine_db.waiting import writing


@app.command()
def serve(
    port: Annotated[int, typer.Option(min=0, max=65535, help="0 takes any free port.")] = 8000,
    host: Annotated[
        str, typer.Option(metavar="ADDRESS", help="0.0.0.0 lets other machines connect.")
    ] = "127.0.0.1",
    token: Annotated[
        str | None,
        typer.Option(envvar="VIDMINE_TOKEN", help="What visitors must show; made up if not given."),
    ] = None,
    mount: MountOption = None,
) -> None:
    """Explore the collection in a browser."""
    os.environ.update(ONE_THREAD)  # More threads only slow the layout's thin matrix products.
    from vidmine_db.media.access import here
    from vidmine_db.web import app

    here.mounts = mounts = parse_mounts(mount or [])
    url = address().prepare()
    show_logs(logging.WARNING)
    with app.listen(host, port) as listener:
        bound, port = listener.getsockname()[:2]
        shown = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(bound, bound)
        link = f"http://[{shown}]:{port}/" if ":" in shown else f"http://{shown}:{port}/"
        # A token of the user's own outlives this run, so it is kept out of logs.
        in_link = not token or sys.stderr.isatty()
        token = token or secrets.token_urlsafe(18)
        if in_link:
            link += "?" + urlencode({"token": token})
        server = app.server_for(app.create_app(url, token=token, mounts=mounts))
        say(f"The explorer is at {link} (Ctrl-C stops it)")
        with suppress(KeyboardInterrupt), writing():
            server.run([listener])
