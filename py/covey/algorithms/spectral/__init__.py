"""Spectral clustering of the neighbour graph."""
