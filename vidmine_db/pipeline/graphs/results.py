"""What the calls on graphs and duplicates return."""

from dataclasses import dataclass
from datetime import datetime
from typing import Literal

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
class Duplicate:
    """A row of `vidmine.duplicates`, with the video's time of upload."""

    group_id: int
    video_id: int
    path: str
    keep: bool
    covered_by: int | None
    reason: str
    bytes: int
    earliest: bool
    published_at: datetime | None


@dataclass(frozen=True)
class DuplicateGroup:
    """A kept video and those that it makes redundant."""

    group_id: int
    path: str
    videos: int
    bytes_freed: int
    earliest_id: int | None
    earliest_at: datetime | None
