"""A module for each part of the explorer. Their SQL is in `sql/stages/web.sql`."""
