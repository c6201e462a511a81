"""Keywords: the vocabulary, each video's words, neighbours and weights."""

from sqlalchemy import (
    REAL,
    BigInteger,
    CheckConstraint,
    Double,
    ForeignKey,
    Identity,
    Integer,
    UniqueConstraint,
)
from sqlalchemy.dialects.postgresql import ARRAY
from sqlalchemy.orm import Mapped, mapped_column

from vidmine_db.db.models.base import Base, reference, unanalysed
from vidmine_db.db.models.catalog import VideosTable


class DictionaryTable(Base):
    """A user's name or phrase to keep whole, or word to drop."""

    entry: Mapped[str] = mapped_column(primary_key=True)
    stop: Mapped[bool]


class LearntWordsTable(Base):
    """A word or name that the collection's texts show to be one, folded."""

    word: Mapped[str] = mapped_column(primary_key=True)
    uses: Mapped[int]
    applied_to_all: Mapped[bool]
    """False if it was learnt from new videos, and older ones may still be split without it."""


class LexiconTable(Base):
    """The number of videos when words were last learnt from all of them."""

    __table_args__ = (CheckConstraint("only_row", name="only_row"),)

    only_row: Mapped[bool] = mapped_column(primary_key=True)
    videos: Mapped[int]


class VocabularyTable(Base):
    """All the spellings that have one stem. It lasts as long as a video uses it."""

    __table_args__ = (
        CheckConstraint(
            "kind IN ('word', 'person', 'place', 'organisation', 'modifier', 'code')", name="kind"
        ),
        CheckConstraint("videos >= 0", name="videos"),
    )

    id: Mapped[int] = mapped_column(Identity(), primary_key=True)
    stem: Mapped[str] = mapped_column(unique=True)
    keyword: Mapped[str]
    """The commonest spelling."""
    kind: Mapped[str]
    videos: Mapped[int]


class SpellingsTable(Base):
    """A keyword as someone wrote it, in lower case."""

    __table_args__ = (UniqueConstraint("keyword_id", "spelling"),)

    id: Mapped[int] = mapped_column(Identity(), primary_key=True)
    keyword_id: Mapped[int] = mapped_column(ForeignKey(VocabularyTable.id, ondelete="CASCADE"))
    spelling: Mapped[str]
    folded: Mapped[str] = mapped_column(index=True)
    uses: Mapped[int]


class VideoWordsTable(Base):
    """The words of a video's texts, in order."""

    __table_args__ = (
        CheckConstraint("cardinality(spelling_ids) = cardinality(fields)", name="lengths"),
        unanalysed("video_words", "spelling_ids", "fields"),
    )

    video_id: Mapped[int] = reference(VideosTable.id, key=True)
    time_window: Mapped[int] = mapped_column(index=True)
    day: Mapped[float] = mapped_column(Double)
    """Since the epoch; NaN without a date."""
    channel: Mapped[int] = mapped_column(BigInteger)
    """A hash of the channel's name."""
    digest: Mapped[int] = mapped_column(BigInteger)
    """A hash of the metadata. It orders videos of one date, whatever their order of arrival."""
    spelling_ids: Mapped[list[int]] = mapped_column(ARRAY(Integer))
    fields: Mapped[list[int]] = mapped_column(ARRAY(Integer))
    """The text's kind << 24, plus twice its place from 1, plus 1 for a word inside a longer one."""


class TimeWindowsTable(Base):
    """Thirty days of videos, or a range of ids of undated ones: the unit of work."""

    number: Mapped[int] = mapped_column(primary_key=True, autoincrement=False)
    videos: Mapped[int]
    collection_size: Mapped[int]
    """The number of all videos when its weights were last due."""


class NoisyTagsTable(Base):
    """A tag that does not belong on its video."""

    video_id: Mapped[int] = reference(VideosTable.id, key=True)
    place: Mapped[int] = mapped_column(primary_key=True)
    tag: Mapped[str]
    score: Mapped[float]
    """The odds that it is noise."""


class AdditionsTable(Base):
    """A word or a whole tag that a video's neighbours voted for."""

    video_id: Mapped[int] = reference(VideosTable.id, key=True)
    stem: Mapped[str] = mapped_column(primary_key=True)
    keyword: Mapped[str]
    confidence: Mapped[float]
    keyword_ids: Mapped[list[int]] = mapped_column(ARRAY(Integer))
    """Its words."""
    source_ids: Mapped[list[int]] = mapped_column(ARRAY(Integer))


class KeywordVerdictsTable(Base):
    """A person's word on whether a keyword or a tag belongs on a video."""

    video_id: Mapped[int] = reference(VideosTable.id, key=True)
    stem: Mapped[str] = mapped_column(primary_key=True)
    keyword: Mapped[str]
    accepted: Mapped[bool]
    tags: Mapped[list[str]]
    """The video's tags with that stem, as uploaded."""


class NeighboursTable(Base):
    """A video's edges of one kind, nearest first. Those to its copies are in `copy_edges`."""

    __table_args__ = (
        CheckConstraint("cardinality(neighbour_ids) = cardinality(similarities)", name="lengths"),
        unanalysed("neighbours", "neighbour_ids", "similarities"),
    )

    video_id: Mapped[int] = reference(VideosTable.id, key=True)
    kind: Mapped[int] = mapped_column(primary_key=True)
    digest: Mapped[int] = mapped_column(BigInteger)
    """That of the words from which they were found."""
    neighbour_ids: Mapped[list[int]] = mapped_column(ARRAY(Integer))
    similarities: Mapped[list[float]] = mapped_column(ARRAY(REAL))


class KeywordWeightsTable(Base):
    """A video's sparse vectors, as `enrichment.Weights` lays them out.

    The arrays run side by side, and each ends with its last entry that is not zero.
    """

    __table_args__ = (
        CheckConstraint(
            "cardinality(propagated) = cardinality(keyword_ids)"
            " AND cardinality(original) <= cardinality(strengths)"
            " AND cardinality(strengths) <= cardinality(origins)"
            " AND cardinality(origins) <= cardinality(keyword_ids)",
            name="lengths",
        ),
        unanalysed(
            "keyword_weights", "keyword_ids", "propagated", "original", "strengths", "origins"
        ),
    )

    video_id: Mapped[int] = reference(VideosTable.id, key=True)
    keyword_ids: Mapped[list[int]] = mapped_column(ARRAY(Integer))
    propagated: Mapped[list[float]] = mapped_column(ARRAY(REAL))
    original: Mapped[list[float]] = mapped_column(ARRAY(REAL))
    strengths: Mapped[list[float]] = mapped_column(ARRAY(REAL))
    origins: Mapped[list[int]] = mapped_column(ARRAY(Integer))
