"""Communities in the neighbour graph, by the Leiden algorithm."""
