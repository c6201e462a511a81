"""`vidmine copies`, `match` and `rerank`."""

import sys
from collections.abc import Sequence
from enum import StrEnum
from os.path import commonpath, dirname, relpath
from pathlib import Path
from typing import Annotated

import typer

from vidmine_db.api.copies import Link, Ranked, SharedSequence
from vidmine_db.cli.program import collection
from vidmine_db.cli.output import Format, FormatOption, counted, print_records, print_rows, say
from vidmine_db.errors import UsageError

commands = typer.Typer()


class Kind(StrEnum):
    """How much of its two videos a link covers."""

    IDENTICAL = "identical"
    WHOLE = "whole"
    A_IN_B = "a_in_b"
    B_IN_A = "b_in_a"
    PARTIAL = "partial"


@commands.command()
def copies(
    ctx: typer.Context,
    video: Annotated[
        str | None, typer.Argument(help="Only this video's links: its id, external id or path.")
    ] = None,
    kind: Annotated[Kind | None, typer.Option(help="Only links of this kind.")] = None,
    limit: Annotated[int | None, typer.Option(min=1, help="At most this many.")] = None,
    form: FormatOption = Format.TABLE,
) -> None:
    """Show which videos share footage, and where."""
    opened = collection(ctx)
    if video is None:
        _print_links(opened.links(kind=kind and kind.value, limit=limit), form)
        return
    wanted = {Kind.A_IN_B: "inside", Kind.B_IN_A: "contains"}.get(kind, kind) if kind else None
    shared = [row for row in opened.links_of(video) if wanted in (None, row.kind)]
    _print_shared(shared[:limit], form, "That video has no such link.")


@commands.command()
def match(
    ctx: typer.Context,
    file: Annotated[Path, typer.Argument(help="A video file. It is not added.")],
    form: FormatOption = Format.TABLE,
) -> None:
    """Show what a file shares with the collection, without adding it."""
    opened = collection(ctx)
    _print_shared(opened.match(file), form, "It shares no footage with the collection.")
    if not opened.sql("SELECT vidmine.is_mined(NULL)").rows[0][0]:
        say("Some videos are not mined yet, and may have been missed. `vidmine run` mines them.")


@commands.command()
def rerank(
    ctx: typer.Context,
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
    form: FormatOption = Format.TABLE,
) -> None:
    """Group a list of videos by footage, mined yet or not, and put one of each group first."""
    if videos == ["-"]:
        try:
            lines = sys.stdin.buffer.read().decode("utf-8-sig").splitlines()
        except UnicodeDecodeError:
            raise UsageError("The list of videos is not UTF-8. Save it as that.") from None
        videos = [line.strip() for line in lines if line.strip()]
    result = collection(ctx).rerank(videos, online=online, bucket_cap=bucket_cap)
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
    empty = "No links."
    if form is not Format.TABLE or not links:
        print_records(Link, links, form, empty=empty)
        return
    names = _short_names([path for link in links for path in (link.path_a, link.path_b)])
    rows = [
        (
            *(names[link.path_a], _span(link.start_a, link.end_a)),
            *(names[link.path_b], _span(link.start_b, link.end_b)),
            *(link.kind, _similarity(link), _changes(link)),
        )
        for link in links
    ]
    print_rows(["a", "in a", "b", "in b", "kind", "similarity", "b is"], rows, form)


def _print_shared(shared: Sequence[SharedSequence], form: Format, empty: str) -> None:
    if form is not Format.TABLE or not shared:
        print_records(SharedSequence, shared, form, empty=empty)
        return
    names = _short_names([row.other_path for row in shared])
    rows = [
        (
            *(_span(row.start_seconds, row.end_seconds), row.kind, row.other_id),
            *(names[row.other_path], _span(row.other_start, row.other_end)),
            *(_similarity(row), _changes(row)),
        )
        for row in shared
    ]
    print_rows(["here", "kind", "id", "other", "there", "similarity", "it is"], rows, form)


def _short_names(paths: Sequence[str | None]) -> dict[str | None, str]:
    """Leave out the folder that all the paths share, and say which that is."""
    known = {path for path in paths if path}
    folder = commonpath([dirname(path) for path in known] or ["/"])
    say(f"Files are in {folder}")
    return {None: "", **{path: relpath(path, folder) for path in known}}


def _span(start: float, end: float) -> str:
    return f"{_time_code(start)}-{_time_code(end)}"


def _time_code(seconds: float) -> str:
    minutes, tenths = divmod(round(seconds * 10), 600)
    leading = f"{minutes // 60}:{minutes % 60:02}" if minutes >= 60 else minutes
    return f"{leading}:{tenths / 10:04.1f}"


def _similarity(link: Link | SharedSequence) -> str:
    return "verdict" if link.mean_similarity is None else f"{link.mean_similarity:.2f}"


def _changes(link: Link | SharedSequence) -> str:
    changes = ["mirrored"] * link.mirrored + [f"turned {90 * link.turns}°"] * bool(link.turns)
    # A smaller change of speed is within the error of a short link's time codes.
    return ", ".join(changes + [f"at {link.speed:.2f}× speed"] * (abs(link.speed - 1) >= 0.05))
