"""A video that says little of itself goes to the event of its better described copy."""

from collections import defaultdict

import numpy as np

from vidmine_db.algorithms.arrays import Ints, look_up
from vidmine_db.algorithms.keywords.corpus import Origin
from vidmine_db.db import Connection, bulk
from vidmine_db.pipeline.events.tables import SQL, Videos
from vidmine_db.pipeline.keywords.loading import load_edges, load_vectors


def sources_of(conn: Connection, video_ids: Ints) -> dict[int, list[int]]:
    """The better described copies of those videos that have any, the best first.

    A video ranks 0 without words, 1 with one word or only a file's name, and otherwise 2. One
    that was taken out of its event follows no other.
    """
    edges = load_edges(conn, video_ids, Origin.COPY)
    receivers, sources = edges.videos, edges.others
    if not len(receivers):
        return {}
    videos = Videos.load(conn, np.union1d(receivers, sources))
    words = load_vectors(conn, videos.ids, only_original=True).original.getnnz(axis=1)
    ranks = np.minimum(words, np.where(videos.bare, 1, 2))
    own, offered = (look_up(videos.ids, ranks, ids) for ids in (receivers, sources))
    own[look_up(videos.ids, videos.taken_out, receivers)] = ranks.max()
    found = defaultdict(list)
    for edge in np.lexsort((sources, -edges.weights, -offered)):
        if offered[edge] > own[edge]:
            found[int(receivers[edge])].append(int(sources[edge]))
    return dict(found)


def follow(conn: Connection, copy_ids: Ints, moved: Ints) -> None:
    """Put some copies in their sources' events, and with them the copies of videos that `moved`."""
    while len(asked := np.union1d(copy_ids, bulk.read_ids(conn, SQL["receivers"], [moved]))):
        sources = sources_of(conn, asked)
        involved = {*asked.tolist(), *(source for some in sources.values() for source in some)}
        ids, events, by_copy = bulk.read(conn, SQL["places"], [list(involved)], int, int, bool)
        conn.execute(
            SQL["unplace"], [np.setdiff1d(np.intersect1d(ids[by_copy], asked), list(sources))]
        )
        event_of = dict(zip(ids.tolist(), events.tolist(), strict=True))
        following = set(ids[by_copy].tolist())
        targets = {}
        for copy, candidates in sources.items():
            # A source that has no event yet is due, and will bring its copies along.
            event = next((event_of[source] for source in candidates if source in event_of), 0)
            if event and (event != event_of.get(copy) or copy not in following):
                targets[copy] = event
        conn.execute(SQL["detach"], [list(targets)])
        conn.execute(SQL["attach_copies"], [list(targets), list(targets.values())])
        conn.execute(SQL["recount"], [list(targets.values())])
        copy_ids, moved = np.zeros(0, int), np.array(list(targets), int)
