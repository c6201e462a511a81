"""The three graphs. The page comes at once, and its script then asks for the drawing."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import asdict
from itertools import groupby
from typing import Annotated, Any

from fastapi import APIRouter, Query, Request, Response
from fastapi.responses import JSONResponse

from vidmine_db.algorithms.graphs.components import Components
from vidmine_db.api.collection import Collection
from vidmine_db.api.graphs import Edge, GraphKind, Vertex
from vidmine_db.db import queries
from vidmine_db.formats.results.export import one_line
from vidmine_db.web.filters import MOST_RESULTS, AnyId, Filtered
from vidmine_db.web.layout import Pair, lay_out
from vidmine_db.web.render import address, clock, render
from vidmine_db.web.rows import Page, PageNumber, Row, page_of, rows
from vidmine_db.web.site import Here

COMPONENTS = 20  # A page of the whole collection's graph.
MOST_VERTICES = 1000
"""Of a drawing. The time to lay one out grows with the square of its largest component."""

ENDS = ("source", "video_a"), ("target", "video_b")

router = APIRouter()


@router.get("/graph")
def graph(
    request: Request,
    site: Here,
    filters: Filtered,
    kind: GraphKind = "videos",
    video: AnyId = None,
    page: PageNumber = 1,
) -> Response:
    found: Page[Row] = Page([], page, more=False)
    if not filters.query and video is None:
        with site.reading() as db:
            found = page_of(db, "graphs.components", page, COMPONENTS, sql=_edges(kind))
    return render(request, "graph.html", kind=kind, filters=filters, video=video, page=found)


@router.get("/graph.json")
def drawing(
    site: Here,
    filters: Filtered,
    kind: GraphKind = "videos",
    video: AnyId = None,
    page: PageNumber = 1,
    aspect: Annotated[float, Query(ge=0.1, le=10)] = 1.4,
) -> Response:
    """The graph of a query's results, of what a video is connected to, or of the collection."""
    with site.reading() as db:
        if filters.query:
            results = rows(db, "search.found", **asdict(filters), most=MOST_RESULTS)
            found = db.graph(kind, [result["video_id"] for result in results])
            pairs = [(edge.source, edge.target) for edge in found.edges]
            kept = set(nearest(pairs, MOST_VERTICES))
        else:
            ends = _component_edges(db, kind, video, page)
            pairs = [(it["source"], it["target"]) for it in ends]
            video_of = {it[end]: it[owner] for it in ends for end, owner in ENDS}
            first = [vertex for vertex, owner in video_of.items() if owner == video]
            kept = set(nearest(pairs, MOST_VERTICES, first))
            found = db.graph(kind, {video_of[vertex] for vertex in kept})
        vertices = [vertex for vertex in found.vertices if vertex.id in kept]
        edges = [edge for edge in found.edges if edge.source in kept and edge.target in kept]
        pictures = _pictures(db, vertices, edges)
    left_out = len({end for pair in pairs for end in pair}) - len(vertices)
    return JSONResponse(_drawn(vertices, edges, pictures, aspect) | {"left_out": left_out})


def nearest(pairs: Iterable[Pair], most: int, first: Iterable[int] = ()) -> list[int]:
    """At most `most` vertices. Only the largest components lose any, and they lose the farthest.

    A component is walked breadth first, from a vertex of `first` or else its best connected one.
    """
    neighbours = defaultdict(list)
    for a, b in pairs:
        neighbours[a].append(b)
        neighbours[b].append(a)
    ranks: dict[int, int] = {}
    for start in [*first, *sorted(neighbours, key=lambda it: (-len(neighbours[it]), it))]:
        queue, before = [start], len(ranks)
        for vertex in queue:
            if vertex not in ranks:
                ranks[vertex] = len(ranks) - before
                queue += neighbours[vertex]
    return sorted(ranks, key=ranks.__getitem__)[:most]


def _edges(kind: GraphKind) -> dict[str, str]:
    return {"edges": queries("graphs_views")[f"{kind}_edges"]}


def _component_edges(db: Collection, kind: GraphKind, video: int | None, page: int) -> list[Row]:
    """The edges of the components that a video is in, or else of a page of all components."""
    if video is None:
        found = page_of(db, "graphs.components", page, COMPONENTS, sql=_edges(kind)).rows
    else:
        found = rows(db, "graphs.component_of", _edges(kind), id=video)
    return rows(
        db, "graphs.component_edges", _edges(kind), ids=[it["component_id"] for it in found]
    )


def _pictures(db: Collection, vertices: list[Vertex], edges: list[Edge]) -> dict[int, str]:
    """A picture from within each vertex.

    A short sequence of a long video may hold no stored picture. A neighbour's shows the same
    footage, which its own video's nearest picture would not.
    """
    stored = rows(db, "videos.picture_times", ids=list({vertex.video_id for vertex in vertices}))
    times = {
        id_: [it["seconds"] for it in group]
        for id_, group in groupby(stored, lambda it: it["video_id"])
    }
    nearby, within = {}, {}
    for vertex in vertices:
        middle = (vertex.start + vertex.end) / 2
        nearby[vertex.id] = address(f"/media/{vertex.video_id}/picture", at=round(middle, 1))
        if any(vertex.start <= at <= vertex.end for at in times.get(vertex.video_id, ())):
            within[vertex.id] = nearby[vertex.id]
    borrowed = {
        taker: within[giver]
        for edge in sorted(edges, key=lambda edge: edge.seconds)
        for taker, giver in ((edge.source, edge.target), (edge.target, edge.source))
        if giver in within
    }
    return nearby | borrowed | within


def _drawn(
    vertices: list[Vertex], edges: list[Edge], pictures: dict[int, str], aspect: float
) -> dict[str, Any]:
    pairs = [(edge.source, edge.target) for edge in edges]
    components, members = Components(pairs), defaultdict(list)
    for vertex in vertices:
        members[components[vertex.id]].append(vertex.id)
    layout = lay_out(list(members.values()), pairs, aspect)
    place = {vertex.id: index for index, vertex in enumerate(vertices)}
    return {
        "frames": layout.frames,
        "vertices": [
            {
                "x": round(layout.points[vertex.id].real, 3),
                "y": round(layout.points[vertex.id].imag, 3),
                "video": vertex.video_id,
                "title": one_line(vertex.title),
                "start": round(vertex.start, 2),
                "span": f"{clock(vertex.start)}–{clock(vertex.end)}",
                "picture": pictures[vertex.id],
                "boilerplate": vertex.boilerplate,
            }
            for vertex in vertices
        ],
        "edges": [
            [place[edge.source], place[edge.target], round(edge.seconds, 1), edge.boilerplate]
            for edge in edges
        ],
    }
