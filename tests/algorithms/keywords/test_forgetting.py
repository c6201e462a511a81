"""Channels that forget tags are told from those that choose them."""

import numpy as np

from vidmine_db.algorithms.keywords.forgetting import _chances


def test_a_channel_is_taken_to_forget_only_where_most_seem_to():
    others = np.linspace(3, 20, 100)
    assert _chances(np.r_[2.0, others])[0] > 0.9
    assert _chances(np.r_[10.0, -others])[0] == 0
    assert _chances(np.array([10.0]))[0] > 0.9
