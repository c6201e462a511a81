"""Run the explorer's queries. `links.review` is the query `review` of `web/links.sql`."""

from dataclasses import dataclass
from typing import Annotated, Any, Generic, TypeAlias, TypeVar

from fastapi import HTTPException, Query

from vidmine_db.api.collection import Collection
from vidmine_db.db import queries

PAGE_SIZE = 24

Row: TypeAlias = dict[str, Any]
Item = TypeVar("Item")
PageNumber = Annotated[int, Query(ge=1, le=10**8)]


@dataclass(frozen=True)
class Page(Generic[Item]):
    """A part of a list, and whether more follows."""

    rows: list[Item]
    number: int
    more: bool


def rows(db: Collection, name: str, sql: dict[str, str] | None = None, **params: Any) -> list[Row]:
    """`sql` fills the query's braces with pieces of SQL, and must never hold a user's text."""
    area, name = name.split(".")
    query = queries(f"web/{area}")[name]
    return db.sql(query.format_map(sql) if sql else query, params).dicts()


def row(db: Collection, name: str, **params: Any) -> Row | None:
    return next(iter(rows(db, name, **params)), None)


def page_of(
    db: Collection, name: str, number: int, size: int = PAGE_SIZE, **params: Any
) -> Page[Row]:
    """Long lists are not counted: one row too many tells that more follow."""
    found = rows(db, name, limit=size + 1, offset=(number - 1) * size, **params)
    return Page(found[:size], number, len(found) > size)


def required(db: Collection, kind: str, id: int) -> Row:
    """Look up the video, event or topic that a page is about."""
    if kind == "video":
        found = row(db, "videos.video", id=id)
    else:
        found = row(db, "events.story", sql={"kind": kind}, id=id)
    if not found:
        raise HTTPException(404, f"This collection has no {kind} {id}.")
    return found
