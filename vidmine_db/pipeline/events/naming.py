"""Name the events and topics that have changed, once all videos are placed."""

from collections import defaultdict

import numpy as np

from vidmine_db.algorithms.events.names import Title, name_of
from vidmine_db.algorithms.keywords.corpus import Origin
from vidmine_db.algorithms.keywords.words import unpack_fields
from vidmine_db.db import Connection, bulk, queries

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
        titles, grouped = _titles(conn, {id_: text for _, id_, text in members}), defaultdict(list)
        for group, video, _ in members:
            if video in titles:
                grouped[group].append(titles[video])
        names = [name_of(grouped[id_], keywords[id_], topic=table == "topics") for id_ in keywords]
        conn.execute(SQL["store_names"].format(table=table), [list(keywords), names])


def _titles(conn: Connection, texts: dict[int, str]) -> dict[int, Title]:
    """Each video's title with the words into which it was split."""
    asked, lists = np.array(list(texts), np.int64), {"spelling_ids": "i4", "fields": "i4"}
    (ids,), (spellings, fields) = bulk.read_lists(
        conn, "vidmine_data.video_words", asked, {"video_id": "i4"}, lists
    )
    kinds, _, inner = unpack_fields(fields.values)
    spellings = spellings.only((kinds == Origin.TITLE) & ~inner)
    distinct, places = np.unique(spellings.values, return_inverse=True)
    columns = bulk.read(conn, SQL["spellings"], [distinct], int, object)
    keywords, written = (column[places].tolist() for column in columns)
    spans = map(slice, spellings.starts.tolist(), spellings.starts[1:].tolist())
    return {
        video: Title(texts[video], keywords[span], written[span])
        for video, span in zip(ids.tolist(), spans, strict=True)
    }
