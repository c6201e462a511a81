"""`vidmine copies` and `rerank`."""

import sys
from collections.abc import Sequence
from io import TextIOWrapper
from typing import Annotated

import typer

from vidmine_db.algorithms.graphs.edits import Edits
from vidmine_db.api.copies import KIND_FROM_A, Link, LinkKind, Ranked, SharedSequence
from vidmine_db.api.sound import SoundApi
from vidmine_db.cli.options import read_text
from vidmine_db.cli.output import Format, FormatOption, print_records, say, short_names, show
from vidmine_db.cli.program import app, collection
from vidmine_db.cli.sound import (
    ALONE,
    print_shared_sound,
    print_sound_alone,
    print_sound_links,
    sound_column,
)
from vidmine_db.phrases import counted, time_span

SoundOnly = Annotated[bool, typer.Option("--sound", help="Show shared sound, not shared pictures.")]


@app.command()
def copies(
    video: Annotated[
        str | None, typer.Argument(help="Only this video's links: its id, external id or path.")
    ] = None,
    kind: Annotated[LinkKind | None, typer.Option(help="Only links of this kind.")] = None,
    limit: Annotated[int | None, typer.Option(min=1, help="At most this many.")] = None,
    sound: SoundOnly = False,
    form: FormatOption = "table",
) -> None:
    """Show which videos share footage or sound, and where."""
    opened = collection(SoundApi)
    if video is not None:
        _copies_of(opened, video, kind and KIND_FROM_A.get(kind, kind), limit, sound, form)
    elif sound:
        print_sound_links(opened.sound_links(kind=kind, limit=limit), form)
    else:
        links = opened.links(kind=kind, limit=limit)
        _print_links(links, form, opened.link_sounds(links) if form == "table" else [])
        if form == "table" and (alone := opened.sound_links(kind=kind, limit=limit, alone=True)):
            show()
            show(ALONE)
            print_sound_links(alone, form)


def _copies_of(
    opened: SoundApi, video: str, kind: str | None, limit: int | None, sound: bool, form: Format
) -> None:
    heard = [row for row in opened.sound_links_of(video) if kind in (None, row.kind)]
    if sound:
        print_shared_sound(heard[:limit], form)
        return
    shared = [row for row in opened.links_of(video) if kind in (None, row.kind)][:limit]
    print_shared(shared, form, "That video has no such link.", opened.link_sounds(shared))
    print_sound_alone(heard, form, limit)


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
    result = collection(SoundApi).rerank(videos, online=online, bucket_cap=bucket_cap)
    if links:
        _print_links(result.links, form)
    else:
        print_records(Ranked, result.order, form)
    source = "stored" if result.stored else "mined just now"
    say(
        f"{counted(len(result.order), 'video')} in {counted(len(result.groups), 'group')}; "
        f"{counted(len(result.links), 'link')}, {source}."
    )


def _print_links(links: Sequence[Link], form: Format, sounds: Sequence[str | None] = ()) -> None:
    names = short_names([path for link in links for path in (link.path_a, link.path_b)], form)

    def cells(link: Link) -> dict[str, object]:
        a = {"a": names[link.path_a], "in a": time_span(link.start_a, link.end_a)}
        b = {"b": names[link.path_b], "in b": time_span(link.start_b, link.end_b)}
        return {**a, **b, "kind": link.kind, **likeness_of(link, link.end_a - link.start_a, "b is")}

    print_records(Link, links, form, table=cells, empty="No links.", also=sound_column(sounds))


def print_shared(
    shared: Sequence[SharedSequence], form: Format, empty: str, sounds: Sequence[str | None] = ()
) -> None:
    names = short_names([row.other_path for row in shared], form)

    def cells(row: SharedSequence) -> dict[str, object]:
        here, there = (
            time_span(row.start_seconds, row.end_seconds),
            time_span(row.other_start, row.other_end),
        )
        likeness = likeness_of(row, row.end_seconds - row.start_seconds, "it is")
        other = {"id": row.other_id, "other": names[row.other_path], "there": there}
        return {"here": here, "kind": row.kind, **other, **likeness}

    print_records(SharedSequence, shared, form, table=cells, empty=empty, also=sound_column(sounds))


def likeness_of(link: Link | SharedSequence, seconds: float, heading: str) -> dict[str, str]:
    similarity = "verdict" if link.mean_similarity is None else f"{link.mean_similarity:.2f}"
    changes = Edits(link.speed, link.mirrored, link.angle).words(seconds)
    return {"similarity": similarity, heading: ", ".join(changes)}
