"""Look a file's sound up in the collection without adding it."""

from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from vidmine_db.algorithms.signatures.registry import SOUND
from vidmine_db.algorithms.signatures.sound.layout import PEAKS, PITCH, rows_of
from vidmine_db.db import Connection, queries
from vidmine_db.errors import UnreadableError
from vidmine_db.media.decoder import Decoder, Limits
from vidmine_db.pipeline.copies.contents import Footage
from vidmine_db.pipeline.copies.matching import FileMatch, match_footage
from vidmine_db.pipeline.copies.recipe import recipes, stored_recipe


class FileSound(NamedTuple):
    """The seconds in which a file has something to hear, and the videos that share it."""

    seconds: NDArray[np.float32]
    thin: NDArray[np.bool_]
    """Whether each of them has few peaks, as a single voice has: its row is under a third full."""
    matches: list[FileMatch]


def match_sound(conn: Connection, decoder: Decoder, path: Path, limits: Limits) -> FileSound:
    """Decode only a file's sound, so it need have no pictures, and find who shares it."""
    recipe = stored_recipe(conn, SOUND) or recipes(conn)[SOUND]
    try:
        signature = decoder.decode(path, [recipe.scheme], limits).signatures[recipe.scheme]
    except UnreadableError as error:
        raise UnreadableError(f"{path}: {error}") from None
    thin = rows_of(signature.glocal)[:, PEAKS // 3 - 1, PITCH] == 0
    if not len(signature.seconds):
        return FileSound(signature.seconds, thin, [])
    footage = Footage(signature, float(signature.seconds[-1]) + 1)
    return FileSound(signature.seconds, thin, match_footage(conn, recipe, footage))


def seconds_heard(conn: Connection, video_id: int) -> list[float] | None:
    """The seconds in which a stored video has something to hear. None if it is not mined yet."""
    row = conn.execute(queries("sound")["seconds_heard"], [video_id]).fetchone()
    return row[0] if row else None
