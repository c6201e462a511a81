"""Decoding, and the process in which it runs. `reader.py` makes the one pass over a file."""
