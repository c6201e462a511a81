"""Topic tracking: each event that is new or has changed joins the most similar topic."""

from dataclasses import replace

import numpy as np

from vidmine_db.algorithms.arrays import Flags, Floats, Ints, look_up, numbered
from vidmine_db.algorithms.events.names import shown_keywords
from vidmine_db.algorithms.events.single_pass import single_pass
from vidmine_db.algorithms.events.units import Units, reuse_ids
from vidmine_db.algorithms.sparse import Matrix, heaviest
from vidmine_db.db import Connection, bulk
from vidmine_db.pipeline.events.settings import PAPER_SIMILARITY, EventSettings
from vidmine_db.pipeline.events.tables import SQL, assign_ids, load_groups, store_groups
from vidmine_db.pipeline.keywords.loading import load_vocabulary

# The top keywords to which the vector of an event or a topic is cut.
KEYWORDS = 40
# The cosine at which an event joins a topic, by its number of videos. One title may share a word
# with a topic by chance, while the top keywords of many are what the event is about.
EVENT_SIZES = (1, 6)
THRESHOLDS = (0.45, 0.27)
# A topic is filed under its first two keywords. An event looks under so many of its own, and
# takes so many topics from each place. More find a few more matches, and read more rows.
KEYS = 3
TOPICS_A_KEY = 4
# A new event may share only a topic's later keywords, so this many topics are read in any case.
LATEST_TOPICS = 5000
# Topics compared in memory under one keyword.
CANDIDATES = 40
# Topics added up again in one step, and the largest events that stand for each.
MOST_STALE = 8000
MOST_EVENTS = 100


def track(
    conn: Connection,
    event_ids: Ints,
    events: Units,
    shown: Matrix,
    former: Ints,
    frozen: Flags,
    settings: EventSettings,
) -> tuple[Ints, Ints]:
    """Store the topics of events that are about to be written, and give the id of each one's.

    `former` is an event's topic so far, or 0. A frozen event stays in it; for an open one it was
    only the likely topic. Also gives the topics that will be left without an event.
    """
    stale = bulk.read_ids(conn, SQL["stale"].format(table="topics"), [MOST_STALE])
    stale = np.union1d(former[former > 0], stale)
    asked = {"topics": stale, "events": event_ids, "each": MOST_EVENTS}
    rebuilt_ids, rebuilt, (rebuilt_counts,) = load_groups(conn, "topics_without", asked, int)
    asked = {"keywords": np.unique(heaviest(shown, KEYS).indices), "each": TOPICS_A_KEY}
    filed = bulk.read_ids(conn, SQL["topics_under"], asked)
    filed = np.setdiff1d(
        np.r_[filed, bulk.read_ids(conn, SQL["latest_topics"], [LATEST_TOPICS])], stale
    )
    filed_ids, intact, (filed_counts,) = load_groups(conn, "topics", [filed], int)
    pool_ids = np.r_[rebuilt_ids, filed_ids]

    # The rows are the topics, and then the events.
    units = rebuilt + intact + replace(events, fixed=np.zeros(len(events), bool))
    rows = np.arange(1, len(units) + 1)
    pinned = look_up(pool_ids, rows[: len(pool_ids)], np.where(frozen, former, 0))
    own = rows[len(pool_ids) :]
    ties = numbered(np.r_[rows[: len(pool_ids)], np.where(pinned > 0, pinned, own)])
    tied = units.grouped(ties, KEYWORDS)
    groups = single_pass(tied, _thresholds(tied.sizes, settings), np.inf, KEYWORDS, CANDIDATES)[
        ties
    ]
    of_pool, of_events = np.split(groups, [len(pool_ids)])

    ids: Ints = np.zeros(groups.max(initial=-1) + 1, np.int64)
    ids[of_pool] = pool_ids
    ids = reuse_ids(of_events, former, events.sizes, ids)
    assign_ids(conn, "topics", ids)
    counts = np.bincount(groups, np.r_[rebuilt_counts, filed_counts, np.ones(len(events))])
    changed = np.union1d(of_events, of_pool[: len(rebuilt_ids)])
    topics = units.grouped(groups, KEYWORDS)[changed]
    names = shown_keywords(*load_vocabulary(conn, topics.vectors))
    store_groups(conn, "topics", ids[changed], topics, names, events=counts[changed])
    return ids[of_events], np.setdiff1d(stale, ids)


def _thresholds(sizes: Ints, settings: EventSettings) -> Floats:
    if settings.paper or settings.topic_similarity:
        return np.full(len(sizes), settings.topic_similarity or PAPER_SIMILARITY)
    return np.interp(np.log(sizes), np.log(EVENT_SIZES), THRESHOLDS)
