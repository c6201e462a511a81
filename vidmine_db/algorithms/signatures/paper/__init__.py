"""Glocal signatures as Poullot, Crucianu and Buisson published them."""

NAMES = {8: "paper-1-h8", 9: "paper-1-h9"}
"""The stored format at each partition depth h."""
