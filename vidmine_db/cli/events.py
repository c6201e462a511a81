"""`vidmine events` and `vidmine topics`."""

from collections.abc import Sequence
from typing import Annotated, Any

import typer

from vidmine_db.api.events import Day, Event, EventVideo, Order, RisingTopic, Topic
from vidmine_db.cli.options import Limit, Since, Until
from vidmine_db.cli.output import Format, FormatOption, print_records
from vidmine_db.cli.program import app, collection
from vidmine_db.errors import UsageError

TABLE_KEYWORDS = 5
LONGEST_BAR = 40  # Characters.

MinSize = Annotated[int, typer.Option(min=1, help="The fewest videos.")]
OrderOption = Annotated[Order | None, typer.Option(help="By default the largest come first.")]
Timeline = Annotated[bool, typer.Option("--timeline", help="Count its videos day by day.")]


@app.command()
def events(
    event: Annotated[int | None, typer.Argument(help="List this event's videos.")] = None,
    timeline: Timeline = False,
    first: Annotated[bool, typer.Option("--first", help="Show each event's first video.")] = False,
    open_only: Annotated[bool, typer.Option("--open", help="Leave out frozen events.")] = False,
    since: Since = None,
    until: Until = None,
    min_size: MinSize = 1,
    order: OrderOption = None,
    limit: Limit = 50,
    form: FormatOption = "table",
) -> None:
    """List events: videos about one happening, close in time."""
    filters: dict[str, Any] = {"since": since, "until": until, "min_size": min_size, "limit": limit}
    if timeline:
        _print_timeline(collection().event_timeline(_named(event, "event")), form)
    elif event is not None:
        table = ("video_id", "published_at", "title")
        print_records(EventVideo, collection().event_videos(event), form, table=table)
    else:
        found = collection().events(open_only=open_only, order=order or "size", **filters)
        _print_events(found, form, first=first)


@app.command()
def topics(
    topic: Annotated[int | None, typer.Argument(help="List this topic's events.")] = None,
    timeline: Timeline = False,
    rising: Annotated[bool, typer.Option("--rising", help="Show what is rising now.")] = False,
    days: Annotated[int, typer.Option(help="The days that count as now for --rising.")] = 3,
    since: Since = None,
    until: Until = None,
    min_size: MinSize = 1,
    order: OrderOption = None,
    limit: Limit = 50,
    form: FormatOption = "table",
) -> None:
    """List topics: events on one subject, however far apart."""
    filters: dict[str, Any] = {"since": since, "until": until, "min_size": min_size, "limit": limit}
    if rising:
        if topic is not None or timeline or since:
            raise UsageError("--rising takes no topic, --timeline or --since. Use --days, --until.")
        table = ("topic_id", "event_id", "recent", "expected", "keywords", "title")
        risen = collection().rising(days=days, as_of=until, limit=limit)
        print_records(RisingTopic, risen, form, table=table, empty="No topic is rising.")
    elif timeline:
        _print_timeline(collection().topic_timeline(_named(topic, "topic")), form)
    elif topic is not None:
        _print_events(collection().events(topic=topic, order=order or "earliest", **filters), form)
    else:
        listed = collection().topics(order=order or "size", **filters)
        print_records(Topic, listed, form, table=_topic_cells, empty="No topic matches.")


def _named(number: int | None, kind: str) -> int:
    if number is None:
        raise UsageError(f"--timeline needs the id of one {kind}. `vidmine {kind}s` lists them.")
    return number


def _period(it: Event | Topic) -> dict[str, object]:
    return {"from": it.first_at and it.first_at.date(), "to": it.last_at and it.last_at.date()}


def _print_events(found: Sequence[Event], form: Format, *, first: bool = False) -> None:
    def cells(it: Event) -> dict[str, object]:
        row = {"id": it.id, "topic": it.topic_id, **_period(it), "videos": it.size}
        row |= {"open": not it.frozen, "keywords": it.keywords[:TABLE_KEYWORDS]}
        if first:
            return row | {"first video": it.first_video_id, "its title": it.first_title}
        return row | {"typical title": it.title}

    print_records(Event, found, form, table=cells, empty="No event matches.")


def _topic_cells(it: Topic) -> dict[str, object]:
    counts = {"events": it.events, "videos": it.size}
    return {"id": it.id, **_period(it), **counts, "keywords": it.keywords}


def _print_timeline(days: Sequence[Day], form: Format) -> None:
    scale = min(1, LONGEST_BAR / max((day.videos for day in days), default=1))

    def cells(it: Day) -> dict[str, object]:
        return {"day": it.day, "videos": it.videos, "": "█" * max(1, round(scale * it.videos))}

    print_records(Day, days, form, table=cells, empty="None of its videos has a date.")
