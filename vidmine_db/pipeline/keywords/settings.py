"""The settings of the text side."""

from vidmine_db.pipeline.settings import Setting, between, one_of, or_auto

METHOD = Setting(
    "text.method",
    "default",
    one_of("default", "paper"),
    "How keywords are propagated and searched: default, or paper for the published method.",
    "All keywords, events and topics are computed again.",
)
ALPHA: Setting[float | str] = Setting(
    "text.alpha",
    "auto",
    or_auto(0.0, 0.99),
    "The share of a video's weight that may come from its neighbours. auto is 0.8; paper: 0.6.",
    "All keywords are propagated again.",
)
ITERATIONS = Setting(
    "text.iterations",
    3,
    between(1, 10),
    "How many steps a keyword may travel from video to video.",
    "All keywords are propagated again.",
)
REACH: Setting[int | str] = Setting(
    "text.neighbour_days",
    "auto",
    or_auto(0, 36500),
    "The most days between two neighbours. auto is 30; paper: 7.",
    "All neighbours are found again.",
)
