"""The Python API: a module and a class for each area, which `collection.py` puts together."""
