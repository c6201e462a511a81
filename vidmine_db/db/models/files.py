"""What is inside a file besides its frames."""

from typing import Any

from sqlalchemy import SmallInteger
from sqlalchemy.dialects.postgresql import JSONB
from sqlalchemy.orm import Mapped, mapped_column

from vidmine_db.db.models.base import Base, reference
from vidmine_db.db.models.catalog import ContentsTable


class InventoriesTable(Base):
    """A content's tracks, chapters and tags, as in `media.facts.Inventory`."""

    content_id: Mapped[int] = reference(ContentsTable.id, key=True)
    bit_depth: Mapped[int] = mapped_column(SmallInteger)
    hdr: Mapped[str | None]
    tracks: Mapped[Any] = mapped_column(JSONB)
    chapters: Mapped[Any] = mapped_column(JSONB)
    tags: Mapped[Any] = mapped_column(JSONB)
