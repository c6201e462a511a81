"""Turn a window's vectors into the blocks of the search index."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from vidmine_db.algorithms.keywords.corpus import Ints, rows_of
from vidmine_db.algorithms.keywords.enrichment import Weights
from vidmine_db.pipeline.keywords.arrays import Lists

# Videos in a block. Up to this many, a row is small enough that PostgreSQL does not compress it.
BLOCK_VIDEOS = 240


def posting_blocks(
    window: int, video_ids: Ints, keyword_ids: Ints, weights: Weights
) -> dict[str, NDArray[Any] | Lists]:
    """List each keyword's videos by weight. They come oldest first, and ties go newest first."""
    keywords = keyword_ids[weights.keywords][::-1]
    videos = video_ids[rows_of(weights.starts)][::-1]
    values = np.where(weights.strengths > 0, 1 + weights.strengths, weights.propagated)[::-1]
    # Positive floats sort as their bits do.
    order = np.argsort((keywords.astype(np.int64) << 32) - values.view(np.int32), kind="stable")
    keywords = keywords[order]
    list_starts = np.flatnonzero(np.diff(keywords, prepend=-1))
    ranks = np.arange(len(order)) - np.repeat(list_starts, np.diff(list_starts, append=len(order)))
    firsts = np.flatnonzero(ranks % BLOCK_VIDEOS == 0)
    starts = np.append(firsts, len(order))
    return {
        "keyword_id": keywords[firsts],
        "time_window": np.full(len(firsts), window, np.int32),
        "block": (ranks[firsts] // BLOCK_VIDEOS).astype(np.int32),
        "video_ids": Lists(starts, videos[order]),
        "weights": Lists(starts, values[order]),
    }
