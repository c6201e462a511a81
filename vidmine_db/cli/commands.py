"""All the commands, and what becomes of their errors."""

import io
import os
import signal
import sys
from collections.abc import Sequence
from importlib import import_module

import psycopg
import typer

from vidmine_db.cli.output import say
from vidmine_db.cli.program import app
from vidmine_db.errors import UsageError, VidmineError

COMMANDS = {
    "running": ["run", "demo", "add", "worker", "retry", "remove"],
    "status": ["status", "settings"],
    "search": ["search", "timeline", "related"],
    "keywords": ["keywords", "dictionary"],
    "copies": ["copies", "rerank"],
    "matching": ["match"],
    "events": ["events", "topics"],
    "classes": ["classify"],
    "duplicates": ["duplicates", "protect"],
    "graphs": ["verdict", "graph", "compilations", "reused", "provenance"],
    "web": ["serve"],
    "database": ["sql", "db"],
}
"""The commands that importing each module adds to `app`, in the order of the help."""


def load_commands(words: Sequence[str] = ()) -> typer.Typer:
    """The program, with the commands that these arguments may name. Loading all takes long."""
    named = [module for module, commands in COMMANDS.items() if set(commands) & set(words)]
    for module in named if named and "--help" not in words else COMMANDS:
        import_module(f"vidmine_db.cli.{module}")
    return app


def run_command(program: typer.Typer) -> None:
    """Do what the arguments say. Set VIDMINE_DEBUG=1 to see the traceback of an expected error."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        program(prog_name="vidmine")
    except (VidmineError, psycopg.Error, OSError) as error:
        if os.environ.get("VIDMINE_DEBUG"):
            raise
        say(f"Error: {error}")
        sys.exit(2 if isinstance(error, UsageError) else 1)
