"""Copy mining in PostgreSQL: inverted lists, their self-join, and the links that come of it."""

from vidmine_db.pipeline.copies.recipe import current_scheme_name, load_scheme
from vidmine_db.pipeline.copies.store import store_signature

__all__ = ["current_scheme_name", "load_scheme", "store_signature"]
