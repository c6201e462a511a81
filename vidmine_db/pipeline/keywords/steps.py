"""The three steps that a span of time windows goes through: noise, neighbours, propagation."""

from collections.abc import Callable
from typing import Any

import numpy as np

from vidmine_db.algorithms.arrays import Ints, Lists
from vidmine_db.algorithms.keywords.enrichment import Enrichment
from vidmine_db.algorithms.keywords.methods import Method
from vidmine_db.algorithms.keywords.neighbours import nearest
from vidmine_db.algorithms.keywords.noise import NoisyTags, find_noise
from vidmine_db.algorithms.keywords.origins import Origin
from vidmine_db.db import Connection, bulk, queries, scalar
from vidmine_db.pipeline.keywords.loading import (
    Edges,
    Pool,
    current_method,
    load_copies,
    load_kept,
    load_neighbours,
    load_pool,
    snapshot,
    videos_in,
)
from vidmine_db.pipeline.keywords.windows import FIRST_UNDATED, WINDOW_DAYS, WindowSpan
from vidmine_db.pipeline.search.postings import posting_blocks

SQL = queries("keywords")

# Videos among which a tag's other uses are sought, at least: the nearest in time.
NOISE_POOL = 50_000


def _distances(conn: Connection, span: WindowSpan) -> tuple[Ints, Ints, Ints]:
    """All windows, their sizes, and how many windows each is away from the span's nearest."""
    numbers, sizes, _ = np.array(conn.execute(SQL["windows"], [span.step]).fetchall()).T
    own = np.array(span.windows)
    after = np.minimum(np.searchsorted(own, numbers), len(own) - 1)
    return numbers, sizes, np.minimum(abs(own[after] - numbers), abs(own[after - 1] - numbers))


def judge_tags(conn: Connection, span: WindowSpan) -> None:
    """Find the noisy tags of a span's videos."""
    with snapshot(conn):
        own = videos_in(conn, span.windows)
        judges = current_method(conn).refined
        tagged = judges and scalar(conn, SQL["any_tags"], [span.windows])
        if tagged:
            numbers, sizes, distances = _distances(conn, span)
            order = np.argsort(distances, kind="stable")
            near = np.cumsum(sizes[order]) - sizes[order] < max(NOISE_POOL, len(own))
            copies = load_copies(conn, own)
            around = videos_in(conn, numbers[order[near]].tolist())
            pool = load_pool(conn, np.union1d(around, copies.others))
    noise = find_noise(pool.corpus, pool.graph([copies])) if tagged else None
    with conn.transaction():
        if judges:
            conn.execute(SQL["forget_noise"], [own])
        if noise:
            _store_noise(conn, pool, span, noise)
        span.finish(conn)


def _store_noise(conn: Connection, pool: Pool, span: WindowSpan, noise: NoisyTags) -> None:
    inside = np.isin(pool.windows[noise.rows], span.windows)
    columns = (pool.video_ids[noise.rows], noise.fields, noise.scores)
    conn.execute(SQL["store_noise"], [column[inside] for column in columns])


def find_neighbours(conn: Connection, span: WindowSpan) -> None:
    """Find the neighbours of a span's videos, among all that are within reach."""
    with snapshot(conn):
        method = current_method(conn)
        numbers, _, distances = _distances(conn, span)
        within = (distances <= np.ceil(method.reach / WINDOW_DAYS)) | (numbers >= FIRST_UNDATED)
        within |= span.windows[-1] >= FIRST_UNDATED
        pool = load_pool(conn, videos_in(conn, numbers[within].tolist()))
        kept = load_kept(conn, pool, method)
    corpus, rows = pool.corpus, pool.rows_in(span.windows)
    vectors = corpus.subjects(corpus.vectors(kept, method.refined))
    graph = nearest(
        vectors, corpus.days, rows, method.neighbours, method.least_cosine, method.reach
    )
    with conn.transaction():
        conn.execute(SQL["create_new_neighbours"])
        for window in span.windows:
            chosen = np.flatnonzero(pool.windows[rows] == window)
            edges = graph[chosen]
            columns: dict[str, Any] = {
                "video_id": pool.video_ids[rows[chosen]],
                "digest": pool.digests[rows[chosen]],
                "neighbour_ids": Lists(edges.indptr, pool.video_ids[edges.indices]),
                "similarities": Lists(edges.indptr, edges.data),
            }
            bulk.write(conn, "new_neighbours", columns)
        conn.execute("ANALYZE new_neighbours (video_id)")
        if scalar(conn, SQL["any_settled_window"]):
            conn.execute(SQL["mark_windows_of_new_neighbours"])
        conn.execute(SQL["store_neighbours"])
        span.finish(conn)


def _load_graph(
    conn: Connection, own: Ints, method: Method
) -> tuple[Ints, list[Edges], list[Edges]]:
    """Follow edges from some videos for as many steps as a keyword can travel."""
    reached, frontier = own, own
    neighbours, copies = [], []
    for _ in range(method.hops):
        neighbours.append(load_neighbours(conn, frontier))
        copies.append(load_copies(conn, frontier))
        met = np.flatnonzero(np.bincount(np.append(neighbours[-1].others, copies[-1].others)))
        frontier = np.setdiff1d(met, reached, assume_unique=True)
        reached = np.append(reached, frontier)
    return np.sort(reached), neighbours, copies


def spread_keywords(conn: Connection, span: WindowSpan) -> None:
    """Propagate keywords to a span's videos, and rebuild its part of the search index."""
    with snapshot(conn):
        method = current_method(conn)
        reached, neighbours, copies = _load_graph(conn, videos_in(conn, span.windows), method)
        pool = load_pool(conn, reached)
        kept = load_kept(conn, pool, method)
    rows, graphs = pool.rows_in(span.windows), (pool.graph(neighbours), pool.graph(copies))
    del neighbours
    enrichment = Enrichment(pool.corpus, kept, *graphs, method, rows)
    with conn.transaction():
        conn.execute(SQL["create_new_weights"])
        conn.execute(SQL["forget_postings"], [span.windows])
        for window in np.unique(pool.windows[rows]).tolist():
            chosen = np.flatnonzero(pool.windows[rows] == window)
            video_ids, weights = pool.video_ids[rows[chosen]], enrichment.weights(chosen)
            starts, origins = weights.starts, weights.origins.astype(np.int32)
            columns: dict[str, Any] = {
                "video_id": video_ids,
                "keyword_ids": Lists(starts, pool.keyword_ids[weights.keywords]),
                "propagated": Lists(starts, weights.propagated),
                "original": Lists(starts, weights.original).only(weights.original > 0),
                "strengths": Lists(starts, weights.strengths).only(weights.strengths > 0),
                "origins": Lists(starts, origins).only(origins != Origin.SPREAD),
            }
            bulk.write(conn, "new_weights", columns)
            blocks = posting_blocks(window, video_ids, pool.keyword_ids, weights)
            bulk.write(conn, "vidmine_data.posting_blocks", blocks)
        conn.execute(SQL["store_weights"])
        if not method.refined:
            conn.execute(SQL["forget_noise"], [pool.video_ids[rows]])
            _store_noise(conn, pool, span, enrichment.pruned_tags())
        span.finish(conn)


WORK: dict[str, Callable[[Connection, WindowSpan], None]] = {
    "noise": judge_tags,
    "neighbours": find_neighbours,
    "propagation": spread_keywords,
}
