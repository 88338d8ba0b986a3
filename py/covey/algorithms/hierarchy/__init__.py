"""Hierarchical clustering. Trees are SciPy linkage matrices."""
