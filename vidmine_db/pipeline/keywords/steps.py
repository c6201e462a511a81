"""The three steps that a span of time windows goes through: noise, neighbours, propagation."""

import numpy as np

from vidmine_db.algorithms.arrays import Ints, Lists
from vidmine_db.algorithms.keywords.corpus import Origin
from vidmine_db.algorithms.keywords.enrichment import Enrichment
from vidmine_db.algorithms.keywords.methods import Method
from vidmine_db.algorithms.keywords.neighbours import nearest
from vidmine_db.algorithms.keywords.noise import NoisyTags, find_noise
from vidmine_db.algorithms.sparse import Matrix, heaviest, narrowed, renumbered
from vidmine_db.db import Connection, bulk, queries, scalar
from vidmine_db.db.due import Marks
from vidmine_db.pipeline.keywords.additions import store_additions
from vidmine_db.pipeline.keywords.loading import (
    Edges,
    Pool,
    current_method,
    load_edges,
    load_kept,
    load_pool,
    load_rejected,
    mentions_in,
    snapshot,
    videos_in,
)
from vidmine_db.pipeline.keywords.windows import (
    FIRST_UNDATED,
    LAST_WINDOW,
    UNDATED_VIDEOS,
    WINDOW_DAYS,
    finish,
)
from vidmine_db.pipeline.search.postings import forget_postings, store_postings

SQL = queries("keywords")

# Videos among which a tag's other uses are sought, at least: the nearest in time.
NOISE_POOL = 50_000
# Between dated and undated videos, a job compares its own with so many others at a time, for so
# many turns, the latest first. The first bounds its memory, and the second its time.
CROSSING_VIDEOS, CROSSING_TURNS = 120_000, 8
# An undated video's neighbours may lie anywhere. Where there are any, a job follows edges to at
# most so many videos, or three times its own.
MOST_REACHED = 250_000
# Rows of edges that are encoded at once, which bounds that memory.
ROWS_A_WRITE = 16_000


def _distances(conn: Connection, marks: Marks) -> tuple[Ints, Ints, Ints]:
    """All windows, their sizes, and how many windows each is away from the span's nearest."""
    numbers, sizes, _ = np.array(conn.execute(SQL["windows"], [marks.stage]).fetchall()).T
    own = np.array(marks.items)
    after = np.minimum(np.searchsorted(own, numbers), len(own) - 1)
    return numbers, sizes, np.minimum(abs(own[after] - numbers), abs(own[after - 1] - numbers))


def _videos_before(sizes: Ints, ranks: Ints) -> Ints:
    """For each window, the videos in those that rank before it."""
    order = np.argsort(ranks, kind="stable")
    return (np.cumsum(sizes[order]) - sizes[order])[np.argsort(order)]


def judge_tags(conn: Connection, marks: Marks) -> None:
    """Find the noisy tags of a span's videos."""
    with snapshot(conn):
        own = videos_in(conn, marks.items)
        judges = current_method(conn).refined
        tagged = judges and scalar(conn, SQL["any_tags"], [marks.items])
        if tagged:
            numbers, sizes, distances = _distances(conn, marks)
            near = _videos_before(sizes, distances) < max(NOISE_POOL, len(own))
            copies = load_edges(conn, own, Origin.COPY)
            around = videos_in(conn, numbers[near].tolist())
            pool = load_pool(conn, np.union1d(around, copies.others))
    noise = None
    if tagged:
        noise = find_noise(pool.corpus, pool.graph([copies]), mentions_in(conn, pool, "contexts"))
    with conn.transaction():
        if judges:
            conn.execute(SQL["forget_noise"], [own])
        if noise:
            _store_noise(conn, pool, marks, noise)
        finish(conn, marks)


def _store_noise(conn: Connection, pool: Pool, marks: Marks, noise: NoisyTags) -> None:
    inside = np.isin(pool.windows[noise.rows], marks.items)
    columns = (pool.video_ids[noise.rows], noise.places, noise.scores)
    conn.execute(SQL["store_noise"], [column[inside] for column in columns])


def _within_reach(conn: Connection, marks: Marks, method: Method) -> list[list[int]]:
    """The windows in which a span looks for neighbours, in turns that each hold the span."""
    numbers, sizes, distances = _distances(conn, marks)
    undated, own = numbers >= FIRST_UNDATED, distances == 0
    near = distances <= np.where(undated, 1, np.ceil(method.reach / WINDOW_DAYS))
    if undated[own].any():
        near |= undated & (_videos_before(sizes * undated, distances) + sizes <= UNDATED_VIDEOS)
    crossing = ~near & np.where(undated, not undated[own].all(), undated[own].any())
    before = _videos_before(sizes * crossing, undated * LAST_WINDOW - numbers)
    turns = np.where(crossing, before // CROSSING_VIDEOS, -1)
    later = [own | (turns == turn) for turn in np.unique(turns[turns > 0])[: CROSSING_TURNS - 1]]
    return [numbers[chosen].tolist() for chosen in (near | (turns == 0), *later)]


def _nearest_in(
    conn: Connection, windows: list[int], own: list[int], method: Method
) -> tuple[Ints, Ints, Matrix]:
    """The ids and digests of the videos in `own`, and their neighbours in columns by id."""
    pool = load_pool(conn, videos_in(conn, windows))
    corpus, rows = pool.corpus, pool.rows_in(own)
    vectors = corpus.subjects(corpus.vectors(load_kept(conn, pool, method), method.refined))
    graph = nearest(
        vectors, corpus.days, rows, method.neighbours, method.least_cosine, method.reach
    )
    by_id = renumbered(graph, pool.video_ids[graph.indices], np.iinfo(np.int32).max)
    return pool.video_ids[rows], pool.digests[rows], by_id


def find_neighbours(conn: Connection, marks: Marks) -> None:
    """Find the neighbours of a span's videos, among all that are within reach."""
    with snapshot(conn):
        method = current_method(conn)
        first, *later = _within_reach(conn, marks, method)
        video_ids, digests, graph = _nearest_in(conn, first, marks.items, method)
        for windows in later:
            more = _nearest_in(conn, windows, marks.items, method)[2]
            both, ids = narrowed(graph.sorted_indices().maximum(more.sorted_indices()))
            best = heaviest(both, method.neighbours)
            graph = renumbered(best, ids[best.indices].astype(np.int32), graph.shape[1])
    with conn.transaction():
        conn.execute(SQL["create_new_rows"].format(table="neighbours"))
        for start in range(0, len(video_ids), ROWS_A_WRITE):
            rows = slice(start, start + ROWS_A_WRITE)
            edges = graph[rows]
            columns: bulk.Columns = {
                "video_id": video_ids[rows],
                "kind": np.full(edges.shape[0], Origin.NEIGHBOUR, np.int32),
                "digest": digests[rows],
                "neighbour_ids": Lists(edges.indptr, edges.indices.astype(np.int32)),
                "similarities": Lists(edges.indptr, edges.data),
            }
            bulk.write(conn, "new_rows", columns)
        conn.execute("ANALYZE new_rows (video_id)")
        conn.execute(SQL["mark_windows_of_new_neighbours"])
        bulk.upsert(conn, "neighbours", SQL["new_rows"])
        finish(conn, marks)


def _load_graph(conn: Connection, own: Ints, method: Method) -> tuple[Ints, dict[int, list[Edges]]]:
    """Follow edges of every kind from some videos, for as many steps as a keyword can travel."""
    reached, frontier = own, own
    most = max(MOST_REACHED, 3 * len(own)) if scalar(conn, SQL["any_undated"]) else None
    kinds = conn.execute(SQL["kinds"])
    edges: dict[int, list[Edges]] = {kind: [] for kind, of, _ in kinds if of == "edge"}
    for _ in range(method.iterations + method.extra_hops):
        for kind, parts in edges.items():
            parts.append(load_edges(conn, frontier, kind))
        met = np.bincount(np.concatenate([parts[-1].others for parts in edges.values()]))
        frontier = np.setdiff1d(np.flatnonzero(met), reached, assume_unique=True)
        if most:
            frontier = frontier[np.argsort(-met[frontier], kind="stable")[: most - len(reached)]]
        reached = np.append(reached, frontier)
    return np.sort(reached), edges


def spread_keywords(conn: Connection, marks: Marks) -> None:
    """Propagate keywords to a span's videos, and rebuild its part of the search index."""
    with snapshot(conn):
        method = current_method(conn)
        reached, edges = _load_graph(conn, videos_in(conn, marks.items), method)
        pool = load_pool(conn, reached)
        kept, rejected = load_kept(conn, pool, method), load_rejected(conn, pool)
    rows, keyword_ids = pool.rows_in(marks.items), pool.corpus.vocabulary.ids
    graphs = {kind: pool.graph(edges.pop(kind)) for kind in list(edges)}
    described = mentions_in(conn, pool, "descriptions")
    enrichment = Enrichment(pool.corpus, kept, graphs, method, rows, rejected, described)
    with conn.transaction():
        conn.execute(SQL["create_new_rows"].format(table="keyword_weights"))
        forget_postings(conn, marks.items)
        for window in np.unique(pool.windows[rows]).tolist():
            chosen = np.flatnonzero(pool.windows[rows] == window)
            video_ids, weights = pool.video_ids[rows[chosen]], enrichment.weights(chosen)
            starts, origins = weights.starts, weights.origins
            columns: bulk.Columns = {
                "video_id": video_ids,
                "keyword_ids": Lists(starts, keyword_ids[weights.keywords]),
                "propagated": Lists(starts, weights.propagated),
                "original": Lists(starts, weights.original).only(weights.original > 0),
                "strengths": Lists(starts, weights.strengths).only(weights.strengths > 0),
                "origins": Lists(starts, origins).only(origins != 0),
            }
            bulk.write(conn, "new_rows", columns)
            store_postings(conn, window, video_ids, keyword_ids, weights)
        bulk.upsert(conn, "keyword_weights", SQL["new_rows"])
        conn.execute(SQL["forget_additions"], [pool.video_ids[rows]])
        if enrichment.additions:
            store_additions(conn, pool, rows, enrichment.additions)
        if not method.refined:
            conn.execute(SQL["forget_noise"], [pool.video_ids[rows]])
            _store_noise(conn, pool, marks, enrichment.pruned_tags())
        finish(conn, marks)


WORK = {"noise": judge_tags, "neighbours": find_neighbours, "propagation": spread_keywords}
