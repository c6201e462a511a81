"""Topics, their events, and an event's videos."""

from dataclasses import asdict
from typing import Literal

from fastapi import APIRouter, Request, Response

from vidmine_db.api import Collection
from vidmine_db.web.charts import chart
from vidmine_db.web.filters import Filtered, Filters
from vidmine_db.web.render import render
from vidmine_db.web.rows import PAGE_SIZE, Page, PageNumber, Row, page_of, required, row, rows
from vidmine_db.web.site import Here, Id, Site

Order = Literal["latest", "largest"]
Story = Literal["event", "topic"]
ORDERS = {"latest": "last_at DESC NULLS LAST, size DESC, 1", "largest": "size DESC, 1"}
SPARK_BARS = 40

router = APIRouter()


def listed(
    db: Collection,
    kind: Story,
    order: Order,
    filters: Filters,
    page: int,
    *,
    size: int = PAGE_SIZE,
    topic: int | None = None,
) -> Page[Row]:
    chosen = "size > 1" if topic is None else "topic_id = %(topic)s::bigint"
    sql = {"kind": kind, "order": ORDERS[order], "chosen": chosen}
    return page_of(db, "events.stories", page, size, sql=sql, topic=topic, **asdict(filters))


def _days(db: Collection, kind: Story, *ids: int) -> list[Row]:
    return rows(db, "events.timelines", {"kind": kind}, ids=list(ids))


@router.get("/events")
def events(
    request: Request, site: Here, filters: Filtered, order: Order = "latest", page: PageNumber = 1
) -> Response:
    return _stories(request, site, "event", filters, order, page)


@router.get("/topics")
def topics(
    request: Request, site: Here, filters: Filtered, order: Order = "largest", page: PageNumber = 1
) -> Response:
    return _stories(request, site, "topic", filters, order, page)


def _stories(
    request: Request, site: Site, kind: Story, filters: Filters, order: Order, page: int
) -> Response:
    with site.reading() as db:
        found, days = listed(db, kind, order, filters, page), rows(db, "events.videos_a_day")
        sparks = _days(db, kind, *(it["id"] for it in found.rows)) if kind == "topic" else []
    # Each topic's bars cover the collection's whole span, so that they can be compared.
    ends = [{"day": pick(it["day"] for it in days), "videos": 0} for pick in (min, max) if days]
    for story in found.rows:
        own = [day for day in sparks if day["id"] == story["id"]]
        story["spark"] = chart(ends + own, most_bars=SPARK_BARS) if own else None
    shown: Row = {"kind": f"{kind}s", "page": found, "order": order, "filters": filters}
    return render(request, "events.html", **shown, chart=chart(days, filters.since, filters.until))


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
            page=listed(db, "event", order, filters, page, topic=topic_id),
            order=order,
            filters=filters,
            chart=chart(_days(db, "topic", topic_id), filters.since, filters.until),
        )


@router.get("/events/{event_id}")
def event(
    request: Request, site: Here, event_id: Id, filters: Filtered, page: PageNumber = 1
) -> Response:
    with site.reading() as db:
        found = required(db, "event", event_id)
        return render(
            request,
            "event.html",
            event=found,
            topic=row(db, "events.story", sql={"kind": "topic"}, id=found["topic_id"]),
            page=page_of(db, "events.event_videos", page, id=event_id, **asdict(filters)),
            filters=filters,
            chart=chart(_days(db, "event", event_id), filters.since, filters.until),
        )
