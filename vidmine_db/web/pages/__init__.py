"""A module for each part of the explorer, with its SQL under its name in `sql/queries/web/`.

That SQL reads public views only, so that an analyst may serve the explorer.
"""
