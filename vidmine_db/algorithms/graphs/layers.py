"""Tell apart the pieces of footage that one video shows at the same time.

A grid, a split screen or a reaction video has several layers. Footage is traced through one layer
at a time, so that such a video ties none of its sources to another.
"""

from collections import defaultdict
from collections.abc import Callable, Sequence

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
"""Footage with a border that fills less of a picture is an inset. With more, it is a copy in a
decorative frame."""
LARGEST_PANE = 0.7
"""Up to this share it is a pane too, if other footage lies beside it."""
HALF = 0.55
"""A box that reaches no further from one side of the frame is half of a split screen."""
ACROSS = 0.9
"""A box this wide or high reaches across the frame, as when a video is recut for a phone."""
SAME_PLACE, APART = 0.7, 0.2
"""Of the smaller of two boxes. They are one place above the first, and two below the second."""
BOX_STEPS = 50
"""Boxes are rounded to so many steps, so that a crowd of copies has only a few different ones."""

HasBorder = Callable[[Span, Box], bool]
"""Whether a video has a border around a box at that time, as an inset has and a crop has not."""


def with_layers(links: Sequence[SpanLink], has_border: HasBorder) -> list[SpanLink]:
    """The links, with each span in the layer that it belongs to."""
    sides: dict[int, list[SpanLink]] = defaultdict(list)
    for side in both_sides(links):
        sides[side.a.video].append(side)
    shown_in = SpanIndex((side.a, side.b) for own in sides.values() for side in own)
    layers = {
        (side.a, side.b): layer
        for own in sides.values()
        for side, layer in _layers(own, shown_in, has_border).items()
    }
    return [
        link._replace(
            a=link.a._replace(layer=layers.get((link.a, link.b), 0)),
            b=link.b._replace(layer=layers.get((link.b, link.a), 0)),
        )
        for link in links
    ]


def _layers(
    sides: list[SpanLink], shown_in: SpanIndex[Span], has_border: HasBorder
) -> dict[SpanLink, int]:
    """The layers of one video's links, for those that do not concern its whole picture."""
    layers = _panes(sides, has_border)
    if not layers:
        return {}
    # A copy of the whole video would be linked to what the panes show. Their backdrop is not.
    over = SpanIndex((pane.a, pane) for pane in layers)
    for side in sides:
        above = [] if side in layers else over.during(side.a)
        if covered_seconds(pane.a.within(side.a) for pane in above) > side.a.seconds / 2:
            guests = SpanIndex((pane.b, pane) for pane in above)
            if not any(map(guests.during, [side.b, *shown_in.during(side.b)])):
                layers[side] = BACKDROP
    return layers


def _panes(sides: list[SpanLink], has_border: HasBorder) -> dict[SpanLink, int]:
    """Number the places in one video's frame where it shows other videos."""
    small: dict[Box, list[SpanLink]] = defaultdict(list)
    for side in sorted(sides, key=lambda side: (side.a, side.b)):
        if side.shown_a <= LARGEST_PANE:
            small[tuple(round(it * BOX_STEPS) / BOX_STEPS for it in side.box_a or ())].append(side)
    # Where a link does not say where it lies, its size decides, and it gets a place of its own.
    places = [[side] for side in small.pop((), []) if side.shown_a < INSET]
    bordered: dict[Box, list[SpanLink]] = {}
    for box in sorted(small, key=lambda box: (-_area(box), box)):
        side = small[box][0]
        if around := next((it for it in bordered if _shared(box, it) >= SAME_PLACE), None):
            bordered[around] += small[box]
            continue
        is_inset = side.shown_a < INSET and max(box[2] - box[0], box[3] - box[1]) < ACROSS
        is_beside = any(_shared(box, other) < APART for other in small if other != box)
        is_half = min(1 - box[0], 1 - box[1], box[2], box[3]) <= HALF
        if (is_inset or is_half or is_beside) and has_border(side.a, box):
            bordered[box] = small[box]
    return {side: n for n, place in enumerate([*places, *bordered.values()], 1) for side in place}


def _area(box: Box) -> float:
    left, top, right, bottom = box
    return max(0.0, right - left) * max(0.0, bottom - top)


def _shared(a: Box, b: Box) -> float:
    """The share of the smaller box that lies in the other."""
    both = max(a[0], b[0]), max(a[1], b[1]), min(a[2], b[2]), min(a[3], b[3])
    return _area(both) / (min(_area(a), _area(b)) or 1)
