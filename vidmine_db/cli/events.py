"""`vidmine events` and `vidmine topics`."""

import re
from collections.abc import Sequence
from typing import Annotated, Any

import typer

from vidmine_db.api.events import Day, Event, EventVideo, Order, RisingTopic, Topic
from vidmine_db.api.events_edits import EventEditsApi
from vidmine_db.cli.options import Limit, Since, Until
from vidmine_db.cli.output import Format, FormatOption, print_records, say
from vidmine_db.cli.program import app, collection
from vidmine_db.errors import UsageError
from vidmine_db.phrases import counted

TABLE_KEYWORDS = 5
TABLE_NAME = 60  # Characters.
LONGEST_BAR = 40  # Characters.

EDITS = "Edits, which outlive later runs"

MinSize = Annotated[int, typer.Option(min=1, help="The fewest videos.")]
OrderOption = Annotated[
    Order | None, typer.Option(help="By default the largest come first, or the best matches.")
]
Timeline = Annotated[bool, typer.Option("--timeline", help="Count its videos day by day.")]


def _edit(metavar: str, help: str) -> Any:
    return typer.Option(metavar=metavar, help=help, rich_help_panel=EDITS)


@app.command()
def events(
    asked: Annotated[
        list[str] | None,
        typer.Argument(metavar="[ID | WORDS]", help="List one event's videos, or find events."),
    ] = None,
    timeline: Timeline = False,
    first: Annotated[bool, typer.Option("--first", help="Show each event's first video.")] = False,
    open_only: Annotated[bool, typer.Option("--open", help="Leave out frozen events.")] = False,
    since: Since = None,
    until: Until = None,
    min_size: MinSize = 1,
    order: OrderOption = None,
    limit: Limit = 50,
    form: FormatOption = "table",
    take_out: Annotated[list[str] | None, _edit("VIDEO", "Take a video out of its event.")] = None,
    put_back: Annotated[list[str] | None, _edit("VIDEO", "Undo --take-out.")] = None,
) -> None:
    """List events: videos about one happening. With dates, only that period's videos count."""
    event, words = _id_or_words(asked)
    filters: dict[str, Any] = {"since": since, "until": until, "min_size": min_size, "limit": limit}
    if take_out:
        if event is not None:
            _check_members(event, take_out)
        collection(EventEditsApi).take_out(*take_out)
        say(f"Took out {counted(len(take_out), 'video')}. --put-back undoes that.")
    if put_back:
        collection(EventEditsApi).put_back(*put_back)
        say(f"Left {counted(len(put_back), 'video')} to the miner again.")
    if take_out or put_back:
        return
    if timeline:
        _print_timeline(
            collection(EventEditsApi).event_timeline(_named(event, "event", "--timeline")), form
        )
    elif event is not None:
        table = ("video_id", "published_at", "title")
        print_records(EventVideo, collection(EventEditsApi).event_videos(event), form, table=table)
    else:
        found = collection(EventEditsApi).events(words, open_only=open_only, order=order, **filters)
        _print_events(found, form, first=first)


@app.command()
def topics(
    asked: Annotated[
        list[str] | None,
        typer.Argument(metavar="[ID | WORDS]", help="List one topic's events, or find topics."),
    ] = None,
    timeline: Timeline = False,
    rising: Annotated[bool, typer.Option("--rising", help="Show what is rising now.")] = False,
    days: Annotated[int, typer.Option(help="The days that count as now for --rising.")] = 3,
    since: Since = None,
    until: Until = None,
    min_size: MinSize = 1,
    order: OrderOption = None,
    limit: Limit = 50,
    form: FormatOption = "table",
    rename: Annotated[str | None, _edit("NAME", "Give the topic this name.")] = None,
    merge: Annotated[int | None, _edit("OTHER", "Make another topic a part of this one.")] = None,
    reset: Annotated[
        bool, typer.Option("--reset", help="Undo its name and merges.", rich_help_panel=EDITS)
    ] = False,
) -> None:
    """List topics: running stories. With dates, only that period's videos count."""
    topic, words = _id_or_words(asked)
    filters: dict[str, Any] = {"since": since, "until": until, "min_size": min_size, "limit": limit}
    if rename is not None or merge is not None or reset:
        _edit_topic(_named(topic, "topic", "An edit"), rename, merge, reset)
    elif rising:
        if asked or timeline or since:
            raise UsageError("--rising takes no topic, --timeline or --since. Use --days, --until.")
        table = ("topic_id", "event_id", "recent", "expected", "keywords", "title")
        risen = collection(EventEditsApi).rising(days=days, as_of=until, limit=limit)
        print_records(RisingTopic, risen, form, table=table, empty="No topic is rising.")
    elif timeline:
        _print_timeline(
            collection(EventEditsApi).topic_timeline(_named(topic, "topic", "--timeline")), form
        )
    elif topic is not None:
        _print_events(
            collection(EventEditsApi).events(topic=topic, order=order or "earliest", **filters),
            form,
        )
    else:
        listed = collection(EventEditsApi).topics(words, order=order, **filters)
        print_records(Topic, listed, form, table=_topic_cells, empty="No topic matches.")


def _id_or_words(asked: list[str] | None) -> tuple[int | None, str]:
    words = " ".join(asked or ())
    return (int(words), "") if re.fullmatch("[0-9]{1,30}", words) else (None, words)


def _named(number: int | None, kind: str, user: str) -> int:
    if number is None:
        raise UsageError(f"{user} needs the id of one {kind}. `vidmine {kind}s` lists them.")
    return number


def _check_members(event: int, videos: list[str]) -> None:
    for video in videos:
        holder = collection(EventEditsApi).event_of(video)
        if not holder or holder.id != event:
            raise UsageError(f"Video {video} is not in event {event}.")


def _edit_topic(topic: int, name: str | None, other: int | None, reset: bool) -> None:
    if reset:
        if name is not None or other is not None:
            raise UsageError("--reset takes no --rename or --merge.")
        collection(EventEditsApi).reset_topic(topic)
        say(f"The events of topic {topic} are left to the miner again.")
    if name is not None:
        collection(EventEditsApi).rename_topic(topic, name)
        say(f"Renamed topic {topic}.")
    if other is not None:
        collection(EventEditsApi).merge_topics(topic, other)
        say(f"Topic {other} is now a part of topic {topic}.")


def _period(it: Event | Topic) -> dict[str, object]:
    return {"from": it.first_at and it.first_at.date(), "to": it.last_at and it.last_at.date()}


def _print_events(found: Sequence[Event], form: Format, *, first: bool = False) -> None:
    def cells(it: Event) -> dict[str, object]:
        row = {"id": it.id, "topic": it.topic_id, **_period(it), "videos": it.size}
        row |= {"open": not it.frozen, "name": it.name[:TABLE_NAME]}
        if first:
            return row | {"first video": it.first_video_id, "its title": it.first_title}
        return row | {"typical title": it.title}

    print_records(Event, found, form, table=cells, empty="No event matches.")


def _topic_cells(it: Topic) -> dict[str, object]:
    counts = {"events": it.events, "videos": it.size}
    words = {"name": it.name[:TABLE_NAME], "keywords": it.keywords[:TABLE_KEYWORDS]}
    return {"id": it.id, **_period(it), **counts, **words}


def _print_timeline(days: Sequence[Day], form: Format) -> None:
    scale = min(1, LONGEST_BAR / max((day.videos for day in days), default=1))

    def cells(it: Day) -> dict[str, object]:
        return {"day": it.day, "videos": it.videos, "": "█" * max(1, round(scale * it.videos))}

    print_records(Day, days, form, table=cells, empty="None of its videos has a date.")
