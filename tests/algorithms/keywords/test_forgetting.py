"""Channels that forget tags are told from those that choose them."""

import numpy as np

from vidmine_db.algorithms.keywords.forgetting import _chances


def test_the_same_evidence_counts_for_less_where_few_channels_forget():
    others = np.linspace(3, 20, 100)
    assert _chances(np.r_[2.0, others])[0] > 0.9
    assert _chances(np.r_[2.0, -others])[0] < 0.2
    assert _chances(np.array([10.0]))[0] > 0.9
