"""A link that is found again keeps its id, and the date on which it was first found."""

from collections import defaultdict
from collections.abc import Sequence
from datetime import datetime
from typing import NamedTuple

from vidmine_db.algorithms.graphs.spans import Span
from vidmine_db.db import Connection, queries
from vidmine_db.pipeline.copies.verifying import Found

SAME_LINK = 0.5
"""A new link is an old one if, on both sides, they overlap for this share of the longer."""


class Identity(NamedTuple):
    """What a link keeps when it is mined again."""

    id: int
    found_at: datetime | None


def take_over(conn: Connection, medium: str, found: Sequence[Found]) -> list[Identity]:
    """Delete the stored links between these pairs of contents, and name each new link."""
    sql = queries("copies")
    a, b = [one.content_a for one in found], [one.content_b for one in found]
    former: dict[tuple[int, int], dict[Identity, list[Span]]] = defaultdict(dict)
    for id_, found_at, *times in conn.execute(sql["delete_links"], [a + b, b + a, medium]):
        sides = sorted([Span(*times[:3]), Span(*times[3:])])
        former[sides[0].video, sides[1].video][Identity(id_, found_at)] = sides

    kept: list[Identity | None] = []
    for one in found:
        sides = sorted(
            [
                Span(one.content_a, one.link.start_a, one.link.end_a),
                Span(one.content_b, one.link.start_b, one.link.end_b),
            ]
        )
        free = former[sides[0].video, sides[1].video]
        same = next((name for name, old in free.items() if all(map(_same, old, sides))), None)
        if same:
            del free[same]
        kept.append(same)
    new = conn.execute(sql["new_link_ids"], [kept.count(None)])
    return [name or Identity(*next(new)) for name in kept]


def _same(old: Span, new: Span) -> bool:
    return old.overlap(new) >= SAME_LINK * max(old.seconds, new.seconds)
