"""Give each incoming row the key of its video, and refuse files that would mix videos up."""

import uuid
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby

from vidmine_db.db import Connection, queries, scalar
from vidmine_db.formats import names
from vidmine_db.formats.metadata.values import PLACEHOLDER
from vidmine_db.formats.report import Ids
from vidmine_db.pipeline.ingest import namesakes
from vidmine_db.pipeline.ingest.incoming import Incoming
from vidmine_db.pipeline.ingest.namesakes import Claim

# A file is refused if it would turn this many videos into others, and more than this share.
MANY, MANY_SHARE = 3, 0.2


@dataclass
class Clash:
    """The rows of one table that have a video's id and do not resemble it."""

    with_others: int = 0
    """Counts the videos that are stored, or come from another table."""
    within: int = 0
    """Counts the further titles that the table itself gives to an id."""
    example: tuple[Claim, Claim] | None = None

    def is_many(self, known: int, rows: int) -> bool:
        # Lists that count from 1 clash at once, so two such rows are enough.
        counts = self.example and self.example[0].id.isdigit() and len(self.example[0].id) < 4
        return any(
            strangers >= (2 if counts else MANY) and strangers > MANY_SHARE * among
            for strangers, among in ((self.with_others, known), (self.within, rows))
        )

    def cause(self, sheet: str) -> str:
        assert self.example
        row, video = self.example
        return (
            f"{f'its sheet {sheet}' if sheet else 'it'} would turn "
            f"{self.with_others + self.within:,} videos into others, such as id {row.id} from "
            f"{video.title!r:.60} into {row.title!r:.60}; give --ids same if they were only "
            "retitled, or --ids separate if they are other videos"
        )


def match_ids(conn: Connection, incoming: Incoming, ids: Ids | None) -> None:
    """Settle the keys of the rows that have an id."""
    sql = queries("ingest_keys")
    conn.execute(sql["analyse"])
    if scalar(conn, sql["has_keys"], ["row:"]):
        conn.execute(sql["continue_lists"])
    separated: set[int] = set()
    while True:
        keys, clashes = _match(conn, separated)
        asked = {} if ids == "same" else _in_question(conn, clashes, any_short=ids == "separate")
        if not asked:
            break
        for number, clash in asked.items():
            if ids == "separate":
                separated.add(number)
                conn.execute(sql["start_list"], [f"row:{uuid.uuid4().hex}:", number])
            else:
                table = incoming.tables[number]
                incoming.refuse(table.reader, clash.cause(table.sheet))
        incoming.drop_refused(conn)
    conn.execute(sql["change_keys"], [list(keys), list(keys.values())])


def match_titles(conn: Connection, incoming: Incoming) -> None:
    """Settle the keys where a row or a video has no id."""
    sql = queries("ingest_keys")
    if incoming.has_rows_without_id:
        conn.execute(sql["tell_same_titles_apart"])
    conn.execute(sql["follow_aliases"])
    if incoming.has_rows_without_id or any(
        scalar(conn, sql["has_keys"], [prefix]) for prefix in ("text:", "id:http")
    ):
        conn.execute(sql["match_by_title"])


def _match(conn: Connection, separated: set[int]) -> tuple[dict[int, str], dict[int, Clash]]:
    """The keys that change, by the rows' positions; and the clashes, by table."""
    keys: dict[int, str] = {}
    clashes: dict[int, Clash] = defaultdict(Clash)
    for _, claims in groupby(_contested(conn), key=lambda claim: claim.id):
        agreed: set[tuple[int | None, str]] = set()
        strangers: dict[tuple[int, str], dict[str | None, tuple[Claim, Claim]]] = defaultdict(dict)
        for row, video in namesakes.match(claims, separated):
            if row.key != video.key:
                keys[row.position] = video.key
            if namesakes.resembles(row, video):
                agreed.add((row.table, video.key))
            elif row.table is not None:
                strangers[row.table, video.key][row.title] = row, video
        for (table, key), by_title in strangers.items():
            clash, is_other = clashes[table], (table, key) not in agreed
            clash.example = clash.example or next(iter(by_title.values()))
            clash.with_others += is_other
            clash.within += len(by_title) - is_other
    return keys, clashes


def _contested(conn: Connection) -> Iterator[Claim]:
    with conn.cursor() as cursor:
        for values in cursor.stream(queries("ingest_keys")["contested"]):
            claim = Claim(*values)
            if claim.title and PLACEHOLDER.fullmatch(claim.title):
                claim.title = None
            yield claim


def _in_question(conn: Connection, clashes: dict[int, Clash], any_short: bool) -> dict[int, Clash]:
    """The clashes that are large. With `any_short`, also those over an id that any list may use."""
    if not clashes:
        return {}
    sizes = conn.execute(queries("ingest_keys")["count_known"], [list(clashes)])
    return {
        table: clash
        for table, known, rows in sizes
        if (clash := clashes[table]).is_many(known, rows)
        or (any_short and clash.example and not names.is_distinct(clash.example[0].id))
    }
