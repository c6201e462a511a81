"""Grouping videos into events, and events into topics."""
