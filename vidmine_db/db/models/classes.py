"""The stored classifier, as numbers, and its predictions."""

from datetime import datetime

from sqlalchemy import CheckConstraint, SmallInteger, func
from sqlalchemy.orm import Mapped, mapped_column

from vidmine_db.db.models.base import Base, reference
from vidmine_db.db.models.catalog import VideosTable


class ClassifiersTable(Base):
    """The model in force. There is at most one row."""

    __table_args__ = (
        CheckConstraint("method IN ('linear', 'rbf', 'knn')", name="method"),
        CheckConstraint("only_one", name="only_one"),
    )

    only_one: Mapped[bool] = mapped_column(primary_key=True, server_default="true")
    method: Mapped[str]
    paper: Mapped[bool]
    """Whether it takes the propagated vectors alone."""
    neighbours: Mapped[int]
    sharpness: Mapped[float]
    """Scores are multiplied by it on their way to probabilities."""
    trained_at: Mapped[datetime] = mapped_column(server_default=func.now())


class CategoriesTable(Base):
    """A class, and how it fared in cross-validation."""

    number: Mapped[int] = mapped_column(SmallInteger, primary_key=True, autoincrement=False)
    category: Mapped[str]
    bias: Mapped[float]
    labelled: Mapped[int]
    guessed: Mapped[int]
    correct: Mapped[int]
    one_channel: Mapped[bool] = mapped_column(server_default="false")


class FamiliarKeywordsTable(Base):
    """How much of a keyword's use lies among the labelled videos, or those like them."""

    keyword_id: Mapped[int] = mapped_column(primary_key=True, autoincrement=False)
    familiarity: Mapped[float]


class KeywordClassWeightsTable(Base):
    """A row of the linear model."""

    keyword_id: Mapped[int] = mapped_column(primary_key=True, autoincrement=False)
    weights: Mapped[bytes]
    """A little-endian float4 for each category."""


class ClassExamplesTable(Base):
    """A support vector, or a labelled video that may be a nearest neighbour."""

    video_id: Mapped[int] = reference(VideosTable.id, key=True)
    vector: Mapped[bytes]
    """Pairs of int4 keyword id and float4 weight."""
    weights: Mapped[bytes]
    """A little-endian float4 for each category."""


class PredictionsTable(Base):
    """The likeliest category of a video that has none."""

    __table_args__ = (CheckConstraint("confidence BETWEEN 0 AND 1", name="confidence"),)

    video_id: Mapped[int] = reference(VideosTable.id, key=True)
    number: Mapped[int] = mapped_column(SmallInteger)
    confidence: Mapped[float]
    withheld: Mapped[str | None]
    """Why it is not shown."""
