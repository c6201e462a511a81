"""Metadata files in and rows out, and the files that commands write. No database."""
