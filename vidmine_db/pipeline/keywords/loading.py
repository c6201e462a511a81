"""Read stored words, edges and vectors into the arrays that the algorithms take."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace

import numpy as np

from vidmine_db.algorithms.arrays import Flags, Floats, Ints, rows_of
from vidmine_db.algorithms.keywords.corpus import Corpus, Vocabulary, tag_numbers
from vidmine_db.algorithms.keywords.methods import METHODS, Method
from vidmine_db.algorithms.keywords.origins import Origin
from vidmine_db.algorithms.sparse import Matrix, keep_entries, unit_rows
from vidmine_db.db import Connection, bulk, queries
from vidmine_db.pipeline.keywords import settings

SQL = queries("keywords")
VIDEO_COLUMNS = {
    "video_id": "i4",
    "time_window": "i4",
    "day": "f8",
    "channel": "i8",
    "digest": "i8",
}
"""Those of `video_words` that are no arrays."""


@contextmanager
def snapshot(conn: Connection) -> Iterator[None]:
    """Read several tables as they were at one moment, and only through their indexes.

    The planner would scan a whole table for a job's long list of ids, which is quadratic in all.
    """
    with conn.transaction():
        conn.execute(
            "SET TRANSACTION ISOLATION LEVEL REPEATABLE READ; SET LOCAL enable_seqscan = off"
        )
        yield


def current_method(conn: Connection) -> Method:
    """The method in force, with the user's changes to it."""
    method = replace(METHODS[settings.METHOD.get(conn)], iterations=settings.ITERATIONS.get(conn))
    alpha, reach = settings.ALPHA.get(conn), settings.REACH.get(conn)
    method = method if isinstance(alpha, str) else replace(method, alpha=alpha)
    return method if isinstance(reach, str) else replace(method, reach=reach)


@dataclass(frozen=True)
class Edges:
    """Weighted edges from videos to others, by id."""

    videos: Ints
    others: Ints
    weights: Floats


@dataclass(frozen=True)
class Pool:
    """Stored videos as a corpus, with the ids of its rows and columns."""

    corpus: Corpus
    video_ids: Ints
    digests: Ints
    windows: Ints
    keyword_ids: Ints

    def rows(self, video_ids: Ints) -> Ints:
        """The row of each video, or -1 if it is not in the pool."""
        largest = max(video_ids.max(initial=0), self.video_ids.max(initial=0))
        rows = np.full(int(largest) + 1, -1, np.int32)
        rows[self.video_ids] = np.arange(len(self.video_ids))
        return rows[video_ids]

    def rows_in(self, windows: list[int]) -> Ints:
        """The rows of the videos in some windows."""
        return np.flatnonzero(np.isin(self.windows, windows))

    def graph(self, edges: list[Edges]) -> Matrix:
        """Make a square matrix of the edges whose two ends are in the pool."""
        size = len(self.corpus)
        graph = Matrix((size, size), dtype=np.float32)
        for part in edges:
            rows, columns = self.rows(part.videos), self.rows(part.others)
            inside = (rows >= 0) & (columns >= 0)
            graph += Matrix((part.weights[inside], (rows[inside], columns[inside])), graph.shape)
        return graph


def videos_in(conn: Connection, windows: list[int]) -> Ints:
    """The ids of the videos in some windows, in ascending order."""
    return np.sort(bulk.read_packed(conn, SQL["videos_in"], [windows], "i4")[0])


def load_pool(conn: Connection, video_ids: Ints) -> Pool:
    """Read the words of some videos. The order of rows and columns does not depend on ids."""
    words = {"spelling_ids": "i4", "fields": "i4"}
    (ids, windows, days, channels, digests), (spellings, fields) = bulk.read_lists(
        conn, "vidmine_data.video_words", video_ids, VIDEO_COLUMNS, words
    )
    order = np.lexsort((ids, digests, days))
    spellings, fields = spellings.take(order), fields.take(order)
    uses = np.bincount(spellings.values)
    spelling_ids, keyword_ids, videos, subject, showable, total = bulk.read_packed(
        conn,
        SQL["vocabulary"],
        [np.flatnonzero(uses)],
        *("i4", "i4", "i4", "b1", "b1", "i8"),
    )
    first = np.diff(keyword_ids, prepend=-1) != 0
    columns = np.zeros(len(uses), np.int32)
    columns[spelling_ids] = np.cumsum(first) - 1
    corpus = Corpus(
        spellings.starts,
        columns[spellings.values],
        fields.values >> 1,
        (fields.values & 1).astype(bool),
        days[order],
        channels[order],
        Vocabulary(int(total[0]), videos[first], subject[first], showable[first]),
    )
    return Pool(corpus, ids[order], digests[order], windows[order], keyword_ids[first])


def load_kept(conn: Connection, pool: Pool, method: Method) -> Flags:
    """Mark the pool's words that are not in a noisy tag."""
    if not (method.refined and pool.corpus.fields.any()):
        return np.ones(len(pool.corpus.keywords), bool)
    ids, places = bulk.read_packed(conn, SQL["noise_of"], [pool.video_ids], "i4", "i4")
    return ~np.isin(pool.corpus.tags, tag_numbers(pool.rows(ids), places))


def load_neighbours(conn: Connection, video_ids: Ints) -> Edges:
    """Read the edges from some videos to their neighbours, with their cosines."""
    (ids,), (others, cosines) = bulk.read_lists(
        conn,
        "vidmine_data.neighbours",
        video_ids,
        {"video_id": "i4"},
        {"neighbour_ids": "i4", "similarities": "f4"},
    )
    return Edges(np.repeat(ids, np.diff(others.starts)), others.values, cosines.values)


def load_copies(conn: Connection, video_ids: Ints) -> Edges:
    """Read the edges from some videos to those that hold their footage, with its share."""
    return Edges(*bulk.read_packed(conn, SQL["copies_of"], [video_ids], "i4", "i4", "f4"))


@dataclass(frozen=True)
class Vectors:
    """Videos' stored vectors at unit length, without noise, numbers and file names.

    Row i is video_ids[i], and a column is a keyword's id in `vidmine_data.vocabulary`.
    """

    video_ids: Ints
    original: Matrix
    propagated: Matrix
    # For each entry of `original`, whether the title has the word.
    in_title: Flags


def load_vectors(conn: Connection, video_ids: Ints, *, only_original: bool = False) -> Vectors:
    """Read vectors in the order asked for. A video that has none yet gets empty ones.

    With `only_original` all the propagated ones are empty, which is quicker.
    """
    names = ["keyword_ids", "propagated"]
    if only_original:
        names = ["keyword_ids[:cardinality(original)]", "'{}'::real[]"]
    video_ids = np.asarray(video_ids, np.int32)
    (ids,), (keywords, propagated, original, origins) = bulk.read_lists(
        conn,
        "vidmine_data.keyword_weights",
        video_ids,
        {"video_id": "i4"},
        {names[0]: "i4", names[1]: "f4", "original": "f4", "origins": "i4"},
    )
    uses = np.bincount(keywords.values)
    subjects, largest = bulk.read_packed(conn, SQL["subjects"], [np.flatnonzero(uses)], "i4", "i4")
    subject = np.zeros(max(len(uses), largest[0] + 1), bool)
    subject[subjects] = True
    # The row after the last is an empty one, for videos that were not found.
    rows = np.full(int(video_ids.max(initial=0)) + 1, len(ids))
    rows[ids] = np.arange(len(ids))

    def matrix(starts: Ints, values: Floats) -> Matrix:
        owners = rows_of(starts)
        columns = keywords.values[np.arange(len(owners)) + (keywords.starts - starts)[owners]]
        whole = Matrix(
            (values, columns, np.append(starts, len(values))), (len(ids) + 1, len(subject))
        )
        return keep_entries(whole, subject[columns] & (values != 0))[
            rows[video_ids]
        ].sorted_indices()

    own = np.isin(np.abs(origins.values), [Origin.TITLE, Origin.TAG])
    in_title = np.abs(matrix(*origins.only(own)).data) == Origin.TITLE
    return Vectors(
        video_ids, unit_rows(matrix(*original)), unit_rows(matrix(*propagated)), in_title
    )
