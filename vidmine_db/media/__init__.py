"""Decoding, and the process in which it runs. `reader.read_video` is the one pass over a file."""
