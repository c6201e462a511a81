"""Topics, their events, and an event's videos."""

from dataclasses import asdict
from typing import Literal

from fastapi import APIRouter, Request, Response

from vidmine_db.api import Collection
from vidmine_db.db import queries
from vidmine_db.web.charts import chart
from vidmine_db.web.filters import Filtered, Filters
from vidmine_db.web.render import PAGE_SIZE, Page, PageNumber, paged, render, window
from vidmine_db.web.site import Here, Id, Row, required, row, rows

Order = Literal["latest", "largest"]
ORDERS = {"latest": "last_at DESC NULLS LAST, size DESC, 1", "largest": "size DESC, 1"}
SPARK_BARS = 40

router = APIRouter()


def listed(
    db: Collection,
    kind: Literal["events", "topics"],
    order: Order,
    filters: Filters,
    page: int,
    *,
    size: int = PAGE_SIZE,
    topic: int | None = None,
) -> Page[Row]:
    query = queries("web")[kind].format(order=ORDERS[order])
    found = db.sql(query, asdict(filters) | window(page, size) | {"topic": topic})
    return paged(found.dicts(), page, size)


@router.get("/events")
def events(
    request: Request, site: Here, filters: Filtered, order: Order = "latest", page: PageNumber = 1
) -> Response:
    with site.reading() as db:
        found, days = listed(db, "events", order, filters, page), rows(db, "videos_a_day")
    return render(
        request,
        "events.html",
        kind="events",
        page=found,
        order=order,
        filters=filters,
        chart=chart(days),
    )


@router.get("/topics")
def topics(
    request: Request, site: Here, filters: Filtered, order: Order = "largest", page: PageNumber = 1
) -> Response:
    with site.reading() as db:
        found, days = listed(db, "topics", order, filters, page), rows(db, "videos_a_day")
    # Each topic's bars cover the collection's whole span, so that they can be compared.
    ends = [{"day": pick(it["day"] for it in days), "videos": 0} for pick in (min, max) if days]
    for it in found.rows:
        own = [{"day": day, "videos": n} for day, n in zip(it["days"], it["counts"], strict=True)]
        it["spark"] = chart(ends + own, SPARK_BARS) if own else None
    return render(
        request,
        "events.html",
        kind="topics",
        page=found,
        order=order,
        filters=filters,
        chart=chart(days),
    )


@router.get("/topics/{topic_id}")
def topic(
    request: Request,
    site: Here,
    topic_id: Id,
    filters: Filtered,
    order: Order = "latest",
    page: PageNumber = 1,
) -> Response:
    with site.reading() as db:
        return render(
            request,
            "topic.html",
            topic=required(db, "topic", topic_id),
            page=listed(db, "events", order, filters, page, topic=topic_id),
            order=order,
            filters=filters,
            chart=chart(rows(db, "topic_timeline", id=topic_id)),
        )


@router.get("/events/{event_id}")
def event(
    request: Request, site: Here, event_id: Id, filters: Filtered, page: PageNumber = 1
) -> Response:
    with site.reading() as db:
        found = required(db, "event", event_id)
        videos = rows(db, "event_videos", id=event_id, **asdict(filters), **window(page))
        return render(
            request,
            "event.html",
            event=found,
            topic=row(db, "topic", id=found["topic_id"]),
            page=paged(videos, page),
            filters=filters,
            chart=chart(rows(db, "event_timeline", id=event_id)),
        )
