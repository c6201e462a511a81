"""Topic tracking: each event that is new or has changed joins a topic, and topics may merge."""

from dataclasses import replace

import numpy as np

from vidmine_db.algorithms.arrays import Flags, Floats, Ints, look_up, numbered
from vidmine_db.algorithms.events.bursts import story_weights, weighted
from vidmine_db.algorithms.events.keywords import shown_keywords, standing_alone, telling
from vidmine_db.algorithms.events.single_pass import single_pass
from vidmine_db.algorithms.events.stories import gather
from vidmine_db.algorithms.events.units import Units, reuse_ids
from vidmine_db.algorithms.keywords.vocabulary import Vocabulary, with_pieces
from vidmine_db.algorithms.sparse import Matrix, heaviest, renumbered, unit_rows
from vidmine_db.db import Connection, bulk
from vidmine_db.pipeline.events.settings import PAPER_SIMILARITY, EventSettings
from vidmine_db.pipeline.events.tables import SQL, assign_ids, load_groups, store_groups
from vidmine_db.pipeline.events.usage import load_usage
from vidmine_db.pipeline.keywords.loading import load_vocabulary

# The top keywords to which the vector of an event or a topic is cut.
KEYWORDS = 40
# A topic is filed under its first two keywords. An event looks under so many of its own, and
# takes so many topics from each place. More find a few more matches, and read more rows.
KEYS = 3
TOPICS_A_KEY = 4
# A new event may share only a topic's later keywords, so this many topics are read in any case.
LATEST_TOPICS = 5000
# Topics that the paper's procedure compares under one keyword.
CANDIDATES = 40
# Topics added up again in one step, and the largest events that stand for each.
MOST_STALE = 8000
MOST_EVENTS = 100
# Among a topic's keywords, what a word weighs that is no story's, where a story's weighs 1 more.
PLAIN_WEIGHT = 0.25


def track(
    conn: Connection,
    event_ids: Ints,
    events: Units,
    shown: Matrix,
    former: Ints,
    pinned: Ints,
    settings: EventSettings,
) -> tuple[Ints, Ints]:
    """Store the topics of events that are about to be written, and give the id of each one's.

    `former` is an event's topic so far, and `pinned` the one that it must be in; either may be 0.
    Also gives the topics that will be left without an event.
    """
    stale = bulk.read_ids(conn, SQL["stale"].format(table="topics"), [MOST_STALE])
    stale = np.setdiff1d(np.r_[stale, former, pinned], [0])
    pool_ids, pool, counts = _load_pool(conn, stale, event_ids, shown)

    # The rows are the topics, and then the events. `held` is the topic that each is bound to.
    held = np.r_[pool_ids, pinned]
    edited = np.isin(held, bulk.read_ids(conn, SQL["edited_topics"], []))
    new = np.arange(len(held)) >= len(pool_ids)
    units = pool + events
    narrow, words = load_vocabulary(conn, units.vectors)
    units = replace(units, vectors=narrow, fixed=held > 0 if settings.paper else edited)
    ties = numbered(np.where(held > 0, held, held.max(initial=0) + 1 + np.arange(len(held))))
    tied = units.grouped(ties, KEYWORDS)
    groups, weights = _group(conn, tied, np.bincount(ties, new) > 0, words, settings)
    groups = groups[ties]

    # Of topics that merge, the edited or else the largest keeps its id.
    ids: Ints = np.zeros(groups.max(initial=-1) + 1, np.int64)
    order = np.lexsort((-held, tied.sizes[ties], edited, held > 0))[::-1]
    ids[:] = held[order[np.unique(groups[order], return_index=True)[1]]]
    ids = reuse_ids(groups[new], np.where(np.isin(former, held), 0, former), events.sizes, ids)
    assign_ids(conn, "topics", ids)
    absorbed = (held > 0) & (held != ids[groups])

    changed = np.unique(groups[new | absorbed | np.isin(held, stale)])
    topics = units.grouped(groups, KEYWORDS)[changed]
    keywords = shown_keywords(topics.vectors, words, PLAIN_WEIGHT + weights)
    vectors = renumbered(topics.vectors, words.ids[topics.vectors.indices], keywords.shape[1])
    counts = np.bincount(groups, np.r_[counts, np.ones(len(events))])[changed]
    stored = replace(topics, vectors=vectors)
    store_groups(conn, "topics", ids[changed], stored, keywords, events=counts)
    conn.execute(SQL["move_events"], [held[absorbed & ~new], ids[groups[absorbed & ~new]]])
    return ids[groups[new]], np.setdiff1d(np.r_[stale, held[absorbed]], ids)


def pinned_topics(conn: Connection, event_ids: Ints, video_ids: Ints, events: Ints) -> Ints:
    """The edited topic that holds most of each event's videos, or 0.

    `events` is the event of each of `video_ids`, which are not stored in it yet.
    """
    asked = {"stored": event_ids, "videos": video_ids, "events": events}
    holders, topics = bulk.read(conn, SQL["pinned"], asked, int, int)
    return look_up(holders, topics, event_ids)


def _load_pool(
    conn: Connection, stale: Ints, event_ids: Ints, shown: Matrix
) -> tuple[Ints, Units, Ints]:
    """The topics that some events could join, without those events: ids, units, event counts."""
    asked = {"topics": stale, "events": event_ids, "each": MOST_EVENTS}
    rebuilt_ids, rebuilt, (rebuilt_counts,) = load_groups(conn, "topics_without", asked, int)
    asked = {"keywords": np.unique(heaviest(shown, KEYS).indices), "each": TOPICS_A_KEY}
    filed = bulk.read_ids(conn, SQL["topics_under"], asked)
    latest = bulk.read_ids(conn, SQL["latest_topics"], [LATEST_TOPICS])
    others = np.setdiff1d(np.r_[filed, latest], stale)
    other_ids, intact, (other_counts,) = load_groups(conn, "topics", [others], int)
    return np.r_[rebuilt_ids, other_ids], rebuilt + intact, np.r_[rebuilt_counts, other_counts]


def _group(
    conn: Connection, units: Units, new: Flags, words: Vocabulary, settings: EventSettings
) -> tuple[Ints, Floats]:
    """Give each unit the number of its topic, and each word its weight in a story."""
    if settings.paper:
        thresholds = np.full(len(units), settings.topic_similarity or PAPER_SIMILARITY)
        groups = single_pass(units, thresholds, np.inf, KEYWORDS, CANDIDATES)
        return groups, np.ones(len(words.ids))
    days = units.last[new & np.isfinite(units.last)]
    usage = load_usage(conn, words, float(np.median(days)) if len(days) else np.inf)
    weights = story_weights(usage) * telling(words)
    units = replace(units, vectors=unit_rows(standing_alone(units.vectors, words)))
    units = replace(units, vectors=weighted(units, usage, weights))
    return gather(units, new, with_pieces(words), settings.topic_similarity), weights
