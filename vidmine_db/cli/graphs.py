"""`vidmine verdict`, `graph`, `compilations`, `reused` and `provenance`."""

import sys
from typing import Annotated, Literal

import typer

from vidmine_db.api.graphs import (
    CompilationPart,
    GraphKind,
    GraphsApi,
    ReusedSequence,
    Showing,
    Verdict,
)
from vidmine_db.cli.options import Limit, VideoArgument
from vidmine_db.cli.output import FormatOption, print_records, print_rows, say
from vidmine_db.cli.program import app, collection
from vidmine_db.phrases import counted, roughly, time_span
from vidmine_db.waiting import writing

SEQUENCES_A_TABLE = 20
GraphFormat = Literal["graphml", "json", "csv", "table"]


@app.command()
def verdict(
    a: VideoArgument,
    b: Annotated[str, typer.Argument(help="The other video.")],
    verdict: Annotated[Verdict, typer.Argument(help="Whether they show the same footage.")],
) -> None:
    """Overrule the miner on two videos, in every view and for good."""
    collection(GraphsApi).verdict(a, b, verdict)
    say("The pair is left to the miner." if verdict == "undo" else f"Recorded as {verdict}.")


@app.command()
def graph(
    videos: Annotated[
        list[str] | None, typer.Argument(help="Only the part between these videos.")
    ] = None,
    kind: Annotated[GraphKind, typer.Option(help="Which graph.")] = "videos",
    around: Annotated[
        bool, typer.Option("--around", help="Take the whole components of the videos.")
    ] = False,
    form: Annotated[
        GraphFormat, typer.Option("--format", help="A table or CSV has the edges alone.")
    ] = "graphml",
) -> None:
    """Export the graph between videos, between sequences, or of videos contained in others."""
    from vidmine_db.formats.results import graph_files as formats

    found = collection(GraphsApi).graph(
        kind, videos or None, around=around or len(videos or ()) == 1
    )
    rows = [vars(it) for it in found.vertices], [vars(it) for it in found.edges]
    if form in ("graphml", "json"):
        write = formats.write_json if form == "json" else formats.write_graphml
        with writing():
            write(*rows, sys.stdout, kind=kind, directed=found.directed)
    else:
        ends = {vertex.id: vertex for vertex in found.vertices}
        columns = ["component_id", "source", "target", "seconds", "source_title", "target_title"]
        edges = [
            [a.component_id, a.id, b.id, seconds, a.title, b.title]
            for a, b, seconds in ((ends[e.source], ends[e.target], e.seconds) for e in found.edges)
        ]
        print_rows(columns, sorted(edges), form)
    components = counted(len({vertex.component_id for vertex in found.vertices}), "component")
    vertices = counted(len(found.vertices), "vertex", "vertices")
    say(f"{vertices} and {counted(len(found.edges), 'edge')} in {components}.")


@app.command()
def compilations(
    video: Annotated[str | None, typer.Argument(help="A compilation, or a part of some.")] = None,
    form: FormatOption = "table",
) -> None:
    """Show compilations and what they are made of."""
    parts = collection(GraphsApi).compilations(video)
    table = ["compilation_id", "compilation", "start_seconds", "end_seconds", "video_id", "title"]
    print_records(CompilationPart, parts, form, table=table, empty="No compilation was found.")


@app.command()
def reused(
    boilerplate: Annotated[
        bool, typer.Option("--boilerplate", help="Show openings, idents and adverts instead.")
    ] = False,
    limit: Limit = 20,
    form: FormatOption = "table",
) -> None:
    """Show the sequences that most videos use."""
    found = collection(GraphsApi).reused_sequences(limit, boilerplate=boilerplate)
    table = ["uses", "videos", "video_id", "start_seconds", "end_seconds", "title"]
    print_records(ReusedSequence, found, form, table=table, empty="No such sequence was found.")


@app.command()
def provenance(
    video: Annotated[str | None, typer.Argument(help="Only the sequences of this video.")] = None,
    limit: Annotated[
        int | None,
        typer.Option(
            "--limit",
            "-n",
            min=0,
            help="The most sequences to list.",
            show_default=f"{SEQUENCES_A_TABLE} in a table, otherwise all",
        ),
    ] = None,
    form: FormatOption = "table",
) -> None:
    """Show who was first with each shared sequence, and every later upload of it."""
    if limit is None and form == "table":
        limit = SEQUENCES_A_TABLE
    found = collection(GraphsApi).provenance(video, max_sequences=limit)
    print_records(Showing, found, form, table=_history, empty="No shared sequence was found.")
    if undated := {row.video_id for row in found if not row.published_at}:
        say(f"{counted(len(undated), 'video')} without a date could be earlier.")
    if limit and len({row.passage_id for row in found}) == limit:
        say("There may be more sequences. --limit lists them.")


def _history(row: Showing) -> dict[str, object]:
    if row.delay is None:
        delay = "unknown"
    elif row.delay:
        delay = f"+{roughly(row.delay)}"
    else:
        delay = "first" if row.video_id == row.first_video_id else "same time"
    return {
        "sequence": row.passage_id,
        "published": row.published_at,
        "delay": delay,
        "channel": row.channel,
        "id": row.video_id,
        "title": row.title,
        "where": time_span(row.start_seconds, row.end_seconds),
        "edits": row.edits,
    }
