"""Keywords, their sparse weights and the neighbour graph."""
