"""Learning categories from keyword vectors."""
