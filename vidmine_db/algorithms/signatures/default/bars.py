"""Finding the picture inside its bars, be they black, coloured or a blur of the picture itself."""

import numpy as np
from numpy.typing import NDArray

from vidmine_db.algorithms.compiled import i32, kernel
from vidmine_db.algorithms.signatures.default.layout import BOX_STEPS, Bytes

WIDEST_BAR = 25
"""In 64ths of the frame. An upright video in a wide frame leaves 22."""
ROUGH = 12
"""Grey levels at which roughness is capped, so that a caption in a bar counts for little."""
CALM = 0.3
"""Bars are at most this rough, as a share of the picture between them."""
FLAT = 0.15
"""Grey levels of roughness under which bars are plain, and one visible edge is proof enough."""
EDGE = 5
"""Grey levels of bend across a line that count as an edge."""
EDGE_SHARE = 0.45
"""Such an edge must run along this share of the line."""

Box = tuple[int, int, int, int]
WHOLE: Box = 0, 0, BOX_STEPS, BOX_STEPS


def find_box(small: Bytes, previous: Box) -> Box:
    """Box the picture in a 64×64 frame. Bars stay as they were while nothing shows in them."""
    across = np.ascontiguousarray(small.T)
    top = bar_height(small, 0, previous[1])
    left = bar_height(across, top, previous[0])
    if left:
        top = bar_height(small, left, previous[1])
    return left, top, BOX_STEPS - left, BOX_STEPS - top


@kernel
def bar_height(small: NDArray[np.uint8], margin: int, previous: int) -> int:
    """How many rows to cut from both the top and the bottom, judged inside the side margins."""
    size = BOX_STEPS
    columns = size - 2 * margin - 2
    roughness, edge = np.zeros(size), np.zeros(size)
    for y in range(size):
        row, above, below = small[y], small[max(y - 1, 0)], small[min(y + 1, size - 1)]
        rough = bent = 0
        for x in range(margin + 1, size - margin - 1):
            twice = 2 * i32(row[x])
            rough += min(ROUGH, abs(i32(row[x - 1]) + i32(row[x + 1]) - twice))
            bent += abs(i32(above[x]) + i32(below[x]) - twice) >= EDGE
        roughness[y], edge[y] = rough / columns, bent / columns

    found, over, under, between = 0, 0.0, 0.0, roughness.sum()
    for rows in range(1, WIDEST_BAR + 1):
        over, under = over + roughness[rows - 1], under + roughness[size - rows]
        outside = max(over, under) / rows
        inside = (between - over - under) / (size - 2 * rows)
        flat = outside < FLAT
        if not flat and outside > CALM * inside:
            continue
        # A bar's last row bends towards the picture; the next is part bar, part picture.
        upper, lower = edge[rows - 1], edge[size - rows]
        if rows > 1 and max(edge[rows - 2], edge[size - rows + 1]) > 0.75 * max(upper, lower):
            if rows + 1 == previous:
                found = previous
            continue
        if (max(upper, lower) if flat else min(upper, lower)) >= EDGE_SHARE or rows + 1 == previous:
            found = rows + 1
    # An edge near a row's boundary would otherwise make the box flicker.
    return previous if found and previous - found == 1 else found
