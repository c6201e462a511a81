"""A worker's process. Its orders come as a line of JSON, which keeps a password out of `ps`."""

import json
import logging
import os
import sys

import psycopg

from vidmine_db.errors import VidmineError
from vidmine_db.media.children import exit_with_parent
from vidmine_db.workers.worker import Worker


class _ToParent(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        print(json.dumps([record.levelno, self.format(record)]), flush=True)


def main() -> None:
    """Work until killed, or report why not and exit."""
    orders = json.loads(sys.stdin.readline() or sys.exit())
    exit_with_parent()
    # The libraries would repeat, with tracebacks, the failures that the worker reports itself.
    logging.getLogger().addHandler(logging.NullHandler())
    log = logging.getLogger("vidmine_db")
    log.setLevel(logging.INFO)
    log.addHandler(_ToParent())
    try:
        Worker(**orders).run()
    except (VidmineError, psycopg.Error) as error:
        log.critical("%s", error, exc_info=bool(os.environ.get("VIDMINE_DEBUG")))
        sys.exit(1)


if __name__ == "__main__":
    main()
