"""Read how the uses of some words are spread over the collection's time."""

import numpy as np

from vidmine_db.algorithms.arrays import look_up
from vidmine_db.algorithms.events.bursts import Usage
from vidmine_db.algorithms.keywords.vocabulary import Vocabulary
from vidmine_db.algorithms.sparse import Matrix, renumbered, sums
from vidmine_db.db import Connection, bulk
from vidmine_db.pipeline.events.tables import SQL
from vidmine_db.pipeline.keywords.loading import load_vectors

# The search index counts each word in each time window of so many days.
WINDOW_DAYS = 30
# Those counts serve if the videos fill this many windows. Otherwise the dated videos, or a sample
# of so many, are counted afresh in periods of equally many videos.
FEWEST_WINDOWS = 8
MOST_SAMPLED = 16_000
PERIODS = 12
# Rarer words are most of the index and tie few videos, so their counts are not read from it.
FEWEST_USES = 4
# A step reads the counts of the windows nearest to it: so many, or more to hold so many videos.
NEAREST_WINDOWS, NEAREST_VIDEOS = 24, 200_000


def load_usage(conn: Connection, vocabulary: Vocabulary, day: float) -> Usage:
    """The usage of some keywords in the years around a day, a row for each."""
    keyword_ids = vocabulary.ids
    names = np.isin(keyword_ids, bulk.read_ids(conn, SQL["names_among"], [keyword_ids]))
    windows, videos = bulk.read(conn, SQL["dated_windows"], [], int, int)
    if videos.sum() ** 2 >= FEWEST_WINDOWS * max(np.sum(videos**2), 1):
        order = np.argsort(abs(windows - day / WINDOW_DAYS), kind="stable")
        count = max(NEAREST_WINDOWS, np.searchsorted(np.cumsum(videos[order]), NEAREST_VIDEOS) + 1)
        windows, videos = (column[np.sort(order[:count])] for column in (windows, videos))
        asked = [keyword_ids[vocabulary.videos >= FEWEST_USES], int(windows[0]), int(windows[-1])]
        words, held, counts = bulk.read_packed(conn, SQL["uses"], asked, "i4", "i4", "i4")
        periods = look_up(windows, np.arange(1, len(windows) + 1), held)
        entries = counts, (np.searchsorted(keyword_ids, words), periods)
        uses = Matrix(entries, (len(keyword_ids), len(windows) + 1), np.float32)[:, 1:]
        return Usage(windows * float(WINDOW_DAYS), videos, uses, names)

    share = MOST_SAMPLED / max(videos.sum(), MOST_SAMPLED)
    ids, days = bulk.read_packed(conn, SQL["sampled_days"], [float(share)], "i4", "f8")
    starts = np.unique(
        np.floor(np.quantile(days if len(days) else 0, np.arange(PERIODS) / PERIODS))
    )
    periods = np.searchsorted(starts, days, "right") - 1
    held_by = load_vectors(conn, ids, only_original=True).original.sign()
    width = max(held_by.shape[1], int(keyword_ids.max(initial=0)) + 1)
    uses = sums(renumbered(held_by, held_by.indices, width), periods, len(starts), None)
    videos = np.maximum(np.bincount(periods, minlength=len(starts)), 1)
    return Usage(starts, videos, uses.T.tocsr()[keyword_ids], names)
