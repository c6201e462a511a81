"""Glocal signatures as Poullot, Crucianu and Buisson published them."""
