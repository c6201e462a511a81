"""Name the events and topics that have changed, once all videos are placed."""

from collections import defaultdict

from vidmine_db.algorithms.events.names import name_of
from vidmine_db.db import Connection, queries
from vidmine_db.pipeline.keywords.loading import load_titles

SQL = queries("events_names")
# Events or topics named in one step, and the titles that stand for each.
MOST_NAMED = 4000
MOST_TITLES = {"events": 20, "topics": 60}


def name_some(conn: Connection) -> None:
    """Name a batch of the events that lack a name, and one of the topics."""
    for table, each in MOST_TITLES.items():
        unnamed = conn.execute(SQL["unnamed"].format(table=table), [MOST_NAMED])
        keywords: dict[int, list[int]] = dict(unnamed.fetchall())
        members = conn.execute(SQL[f"titles_of_{table}"], [each, list(keywords)]).fetchall()
        titles = load_titles(conn, {id_: text for _, id_, text in members})
        grouped = defaultdict(list)
        for group, video, _ in members:
            if video in titles:
                grouped[group].append(titles[video])
        names = [name_of(grouped[id_], keywords[id_], topic=table == "topics") for id_ in keywords]
        conn.execute(SQL["store_names"].format(table=table), [list(keywords), names])
