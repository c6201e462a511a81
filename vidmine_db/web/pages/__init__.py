"""A module for each part of the explorer. Their SQL is in `sql/queries/web.sql`."""
