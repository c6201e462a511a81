"""The index that `vidmine.search` reads."""
