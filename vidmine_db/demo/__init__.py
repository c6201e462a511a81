"""A small synthetic collection, to try vidmine on."""
