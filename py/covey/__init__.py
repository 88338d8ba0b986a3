"""Covey finds the groups in a table, shows them, and says whether to believe them."""

from covey.errors import CoveyError
from covey.kmeans.fit import kmeans
from covey.tables.read import read_table

__all__ = ["CoveyError", "kmeans", "read_table"]
