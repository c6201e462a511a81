"""Copy mining in PostgreSQL: inverted lists, their self-join, and the links that come of it."""
