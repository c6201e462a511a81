"""Everything that follows from the links of a set of videos, short of what to keep."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from vidmine_db.algorithms.graphs.compilations import (
    CutsAt,
    PartRow,
    borrowed_share,
    find_compilations,
    part_rows,
)
from vidmine_db.algorithms.graphs.overlaps import (
    Containment,
    VideoEdge,
    containment,
    measure_overlaps,
    video_graph,
)
from vidmine_db.algorithms.graphs.passages import boilerplate_links, find_passages, is_boilerplate
from vidmine_db.algorithms.graphs.sequences import Edge, Vertex, sequence_graph
from vidmine_db.algorithms.graphs.spans import Lengths, SpanLink
from vidmine_db.algorithms.graphs.versions import CopyEdge, Version, Versions

MOSTLY_BORROWED = 0.5
"""A video with less in borrowed parts may be a programme with adverts, and no compilation."""


class PassageRow(NamedTuple):
    video_id: int
    id: int
    start_seconds: float
    end_seconds: float
    videos: int
    uses: int
    boilerplate: bool


class Occurrence(NamedTuple):
    video_id: int
    passage_id: int
    start_seconds: float
    end_seconds: float
    boilerplate: bool


@dataclass(frozen=True)
class Analysis:
    """The rows of each table, and what the advice on duplicates must respect."""

    sequences: list[Vertex]
    sequence_edges: list[Edge]
    video_edges: list[VideoEdge]
    containments: list[Containment]
    passages: list[PassageRow]
    occurrences: list[Occurrence]
    compilation_parts: list[PartRow]
    footage_versions: list[Version]
    copy_edges: list[CopyEdge]
    compilations: set[int]

    def tables(self) -> dict[str, Sequence[Any]]:
        return {name: rows for name, rows in vars(self).items() if name != "compilations"}


def analyse(
    links: Sequence[SpanLink],
    lengths: Lengths,
    cuts_at: CutsAt,
    order: Mapping[int, int],
    apart: Iterable[tuple[int, int]] = (),
) -> Analysis:
    """`order` ranks the videos regardless of their ids. Pairs that are `apart` are no versions."""
    overlaps = measure_overlaps(links, lengths)
    compilations = find_compilations(links, lengths, cuts_at)
    borrowers = {
        video
        for video, parts in compilations.items()
        if borrowed_share(parts, lengths) >= MOSTLY_BORROWED
    }
    passages = find_passages(links)
    recurring = {p.id: p for p in passages if is_boilerplate(p, lengths, overlaps, borrowers)}
    boilerplate = boilerplate_links(links, recurring.values(), lengths)
    if boilerplate:
        footage = [link for link in links if link not in boilerplate]
        overlaps = measure_overlaps(footage, lengths)
        compilations = find_compilations(footage, lengths, cuts_at)
    versions = Versions(overlaps, compilations, order, apart)

    summaries, occurrences = [], []
    for passage in passages:
        marked = passage.id in recurring
        videos = {span.video for span in passage.spans}
        uses = len({versions[video] for video in videos})
        # The video that holds least besides is the best place to watch it.
        video, start, end = min(
            passage.spans, key=lambda s: (lengths[s.video] - s.seconds, order[s.video], s.start)
        )
        summaries.append(PassageRow(video, passage.id, start, end, len(videos), uses, marked))
        occurrences += [Occurrence(v, passage.id, s, e, marked) for v, s, e in passage.spans]
    return Analysis(
        *sequence_graph(links, boilerplate),
        video_graph(overlaps),
        containment(overlaps),
        summaries,
        occurrences,
        part_rows(compilations),
        versions.rows(),
        list(versions.copy_edges(lengths)),
        {video for video in overlaps if versions.is_compilation(video)},
    )
