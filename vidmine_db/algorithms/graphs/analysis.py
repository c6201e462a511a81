"""Everything that follows from the links of a set of videos, short of what to keep."""

from collections.abc import Mapping, Sequence
from datetime import datetime
from typing import NamedTuple

from vidmine_db.algorithms.graphs.boilerplate import boilerplate_links, find_boilerplate
from vidmine_db.algorithms.graphs.compilations import (
    CutsAt,
    borrowed_share,
    find_compilations,
    part_rows,
)
from vidmine_db.algorithms.graphs.layers import HasBorder, with_layers
from vidmine_db.algorithms.graphs.overlaps import containment, measure_overlaps, video_graph
from vidmine_db.algorithms.graphs.passages import find_passages, index_links
from vidmine_db.algorithms.graphs.provenance import plainest_first, provenance_rows
from vidmine_db.algorithms.graphs.sequences import sequence_graph
from vidmine_db.algorithms.graphs.spans import Lengths, Row, SpanLink
from vidmine_db.algorithms.graphs.versions import Versions

MOSTLY_BORROWED = 0.5
"""A video with less in borrowed parts may be a programme with adverts, and no compilation."""


class Analysis(NamedTuple):
    """The rows of each table by its name, and the videos that are compilations."""

    tables: dict[str, list[Row]]
    compilations: set[int]


def analyse(
    links: Sequence[SpanLink],
    lengths: Lengths,
    cuts_at: CutsAt,
    has_border: HasBorder,
    order: Mapping[int, int],
    apart: Sequence[tuple[int, int]],
    channels: Mapping[int, str],
    dates: Mapping[int, datetime],
) -> Analysis:
    """`order` ranks the videos regardless of their ids. Pairs that are `apart` are kept so.

    `channels` and `dates` hold only those that are known.
    """
    links = with_layers(links, has_border)
    overlaps = measure_overlaps(links, lengths)
    compilations = find_compilations(links, lengths, cuts_at, order)
    borrowers = {
        video
        for video, parts in compilations.items()
        if borrowed_share(parts, lengths) >= MOSTLY_BORROWED
    }
    leading = index_links(links, order)
    passages = find_passages(links, leading, order, apart)
    recurring = find_boilerplate(passages, lengths, overlaps, borrowers, channels)
    boilerplate = boilerplate_links(links, (passages[id_] for id_ in recurring), lengths)
    if boilerplate:
        footage = [link for link in links if link not in boilerplate]
        overlaps = measure_overlaps(footage, lengths)
        compilations = find_compilations(footage, lengths, cuts_at, order)
    versions = Versions(overlaps, compilations, order, apart)

    summaries: list[Row] = []
    occurrences: list[Row] = []
    provenance: list[Row] = []
    for id_, passage in passages.items():
        marked = id_ in recurring
        videos = {span.video for span in passage}
        uses = len({versions[video] for video in videos})
        spans = plainest_first(passage, leading, lengths, order)
        video, start, end, _ = spans[0]
        summaries.append((video, id_, start, end, len(videos), uses, marked))
        occurrences += [(span.video, id_, span.start, span.end, marked) for span in passage]
        if not marked:
            provenance += provenance_rows(id_, spans, leading, dates)
    sequences, sequence_edges = sequence_graph(links, boilerplate)
    tables: dict[str, list[Row]] = {
        "sequences": sequences,
        "sequence_edges": sequence_edges,
        "video_edges": video_graph(overlaps),
        "containments": containment(overlaps),
        "passages": summaries,
        "occurrences": occurrences,
        "provenance": provenance,
        "compilation_parts": part_rows(compilations),
        "footage_versions": versions.rows(),
        "copy_edges": list(versions.copy_edges(lengths)),
    }
    return Analysis(tables, {video for video in overlaps if versions.is_compilation(video)})
