"""What all tables share: the private schema, the names of constraints and the column types."""

import re
from datetime import datetime
from typing import Any, ClassVar

from sqlalchemy import REAL, DateTime, ForeignKey, MetaData, Text
from sqlalchemy.dialects.postgresql import ARRAY
from sqlalchemy.orm import DeclarativeBase, Mapped, MappedColumn, declared_attr, mapped_column

SCHEMA = "vidmine_data"

metadata = MetaData(
    schema=SCHEMA,
    naming_convention={
        "pk": "%(table_name)s_pkey",
        "fk": "%(table_name)s_%(column_0_N_name)s_fkey",
        "uq": "%(table_name)s_%(column_0_N_name)s_key",
        "ix": "%(table_name)s_%(column_0_N_name)s_idx",
        "ck": "%(table_name)s_%(constraint_name)s",
    },
)


class Base(DeclarativeBase):
    """A table in the private schema. The class `VideoWordsTable` declares `video_words`."""

    metadata = metadata
    type_annotation_map: ClassVar[dict[Any, Any]] = {
        str: Text(),
        float: REAL(),
        datetime: DateTime(timezone=True),
        list[str]: ARRAY(Text()),
    }

    @declared_attr.directive
    def __tablename__(cls) -> str:
        return re.sub("(?<=.)(?=[A-Z])", "_", cls.__name__.removesuffix("Table")).lower()


def unanalysed(table: str, *columns: str) -> dict[str, Any]:
    """No query filters on these arrays, and their statistics take seconds to gather."""
    changes = ", ".join(f"ALTER {column} SET STATISTICS 0" for column in columns)
    return {"info": {"after_create": [f"ALTER TABLE vidmine_data.{table} {changes}"]}}


def reference(to: Mapped[int], *, key: bool = False, index: bool = False) -> MappedColumn[int]:
    """A column that refers to a row of another table, with which its own row is deleted."""
    return mapped_column(ForeignKey(to, ondelete="CASCADE"), primary_key=key, index=index)
