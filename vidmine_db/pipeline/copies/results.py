"""What the calls on copies return. Times are seconds, as a player shows them."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Link:
    """A sequence that two videos share: a row of `vidmine.links`."""

    id: int | None
    """None for a link that was mined in memory."""
    video_a: int
    video_b: int
    path_a: str | None
    path_b: str | None
    start_a: float
    end_a: float
    start_b: float
    end_b: float
    kind: str
    """identical, whole, a_in_b, b_in_a or partial."""
    speed: float
    mirrored: bool
    min_similarity: float | None
    mean_similarity: float | None
    max_similarity: float | None
    turns: int


@dataclass(frozen=True)
class SharedSequence:
    """A link as seen from one video or file: a row of `vidmine.links_of`."""

    link_id: int | None
    """None for a file that was only matched."""
    other_id: int
    other_path: str | None
    start_seconds: float
    end_seconds: float
    other_start: float
    other_end: float
    kind: str
    """identical, whole, inside (this one lies in the other), contains or partial."""
    speed: float
    """This, `mirrored` and `turns` say how the other video shows the sequence."""
    mirrored: bool
    turns: int
    min_similarity: float | None
    mean_similarity: float | None
    max_similarity: float | None


@dataclass(frozen=True)
class Ranked:
    """A video's place in a list that was put in a new order: a row of `vidmine.rerank`."""

    rank: int
    video_id: int
    title: str
    group_id: int
    """The video that came first among the versions of its footage, and now stands for them."""
    versions: int
    old_rank: int


@dataclass(frozen=True)
class Reranking:
    """The links within a list of videos, and its new order."""

    order: list[Ranked]
    links: list[Link]
    stored: bool
    """True if the links came from the tables, and False if they were mined for this call."""

    @property
    def groups(self) -> list[list[int]]:
        """The ids of the versions of each piece of footage, best first."""
        groups: dict[int, list[int]] = {}
        for ranked in self.order:
            groups.setdefault(ranked.group_id, []).append(ranked.video_id)
        return list(groups.values())
