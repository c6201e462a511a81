"""Topics, their events, and an event's videos; and a person's edits of them."""

from dataclasses import asdict
from datetime import date, timedelta
from functools import partial
from typing import Annotated, Any, Literal
from urllib.parse import parse_qs

from fastapi import APIRouter, Depends, Query, Request, Response
from fastapi.responses import RedirectResponse

from vidmine_db.api.collection import Collection
from vidmine_db.web.charts import chart
from vidmine_db.web.filters import Filtered, Filters
from vidmine_db.web.render import render
from vidmine_db.web.rows import PAGE_SIZE, Page, PageNumber, Row, page_of, required, row, rows
from vidmine_db.web.site import Here, Id, Site

Order = Literal["latest", "largest", "best"]
Story = Literal["event", "topic"]
ORDERS: dict[Order, Any] = {"latest": "latest", "largest": "size", "best": "matches"}
SPARK_BARS = 53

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
    """A page of events or topics. Only words or a topic bring up those of one video."""
    ask: Any = db.topics if kind == "topic" else partial(db.events, topic=topic)
    last = filters.until
    found = ask(
        filters.query,
        since=filters.since,
        until=last + timedelta(days=1) if last and last < date.max else None,
        min_size=1 if filters.query or topic else 2,
        order=ORDERS[order],
        limit=size + 1,
        offset=(page - 1) * size,
    )
    lengths = rows(db, "events.lengths", ids=[it.typical_video_id for it in found])
    stories = [vars(it) | length for it, length in zip(found, lengths, strict=True)]
    return Page(stories[:size], page, len(stories) > size)


def _days(db: Collection, kind: Story, *ids: int) -> list[Row]:
    return rows(db, "events.timelines", {"kind": kind}, ids=list(ids))


@router.get("/events")
def events(
    request: Request,
    site: Here,
    filters: Filtered,
    order: Order | None = None,
    page: PageNumber = 1,
) -> Response:
    order = order or ("largest" if filters.since or filters.until else "latest")
    return _stories(request, site, "event", filters, order, page)


@router.get("/topics")
def topics(
    request: Request,
    site: Here,
    filters: Filtered,
    order: Order = "largest",
    page: PageNumber = 1,
    into: Annotated[int | None, Query(ge=0, lt=2**63)] = None,
) -> Response:
    """With `into`, each topic is offered for merging into that one."""
    return _stories(request, site, "topic", filters, order, page, into)


def _stories(
    request: Request,
    site: Site,
    kind: Story,
    filters: Filters,
    order: Order,
    page: int,
    into: int | None = None,
) -> Response:
    if filters.query and "order" not in request.query_params:
        order = "best"
    with site.reading() as db:
        found, days = listed(db, kind, order, filters, page), rows(db, "events.videos_a_day")
        sparks = _days(db, kind, *(it["id"] for it in found.rows)) if kind == "topic" else []
        host = None if into is None else required(db, "topic", into)
        taken_out = kind == "event" and bool(rows(db, "events.taken_out", limit=1, offset=0))
    whole = chart(days, filters.since, filters.until)
    for story in found.rows:
        # Each topic's bars cover the days of the page's chart, so that they can be compared.
        own = [day for day in sparks if day["id"] == story["id"]]
        story["spark"] = whole and chart(own, whole.bars[0].first, whole.bars[-1].last, SPARK_BARS)
    shown: Row = {"kind": f"{kind}s", "page": found, "order": order, "filters": filters}
    return render(request, "events.html", **shown, chart=whole, into=host, taken_out=taken_out)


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


@router.get("/taken-out")
def taken_out(request: Request, site: Here, page: PageNumber = 1) -> Response:
    with site.reading() as db:
        return render(request, "taken_out.html", page=page_of(db, "events.taken_out", page))


async def _typed_name(request: Request) -> str:
    return parse_qs((await request.body()).decode(errors="replace")).get("name", [""])[0]


@router.post("/topics/{topic_id}/rename")
def rename(site: Here, topic_id: Id, name: Annotated[str, Depends(_typed_name)]) -> Response:
    with site.writing() as db:
        db.rename_topic(topic_id, name)
    return RedirectResponse(f"/topics/{topic_id}", 303)


@router.post("/topics/{topic_id}/merge/{other}")
def merge(site: Here, topic_id: Id, other: Id) -> Response:
    with site.writing() as db:
        db.merge_topics(topic_id, other, wait=False)
    return _edited(site, f"/topics/{topic_id}")


@router.post("/topics/{topic_id}/reset")
def reset(site: Here, topic_id: Id) -> Response:
    with site.writing() as db:
        db.reset_topic(topic_id, wait=False)
    return _edited(site, "/topics")


@router.post("/videos/{video_id}/take-out")
def take_out(site: Here, video_id: Id) -> Response:
    with site.writing() as db:
        left = db.event_of(video_id)
        db.take_out(video_id, wait=False)
        remains = left and row(db, "events.story", sql={"kind": "event"}, id=left.id)
    return _edited(site, f"/events/{remains['id']}" if remains else "/events")


@router.post("/videos/{video_id}/put-back")
def put_back(site: Here, video_id: Id) -> Response:
    with site.writing() as db:
        db.put_back(video_id, wait=False)
    return _edited(site, "/taken-out")


def _edited(site: Site, next_page: str) -> Response:
    site.catch_up_soon()
    return RedirectResponse(next_page, 303)
