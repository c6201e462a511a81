"""The scheme for sound: peaks of the spectrum, sentences of four peaks, and links along a line."""
