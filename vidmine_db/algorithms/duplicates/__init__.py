"""Whether one file holds all that another does, and which to keep."""
