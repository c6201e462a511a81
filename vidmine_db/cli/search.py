"""`vidmine search` and `related`."""

from collections.abc import Sequence
from typing import Annotated

import typer

from vidmine_db.api.search import Hit, RelatedVideo
from vidmine_db.cli.program import collection
from vidmine_db.cli.options import Limit, Since, Until, VideoArgument
from vidmine_db.cli.output import Format, FormatOption, print_records, print_rows

commands = typer.Typer()


@commands.command()
def search(
    ctx: typer.Context,
    words: Annotated[list[str], typer.Argument(help="In any language; Chinese needs no spaces.")],
    limit: Limit = 20,
    since: Since = None,
    until: Until = None,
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
    limit: Limit = 20,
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
