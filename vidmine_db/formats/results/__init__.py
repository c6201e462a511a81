"""Results out: rows as CSV or JSON, and graphs for other programs."""
