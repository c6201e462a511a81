"""`vidmine events` and `vidmine topics`."""

from collections.abc import Sequence
from datetime import date, datetime
from typing import Annotated

import typer

from vidmine_db.api.events import Day, Event, EventVideo, Order, RisingTopic, Topic
from vidmine_db.cli.program import collection
from vidmine_db.cli.options import Limit, Since, Until
from vidmine_db.cli.output import Format, FormatOption, print_records, print_rows
from vidmine_db.errors import UsageError

commands = typer.Typer()

TABLE_KEYWORDS = 5
LONGEST_BAR = 40  # Characters.

MinSize = Annotated[int, typer.Option(min=1, help="The fewest videos.")]
OrderOption = Annotated[Order | None, typer.Option(help="By default the largest come first.")]
Timeline = Annotated[bool, typer.Option("--timeline", help="Count its videos day by day.")]


@commands.command()
def events(
    ctx: typer.Context,
    event: Annotated[int | None, typer.Argument(help="List this event's videos.")] = None,
    timeline: Timeline = False,
    first: Annotated[bool, typer.Option("--first", help="Show each event's first video.")] = False,
    open_only: Annotated[bool, typer.Option("--open", help="Leave out frozen events.")] = False,
    since: Since = None,
    until: Until = None,
    min_size: MinSize = 1,
    order: OrderOption = None,
    limit: Limit = 50,
    form: FormatOption = Format.TABLE,
) -> None:
    """List events: videos about one happening, close in time."""
    if timeline:
        _print_timeline(collection(ctx).event_timeline(_named(event, "event")), form)
    elif event is not None:
        brief = ("video_id", "published_at", "title")
        print_records(EventVideo, collection(ctx).event_videos(event), form, brief=brief)
    else:
        found = collection(ctx).events(
            since=since,
            until=until,
            min_size=min_size,
            open_only=open_only,
            order=order or "size",
            limit=limit,
        )
        _print_events(found, form, first=first)


@commands.command()
def topics(
    ctx: typer.Context,
    topic: Annotated[int | None, typer.Argument(help="List this topic's events.")] = None,
    timeline: Timeline = False,
    rising: Annotated[bool, typer.Option("--rising", help="Show what is rising now.")] = False,
    days: Annotated[int, typer.Option(help="The days that count as now for --rising.")] = 3,
    since: Since = None,
    until: Until = None,
    min_size: MinSize = 1,
    order: OrderOption = None,
    limit: Limit = 50,
    form: FormatOption = Format.TABLE,
) -> None:
    """List topics: events on one subject, however far apart."""
    if rising:
        if topic is not None or timeline or since:
            raise UsageError("--rising takes no topic, --timeline or --since. Use --days, --until.")
        brief = ("topic_id", "event_id", "recent", "expected", "keywords", "title")
        risen = collection(ctx).rising(days=days, as_of=until, limit=limit)
        print_records(RisingTopic, risen, form, brief=brief, empty="No topic is rising.")
    elif timeline:
        _print_timeline(collection(ctx).topic_timeline(_named(topic, "topic")), form)
    elif topic is not None:
        found = collection(ctx).events(
            topic=topic,
            since=since,
            until=until,
            min_size=min_size,
            order=order or "earliest",
            limit=limit,
        )
        _print_events(found, form)
    else:
        listed = collection(ctx).topics(
            since=since, until=until, min_size=min_size, order=order or "size", limit=limit
        )
        _print_topics(listed, form)


def _named(number: int | None, kind: str) -> int:
    if number is None:
        raise UsageError(f"--timeline needs the id of one {kind}. `vidmine {kind}s` lists them.")
    return number


def _day(moment: datetime | None) -> date | None:
    return moment.date() if moment else None


def _print_events(found: Sequence[Event], form: Format, *, first: bool = False) -> None:
    if form is not Format.TABLE or not found:
        print_records(Event, found, form, empty="No event matches.")
        return
    rows = [
        [
            *(it.id, it.topic_id, _day(it.first_at), _day(it.last_at), it.size, not it.frozen),
            it.keywords[:TABLE_KEYWORDS],
            *([it.first_video_id, it.first_title] if first else [it.title]),
        ]
        for it in found
    ]
    titles = ["first video", "its title"] if first else ["typical title"]
    print_rows(["id", "topic", "from", "to", "videos", "open", "keywords", *titles], rows, form)


def _print_topics(found: Sequence[Topic], form: Format) -> None:
    if form is not Format.TABLE or not found:
        print_records(Topic, found, form, empty="No topic matches.")
        return
    rows = [
        [it.id, _day(it.first_at), _day(it.last_at), it.events, it.size, it.keywords]
        for it in found
    ]
    print_rows(["id", "from", "to", "events", "videos", "keywords"], rows, form)


def _print_timeline(days: Sequence[Day], form: Format) -> None:
    if form is not Format.TABLE or not days:
        print_records(Day, days, form, empty="None of its videos has a date.")
        return
    scale = min(1, LONGEST_BAR / max(day.videos for day in days))
    rows = [[day.day, day.videos, "█" * max(1, round(scale * day.videos))] for day in days]
    print_rows(["day", "videos", ""], rows, form)
