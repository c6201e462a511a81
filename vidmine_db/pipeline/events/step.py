"""One step along the stream: the earliest videos that are due join events, and those join topics.

A step reads only the part of the queue and of the pool that its videos could join, so its cost
does not grow with the collection. The first run and a day's addition take the same steps.
"""

from dataclasses import replace

import numpy as np

from vidmine_db.algorithms.arrays import Ints, look_up
from vidmine_db.algorithms.events.detection import detect
from vidmine_db.algorithms.events.names import shown_keywords
from vidmine_db.algorithms.events.single_pass import single_pass
from vidmine_db.algorithms.events.units import Units, reuse_ids
from vidmine_db.algorithms.keywords.vocabulary import Vocabulary, with_pieces
from vidmine_db.algorithms.sparse import renumbered, row_sums, unit_rows
from vidmine_db.db import Connection, bulk, due
from vidmine_db.db.locks import Lock, lock_until_commit
from vidmine_db.pipeline.events import copies, queue
from vidmine_db.pipeline.events.pool import KEYWORDS, track
from vidmine_db.pipeline.events.settings import PAPER_SIMILARITY, EventSettings
from vidmine_db.pipeline.events.tables import DAY_SECONDS, SQL, Videos, assign_ids, store_groups
from vidmine_db.pipeline.keywords.loading import by_index, load_vocabulary

# Videos taken at once. More need more memory; fewer cut more events in two at a step's end.
STEP_VIDEOS = 16_000
# Events that the paper's procedure compares under one keyword.
CANDIDATES = 1000


def take_step(conn: Connection) -> None:
    """Place the next videos, and mend the events and topics that have lost members."""
    with conn.transaction():
        lock_until_commit(conn, Lock.EVENTS)
        by_index(conn)
        settings = EventSettings.current(conn)
        taken = np.array(due.take(conn, "events", STEP_VIDEOS), np.int64)
        followers = np.array(list(copies.sources_of(conn, taken)), np.int64)
        videos = Videos.load(conn, np.setdiff1d(taken, followers))
        if not settings.paper:
            videos = queue.with_reopened(conn, videos, settings.idle_days)
        _place(conn, videos, settings)
        copies.follow(conn, followers, videos.ids)


def _place(conn: Connection, videos: Videos, settings: EventSettings) -> None:
    detached, old_events, old_topics, old_frozen = bulk.read(
        conn, SQL["detach"], [videos.ids], int, int, int, bool
    )
    vectors = queue.vectors_of(conn, videos, settings)
    # Of a file with neither words nor a date there is nothing to say.
    placeable = np.flatnonzero((vectors.getnnz(axis=1) > 0) | np.isfinite(videos.seconds))
    videos, vectors = videos[placeable], vectors[placeable]
    known = queue.load(conn, videos, np.unique(old_events), settings)

    # The rows are the known events, and then the videos.
    units = known.units + Units.of_videos(vectors, videos.days)
    narrow, words = load_vocabulary(conn, units.vectors)
    units = replace(units, vectors=narrow)
    groups = _group(units, words, known.ties, settings)
    of_known, of_videos = np.split(groups, [len(known.ids)])
    events = units.grouped(groups, KEYWORDS)

    ids: Ints = np.zeros(len(events), np.int64)
    ids[of_known] = known.ids
    former = look_up(detached, old_events, videos.ids)
    ids = reuse_ids(of_videos, former, np.ones(len(former), int), ids)
    earlier = np.r_[known.ids, old_events]
    frozen = look_up(earlier, np.r_[known.frozen, old_frozen], ids)
    topics = look_up(earlier, np.r_[known.topics, old_topics], ids)
    assign_ids(conn, "events", ids)

    changed = np.union1d(of_videos, of_known[known.stale])
    shown = shown_keywords(events.vectors[changed], words)
    stored = events[changed]
    columns = words.ids[stored.vectors.indices]
    stored = replace(stored, vectors=renumbered(stored.vectors, columns, shown.shape[1]))
    topics, emptied = track(
        conn, ids[changed], stored, shown, topics[changed], frozen[changed], settings
    )

    latest, possible = conn.execute(SQL["clock"]).fetchall()[0]
    latest = videos.seconds[videos.seconds <= possible].max(initial=latest)
    idle_since = latest - settings.idle_days * DAY_SECONDS
    frozen = frozen[changed] | (stored.last * DAY_SECONDS < idle_since)
    store_groups(conn, "events", ids[changed], stored, shown, topic_id=topics, frozen=frozen)
    conn.execute(SQL["freeze"], [float(idle_since)])
    conn.execute(SQL["drop_topics"], [emptied])

    own = unit_rows(units.vectors[len(known.ids) :])
    cosines = row_sums(own.multiply(unit_rows(events.vectors)[of_videos]))
    members = (
        videos.ids,
        ids[of_videos],
        videos.seconds,
        videos.title_days,
        videos.channels,
        cosines,
    )
    conn.execute(SQL["store_members"], members)


def _group(units: Units, words: Vocabulary, ties: Ints, settings: EventSettings) -> Ints:
    """Give each unit the number of its event. Units with equal `ties` stay together."""
    tied = units.grouped(ties)
    if tied.fixed.all():
        return ties
    if settings.paper:
        thresholds = np.full(len(tied), settings.event_similarity or PAPER_SIMILARITY)
        return single_pass(tied, thresholds, settings.idle_days, KEYWORDS, CANDIDATES)[ties]
    return detect(tied, with_pieces(words), settings.idle_days, settings.event_similarity)[ties]
