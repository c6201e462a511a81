"""The advice on which copies to keep."""
