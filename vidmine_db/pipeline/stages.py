"""The stages in their order, and the settings that they declare."""

from typing import Any

from vidmine_db.db import Connection, queries, scalar
from vidmine_db.db.locks import Lock, lock_until_commit
from vidmine_db.errors import UsageError
from vidmine_db.pipeline.classes import stages as classes
from vidmine_db.pipeline.copies import stages as copies
from vidmine_db.pipeline.duplicates.stages import comparing_stage
from vidmine_db.pipeline.events import stages as events
from vidmine_db.pipeline.graphs import stages as graphs
from vidmine_db.pipeline.ingest.inside import INSIDE
from vidmine_db.pipeline.keywords import stages as keywords
from vidmine_db.pipeline.read import stages as read
from vidmine_db.pipeline.read.settings import limits
from vidmine_db.pipeline.search import stages as search
from vidmine_db.pipeline.settings import Setting
from vidmine_db.pipeline.stage import Stage


def _unadopted(conn: Connection) -> list[str]:
    return list(scalar(conn, queries("settings")["unadopted"]))


def _adopt(conn: Connection, part: str) -> None:
    """Have the stages follow the chosen settings, and mark the work that this undoes."""
    with conn.transaction():
        lock_until_commit(conn, Lock.SETTINGS)
        before = {it: it.get(conn) for it in SETTINGS.values()}
        conn.execute(queries("settings")["adopt"], {"names": _unadopted(conn)})
        for stage in MINING:
            if stage.redo and (changed := {s for s in stage.settings if s.get(conn) != before[s]}):
                stage.redo(conn, changed)


ADOPT = Stage("settings", lambda conn: ["all"] if _unadopted(conn) else [], _adopt)

TEXT = [*keywords.STAGES, *search.STAGES, *events.STAGES, *classes.STAGES]
"""The stages of the text side, none of which opens a file."""

MINING: list[Stage] = [
    ADOPT,
    *read.STAGES,
    INSIDE,
    *copies.STAGES,
    *graphs.STAGES,
    comparing_stage(limits),
    *TEXT,
]
"""What follows the reading of files. A stage starts when those before it have nothing due."""

SETTINGS = {it.name: it for stage in MINING for it in stage.settings}


def setting_named(name: str) -> Setting[Any]:
    """Look a setting up by the name that users know."""
    if not isinstance(name, str) or name not in SETTINGS:
        raise UsageError(
            f"There is no setting with the name {name!r}. `vidmine settings` lists them."
        )
    return SETTINGS[name]


def change_setting(conn: Connection, setting: Setting[Any], text: str | None) -> bool:
    """Choose a value, and tell whether it is new. If it undoes no work, it holds at once."""
    changed = setting.choose(conn, text)
    if not any(stage.redo and setting in stage.settings for stage in MINING):
        conn.execute(queries("settings")["adopt"], {"names": [setting.name]})
    return changed
