"""The `vidmine` command: a thin layer over the Python API."""

import gc
import sys


def main() -> None:
    """Load the commands, and run one."""
    # Imports make no garbage, and searching them for it, then and at exit, is a third of a query.
    gc.disable()
    from vidmine_db.cli.commands import load_commands, run_command

    program = load_commands(sys.argv[1:])
    gc.freeze()
    gc.enable()
    run_command(program)
