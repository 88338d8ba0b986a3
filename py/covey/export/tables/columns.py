"""The clusters of the heatmap's columns, as a sheet."""

import numpy as np

from covey.analysis.cache import Cache
from covey.analysis.figures.column_tree import column_tree, cut_columns
from covey.analysis.figures.values import numeric_features
from covey.analysis.result import Result
from covey.errors import CoveyError
from covey.export.tables.sheet import Sheet
from covey.tables.cells import Cells
from covey.tables.table import Column
from covey.work import Work


def column_sheet(result: Result, cache: Cache, k: int) -> Work[Sheet]:
    """Each clustered column of numbers, in the file's order, with the letter of its cluster."""
    linkage, _ = yield from column_tree(result, cache)
    if linkage is None:
        raise CoveyError("Clustering the columns needs at least two columns of numbers among the features.")
    cut, features = (yield from cut_columns(linkage, k)), result.prepared.features
    names = [features[index].name for index in numeric_features(result.prepared)]
    texts = {"column": names, "cluster": np.take(cut.names, cut.node_clusters[: len(names)]).tolist()}
    return Sheet(
        list(texts), [Column(name, Cells.of(cells), "text", "label") for name, cells in texts.items()]
    )
