"""What follows from the links: graphs, boilerplate, versions, and what to keep."""
