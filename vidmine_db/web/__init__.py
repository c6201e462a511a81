"""The explorer: web pages over the public views."""
