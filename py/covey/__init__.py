"""Covey finds the groups in a table, shows them, and says whether to believe them."""

from covey.analysis.analyse import analyse
from covey.distances.pairwise import distances
from covey.errors import CoveyError
from covey.hierarchy.build import linkage
from covey.hierarchy.cut import cut
from covey.hierarchy.order import leaf_order
from covey.kmeans.fit import kmeans
from covey.prepare.recipe import Recipe
from covey.tables.read import read_table

__all__ = [
    "CoveyError",
    "Recipe",
    "analyse",
    "cut",
    "distances",
    "kmeans",
    "leaf_order",
    "linkage",
    "read_table",
]
