"""The settings of the text side."""

from collections.abc import Callable
from typing import Any

from vidmine_db.db import Connection, queries
from vidmine_db.pipeline.settings import Number, Setting, between, one_of


def read_texts_again(conn: Connection) -> None:
    """Mark every title and tag as due to be split into words."""
    conn.execute(queries("keywords")["mark_all_texts"])


def _redo(step: str) -> Callable[[Connection], None]:
    def mark(conn: Connection) -> None:
        conn.execute(queries("keywords")["mark_all_windows"], [step])

    return mark


def or_auto(least: Number, most: Number) -> Callable[[str], Number | str]:
    """A parser for a number within bounds, or the word `auto`."""

    def parse(text: str) -> Number | str:
        try:
            return text if text == "auto" else between(least, most)(text)
        except ValueError as error:
            raise ValueError(f"auto or {error}") from None

    return parse


METHOD = Setting(
    "text.method",
    "default",
    one_of("default", "paper"),
    "How keywords are propagated and searched: default, or paper for the published method.",
    "All keywords, events and topics are computed again.",
    read_texts_again,
)
ALPHA: Setting[float | str] = Setting(
    "text.alpha",
    "auto",
    or_auto(0.0, 0.99),
    "The share of a video's weight that may come from its neighbours. auto is 0.8; paper: 0.6.",
    "All keywords are propagated again.",
    _redo("propagation"),
)
ITERATIONS = Setting(
    "text.iterations",
    3,
    between(1, 10),
    "How many steps a keyword may travel from video to video.",
    "All keywords are propagated again.",
    _redo("propagation"),
)
REACH: Setting[int | str] = Setting(
    "text.neighbour_days",
    "auto",
    or_auto(0, 36500),
    "The most days between two neighbours. auto is 30; paper: 7.",
    "All neighbours are found again.",
    _redo("neighbours"),
)

SETTINGS: list[Setting[Any]] = [METHOD, ALPHA, ITERATIONS, REACH]
