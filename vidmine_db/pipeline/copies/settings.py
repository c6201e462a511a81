"""The settings of copy mining. Those that default to None take the chosen scheme's own value."""

from typing import Any

from vidmine_db.algorithms.signatures.registry import SCHEMES
from vidmine_db.pipeline.settings import Setting, between, one_of

_DECODES = (
    "Files that have no signature of this kind yet are decoded again; then all are mined again. "
    "The present links stay until new ones replace them."
)
_JOINS = "The stored lists are joined and linked again. Nothing is decoded."

METHOD = Setting(
    "copies.method",
    "default",
    one_of(*dict.fromkeys(it.method for it in SCHEMES.values() if it.method)),
    "How keyframes are described: default, or paper for Glocal as published.",
    _DECODES,
)
DEPTH = Setting(
    "copies.depth",
    8,
    between(8, 9),
    "h: the paper method cuts its descriptor space into 2^h cells. 9 suits large collections.",
    f"Under the paper method: {_DECODES[0].lower()}{_DECODES[1:]}",
)
SENTENCE_LENGTH = Setting(
    "copies.sentence_length",
    3,
    between(2, 5),
    "The words in a sentence of the paper method. More are faster to join, and miss more.",
    "Under the paper method, the lists are rebuilt, joined and linked. Nothing is decoded.",
)
SIMILARITY = Setting[float | None](
    "copies.similarity",
    None,
    between(0.01, 1.0),
    "θ: the least Dice coefficient of a keyframe pair. Unset, the method's own.",
    _JOINS,
)
GAP = Setting[float | None](
    "copies.gap",
    None,
    between(0.5, 60.0),
    "τg: the most seconds between two keyframe pairs of a link. Unset, the method's own.",
    _JOINS,
)
JITTER = Setting[float | None](
    "copies.jitter",
    None,
    between(0.05, 10.0),
    "τj: the seconds by which a link's two sides may slip in one step. Unset, the method's own.",
    _JOINS,
)
LENGTH = Setting[int | None](
    "copies.length",
    None,
    between(1, 1000),
    "τl: the fewest keyframe pairs in a link. Unset, the method's own.",
    _JOINS,
)
BUCKET_CAP = Setting[int | None](
    "copies.bucket_cap",
    None,
    between(4, 100_000),
    "More alike keyframes in a bucket meet only a few of their best. Unset, the method's own.",
    _JOINS,
)

OF_LISTS: list[Setting[Any]] = [METHOD, DEPTH, SENTENCE_LENGTH]
OF_LINKS: list[Setting[Any]] = [SIMILARITY, GAP, JITTER, LENGTH, BUCKET_CAP]
"""These apply to pictures. A scheme of another medium keeps its own values."""
