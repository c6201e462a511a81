"""Finding a player's rectangle in a screenshot."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from vidmine_db.algorithms.signatures.default.stills.outlines import find_outlines

WHOLE = (0, 0, 1, 1)


@given(st.integers(0, 60), st.integers(0, 200), st.integers(80, 140), st.integers(60, 100))
def test_a_picture_on_a_page_is_outlined(left, top, width, height):
    page = np.full((300, 200), 250, np.uint8)
    page[top : top + height, left : left + width] = np.linspace(20, 150, width)
    whole, *others = find_outlines(page)
    assert whole == WHOLE
    wanted = left / 200, top / 300, (left + width) / 200, (top + height) / 300
    assert pytest.approx(wanted) in others


def test_a_blank_image_has_only_its_border():
    assert find_outlines(np.zeros((16, 900), np.uint8)) == [WHOLE]
