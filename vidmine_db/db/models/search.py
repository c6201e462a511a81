"""The search index."""

from datetime import datetime

from sqlalchemy import REAL, BigInteger, Index, Integer
from sqlalchemy.dialects.postgresql import ARRAY, TSVECTOR
from sqlalchemy.orm import Mapped, mapped_column

from vidmine_db.db.models.base import Base, reference, unanalysed
from vidmine_db.db.models.catalog import VideosTable
from vidmine_db.db.models.keywords import VocabularyTable


class LettersTable(Base):
    """How the tokeniser folds a character, for `search` to do the same."""

    point: Mapped[int] = mapped_column(primary_key=True, autoincrement=False)
    folded: Mapped[str]


class StopWordsTable(Base):
    """A word that the tokeniser drops, and that a match therefore need not hold."""

    word: Mapped[str] = mapped_column(primary_key=True)
    """Folded. One of the user's own stands for all its forms, and is `~` and then its stem."""


class SearchTextsTable(Base):
    """All of a video's texts as they were written. It alone decides what is a full match."""

    __table_args__ = (
        Index(None, "lexemes", postgresql_using="gin"),
        unanalysed("search_texts", "keyword_ids", "lexemes"),
    )

    video_id: Mapped[int] = reference(VideosTable.id, key=True)
    published_at: Mapped[datetime | None]
    keyword_ids: Mapped[list[int]] = mapped_column(ARRAY(Integer))
    """The keywords that stand in its title or tags as whole words."""
    lexemes: Mapped[str] = mapped_column(TSVECTOR)
    """The title has the weight A, tags B, the channel C, and the description and subtitles D."""


class SearchLinesTable(Base):
    """The same for one line of `subtitles`."""

    __table_args__ = (
        Index(None, "lexemes", postgresql_using="gin"),
        unanalysed("search_lines", "lexemes"),
    )

    video_id: Mapped[int] = reference(VideosTable.id, key=True)
    source: Mapped[str] = mapped_column(primary_key=True)
    position: Mapped[int] = mapped_column(primary_key=True)
    lexemes: Mapped[str] = mapped_column(TSVECTOR)


class DescriptionSentencesTable(Base):
    """A sentence of a video's description. One that a channel keeps repeating is its footer."""

    digest: Mapped[int] = mapped_column(BigInteger, primary_key=True)
    """A hash of the sentence and the channel's name."""
    video_id: Mapped[int] = reference(VideosTable.id, key=True, index=True)


class GlossesTable(Base):
    """A Chinese word or an English stem, and a keyword of the other language that it finds."""

    word: Mapped[str] = mapped_column(primary_key=True)
    keyword_id: Mapped[int] = reference(VocabularyTable.id, key=True, index=True)
    weight: Mapped[float]


class SynonymsTable(Base):
    """A word or phrase that a person made the same, for search, as the others of its group."""

    key: Mapped[str] = mapped_column(primary_key=True)
    """Its folded stems, joined."""
    entry: Mapped[str]
    group_id: Mapped[int] = mapped_column(index=True)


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
