"""What the default method compares: words and their pieces, without a channel's habits."""

from array import array
from collections.abc import Sequence
from functools import lru_cache
from zlib import crc32

import numpy as np
from scipy import sparse

from vidmine_db.algorithms.arrays import Flags, Floats, Ints, numbered, rows_of
from vidmine_db.algorithms.sparse import Matrix, scale_rows, unit_rows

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


def inverse_frequency(users: Floats | Ints, total: int) -> Floats:
    """The weight of a word with so many users, above zero even if that is everyone."""
    return np.maximum(np.log((total + 1) / (users + 0.5)), 0.1)


def with_pieces(stems: Sequence[str], videos: Ints, total: int) -> Matrix:
    """A matrix that turns TF-IDF vectors of words into those of words and their pieces.

    Pieces make `#bostonmarathon` like `Boston`, and mend a name that was segmented in two ways.
    `videos` counts the users of each word, among `total`.
    """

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


def without_habits(vectors: Matrix, in_title: Flags, channels: Ints, days: Floats) -> Matrix:
    """Weaken the words that a video's channel uses whatever the subject.

    A tag is a habit as far as the channel's other videos carry it. A word of the title is one only
    if it comes back week after week, since a channel may well cover one event many times.
    `in_title` has a flag for each stored entry. Channel 0 is none.
    """
    if not channels.any():
        return vectors
    rows = rows_of(vectors.indptr)
    owners = numbered(np.where(channels != 0, numbered(channels), -1 - np.arange(len(days))))
    uses = numbered(owners[rows] * vectors.shape[1] + vectors.indices)
    weeks = numbered(np.nan_to_num(days // 7))

    def weeks_of(keys: Ints, when: Ints) -> Ints:
        return np.bincount(np.unique(keys * len(days) + when) // len(days))[keys]

    of_videos = (np.bincount(uses)[uses] - 1) / np.bincount(owners)[owners][rows]
    # One event may straddle two weeks.
    of_weeks = np.maximum(weeks_of(uses, weeks[rows]) - 2, 0) / weeks_of(owners, weeks)[rows]
    weakened = vectors.copy()
    weakened.data *= (1 - np.where(in_title, np.minimum(of_weeks, of_videos), of_videos)) ** 2
    return unit_rows(weakened)
