"""Read stored words, edges and vectors into the arrays that the algorithms take."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace

import numpy as np

from vidmine_db.algorithms.arrays import Flags, Floats, Ints, look_up, rows_of
from vidmine_db.algorithms.keywords.corpus import Corpus, Origin, tag_numbers
from vidmine_db.algorithms.keywords.mentions import Mentions, mentions
from vidmine_db.algorithms.keywords.methods import METHODS, Method
from vidmine_db.algorithms.keywords.phrases import Title
from vidmine_db.algorithms.keywords.vocabulary import Vocabulary
from vidmine_db.algorithms.keywords.words import unpack_fields
from vidmine_db.algorithms.sparse import Matrix, keep_entries, narrowed, unit_rows, values_at
from vidmine_db.db import Connection, bulk, queries, scalar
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


def by_index(conn: Connection) -> None:
    """Read tables only through their indexes, until the transaction ends.

    The planner would scan a whole table for a job's long list of ids, which is quadratic in all.
    """
    conn.execute("SET LOCAL enable_seqscan = off")


@contextmanager
def snapshot(conn: Connection) -> Iterator[None]:
    """Read several tables as they were at one moment, by index."""
    with conn.transaction():
        conn.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ")
        by_index(conn)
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
    """Stored videos as a corpus, with the id, digest and time window of each."""

    corpus: Corpus
    video_ids: Ints
    digests: Ints
    windows: Ints

    def rows_in(self, windows: list[int]) -> Ints:
        """The rows of the videos in some windows."""
        return np.flatnonzero(np.isin(self.windows, windows))

    def graph(self, edges: list[Edges]) -> Matrix:
        """Make a square matrix of the edges whose two ends are in the pool."""
        size = len(self.corpus)
        graph = Matrix((size, size), dtype=np.float32)
        for part in edges:
            rows, columns = _rows(self.video_ids, part.videos), _rows(self.video_ids, part.others)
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
    spelling_ids, keyword_ids, videos, subject, showable = bulk.read_packed(
        conn, SQL["vocabulary"], [np.flatnonzero(uses)], "i4", "i4", "i4", "b1", "b1"
    )
    first = np.diff(keyword_ids, prepend=-1) != 0
    columns = np.zeros(len(uses), np.int32)
    columns[spelling_ids] = np.cumsum(first) - 1
    total = scalar(conn, SQL["collection_size"])
    corpus = Corpus(
        spellings.starts,
        columns[spellings.values],
        *unpack_fields(fields.values),
        days[order],
        channels[order],
        Vocabulary(keyword_ids[first], total, videos[first], subject[first], showable[first]),
        np.array([0, *(weight for _, _, weight in conn.execute(SQL["kinds"]))], np.float32),
    )
    return Pool(corpus, ids[order], digests[order], windows[order])


def load_kept(conn: Connection, pool: Pool, method: Method) -> Flags:
    """Mark the pool's words that are neither in a noisy tag nor rejected by a person."""
    corpus = pool.corpus
    kept: Flags = values_at(load_rejected(conn, pool), corpus.rows, corpus.keywords) == 0
    if (corpus.kinds == Origin.TAG).any():
        asked = [pool.video_ids, method.refined]
        ids, places = bulk.read_packed(conn, SQL["noise_of"], asked, "i4", "i4")
        kept &= ~np.isin(corpus.tags, tag_numbers(_rows(pool.video_ids, ids), places))
    return kept


def load_rejected(conn: Connection, pool: Pool) -> Matrix:
    """A matrix of videos by keywords, with a 1 where a person has rejected the keyword."""
    videos, keywords = bulk.read_packed(conn, SQL["rejected"], [pool.video_ids], "i4", "i4")
    rows, columns = _rows(pool.video_ids, videos), _rows(pool.corpus.vocabulary.ids, keywords)
    used = columns >= 0
    shape = len(pool.corpus), len(pool.corpus.vocabulary.ids)
    return Matrix((np.ones(used.sum(), np.float32), (rows[used], columns[used])), shape)


def load_spellings(conn: Connection, keyword_ids: Ints) -> dict[int, str]:
    """How some keywords are written."""
    return dict(conn.execute(SQL["spelled"], [np.unique(keyword_ids)]).fetchall())


def load_titles(conn: Connection, texts: dict[int, str]) -> dict[int, Title]:
    """Each video's title with the words into which it was split."""
    asked, lists = np.array(list(texts), np.int64), {"spelling_ids": "i4", "fields": "i4"}
    (ids,), (spellings, fields) = bulk.read_lists(
        conn, "vidmine_data.video_words", asked, {"video_id": "i4"}, lists
    )
    kinds, _, inner = unpack_fields(fields.values)
    spellings = spellings.only((kinds == Origin.TITLE) & ~inner)
    distinct, places = np.unique(spellings.values, return_inverse=True)
    columns = bulk.read(conn, SQL["spellings"], [distinct], int, object)
    keywords, written = (column[places].tolist() for column in columns)
    spans = map(slice, spellings.starts.tolist(), spellings.starts[1:].tolist())
    return {
        video: Title(texts[video], keywords[span], written[span])
        for video, span in zip(ids.tolist(), spans, strict=True)
    }


def mentions_in(conn: Connection, pool: Pool, query: str) -> Mentions:
    """Look for keywords in the texts that a named query gives, which are read when asked for."""

    def find(rows: Ints, columns: Ints) -> Flags:
        videos, keywords = pool.video_ids[rows], pool.corpus.vocabulary.ids[columns]
        texts: dict[int, str] = dict(conn.execute(SQL[query], [np.unique(videos)]).fetchall())
        found = np.isin(videos, list(texts))
        spelled = load_spellings(conn, keywords[found])
        order = np.flatnonzero(found)[np.argsort(videos[found])]
        for place in order.tolist():
            keyword = spelled.get(keywords[place])
            found[place] = keyword is not None and mentions(texts[videos[place]], keyword)
        return found

    return find


def load_edges(conn: Connection, video_ids: Ints, kind: int) -> Edges:
    """Read some videos' edges of one kind."""
    if kind == Origin.COPY:
        return Edges(*bulk.read_packed(conn, SQL["copies_of"], [video_ids], "i4", "i4", "f4"))
    table = f"(SELECT * FROM vidmine_data.neighbours WHERE kind = {kind:d}) edges"
    lists = {"neighbour_ids": "i4", "similarities": "f4"}
    (ids,), (others, weights) = bulk.read_lists(conn, table, video_ids, {"video_id": "i4"}, lists)
    return Edges(np.repeat(ids, others.lengths), others.values, weights.values)


def load_vocabulary(conn: Connection, vectors: Matrix) -> tuple[Matrix, Vocabulary]:
    """Narrow vectors to the keywords that they use, and read what is known of those."""
    vectors, ids = narrowed(vectors)
    known, *columns = bulk.read(conn, SQL["keywords"], [ids], int, int, bool, bool, object)
    # A stored vector may hold a keyword that no video uses any more.
    videos, subject, showable, stems = (look_up(known, column, ids) for column in columns)
    total = scalar(conn, SQL["collection_size"])
    return vectors, Vocabulary(ids, total, videos, subject, showable, [s or "" for s in stems])


@dataclass(frozen=True)
class Vectors:
    """Videos' stored vectors at unit length, without noise, numbers and file names.

    A row is a video, and a column is a keyword's id in `vidmine_data.vocabulary`.
    """

    original: Matrix
    propagated: Matrix
    # For each entry of `original`, whether the title has the word.
    in_title: Flags


def load_vectors(conn: Connection, video_ids: Ints, *, only_original: bool = False) -> Vectors:
    """Read vectors in the order asked for. A video that has none yet gets empty ones.

    With `only_original` all the propagated ones are empty, which is quicker.
    """
    own = "[:cardinality(original)]"
    ids_column, propagated_column = "keyword_ids", "propagated"
    if only_original:
        ids_column, propagated_column = f"keyword_ids{own}", "'{}'::real[]"
    lists = {ids_column: "i4", propagated_column: "f4", "original": "f4", f"origins{own}": "i4"}
    (ids,), (keywords, propagated, original, origins) = bulk.read_lists(
        conn, "vidmine_data.keyword_weights", video_ids, {"video_id": "i4"}, lists
    )
    uses = np.bincount(keywords.values)
    subjects, largest = bulk.read_packed(conn, SQL["subjects"], [np.flatnonzero(uses)], "i4", "i4")
    subject = np.zeros(max(len(uses), largest[0] + 1), bool)
    subject[subjects] = True
    # Videos that were not found get the row -1, an empty one that is added after the last.
    rows = _rows(ids, np.asarray(video_ids, np.int32))

    def matrix(starts: Ints, values: Floats) -> Matrix:
        owners = rows_of(starts)
        columns = keywords.values[np.arange(len(owners)) + (keywords.starts - starts)[owners]]
        whole = Matrix(
            (values, columns, np.append(starts, len(values))), (len(ids) + 1, len(subject))
        )
        return keep_entries(whole, subject[columns] & (values != 0))[rows].sorted_indices()

    in_title = np.abs(matrix(*origins).data) == Origin.TITLE
    return Vectors(unit_rows(matrix(*original)), unit_rows(matrix(*propagated)), in_title)


def _rows(ids: Ints, asked: Ints) -> Ints:
    """The place in `ids` of each of `asked`, or -1. For millions, it is faster than `look_up`."""
    rows = np.full(int(max(ids.max(initial=0), asked.max(initial=0))) + 1, -1, np.int32)
    rows[ids] = np.arange(len(ids))
    return rows[asked]
