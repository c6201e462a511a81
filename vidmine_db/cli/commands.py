"""All the commands, and what becomes of their errors."""

import io
import os
import signal
import sys
from importlib import import_module

import psycopg

from vidmine_db.cli.output import say
from vidmine_db.cli.program import app
from vidmine_db.errors import UsageError, VidmineError

# Importing a module adds its commands to `app`, and the help lists them in this order.
for _name in (
    *("running", "status", "search", "keywords", "copies", "matching", "events", "classes"),
    *("duplicates", "graphs", "web", "database"),
):
    import_module(f"vidmine_db.cli.{_name}")


def run_command() -> None:
    """Do what the arguments say. Set VIDMINE_DEBUG=1 to see the traceback of an expected error."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        app(prog_name="vidmine")
    except (VidmineError, psycopg.Error, OSError) as error:
        if os.environ.get("VIDMINE_DEBUG"):
            raise
        say(f"Error: {error}")
        sys.exit(2 if isinstance(error, UsageError) else 1)
