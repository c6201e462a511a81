"""The pipeline, and the settings that steer it."""

from typing import Any

from vidmine_db.db.settings import Setting
from vidmine_db.db.stage import Stage

# What follows the reading of files, in order. A stage starts when those before it have nothing due.
MINING: list[Stage] = [
    # copies
    #
    # graphs
    #
    # keywords
    #
    # events
    #
    # classes
]

SETTINGS: list[Setting[Any]] = [
    # copies
    #
    # graphs
    #
    # keywords
    #
    # events
    #
    # classes
]
