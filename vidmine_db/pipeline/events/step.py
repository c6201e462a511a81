"""One step along the stream: the earliest videos that are due join events, and those join topics.

A step reads only the part of the queue and of the pool that its videos could join, so its cost
does not grow with the collection. The first run and a day's addition take the same steps.
"""

from dataclasses import replace

import numpy as np

from vidmine_db.algorithms.arrays import Ints, look_up
from vidmine_db.algorithms.events.detection import detect
from vidmine_db.algorithms.events.keywords import counted_once, shown_keywords
from vidmine_db.algorithms.events.single_pass import single_pass
from vidmine_db.algorithms.events.units import Units, reuse_ids
from vidmine_db.algorithms.keywords.vocabulary import Vocabulary, with_pieces
from vidmine_db.algorithms.sparse import renumbered, row_sums, unit_rows
from vidmine_db.db import Connection, bulk, due
from vidmine_db.pipeline.events import copies, queue
from vidmine_db.pipeline.events.pool import KEYWORDS, pinned_topics, track
from vidmine_db.pipeline.events.settings import PAPER_SIMILARITY, EventSettings
from vidmine_db.pipeline.events.tables import DAY_SECONDS, SQL, Videos, assign_ids, store_groups
from vidmine_db.pipeline.keywords.loading import load_vocabulary

# Videos taken at once. More need more memory; fewer cut more events in two at a step's end.
STEP_VIDEOS = 32_000
# Events that the paper's procedure compares under one keyword.
CANDIDATES = 1000


def take_step(conn: Connection) -> None:
    """Place the next videos, and mend the events and topics that have lost members."""
    settings = EventSettings.current(conn)
    taken = np.array(due.take(conn, "events", STEP_VIDEOS), np.int64)
    followers = np.array(list(copies.sources_of(conn, taken)), np.int64)
    videos = Videos.load(conn, np.setdiff1d(taken, followers))
    if not settings.paper:
        videos = queue.with_reopened(conn, videos, settings.idle_days)
    # Events that are to look for their topic anew wait until no video does.
    unsettled = due.take(conn, "topics", 0 if len(taken) else STEP_VIDEOS)
    _place(conn, videos, np.array(unsettled, np.int64), settings)
    copies.follow(conn, followers, videos.ids)


def _place(conn: Connection, videos: Videos, unsettled: Ints, settings: EventSettings) -> None:
    detached, old_events, old_topics = bulk.read(conn, SQL["detach"], [videos.ids], int, int, int)
    vectors = queue.vectors_of(conn, videos, settings)
    # Of a file with neither words nor a date there is nothing to say.
    known_of = (vectors.getnnz(axis=1) > 0) | np.isfinite(videos.seconds) | videos.taken_out
    placeable = np.flatnonzero(known_of)
    videos, vectors = videos[placeable], vectors[placeable]
    known = queue.load(conn, videos, np.r_[old_events, unsettled], settings)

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
    frozen = look_up(known.ids, known.frozen, ids)
    topics = look_up(earlier, np.r_[known.topics, old_topics], ids)
    assign_ids(conn, "events", ids)

    changed = np.union1d(of_videos, of_known[known.stale | np.isin(known.ids, unsettled)])
    shown = shown_keywords(events.vectors[changed], words)
    stored = events[changed]
    columns = words.ids[stored.vectors.indices]
    stored = replace(stored, vectors=renumbered(stored.vectors, columns, shown.shape[1]))
    # A frozen event stays in its topic, and a person's word comes before that.
    settled = np.where(frozen & ~np.isin(ids, unsettled), topics, 0)[changed]
    pinned = pinned_topics(conn, ids[changed], videos.ids, ids[of_videos])
    pinned = np.where(pinned > 0, pinned, settled)
    topics, emptied = track(conn, ids[changed], stored, shown, topics[changed], pinned, settings)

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
    tied = replace(tied, vectors=tied.vectors @ counted_once(words))
    return detect(tied, with_pieces(words), settings.idle_days, settings.event_similarity)[ties]
