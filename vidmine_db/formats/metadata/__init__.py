"""Metadata files in. `kinds.py` lists the formats, and `reader.py` makes rows of any of them."""
