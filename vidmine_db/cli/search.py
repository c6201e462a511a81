"""`vidmine search`, `timeline` and `related`, and the synonyms of `dictionary --same`."""

import re
from typing import Annotated, Any

import typer
from typer.core import TyperCommand

from vidmine_db.api.search import Hit, MatchDay, Moment, Reason, RelatedVideo, SearchApi, corrected
from vidmine_db.cli.options import Limit, Since, Until, VideoArgument
from vidmine_db.cli.output import Format, FormatOption, print_records, print_rows, say
from vidmine_db.cli.program import app, collection
from vidmine_db.errors import UsageError
from vidmine_db.phrases import counted

Words = Annotated[
    list[str],
    typer.Argument(
        help="In any language. Also '\"a phrase\"', -word, OR, channel:NAME and category:NAME."
    ),
]


class QueryCommand(TyperCommand):
    """A command in whose arguments `-word` is an excluded word, and no option."""

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        excluded = re.compile(r"-(?!-|n\d*$)").match
        return super().parse_args(ctx, [f" {it}" if excluded(it) else it for it in args])


def _query(words: list[str]) -> str:
    """Join the arguments. The shell took the quotes off channel:"BBC News", so put them back."""
    named = re.compile(r'^( ?-?(?:channel|category):)([^":]* [^":]*)$')
    return " ".join(named.sub(r'\1"\2"', it) if len(words) > 1 else it for it in words).strip()


@app.command(cls=QueryCommand)
def search(
    words: Words,
    limit: Limit = 20,
    since: Since = None,
    until: Until = None,
    distinct: Annotated[
        bool, typer.Option("--distinct", help="One video for each piece of footage.")
    ] = False,
    original: Annotated[
        bool, typer.Option("--original", help="Only titles and tags, without added keywords.")
    ] = False,
    subtitles: Annotated[
        bool, typer.Option("--subtitles", help="List the moments when the words are said.")
    ] = False,
    form: FormatOption = "table",
) -> None:
    """Find videos by their texts and their copies, in English and Chinese.

    Translations come from CC-CEDICT (MDBG, CC BY-SA 4.0).
    """
    if subtitles and (since or until or distinct or original):
        raise UsageError("--subtitles takes no dates, --distinct or --original.")
    opened, query = collection(SearchApi), _query(words)
    if subtitles:
        moments = opened.search_subtitles(query, limit)
        print_records(Moment, moments, form, empty="No line of subtitles matches.")
    else:
        scope: dict[str, Any] = {"since": since, "until": until}
        scope |= {"distinct_footage": distinct, "enriched": not original}
        hits = opened.search(query, limit, **scope)
        _print_hits(hits, form, distinct)
        if len(hits) == limit and hits and hits[-1].score > 1 and form == "table":
            matches = opened.count_matches(query, **scope)
            say(f"{counted(matches, 'full match', 'full matches')} in all.")
    _name_unknown_words(opened, query)


def _print_hits(hits: list[Hit], form: Format, with_versions: bool) -> None:
    dated = any(hit.published_at for hit in hits)

    def cells(hit: Hit) -> dict[str, object]:
        return {
            "video_id": hit.video_id,
            "score": round(hit.score, 2),
            **({"published": hit.published_at and hit.published_at.date()} if dated else {}),
            **({"versions": hit.versions} if with_versions else {}),
            "title": hit.title,
            "matched (+added)": [_worded(reason) for reason in hit.reasons],
        }

    print_records(Hit, hits, form, table=cells, empty="No video matches.")


def _worded(reason: Reason) -> str:
    added = reason["field"] in ("copy", "neighbour")
    notes = [] if added or reason["field"] == "title" else [reason["field"]]
    notes += [f"translates {reason['translates']}"] if reason["translates"] else []
    return "+" * added + reason["word"] + (f" ({', '.join(notes)})" if notes else "")


def _name_unknown_words(opened: SearchApi, query: str) -> None:
    if unknown := opened.suggest(query):
        say(f"Left out: {', '.join(dict.fromkeys(it.word for it in unknown))}")
    if mended := corrected(query, unknown):
        say(f"Did you mean: {mended}")


@app.command(cls=QueryCommand)
def timeline(words: Words, form: FormatOption = "table") -> None:
    """Count the videos that hold all the words, day by day."""
    opened, query = collection(SearchApi), _query(words)
    print_records(MatchDay, opened.timeline(query), form, empty="No video matches.")
    _name_unknown_words(opened, query)


def synonyms(entries: list[str], remove: bool, form: Format) -> None:
    """Make some entries synonyms, or take them out of their groups. With none, list the groups."""
    if remove and not entries:
        raise UsageError("Name the synonyms to remove.")
    if remove:
        say(f"Removed {counted(collection(SearchApi).remove_synonyms(entries), 'synonym')}.")
    elif entries:
        collection(SearchApi, create=True).add_synonyms(entries)
        say("A search for any of them now finds the others.")
    else:
        groups = [[group] for group in collection(SearchApi).synonyms()]
        print_rows(["entries"], groups, form, empty="There are no synonyms.")


@app.command()
def related(
    video: VideoArgument,
    limit: Limit = 20,
    form: FormatOption = "table",
) -> None:
    """List videos on the same subject as this one."""
    found = collection(SearchApi).related(video, limit)
    table = ["video_id", "score", "title", "shared_keywords"]
    print_records(RelatedVideo, found, form, table=table, empty="No video is related to it.")
