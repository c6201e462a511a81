"""What follows from the links: graphs, compilations, boilerplate and versions."""
