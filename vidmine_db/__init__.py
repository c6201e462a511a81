"""Mine video collections into PostgreSQL. Start with `connect()`."""

from typing import TYPE_CHECKING, Any

from vidmine_db.errors import UnreadableError, UsageError, VidmineError

if TYPE_CHECKING:
    from vidmine_db.api.collection import Collection, connect

__all__ = ["Collection", "UnreadableError", "UsageError", "VidmineError", "connect"]


def __getattr__(name: str) -> Any:
    # Loaded on first use, so that the algorithms and the decoder run without the database's code.
    if name in ("Collection", "connect"):
        from vidmine_db.api import collection

        return getattr(collection, name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
