"""Read the events that a step's videos could join, and the videos to be judged again with them."""

from dataclasses import dataclass, replace

import numpy as np

from vidmine_db.algorithms.arrays import Flags, Ints, look_up, numbered, rows_of
from vidmine_db.algorithms.events.detection import without_habits
from vidmine_db.algorithms.events.units import Units
from vidmine_db.algorithms.sparse import Matrix, keep_entries, scale_rows, stacked, sums
from vidmine_db.db import Connection, bulk, scalar
from vidmine_db.pipeline.events.pool import KEYWORDS
from vidmine_db.pipeline.events.settings import EventSettings
from vidmine_db.pipeline.events.tables import DAY_SECONDS, SQL, Videos, load_groups
from vidmine_db.pipeline.keywords.loading import load_vectors

# Placed videos that a step groups afresh with its own. Later videos often show that the first
# videos of an event were grouped wrongly.
MOST_REOPENED = 4000
# The same for a step of more videos than that, of which few are near its edge.
MOST_REOPENED_IN_BULK = 800
# Videos that arrive late or undated lie among the placed ones. Each reopens so many, up to a limit,
# so that the order of arrival matters little.
REOPENED_BY_LATE, MOST_REOPENED_BY_LATE = 10, 48_000
# Videos near in time whose events a step considers. Past it, and where there are no dates, it
# also considers the events of each video's few nearest neighbours.
MOST_NEARBY = 16_000
NEIGHBOURS = 3
# Events added up again in one step, and the latest videos that stand for each.
MOST_STALE = 4000
MOST_MEMBERS = 300
# Earlier videos of a channel that show its habits.
CHANNEL_HISTORY = 8


@dataclass(frozen=True)
class StoredEvents:
    """Stored events: open ones, and frozen ones that a late arrival could join."""

    ids: Ints
    units: Units
    topics: Ints
    frozen: Flags
    # Whether it has lost a member, so that its stored row is out of date.
    stale: Flags
    # A label for each of these events and then for each video. Videos with one title and day share
    # a label, and so does an event that already holds such a video.
    ties: Ints


def with_reopened(conn: Connection, videos: Videos, reach: int) -> Videos:
    """Add the placed videos that are near these in time or, if undated, in keywords."""
    most = MOST_REOPENED if len(videos.ids) < MOST_REOPENED else MOST_REOPENED_IN_BULK
    latest, _ = conn.execute(SQL["clock"]).fetchall()[0]
    late = int(np.sum(~(videos.seconds >= latest - reach * DAY_SECONDS)))
    room = max(most, min(REOPENED_BY_LATE * late, MOST_REOPENED_BY_LATE))
    others: Ints = np.zeros(0, np.int64)
    if len(undated := videos.ids[np.isnan(videos.seconds)]):
        others, sizes = bulk.read(conn, SQL["undated_events"], [room + 1], int, int)
        if sizes.sum() > room:
            asked = {"videos": undated, "each": NEIGHBOURS}
            others = bulk.read_ids(conn, SQL["events_of_neighbours"], asked)
            # Grouping a part of them again would cost every step of a large file more than its own.
            room = most if len(undated) >= MOST_REOPENED else room
    near, events = _latest_within(conn, videos, reach, room)
    events = np.r_[events, others]
    # An event is regrouped whole if there is room, because what is left of two can never merge.
    asked = {"events": events[np.sort(np.unique(events, return_index=True)[1])], "most": room}
    near = np.r_[near, bulk.read_ids(conn, SQL["videos_of_events"], asked)]
    return Videos.load(conn, np.union1d(videos.ids, near)) if len(near) else videos


def load(conn: Connection, videos: Videos, left: Ints, settings: EventSettings) -> StoredEvents:
    """Read the events within reach of `videos`, those that they have `left`, and stale ones."""
    _, nearby = _latest_within(conn, videos, settings.idle_days, MOST_NEARBY)
    everyone = len(nearby) == MOST_NEARBY or scalar(conn, SQL["any_undated"])
    askers = videos.ids[np.isnan(videos.seconds) | everyone]
    alike = bulk.read_ids(conn, SQL["events_of_neighbours"], {"videos": askers, "each": NEIGHBOURS})
    titles, first, title_of = np.unique(videos.title_days, return_index=True, return_inverse=True)
    placed, holders = bulk.read(conn, SQL["events_of_titles"], [titles], int, int)
    outdated = bulk.read_ids(conn, SQL["stale"].format(table="events"), [MOST_STALE])
    wanted = np.r_[nearby, alike, holders, left, outdated]
    ids, units, (topics, frozen, stale, middle, variance) = load_groups(
        conn, "events", [np.unique(wanted)], int, bool, bool, float, float
    )
    units = replace(units, middle=middle / DAY_SECONDS, variance=variance / DAY_SECONDS**2)
    if stale.any():
        fresh = _added_up(conn, ids[stale], units.sizes[stale], settings)
        rows = np.where(stale, len(ids) + np.cumsum(stale) - 1, np.arange(len(ids)))
        units = replace(units, vectors=stacked(units.vectors, fresh)[rows])
    # Labels ascend with the rows, so that ties between equals go to the earlier.
    labels = np.arange(1, len(ids) + 1)
    taken = look_up(ids, labels, look_up(placed, holders, titles))
    ties = np.r_[labels, np.where(taken > 0, taken, len(ids) + 1 + first)[title_of]]
    return StoredEvents(ids, units, topics, frozen, stale, numbered(ties))


def vectors_of(conn: Connection, videos: Videos, settings: EventSettings) -> Matrix:
    """The vectors by which videos are grouped, with a column for each keyword id.

    A video that was taken out of its event has an empty one, and so is like no other.
    """
    vectors = (
        load_vectors(conn, videos.ids).propagated if settings.paper else _own_words(conn, videos)
    )
    return keep_entries(vectors, ~videos.taken_out[rows_of(vectors.indptr)])


def _own_words(conn: Connection, videos: Videos) -> Matrix:
    channels, counts = np.unique(videos.channels[videos.channels != 0], return_counts=True)
    asked = {"channels": channels[counts < CHANNEL_HISTORY], "each": CHANNEL_HISTORY}
    ids, seconds, channels = bulk.read(conn, SQL["channel_history"], asked, int, float, int)
    other = ~np.isin(ids, videos.ids)
    loaded = load_vectors(conn, np.r_[videos.ids, ids[other]], only_original=True)
    return without_habits(
        loaded.original,
        loaded.in_title,
        np.r_[videos.channels, channels[other]],
        np.r_[videos.seconds, seconds[other]] / DAY_SECONDS,
    )[: len(videos.ids)]


def _added_up(conn: Connection, event_ids: Ints, sizes: Ints, settings: EventSettings) -> Matrix:
    """The vectors of some events, in ascending order of id, from their videos."""
    asked = {"events": event_ids, "each": MOST_MEMBERS}
    members, owners = bulk.read(conn, SQL["members"], asked, int, int)
    videos = Videos.load(conn, members)
    groups = numbered(look_up(members, owners, videos.ids))
    totals = sums(vectors_of(conn, videos, settings), groups, len(event_ids), KEYWORDS)
    return scale_rows(totals, sizes / np.bincount(groups))


def _latest_within(conn: Connection, videos: Videos, reach: int, most: int) -> list[Ints]:
    """The latest placed videos within `reach` days of some of `videos`, and the event of each."""
    seconds, margin = np.unique(videos.seconds[np.isfinite(videos.seconds)]), reach * DAY_SECONDS
    starts = np.diff(seconds, prepend=-np.inf) > 2 * margin
    since, until = seconds[starts] - margin, seconds[np.roll(starts, -1)] + margin
    asked = {"since": since, "until": until, "most": most}
    return bulk.read(conn, SQL["latest_within"], asked, int, int)
