"""Whether a long text, such as a description, mentions a keyword. It needs no segmenter."""

from collections.abc import Callable
from functools import lru_cache
from typing import TypeAlias

import numpy as np

from vidmine_db.algorithms.arrays import Flags, Ints
from vidmine_db.algorithms.keywords.words import stem_of, symbols_of

Mentions: TypeAlias = Callable[[Ints, Ints], Flags]
"""For pairs of a video's row and a keyword's column, whether the video's text has the keyword."""


def no_mentions(rows: Ints, _: Ints) -> Flags:
    """`Mentions` for videos that have no such text."""
    return np.zeros(len(rows), bool)


def mentions(text: str, keyword: str) -> bool:
    """Case, script, inflection and punctuation make no difference."""
    return _spelled_out(keyword) in _spelled_out(text)


@lru_cache(maxsize=1000)
def _spelled_out(text: str) -> str:
    return f" {' '.join(map(_stem, symbols_of(text)))} "


_stem = lru_cache(maxsize=100_000)(stem_of)
