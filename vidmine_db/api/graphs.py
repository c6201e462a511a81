"""Graphs, compilations, reused sequences and who showed them first, and verdicts."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from typing import Literal, get_args

from vidmine_db import arguments
from vidmine_db.algorithms.graphs.components import Components
from vidmine_db.api.session import Session, VideoRef
from vidmine_db.db import queries
from vidmine_db.errors import UsageError
from vidmine_db.waiting import waiting

GraphKind = Literal["sequences", "videos", "containment"]
Verdict = Literal["same", "different", "undo"]


@dataclass(frozen=True)
class Vertex:
    """A sequence, or a whole video, whose `id` is then the video's."""

    id: int
    video_id: int
    title: str
    path: str | None
    start: float
    end: float
    component_id: int
    boilerplate: bool


@dataclass(frozen=True)
class Edge:
    """Shared footage. In the containment graph, all of `source` is in `target`."""

    source: int
    target: int
    seconds: float
    boilerplate: bool


@dataclass(frozen=True)
class Graph:
    """Vertices in order of component, and the edges between them."""

    kind: GraphKind
    vertices: tuple[Vertex, ...]
    edges: tuple[Edge, ...]

    @property
    def directed(self) -> bool:
        return self.kind == "containment"


@dataclass(frozen=True)
class CompilationPart:
    """A part of a compilation, and a video that shows it."""

    compilation_id: int
    compilation: str
    position: int
    start_seconds: float
    end_seconds: float
    video_id: int
    title: str
    part_start: float
    part_end: float


@dataclass(frozen=True)
class ReusedSequence:
    """A row of `vidmine.reused_sequences`, with the title of the video to watch it in."""

    passage_id: int
    uses: int
    videos: int
    seconds: float
    boilerplate: bool
    video_id: int
    title: str
    start_seconds: float
    end_seconds: float


@dataclass(frozen=True)
class Showing:
    """One video that shows a shared sequence: a row of `vidmine.provenance`."""

    passage_id: int
    rank: int | None
    """1 for the earliest known upload. This and `delay` are None for a video without a date."""
    video_id: int
    title: str
    channel: str | None
    published_at: datetime | None
    delay: timedelta | None
    start_seconds: float
    end_seconds: float
    edits: str
    """How it differs from the first, in words."""
    speed: float
    mirrored: bool
    angle: float
    first_video_id: int | None
    first_channel: str | None
    first_published_at: datetime | None
    provisional: bool
    """Whether a video that is only skimmed is older than the first."""


class GraphsApi(Session):
    """What follows from the links."""

    @waiting()
    def graph(
        self,
        kind: GraphKind = "videos",
        videos: VideoRef | Iterable[VideoRef] | None = None,
        *,
        around: bool = False,
    ) -> Graph:
        """One of the three graphs, without the vertices that have no edge.

        Given `videos`, it is the part between them, with its own components; or, with `around`,
        the whole components that they are in.
        """
        arguments.choice("kind", kind, get_args(GraphKind))
        self._warn_of_skims()
        sql = queries("graphs_views")
        ids = None if videos is None else self._video_ids(arguments.several(videos))
        chosen = sql["edges_around" if around and ids is not None else "edges_between"]
        edges = self._rows(Edge, chosen.format(edges=sql[f"{kind}_edges"]), {"videos": ids})
        ends = list({end for edge in edges for end in (edge.source, edge.target)})
        lookup = sql["sequence_vertices" if kind == "sequences" else "video_vertices"]
        found = {vertex.id: vertex for vertex in self._rows(Vertex, lookup, [ends])}
        # A video may have been removed between the two queries.
        edges = [edge for edge in edges if edge.source in found and edge.target in found]
        components = Components((edge.source, edge.target) for edge in edges)
        vertices = [replace(vertex, component_id=components[id_]) for id_, vertex in found.items()]
        vertices.sort(key=lambda vertex: (vertex.component_id, vertex.id))
        return Graph(kind, tuple(vertices), tuple(edges))

    def compilations(self, video: VideoRef | None = None) -> list[CompilationPart]:
        """The parts of all compilations; or of those that a video is, or is a part of."""
        self._warn_of_skims()
        wanted = {"video": None if video is None else self.video_id(video)}
        return self._rows(CompilationPart, queries("graphs_views")["compilations"], wanted)

    def reused_sequences(
        self, max_results: int = 20, *, boilerplate: bool = False
    ) -> list[ReusedSequence]:
        """The footage that is in most videos; or with `boilerplate`, the openings and adverts."""
        self._warn_of_skims()
        query = queries("graphs_views")["reused_sequences"]
        return self._rows(
            ReusedSequence, query, [boilerplate, arguments.limit("max_results", max_results)]
        )

    def provenance(
        self, video: VideoRef | None = None, *, max_sequences: int | None = None
    ) -> list[Showing]:
        """Who was first: every upload of each shared sequence, by date, and undated ones last.

        The most reused sequences come first; or, given a video, its own in order of time.
        """
        self._warn_of_skims()
        sql = queries("graphs_views")
        chosen = sql["most_reused_passages" if video is None else "passages_of_video"]
        wanted = {
            "video": None if video is None else self.video_id(video),
            "limit": arguments.limit("max_sequences", max_sequences),
        }
        return self._rows(Showing, sql["provenance"].format(passages=chosen), wanted)

    @waiting()
    def verdict(self, a: VideoRef, b: VideoRef, verdict: Verdict, *, wait: bool = True) -> None:
        """Overrule the miner on whether two videos show the same footage; or `undo` that.

        Links, graphs and duplicates follow at once. So do keywords and events, unless `wait` is
        false or files are still to be read, which leaves them to the workers.
        """
        from vidmine_db.pipeline.graphs.update import updating
        from vidmine_db.workers import planner, supervisor

        arguments.choice("verdict", verdict, get_args(Verdict))
        videos = [self.video_id(a), self.video_id(b)]
        if videos[0] == videos[1]:
            raise UsageError("A verdict takes two videos, and these are one and the same.")
        conn, sql = self.conn, queries("graphs")
        with updating(conn) as pair:
            contents: dict[int, int] = dict(conn.execute(sql["judged_contents"], videos).fetchall())
            for video in videos:
                if contents.get(video) is None:
                    raise UsageError(f"Video {video} has no file that has been read as it is now.")
            pair += sorted(contents.values())
            judged = {"a": pair[0], "b": pair[1], "same": verdict == "same"}
            conn.execute(sql["undo_verdict" if verdict == "undo" else "set_verdict"], judged)
        planner.plan(conn)
        if wait:
            supervisor.catch_up(self)
