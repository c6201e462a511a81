"""What is known of keywords: how rare each is, and which pieces it shares with others."""

from array import array
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from zlib import crc32

import numpy as np
from scipy import sparse

from vidmine_db.algorithms.arrays import Flags, Floats, Ints, numbered, rows_of
from vidmine_db.algorithms.sparse import Matrix, scale_rows

# Letters in a piece of a word. Fewer make unrelated words alike.
PIECE_LETTERS = 4
# The weight of a piece, where a whole word as rare has 1.
PIECE_WEIGHT = 0.6
# The weight of a word that only one video has. It can match nothing, and only dilutes the rest.
LONE_WEIGHT = 0.6
# The stems of months and weekdays. They say when, which every video of the day has in common, so
# they weigh little. May and March are also other words.
CALENDAR_WEIGHT = 0.25
CALENDAR = frozenset(
    """januari februari april june juli august septemb octob novemb decemb jan feb apr jun jul aug
    sep sept oct nov dec monday tuesday wednesday thursday friday saturday sunday""".split()  # noqa: SIM905
)


@dataclass(frozen=True)
class Vocabulary:
    """What is known of the keyword in each column."""

    ids: Ints
    # The number of videos in the whole collection, and of those that use each keyword.
    total: int
    videos: Ints
    # Whether it can be a subject, unlike a number; whether it can name one, unlike an adjective.
    subject: Flags
    showable: Flags
    # Only events and classes need these.
    stems: Sequence[str] = ()


def inverse_frequency(users: Floats | Ints, total: int, least: float = 0.1) -> Floats:
    """The paper's weight of a word that so many videos use, and `least` even if all of them do."""
    return np.maximum(np.log((total + 1) / (users + 0.5)), least)


def is_chinese(stem: str) -> bool:
    """Whether a word starts with a Han character."""
    return "\u3400" <= stem[:1] <= "\u9fff"


@lru_cache(maxsize=200_000)
def _pieces_of(stem: str) -> bytes:
    """Hashes of a Chinese word's characters, or of any other's overlapping runs of letters."""
    pieces = set(stem)
    if not is_chinese(stem):
        padded = f" {stem} "
        starts = range(max(1, len(padded) - PIECE_LETTERS + 1))
        pieces = {padded[start : start + PIECE_LETTERS] for start in starts}
    return array("I", sorted({crc32(piece.encode()) for piece in pieces})).tobytes()


def with_pieces(vocabulary: Vocabulary) -> Matrix:
    """A matrix that turns TF-IDF vectors of words into those of words and their pieces.

    Pieces make `#bostonmarathon` like `Boston`, and mend a name that was segmented in two ways.
    """
    stems, videos, total = vocabulary.stems, vocabulary.videos, vocabulary.total

    def usefulness(users: Floats | Ints) -> Floats:
        return np.where(users > 1, 1.0, LONE_WEIGHT)

    pieces = list(map(_pieces_of, stems))
    columns = numbered(np.frombuffer(b"".join(pieces), np.uint32))
    starts = np.cumsum([0, *map(len, pieces)]) // 4
    words = rows_of(starts)
    users = np.bincount(columns, videos[words])
    rarity = inverse_frequency(users, total) * usefulness(users)
    weights = PIECE_WEIGHT * rarity[columns] / inverse_frequency(videos, total)[words]
    parts = Matrix((weights, columns, starts), (len(stems), len(users)))
    both = sparse.hstack([sparse.diags(usefulness(videos)), parts], format="csr", dtype=np.float32)
    return scale_rows(both, np.where([stem in CALENDAR for stem in stems], CALENDAR_WEIGHT, 1.0))
