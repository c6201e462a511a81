"""Tell apart the pieces of footage that one video shows at the same time.

A grid, a split screen or a reaction video has several layers. Footage is traced through one layer
at a time, so that such a video ties none of its sources to another.
"""

from collections import defaultdict
from collections.abc import Sequence

from vidmine_db.algorithms.graphs.spans import (
    Box,
    Span,
    SpanIndex,
    SpanLink,
    both_sides,
    covered_seconds,
)

BACKDROP = -1
"""The layer behind the panes. They count from 1, and 0 is the picture as a whole."""
INSET = 0.4
"""Footage that fills less of a picture is an inset. With more, zoomed copies are taken for such."""
LARGEST_PANE = 0.7
"""Up to this share it is a pane too, if other footage lies beside it."""
ACROSS = 0.9
"""A box this wide or high reaches across the frame, as when a video is recut for a phone."""
SAME_PLACE, APART = 0.5, 0.2
"""Boxes are one place if they share the first of the larger, and two below the second of the
smaller."""


def with_layers(links: Sequence[SpanLink]) -> list[SpanLink]:
    """The links, with each span in the layer that it belongs to."""
    sides: dict[int, list[SpanLink]] = defaultdict(list)
    for side in both_sides(links):
        sides[side.a.video].append(side)
    shown_in = SpanIndex((side.a, side.b) for own in sides.values() for side in own)
    layers = {
        (side.a, side.b): layer
        for own in sides.values()
        for side, layer in _layers(own, shown_in).items()
    }
    return [
        link._replace(
            a=link.a._replace(layer=layers.get((link.a, link.b), 0)),
            b=link.b._replace(layer=layers.get((link.b, link.a), 0)),
        )
        for link in links
    ]


def _layers(sides: list[SpanLink], shown_in: SpanIndex[Span]) -> dict[SpanLink, int]:
    """The layers of one video's links, for those that do not concern its whole picture."""
    small = SpanIndex((side.a, side) for side in sides if side.shown_a <= LARGEST_PANE)
    panes = [
        side
        for side in sides
        if _is_inset(side)
        or (side.shown_a <= LARGEST_PANE and any(_beside(side, it) for it in small.during(side.a)))
    ]
    if not panes:
        return {}
    layers: dict[SpanLink, int] = {}
    places: list[SpanLink] = []
    for pane in sorted(panes, key=lambda side: (side.box_a or (), side.a)):
        if not any(_same_place(pane, place) for place in places):
            places.append(pane)
        layers[pane] = next(n for n, place in enumerate(places, 1) if _same_place(pane, place))

    # A copy of the whole video would be linked to what the panes show. Their backdrop is not.
    over = SpanIndex((pane.a, pane) for pane in panes)
    for side in sides:
        above = [] if side in layers else over.during(side.a)
        if covered_seconds(pane.a.within(side.a) for pane in above) > side.a.seconds / 2:
            guests = SpanIndex((pane.b, pane) for pane in above)
            if not any(map(guests.during, [side.b, *shown_in.during(side.b)])):
                layers[side] = BACKDROP
    return layers


def _is_inset(side: SpanLink) -> bool:
    left, top, right, bottom = side.box_a or (0, 0, 0, 0)
    return side.shown_a < INSET and max(right - left, bottom - top) < ACROSS


def _beside(one: SpanLink, other: SpanLink) -> bool:
    a, b = one.box_a, other.box_a
    return bool(a and b and _shared_area(a, b) < APART * min(_area(a), _area(b)))


def _same_place(one: SpanLink, other: SpanLink) -> bool:
    """Where a link does not say where it lies, it is given a place of its own."""
    a, b = one.box_a, other.box_a
    if a and b:
        return _shared_area(a, b) >= SAME_PLACE * max(_area(a), _area(b))
    return one == other


def _area(box: Box) -> float:
    left, top, right, bottom = box
    return max(0.0, right - left) * max(0.0, bottom - top)


def _shared_area(a: Box, b: Box) -> float:
    return _area((max(a[0], b[0]), max(a[1], b[1]), min(a[2], b[2]), min(a[3], b[3])))
