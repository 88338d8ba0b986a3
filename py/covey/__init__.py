"""Covey finds the groups in a table, shows them, and says whether to believe them."""

from covey.errors import CoveyError
from covey.kmeans.fit import kmeans

__all__ = ["CoveyError", "kmeans"]
