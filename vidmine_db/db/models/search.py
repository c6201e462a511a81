"""The search index."""

from sqlalchemy import (
    REAL,
    Integer,
)
from sqlalchemy.dialects.postgresql import ARRAY
from sqlalchemy.orm import Mapped, mapped_column

from vidmine_db.db.models.base import Base, unanalysed


class LettersTable(Base):
    """How the tokeniser folds a character, for `search` to do the same."""

    point: Mapped[int] = mapped_column(primary_key=True, autoincrement=False)
    folded: Mapped[str]


class PostingBlocksTable(Base):
    """Part of the list of a window's videos that have a keyword, heaviest first.

    A weight is 1 plus the strength of an own or copied word, or else the propagated weight. Blocks
    only nominate videos, so one that has been removed may stay until the window is rebuilt.
    """

    __table_args__ = (unanalysed("posting_blocks", "video_ids", "weights"),)

    keyword_id: Mapped[int] = mapped_column(primary_key=True)
    time_window: Mapped[int] = mapped_column(primary_key=True, index=True)
    block: Mapped[int] = mapped_column(primary_key=True)
    video_ids: Mapped[list[int]] = mapped_column(ARRAY(Integer))
    weights: Mapped[list[float]] = mapped_column(ARRAY(REAL))
