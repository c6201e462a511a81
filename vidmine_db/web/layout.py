"""Lay out a graph with its components apart and no two vertices nearer than one unit.

Each component is drawn by stress majorisation, which makes distances on the page follow those
along the edges. Then the components are packed in rows.
NetworkX lets vertices overlap and takes over ten times as long, and igraph is under the GPL.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import coo_array, csgraph
from scipy.spatial import KDTree

STRESS_ROUNDS = 50
"""More rounds untangle a little better. One takes about 5 ms on 1,000 vertices."""
EDGE_LENGTH = 1.3
MARGIN = 0.62
"""From the outermost vertices of a component to its frame."""
GAP = 0.14
"""Between frames."""

Pair: TypeAlias = tuple[int, int]
Frame: TypeAlias = tuple[float, float, float, float]
"""Left, top, width and height."""
Points: TypeAlias = NDArray[np.complex128]
"""x + iy."""


@dataclass(frozen=True)
class Drawing:
    """The centre of each vertex, and the frame of each component."""

    points: dict[int, complex]
    frames: list[Frame]


def lay_out(components: Sequence[Sequence[int]], edges: Iterable[Pair], aspect: float) -> Drawing:
    """Draw connected components, largest first, about `aspect` times as wide as high."""
    components = sorted(components, key=len, reverse=True)
    where = {v: (c, i) for c, members in enumerate(components) for i, v in enumerate(members)}
    pairs: defaultdict[int, set[Pair]] = defaultdict(set)
    for a, b in edges:
        (component, i), (_, j) = where[a], where[b]
        pairs[component].add((min(i, j), max(i, j)))
    # Most components are pairs and triangles, which need drawing only once.
    shapes = [(len(members), tuple(sorted(pairs[c]))) for c, members in enumerate(components)]
    drawn = {shape: _draw(*shape) for shape in set(shapes)}
    sizes = [(np.ptp(drawn[it].real), np.ptp(drawn[it].imag)) for it in shapes]
    frames = _pack([(wide + 2 * MARGIN, high + 2 * MARGIN) for wide, high in sizes], aspect)
    points = {
        vertex: complex(point + left + MARGIN + 1j * (top + MARGIN))
        for members, shape, (left, top, _, _) in zip(components, shapes, frames, strict=True)
        for vertex, point in zip(members, drawn[shape], strict=True)
    }
    return Drawing(points, frames)


def _draw(size: int, pairs: Sequence[Pair]) -> Points:
    if size == 1:
        return np.zeros(1, complex)
    a, b = np.array(pairs).T
    degrees = np.bincount(np.concatenate([a, b]))
    # A vertex with many neighbours needs room for them.
    lengths = np.maximum(EDGE_LENGTH, 0.62 * np.sqrt(np.maximum(degrees[a], degrees[b])))
    graph = coo_array((lengths, (a, b)), (size, size)).tocsr()
    points = _least_stress(csgraph.dijkstra(graph, directed=False).astype(np.float32))
    points -= points.mean()
    points *= np.exp(-0.5j * np.angle((points**2).sum()))  # The long axis lies flat.
    points = _spread(points)
    return np.asarray(points - points.real.min() - 1j * points.imag.min())


def _least_stress(distances: NDArray[np.float32]) -> Points:
    rng = np.random.default_rng(0)
    # Start from the two main axes of classical scaling, found by power iteration.
    squares = distances**2
    squares -= squares.mean(0)
    squares -= squares.mean(1, keepdims=True)
    axes = rng.normal(size=(len(distances), 2)).astype(np.float32)
    for _ in range(20):
        axes = np.linalg.qr(squares @ axes)[0]
    xy = axes * np.sqrt(np.linalg.norm(squares @ axes, axis=0) / 2)
    xy += rng.normal(0, 0.1, xy.shape)  # Vertices with the same neighbours start at one spot.

    inverse = np.divide(1, distances, out=np.zeros_like(distances), where=distances > 0)
    weights = inverse**2
    totals = weights.sum(1, keepdims=True)
    for _ in range(STRESS_ROUNDS):
        x, y = xy.T.copy()
        push = inverse / np.sqrt((x[:, None] - x) ** 2 + (y[:, None] - y) ** 2 + 1e-6)
        aim = (weights @ xy + push.sum(1, keepdims=True) * xy - push @ xy) / totals
        xy += 0.8 * (aim - xy)  # With full steps, the two ends of an edge swap places for ever.
    return np.asarray(xy[:, 0] + 1j * xy[:, 1], complex)


def _spread(points: Points) -> Points:
    """Push near vertices apart. The whole drawing grows a little each round, so this ends."""
    while len(
        near := KDTree(np.c_[points.real, points.imag]).query_pairs(1, output_type="ndarray")
    ):
        a, b = near.T
        apart = points[a] - points[b]
        push = np.exp(1j * np.angle(apart)) * (1.1 - np.abs(apart)) / 2
        np.add.at(points, a, push)
        np.subtract.at(points, b, push)
        points *= 1.005
    return points


def _pack(sizes: list[tuple[float, float]], aspect: float) -> list[Frame]:
    """Of a few row widths, take the one whose drawing can be shown largest."""
    if not sizes:
        return []
    ideal = np.sqrt(aspect * sum((wide + GAP) * (high + GAP) for wide, high in sizes))
    return min(
        (_rows(sizes, ideal * stretch) for stretch in np.linspace(0.8, 1.6, 9)),
        key=lambda frames: max(max((x + w) / aspect, y + h) for x, y, w, h in frames),
    )


def _rows(sizes: list[tuple[float, float]], width: float) -> list[Frame]:
    """Fill rows with the tallest first. Low frames stack up beside a tall one."""
    frames = [(0.0, 0.0, 0.0, 0.0)] * len(sizes)
    left = top = down = row_height = column_width = 0.0
    for index in sorted(range(len(sizes)), key=lambda index: -sizes[index][1]):
        wide, high = sizes[index]
        if down + high > row_height or (left and left + wide > width):
            left, down, column_width = left + column_width, 0.0, 0.0
            if left + wide > width or not row_height:
                left, top, row_height = 0.0, top + row_height, high + GAP
        frames[index] = (left, top + down, wide, high)
        down, column_width = down + high + GAP, max(column_width, wide + GAP)
    return frames
