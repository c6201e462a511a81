"""The pipeline, and the settings that steer it."""

from typing import Any

from vidmine_db.pipeline.classes.stages import CLASSES
from vidmine_db.pipeline.copies import settings as copy_settings
from vidmine_db.pipeline.copies import stages as copy_stages
from vidmine_db.pipeline.events import settings as event_settings
from vidmine_db.pipeline.events.stages import EVENTS
from vidmine_db.pipeline.graphs.stages import GRAPHS
from vidmine_db.pipeline.keywords import settings as text_settings
from vidmine_db.pipeline.keywords import stages as text_stages
from vidmine_db.pipeline.read.settings import MEMORY_MB, STALL_SECONDS
from vidmine_db.pipeline.read.stages import TIDY
from vidmine_db.pipeline.settings import Setting
from vidmine_db.pipeline.stage import Stage

# What follows the reading of files, in order. A stage starts when those before it have nothing due.
MINING: list[Stage] = [
    TIDY,
    *copy_stages.STAGES,
    GRAPHS,
    *text_stages.STAGES,
    EVENTS,
    CLASSES,
]

SETTINGS: list[Setting[Any]] = [
    MEMORY_MB,
    STALL_SECONDS,
    *copy_settings.SETTINGS,
    *text_settings.SETTINGS,
    *event_settings.SETTINGS,
]
