"""The tables. They are private: users read the views in schema `vidmine`."""

from importlib import import_module
from pkgutil import iter_modules

from vidmine_db.db.models.base import SCHEMA, metadata

__all__ = ["SCHEMA", "metadata"]

# Importing a module adds its tables to `metadata`.
for _module in iter_modules(__path__):
    import_module(f"{__name__}.{_module.name}")
