"""Signatures, inverted lists, keyframe pairs and links."""

from datetime import datetime
from typing import Any

from sqlalchemy import (
    REAL,
    BigInteger,
    CheckConstraint,
    ForeignKey,
    Identity,
    Index,
    Integer,
    SmallInteger,
    text,
)
from sqlalchemy.dialects.postgresql import ARRAY
from sqlalchemy.orm import Mapped, mapped_column

from vidmine_db.db.models.base import SCHEMA, Base
from vidmine_db.db.models.catalog import ContentsTable


def _uncompressed(table: str, *columns: str, inline_bytes: int = 8160) -> dict[str, Any]:
    """Table options for packed bits, on which PostgreSQL's compression only spends time."""
    changes = [f"ALTER {column} SET STORAGE EXTERNAL" for column in columns]
    statement = f"ALTER TABLE {SCHEMA}.{table} {', '.join(changes)}"
    return {"info": {"after_create": [f"{statement}, SET (toast_tuple_target = {inline_bytes})"]}}


class RecipesTable(Base):
    """The scheme with which a medium is mined, and how its lists were built."""

    id: Mapped[int] = mapped_column(Identity(), primary_key=True)
    medium: Mapped[str] = mapped_column(unique=True)
    scheme: Mapped[str] = mapped_column(unique=True)
    sentence_length: Mapped[int | None]
    """Null where the scheme has no choice of it."""
    partitions: Mapped[int]
    """They double as the lists grow."""
    generation: Mapped[int]
    """Rises with each change of the medium's scheme or thresholds, and so dates its results."""


class SignaturesTable(Base):
    """The keyframes of one content under one scheme."""

    __table_args__ = (
        Index(None, "scheme", "content_id", postgresql_where=text("NOT indexed")),
        # Marking a row as indexed copies what is inline, and long rows leave pages half empty.
        _uncompressed("signatures", "seconds", "glocal", "trace", inline_bytes=256),
    )

    content_id: Mapped[int] = mapped_column(
        ForeignKey(ContentsTable.id, ondelete="CASCADE"), primary_key=True
    )
    scheme: Mapped[str] = mapped_column(primary_key=True)
    indexed: Mapped[bool] = mapped_column(server_default="false")
    width: Mapped[int]
    """The bytes of `glocal` that each keyframe takes."""
    seconds: Mapped[list[float]] = mapped_column(ARRAY(REAL))
    glocal: Mapped[bytes]
    trace: Mapped[bytes]


class RetiredSignaturesTable(Base):
    """A removed content's signature, kept until it has shown which lists must forget it."""

    scheme: Mapped[str] = mapped_column(primary_key=True)
    content_id: Mapped[int] = mapped_column(primary_key=True, autoincrement=False)
    width: Mapped[int]
    seconds: Mapped[list[float]] = mapped_column(ARRAY(REAL))
    glocal: Mapped[bytes]


class ArrivalsTable(Base):
    """Postings that wait to enter, or to leave, one partition of the lists."""

    __table_args__ = _uncompressed("arrivals", "postings")

    scheme: Mapped[str] = mapped_column(primary_key=True)
    partition: Mapped[int] = mapped_column(SmallInteger, primary_key=True)
    id: Mapped[int] = mapped_column(BigInteger, Identity(), primary_key=True)
    leaving: Mapped[bool]
    postings: Mapped[bytes]
    widths: Mapped[bytes]
    """Both are as in `list_blocks`."""


class ListPartitionsTable(Base):
    """A share of the sentences, which one worker at a time files and joins."""

    scheme: Mapped[str] = mapped_column(primary_key=True)
    partition: Mapped[int] = mapped_column(SmallInteger, primary_key=True, autoincrement=False)
    generation: Mapped[int]
    """The one in which its lists were joined."""
    depth: Mapped[int] = mapped_column(SmallInteger, server_default="0")
    """It has 2 ** depth blocks."""
    round: Mapped[int] = mapped_column(server_default="0")
    rows: Mapped[int] = mapped_column(BigInteger, server_default="0")
    """Those of earlier rounds that its joins have read since it was last rewritten."""
    postings: Mapped[int] = mapped_column(BigInteger, server_default="0")
    """Both counts are shared out evenly when it is split, and exact again once it is rewritten."""


class ListBlocksTable(Base):
    """What one round of arrivals added to the inverted lists of sentences that hash alike."""

    __table_args__ = _uncompressed("list_blocks", "postings")

    block: Mapped[int] = mapped_column(primary_key=True)
    """The partition in the high bits, and where the block starts within it in the others."""
    recipe_id: Mapped[int] = mapped_column(primary_key=True)
    """Stands for the scheme. This table is large, and a number is cheaper than a name."""
    round: Mapped[int] = mapped_column(primary_key=True)
    """Rises with each round, and with each piece of one that is too long for a row."""
    postings: Mapped[bytes]
    """Each is four little-endian numbers: sentence, content id, keyframe and check bits."""
    widths: Mapped[bytes]
    """The bytes that each of those four takes in this row."""


class CandidatesTable(Base):
    """Keyframe pairs that met in a bucket and wait to be verified and linked."""

    __table_args__ = _uncompressed("candidates", "pairs")

    scheme: Mapped[str] = mapped_column(primary_key=True)
    shard: Mapped[int] = mapped_column(SmallInteger, primary_key=True)
    id: Mapped[int] = mapped_column(BigInteger, Identity(), primary_key=True)
    pairs: Mapped[bytes]


class LinksTable(Base):
    """A sequence that two contents share.

    Side a is the one with more detail, or else the lower digest: ids depend on arrival.
    """

    __table_args__ = (
        CheckConstraint("content_a <> content_b", name="sides"),
        CheckConstraint("start_a <= end_a AND start_b <= end_b", name="times"),
        CheckConstraint("kind IN ('whole', 'a_in_b', 'b_in_a', 'partial')", name="kind"),
        CheckConstraint("speed <> 0 AND turns BETWEEN 0 AND 3", name="transform"),
        Index(None, "medium", "generation"),
    )

    id: Mapped[int] = mapped_column(Identity(), primary_key=True)
    content_a: Mapped[int] = mapped_column(
        ForeignKey(ContentsTable.id, ondelete="CASCADE"), index=True
    )
    content_b: Mapped[int] = mapped_column(
        ForeignKey(ContentsTable.id, ondelete="CASCADE"), index=True
    )
    start_a: Mapped[float]
    end_a: Mapped[float]
    start_b: Mapped[float]
    end_b: Mapped[float]
    kind: Mapped[str]
    speed: Mapped[float] = mapped_column(server_default="1")
    mirrored: Mapped[bool] = mapped_column(server_default="false")
    turns: Mapped[int] = mapped_column(SmallInteger, server_default="0")
    shown_a: Mapped[float] = mapped_column(server_default="1")
    shown_b: Mapped[float] = mapped_column(server_default="1")
    min_similarity: Mapped[float]
    mean_similarity: Mapped[float]
    max_similarity: Mapped[float]
    generation: Mapped[int] = mapped_column(server_default="1")
    medium: Mapped[str] = mapped_column(server_default="picture")
    scheme: Mapped[str] = mapped_column(server_default="default-1")
    angle: Mapped[float] = mapped_column(server_default="0")
    box_a: Mapped[list[float] | None] = mapped_column(ARRAY(REAL))
    box_b: Mapped[list[float] | None] = mapped_column(ARRAY(REAL))
    found_at: Mapped[datetime | None]
    """Null for a link that 0.1.0 found."""
    pitch: Mapped[float] = mapped_column(server_default="0")


class KeyframePairsTable(Base):
    """The keyframe pairs of one link, as parallel arrays in order of time."""

    link_id: Mapped[int] = mapped_column(
        ForeignKey(LinksTable.id, ondelete="CASCADE"), primary_key=True
    )
    keyframes_a: Mapped[list[int]] = mapped_column(ARRAY(Integer))
    keyframes_b: Mapped[list[int]] = mapped_column(ARRAY(Integer))
    seconds_a: Mapped[list[float]] = mapped_column(ARRAY(REAL))
    seconds_b: Mapped[list[float]] = mapped_column(ARRAY(REAL))
    similarity: Mapped[list[float]] = mapped_column(ARRAY(REAL))
