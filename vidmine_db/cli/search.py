"""`vidmine search` and `related`."""

from typing import Annotated

import typer

from vidmine_db.api.search import Hit, RelatedVideo
from vidmine_db.cli.options import Limit, Since, Until, VideoArgument
from vidmine_db.cli.output import FormatOption, print_records
from vidmine_db.cli.program import app, collection


@app.command()
def search(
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
    form: FormatOption = "table",
) -> None:
    """Find videos by their own keywords and by those of their neighbours and copies."""
    hits = collection().search(
        " ".join(words),
        limit,
        since=since,
        until=until,
        distinct_footage=distinct,
        enriched=not original,
    )
    dated = any(hit.published_at for hit in hits)

    def cells(hit: Hit) -> dict[str, object]:
        matched = [f"+{it}" if it in hit.added_keywords else it for it in hit.matched_keywords]
        return {
            "video_id": hit.video_id,
            "score": round(hit.score, 2),
            **({"published": hit.published_at and hit.published_at.date()} if dated else {}),
            **({"versions": hit.versions} if distinct else {}),
            "title": hit.title,
            "matched (+added)": matched,
        }

    print_records(Hit, hits, form, table=cells, empty="No video matches.")


@app.command()
def related(
    video: VideoArgument,
    limit: Limit = 20,
    form: FormatOption = "table",
) -> None:
    """List videos on the same subject as this one."""
    found = collection().related(video, limit)
    table = ["video_id", "score", "title", "shared_keywords"]
    print_records(RelatedVideo, found, form, table=table, empty="No video is related to it.")
