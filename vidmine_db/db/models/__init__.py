"""The tables. They are private: users read the views in schema `vidmine`."""

from vidmine_db.db.models import catalog, classes, copies, events, graphs, keywords, workers
from vidmine_db.db.models.base import SCHEMA, metadata

__all__ = [
    "SCHEMA",
    "catalog",
    "classes",
    "copies",
    "events",
    "graphs",
    "keywords",
    "metadata",
    "workers",
]
