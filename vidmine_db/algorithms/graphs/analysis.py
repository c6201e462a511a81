"""Everything that follows from the links of a set of videos, short of what to keep."""

from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from vidmine_db.algorithms.graphs.compilations import (
    CutsAt,
    borrowed_share,
    find_compilations,
    part_rows,
)
from vidmine_db.algorithms.graphs.overlaps import containment, measure_overlaps, video_graph
from vidmine_db.algorithms.graphs.passages import boilerplate_links, find_passages, is_boilerplate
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
    recurring = {
        n: p for n, p in passages.items() if is_boilerplate(p, lengths, overlaps, borrowers)
    }
    boilerplate = boilerplate_links(links, recurring.values(), lengths)
    if boilerplate:
        footage = [link for link in links if link not in boilerplate]
        overlaps = measure_overlaps(footage, lengths)
        compilations = find_compilations(footage, lengths, cuts_at)
    versions = Versions(overlaps, compilations, order, apart)

    summaries, occurrences = [], []
    for id_, passage in passages.items():
        marked = id_ in recurring
        videos = {span.video for span in passage}
        uses = len({versions[video] for video in videos})
        # The video that holds least besides is the best place to watch it.
        video, start, end = min(
            passage, key=lambda s: (lengths[s.video] - s.seconds, order[s.video], s.start)
        )
        summaries.append((video, id_, start, end, len(videos), uses, marked))
        occurrences += [(v, id_, s, e, marked) for v, s, e in passage]
    sequences, sequence_edges = sequence_graph(links, boilerplate)
    tables: dict[str, list[Row]] = {
        "sequences": sequences,
        "sequence_edges": sequence_edges,
        "video_edges": video_graph(overlaps),
        "containments": containment(overlaps),
        "passages": summaries,
        "occurrences": occurrences,
        "compilation_parts": part_rows(compilations),
        "footage_versions": versions.rows(),
        "copy_edges": list(versions.copy_edges(lengths)),
    }
    return Analysis(tables, {video for video in overlaps if versions.is_compilation(video)})
