"""Write the search index, a time window at a time."""

import numpy as np

from vidmine_db.algorithms.arrays import Ints, Lists, heaviest_first, ranges, rows_of, run_bounds
from vidmine_db.algorithms.keywords.enrichment import Weights
from vidmine_db.db import Connection, bulk

TABLE = "vidmine_data.posting_blocks"
# Videos in a block. Up to this many, a row is small enough that PostgreSQL does not compress it.
BLOCK_VIDEOS = 240


def forget_postings(conn: Connection, windows: list[int]) -> None:
    """Drop some windows' part of the index."""
    conn.execute(f"DELETE FROM {TABLE} WHERE time_window = ANY(%s::int[])", [windows])


def store_postings(
    conn: Connection, window: int, video_ids: Ints, keyword_ids: Ints, weights: Weights
) -> None:
    """List each keyword's videos by weight. They come oldest first, and ties go newest first."""
    keywords = keyword_ids[weights.keywords][::-1]
    videos = video_ids[rows_of(weights.starts)][::-1]
    values = np.where(weights.strengths > 0, 1 + weights.strengths, weights.propagated)[::-1]
    order = heaviest_first(keywords, values)
    keywords = keywords[order]
    ranks = ranges(0, np.diff(run_bounds(keywords)))
    firsts = np.flatnonzero(ranks % BLOCK_VIDEOS == 0)
    starts = np.append(firsts, len(order))
    blocks: bulk.Columns = {
        "keyword_id": keywords[firsts],
        "time_window": np.full(len(firsts), window, np.int32),
        "block": (ranks[firsts] // BLOCK_VIDEOS).astype(np.int32),
        "video_ids": Lists(starts, videos[order]),
        "weights": Lists(starts, values[order]),
    }
    bulk.write(conn, TABLE, blocks)
