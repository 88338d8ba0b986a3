"""Covey finds the groups in a table, shows them, and says whether to believe them."""

from importlib import import_module
from typing import TYPE_CHECKING

from covey.analysis.analyse import analyse
from covey.analysis.examine import examine
from covey.analysis.result import Result
from covey.distances.pairwise import distances
from covey.errors import CoveyError
from covey.hierarchy.build import linkage
from covey.hierarchy.cut import cut
from covey.hierarchy.order import leaf_order
from covey.kmeans.fit import kmeans
from covey.prepare.recipe import Recipe
from covey.tables.annotations import annotated
from covey.tables.edits import edited
from covey.tables.read import read_table
from covey.tables.table import Table

__version__ = "0.1.0"

# Imported on first use, so that the page does not wait for them before its first result.
_EXPORTS = {"assign": "assign", "methods_text": "methods", "open_project": "files", "save": "files"}

if TYPE_CHECKING:
    from covey.export.assign import assign
    from covey.export.files import open_project, save
    from covey.export.methods import methods_text
else:

    def __getattr__(name: str) -> object:
        if name not in _EXPORTS:
            raise AttributeError(f"module 'covey' has no attribute {name!r}")
        return getattr(import_module(f"covey.export.{_EXPORTS[name]}"), name)


__all__ = [
    "CoveyError",
    "Recipe",
    "Result",
    "Table",
    "analyse",
    "annotated",
    "assign",
    "cut",
    "distances",
    "edited",
    "examine",
    "kmeans",
    "leaf_order",
    "linkage",
    "methods_text",
    "open_project",
    "read_table",
    "save",
]
