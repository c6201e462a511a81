"""An inset is a layer of its video, and a close crop is none."""

import cv2
import pytest

from tests.support.footage import HEIGHT, WIDTH, scene
from vidmine_db.algorithms.graphs.borders import has_border
from vidmine_db.algorithms.graphs.layers import with_layers
from vidmine_db.algorithms.graphs.spans import Span, SpanLink

BOX = 12 / WIDTH, 8 / HEIGHT, 12 / WIDTH + 0.5, 8 / HEIGHT + 0.5


@pytest.mark.parametrize(
    ("host", "layers"), [(scene(1).over(scene(2)), [1, 1, -1]), (scene(2), [0, 0, 0])]
)
def test_only_footage_with_a_border_lies_over_a_backdrop(host, layers):
    stills = [cv2.imencode(".jpg", host.draw(seconds))[1].tobytes() for seconds in (1, 3, 5, 7)]
    whole, *others = (Span(video, 0, 8) for video in range(4))
    links = [
        SpanLink(whole, others[0], shown_a=0.25, box_a=tuple(side + 0.015 for side in BOX)),
        SpanLink(whole, others[1], shown_a=0.09, box_a=(0.15, 0.15, 0.45, 0.45)),
        SpanLink(whole, others[2]),
    ]
    layered = with_layers(links, lambda _, box: has_border(stills, box))
    assert [link.a.layer for link in layered] == layers
