"""The settings under which copies are mined, and the scheme that they choose.

Stages follow the recipe in the table, never the settings themselves. So all the lists and
candidates at any moment were made one way, however often the settings change meanwhile.
"""

from dataclasses import asdict, dataclass, replace
from typing import TYPE_CHECKING

from vidmine_db.algorithms.signatures import default, paper
from vidmine_db.db import Connection, queries
from vidmine_db.db.locks import Lock, lock_until_commit
from vidmine_db.errors import VidmineError
from vidmine_db.pipeline.copies import settings

if TYPE_CHECKING:
    from vidmine_db.algorithms.signatures.scheme import Scheme, Thresholds

PARTITIONS = 32
"""Of the lists, and of the candidates. It is part of the stored format."""
BUCKET_CAP = 64
"""Keyframes. Chance collisions cost at most this much a posting, at any size of collection."""
PAPER_BUCKET_CAP = 4096
"""The paper scheme has few sentences, so hundreds of keyframes in a bucket are usual."""


@dataclass(frozen=True)
class Recipe:
    """A scheme's name and what the user has set. None stands for the scheme's own value."""

    scheme: str
    sentence_length: int | None = None
    similarity: float | None = None
    gap: float | None = None
    jitter: float | None = None
    length: int | None = None
    bucket_cap: int | None = None

    def load(self) -> "Scheme":
        """Import the scheme, which is slow the first time."""
        return load_scheme(self.scheme, self.sentence_length)

    def thresholds(self) -> "Thresholds":
        """The θ and τ in force."""
        own = self.load().thresholds
        chosen = {name: getattr(self, name) for name in asdict(own)}
        return replace(own, **{name: value for name, value in chosen.items() if value is not None})

    @property
    def cap(self) -> int:
        """The bucket cap in force."""
        return self.bucket_cap or (BUCKET_CAP if self.scheme == default.NAME else PAPER_BUCKET_CAP)


def current_scheme_name(conn: Connection) -> str:
    """The format of signature that the settings ask for."""
    if settings.METHOD.get(conn) == "paper":
        return paper.NAMES[settings.DEPTH.get(conn)]
    return default.NAME


def load_scheme(name: str, sentence_length: int | None = None) -> "Scheme":
    """The scheme that reads and writes signatures of this format."""
    if name == default.NAME:
        from vidmine_db.algorithms.signatures.default.scheme import DefaultScheme

        return DefaultScheme()
    for depth, known in paper.NAMES.items():
        if name == known:
            from vidmine_db.algorithms.signatures.paper.scheme import PaperScheme

            return PaperScheme(depth, sentence_length or settings.SENTENCE_LENGTH.default)
    raise VidmineError(f"Signatures {name} are of another release. `vidmine run` makes new ones.")


def wanted_recipe(conn: Connection) -> Recipe:
    """What the settings ask for."""
    scheme = current_scheme_name(conn)
    return Recipe(
        scheme,
        None if scheme == default.NAME else settings.SENTENCE_LENGTH.get(conn),
        settings.SIMILARITY.get(conn),
        settings.GAP.get(conn),
        settings.JITTER.get(conn),
        settings.LENGTH.get(conn),
        settings.BUCKET_CAP.get(conn),
    )


def adopted_recipe(conn: Connection) -> Recipe | None:
    """What the lists were built under; None before the first mining."""
    row = conn.execute(queries("copies")["adopted_recipe"]).fetchone()
    return Recipe(*row) if row else None


def hold_recipe(conn: Connection) -> Recipe:
    """Read the adopted recipe, and keep it from changing until this transaction ends."""
    lock_until_commit(conn, Lock.SETTINGS, shared=True)
    return adopted_recipe(conn) or wanted_recipe(conn)


def adopt_recipe(conn: Connection) -> None:
    """Take up the settings, and make due whatever work their change undoes."""
    sql = queries("copies")
    with conn.transaction():
        lock_until_commit(conn, Lock.SETTINGS)
        old, new = adopted_recipe(conn), wanted_recipe(conn)
        if old == new:
            return
        conn.execute(sql["adopt_recipe"], asdict(new))
        conn.execute(sql["drop_candidates"])
        if not old or (old.scheme, old.sentence_length) != (new.scheme, new.sentence_length):
            conn.execute(sql["drop_lists"])
            conn.execute(sql["create_partitions"], [PARTITIONS])
