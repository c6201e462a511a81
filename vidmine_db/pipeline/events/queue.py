"""Read the events that a step's videos could join, and the videos to be judged again with them."""

from dataclasses import dataclass, replace

import numpy as np

from vidmine_db.algorithms.arrays import Flags, Ints, look_up, numbered
from vidmine_db.algorithms.events.units import Units
from vidmine_db.algorithms.keywords.vocabulary import without_habits
from vidmine_db.algorithms.sparse import Matrix, scale_rows, stacked, sums
from vidmine_db.db import Connection, bulk, scalar
from vidmine_db.pipeline.events.pool import KEYWORDS
from vidmine_db.pipeline.events.settings import EventSettings
from vidmine_db.pipeline.events.tables import DAY_SECONDS, SQL, Videos, load_groups
from vidmine_db.pipeline.keywords.loading import load_vectors

# Videos of open events that a step groups afresh, the latest. With later videos to go by, it
# mends the guesses made on an event's first day.
MOST_REOPENED = 4000
# The same for a step of more videos than that, of which few are near its edge.
MOST_REOPENED_IN_BULK = 800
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
class Known:
    """Stored events: open ones, and frozen ones that a late arrival could join."""

    ids: Ints
    units: Units
    topics: Ints
    frozen: Flags
    # Whether it has lost a member, so that its stored row is out of date.
    stale: Flags
    # Hashes of a title and a day, and the event that holds such a video.
    twins: Ints
    events_of_twins: Ints

    def tied_to(self, twins: Ints) -> Ints:
        """Label these events and then some videos, so that twins and their event share a label."""
        rows = np.arange(1, len(self.ids) + 1)
        taken = look_up(self.ids, rows, look_up(self.twins, self.events_of_twins, twins))
        # Labels ascend with the rows, so that ties between equals go to the earlier.
        _, first, inverse = np.unique(twins, return_index=True, return_inverse=True)
        return np.append(rows, np.where(taken > 0, taken, len(rows) + 1 + first[inverse]))


def with_reopened(conn: Connection, videos: Videos, reach: int) -> Videos:
    """Add the videos of open events that are near these in time, or if undated, in keywords."""
    few = len(videos.ids) < MOST_REOPENED
    most = {"most": MOST_REOPENED if few else MOST_REOPENED_IN_BULK}
    dated = bulk.read_ids(conn, SQL["reopened"], _periods(videos, reach) | most)
    undated = videos.ids[np.isnan(videos.seconds) & few]
    near = bulk.read_ids(conn, SQL["reopened_neighbours"], {"videos": undated} | most)
    reopened = np.setdiff1d(np.union1d(dated, near), videos.ids)
    return videos + Videos.load(conn, reopened)


def load(conn: Connection, videos: Videos, left: Ints, settings: EventSettings) -> Known:
    """Read the events within reach of `videos`, those that they have `left`, and stale ones."""
    nearby = bulk.read_ids(
        conn, SQL["events_within"], _periods(videos, settings.idle_days) | {"most": MOST_NEARBY}
    )
    everyone = len(nearby) == MOST_NEARBY or scalar(conn, SQL["any_undated"])
    askers = videos.ids[np.isnan(videos.seconds) | everyone]
    alike = bulk.read_ids(conn, SQL["events_of_neighbours"], {"videos": askers, "each": NEIGHBOURS})
    twins, of_twins = bulk.read(conn, SQL["events_of_twins"], [np.unique(videos.twins)], int, int)
    wanted = np.r_[
        nearby, alike, of_twins, left, bulk.read_ids(conn, SQL["stale_events"], [MOST_STALE])
    ]
    ids, units, (topics, frozen, stale, middle, variance) = load_groups(
        conn, "events", [np.unique(wanted)], int, bool, bool, float, float
    )
    units = replace(units, middle=middle / DAY_SECONDS, variance=variance / DAY_SECONDS**2)
    if stale.any():
        fresh = _added_up(conn, ids[stale], units.sizes[stale], settings)
        rows = np.where(stale, len(ids) + np.cumsum(stale) - 1, np.arange(len(ids)))
        units = replace(units, vectors=stacked(units.vectors, fresh)[rows])
    return Known(ids, units, topics, frozen, stale, twins, of_twins)


def vectors_of(conn: Connection, videos: Videos, settings: EventSettings) -> Matrix:
    """The vectors by which videos are grouped, with a column for each keyword id."""
    if settings.paper:
        return load_vectors(conn, videos.ids).propagated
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


def _periods(videos: Videos, reach: int) -> dict[str, object]:
    """The stretches of time, in seconds, that lie within `reach` days of some video."""
    seconds, margin = np.unique(videos.seconds[np.isfinite(videos.seconds)]), reach * DAY_SECONDS
    starts = np.diff(seconds, prepend=-np.inf) > 2 * margin
    return {
        "since": (seconds[starts] - margin).tolist(),
        "until": (seconds[np.roll(starts, -1)] + margin).tolist(),
    }
