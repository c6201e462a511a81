"""`vidmine copies`, `match` and `rerank`."""

import sys
from collections.abc import Sequence
from io import TextIOWrapper
from os.path import commonpath, dirname, relpath
from pathlib import Path
from typing import Annotated

import typer

from vidmine_db.algorithms.graphs.edits import Edits
from vidmine_db.api.copies import KIND_FROM_A, Link, LinkKind, Ranked, SharedSequence
from vidmine_db.cli.options import read_text
from vidmine_db.cli.output import Format, FormatOption, counted, print_records, say
from vidmine_db.cli.program import app, collection
from vidmine_db.formats.results.times import time_span


@app.command()
def copies(
    video: Annotated[
        str | None, typer.Argument(help="Only this video's links: its id, external id or path.")
    ] = None,
    kind: Annotated[LinkKind | None, typer.Option(help="Only links of this kind.")] = None,
    limit: Annotated[int | None, typer.Option(min=1, help="At most this many.")] = None,
    form: FormatOption = "table",
) -> None:
    """Show which videos share footage, and where."""
    opened = collection()
    if video is None:
        _print_links(opened.links(kind=kind, limit=limit), form)
        return
    wanted = kind and KIND_FROM_A.get(kind, kind)
    shared = [row for row in opened.links_of(video) if wanted in (None, row.kind)]
    _print_shared(shared[:limit], form, "That video has no such link.")


@app.command()
def match(
    file: Annotated[Path, typer.Argument(help="A video file. It is not added.")],
    form: FormatOption = "table",
) -> None:
    """Show what a file shares with the collection, without adding it."""
    opened = collection()
    _print_shared(opened.match(file), form, "It shares no footage with the collection.")
    if not opened.sql("SELECT vidmine.is_mined(NULL)").rows[0][0]:
        say("Some videos are not mined yet, and may have been missed. `vidmine run` mines them.")


@app.command()
def rerank(
    videos: Annotated[
        list[str],
        typer.Argument(help="Ids, external ids or paths, best first; - reads them, one a line."),
    ],
    links: Annotated[bool, typer.Option("--links", help="Show their links instead.")] = False,
    online: Annotated[
        bool | None,
        typer.Option(
            "--online/--stored", help="Mine in memory, or use what is stored, regardless."
        ),
    ] = None,
    bucket_cap: Annotated[
        int | None, typer.Option(help="The most keyframes in a bucket, when mining in memory.")
    ] = None,
    form: FormatOption = "table",
) -> None:
    """Group a list of videos by footage, mined yet or not, and put one of each group first."""
    if videos == ["-"]:
        lines = read_text(TextIOWrapper(sys.stdin.buffer, "utf-8-sig")).splitlines()
        videos = [line.strip() for line in lines if line.strip()]
    result = collection().rerank(videos, online=online, bucket_cap=bucket_cap)
    if links:
        _print_links(result.links, form)
    else:
        print_records(Ranked, result.order, form)
    source = "stored" if result.stored else "mined just now"
    say(
        f"{counted(len(result.order), 'video')} in {counted(len(result.groups), 'group')}; "
        f"{counted(len(result.links), 'link')}, {source}."
    )


def _print_links(links: Sequence[Link], form: Format) -> None:
    names = _short_names([path for link in links for path in (link.path_a, link.path_b)], form)

    def cells(link: Link) -> dict[str, object]:
        a = {"a": names[link.path_a], "in a": time_span(link.start_a, link.end_a)}
        b = {"b": names[link.path_b], "in b": time_span(link.start_b, link.end_b)}
        return {**a, **b, "kind": link.kind, **_likeness(link, link.end_a - link.start_a, "b is")}

    print_records(Link, links, form, table=cells, empty="No links.")


def _print_shared(shared: Sequence[SharedSequence], form: Format, empty: str) -> None:
    names = _short_names([row.other_path for row in shared], form)

    def cells(row: SharedSequence) -> dict[str, object]:
        here, there = (
            time_span(row.start_seconds, row.end_seconds),
            time_span(row.other_start, row.other_end),
        )
        likeness = _likeness(row, row.end_seconds - row.start_seconds, "it is")
        other = {"id": row.other_id, "other": names[row.other_path], "there": there}
        return {"here": here, "kind": row.kind, **other, **likeness}

    print_records(SharedSequence, shared, form, table=cells, empty=empty)


def _short_names(paths: Sequence[str | None], form: Format) -> dict[str | None, str]:
    """For a table, leave out the folder that all the paths share, and say which that is."""
    if form != "table" or not paths:
        return {}
    known = {path for path in paths if path}
    folder = commonpath([dirname(path) for path in known] or ["/"])
    say(f"Files are in {folder}")
    return {None: "", **{path: relpath(path, folder) for path in known}}


def _likeness(link: Link | SharedSequence, seconds: float, heading: str) -> dict[str, str]:
    similarity = "verdict" if link.mean_similarity is None else f"{link.mean_similarity:.2f}"
    changes = Edits(link.speed, link.mirrored, link.angle).words(seconds)
    return {"similarity": similarity, heading: ", ".join(changes)}
