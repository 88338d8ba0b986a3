"""Covey finds the groups in a table, shows them, and says whether to believe them."""

from importlib import import_module
from typing import TYPE_CHECKING

from covey.algorithms.density.fit import hdbscan
from covey.algorithms.hierarchy.build import linkage
from covey.algorithms.hierarchy.cut import cut
from covey.algorithms.hierarchy.order import leaf_order
from covey.algorithms.kmeans.fit import kmeans
from covey.analysis.analyse import analyse, cluster
from covey.analysis.result import Result
from covey.errors import CoveyError
from covey.metrics.pairwise import distances
from covey.prepare.recipe.recipe import Recipe
from covey.tables.read import read_table
from covey.tables.table import Table
from covey.version import __version__

# Imported on first use, so that the page does not wait for them before its first result.
_EXPORTS = {
    "annotated": "tables.annotations",
    "assign": "analysis.assign",
    "edited": "tables.edits",
    "examine": "analysis.examine",
    "methods_text": "export.methods",
    "open_project": "export.files",
    "save": "export.files",
    "show": "notebook.show",
    "umap": "projections.umap",
}

if TYPE_CHECKING:
    from covey.analysis.assign import assign
    from covey.analysis.examine import examine
    from covey.export.files import open_project, save
    from covey.export.methods import methods_text
    from covey.notebook.show import show
    from covey.projections.umap import umap
    from covey.tables.annotations import annotated
    from covey.tables.edits import edited
else:

    def __getattr__(name: str) -> object:
        if name not in _EXPORTS:
            raise AttributeError(f"module 'covey' has no attribute {name!r}")
        return getattr(import_module(f"covey.{_EXPORTS[name]}"), name)

    def __dir__() -> list[str]:
        return __all__


__all__ = [
    "CoveyError",
    "Recipe",
    "Result",
    "Table",
    "__version__",
    "analyse",
    "annotated",
    "assign",
    "cluster",
    "cut",
    "distances",
    "edited",
    "examine",
    "hdbscan",
    "kmeans",
    "leaf_order",
    "linkage",
    "methods_text",
    "open_project",
    "read_table",
    "save",
    "show",
    "umap",
]
