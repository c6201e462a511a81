"""Which files a skim will do for, what skims hint at, and how far a long file has been read."""

from sqlalchemy import BigInteger, Identity
from sqlalchemy.orm import Mapped, mapped_column

from vidmine_db.db.models.base import Base, reference
from vidmine_db.db.models.catalog import ContentsTable, VideosTable


class QuickVideosTable(Base):
    """A video whose file may be skimmed. Without its row, a skimmed one is due to be read."""

    video_id: Mapped[int] = reference(VideosTable.id, key=True)


class HintsTable(Base):
    """A stretch that two contents seem to share, of which at least one is skimmed."""

    id: Mapped[int] = mapped_column(BigInteger, Identity(), primary_key=True)
    content_a: Mapped[int] = reference(ContentsTable.id, index=True)
    content_b: Mapped[int] = reference(ContentsTable.id, index=True)
    start_a: Mapped[float]
    end_a: Mapped[float]
    start_b: Mapped[float]
    end_b: Mapped[float]


class ReadPositionsTable(Base):
    """How many seconds of a file have been decoded, while that goes on. It serves progress."""

    video_id: Mapped[int] = reference(VideosTable.id, key=True)
    seconds: Mapped[float]
