"""Bring video files and metadata into the catalogue."""

from vidmine_db.ingest.catalog import add
from vidmine_db.ingest.report import Added, MetadataFile, Problem

__all__ = ["Added", "MetadataFile", "Problem", "add"]
