"""`vidmine search`, `related`, `keywords` and `dictionary`."""

from collections.abc import Sequence
from datetime import datetime
from pathlib import Path
from typing import Annotated

import typer

from vidmine_db.api.keywords import DictionaryEntry, Hit, Keyword, RelatedVideo
from vidmine_db.cli.context import collection
from vidmine_db.cli.output import Format, FormatOption, counted, print_records, print_rows, say
from vidmine_db.errors import UsageError

commands = typer.Typer()

VideoArgument = Annotated[str, typer.Argument(help="An id, an external id or a path.")]
LimitOption = Annotated[int, typer.Option("--limit", "-n", min=0, help="The most videos to show.")]


def parse_time(text: str) -> datetime:
    """Read the value of a date option."""
    try:
        return datetime.fromisoformat(text)
    except ValueError:
        raise typer.BadParameter(f"Write 2024-05-31 or 2024-05-31T18:00, not {text!r}.") from None


@commands.command()
def search(
    ctx: typer.Context,
    words: Annotated[list[str], typer.Argument(help="In any language; Chinese needs no spaces.")],
    limit: LimitOption = 20,
    since: Annotated[
        datetime | None,
        typer.Option(parser=parse_time, metavar="DATE", help="From this time, in UTC."),
    ] = None,
    until: Annotated[
        datetime | None, typer.Option(parser=parse_time, metavar="DATE", help="Before this time.")
    ] = None,
    distinct: Annotated[
        bool, typer.Option("--distinct", help="One video for each piece of footage.")
    ] = False,
    original: Annotated[
        bool, typer.Option("--original", help="Only titles and tags, without added keywords.")
    ] = False,
    form: FormatOption = Format.TABLE,
) -> None:
    """Find videos by their own keywords and by those of their neighbours and copies."""
    hits = collection(ctx).search(
        " ".join(words),
        limit,
        since=since,
        until=until,
        distinct_footage=distinct,
        enriched=not original,
    )
    if form is not Format.TABLE or not hits:
        print_records(Hit, hits, form, empty="No video matches.")
        return
    columns: dict[str, Sequence[object]] = {
        "video_id": [hit.video_id for hit in hits],
        "score": [round(hit.score, 2) for hit in hits],
        "published": [hit.published_at and hit.published_at.date() for hit in hits],
        "versions": [hit.versions for hit in hits] if distinct else [],
        "title": [hit.title for hit in hits],
        "matched (+added)": [
            [f"+{word}" if word in hit.added_keywords else word for word in hit.matched_keywords]
            for hit in hits
        ],
    }
    shown = {name: cells for name, cells in columns.items() if any(c is not None for c in cells)}
    print_rows(list(shown), list(zip(*shown.values(), strict=True)), form)


@commands.command()
def related(
    ctx: typer.Context,
    video: VideoArgument,
    limit: LimitOption = 20,
    form: FormatOption = Format.TABLE,
) -> None:
    """List videos on the same subject as this one."""
    print_records(
        RelatedVideo,
        collection(ctx).related(video, limit),
        form,
        brief=["video_id", "score", "title", "shared_keywords"],
        empty="No video is related to it.",
    )


@commands.command()
def keywords(ctx: typer.Context, video: VideoArgument, form: FormatOption = Format.TABLE) -> None:
    """Show a video's keywords, where the added ones came from, and its noisy tags."""
    opened = collection(ctx)
    found = opened.keywords(video)
    found += [Keyword(noise.tag, 0.0, "noise", None, [], []) for noise in opened.noisy_tags(video)]
    if form is not Format.TABLE or not found:
        print_records(Keyword, found, form, empty="It has no keywords.")
        return
    rows = [
        [word.keyword, round(word.weight, 2), word.origin, _sources(word) or word.entity]
        for word in found
    ]
    print_rows(["keyword", "weight", "origin", "note"], rows, form)


def _sources(word: Keyword) -> str:
    if not word.source_ids:
        return ""
    others = len(word.source_ids) - 1
    nearest = f"from {word.source_ids[0]} ({word.source_titles[0][:60]})"
    return f"{nearest} and {others} more" if others else nearest


@commands.command()
def dictionary(
    ctx: typer.Context,
    entries: Annotated[
        list[str] | None, typer.Argument(help="Names or phrases to keep whole.")
    ] = None,
    file: Annotated[
        Path | None,
        typer.Option(exists=True, help="Read entries from a UTF-8 file, one on each line."),
    ] = None,
    stop: Annotated[bool, typer.Option("--stop", help="Drop these words instead.")] = False,
    remove: Annotated[bool, typer.Option("--remove", help="Take these entries out.")] = False,
    form: FormatOption = Format.TABLE,
) -> None:
    """Show or change your own dictionary and stop list."""
    given = list(entries or [])
    if file:
        try:
            given += file.read_text(encoding="utf-8-sig").splitlines()
        except UnicodeDecodeError:
            raise UsageError(f"{file} is not UTF-8. Save it as UTF-8 and try again.") from None
    if not (given or file):
        if stop or remove:
            raise UsageError("Name some words, or a --file of them.")
        listed = collection(ctx).dictionary()
        print_records(DictionaryEntry, listed, form, empty="The dictionary is empty.")
        return
    opened = collection(ctx, create=True)
    if remove:
        changed = opened.remove_from_dictionary(given)
    else:
        changed = opened.add_to_dictionary(given, stop=stop)
    done = f"{'Removed' if remove else 'Added'} {counted(changed, 'entry', 'entries')}."
    say(f"{done} `vidmine run` reads all titles and tags again." if changed else done)
