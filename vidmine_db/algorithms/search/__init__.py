"""What the search index holds of a text, and the glosses that cross between languages."""
