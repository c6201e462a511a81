"""Bring video files and metadata into the catalogue, by `catalog.add`."""
