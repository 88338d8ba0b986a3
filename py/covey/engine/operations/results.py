"""The clustering and its figures. site/src/protocol/results.ts describes each answer."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from covey.algorithms.kmeans.fit import distinct_rows
from covey.analysis.cache import Cache
from covey.analysis.figures import heatmap as heatmaps
from covey.analysis.figures import scatter as scatters
from covey.analysis.figures.clusters import drawn_clusters
from covey.analysis.figures.dendrogram import drawn_linkage
from covey.analysis.result import Result
from covey.arrays import Ints
from covey.chunks import in_parts
from covey.engine import wire
from covey.engine.operation import operation
from covey.engine.stages import Values, cache_for, result_for
from covey.prepare.draft import row_names
from covey.prepare.prepare import Prepared
from covey.tables.table import Column
from covey.work import Progress, Work

STAGE = "Getting the result ready"
# Counting distinct rows any further would only lengthen a slider.
_MOST_K = 200


@operation
def analyse(data: Values, recipe: Values) -> Work[dict[str, Any]]:
    result = yield from result_for(data, recipe)
    prepared, cache = result.prepared, (yield from cache_for(data, recipe))
    about = yield from cache.get(
        "about", (prepared.table, result.key), prepared.matrix.size, lambda: _about_table(prepared)
    )
    clusters = drawn_clusters(result)
    return {
        **about,
        "recipe": result.recipe.to_values(),
        "labels": result.labels,
        "clusters": clusters,
        "max_k": max(about["max_k"], clusters.count),
        "inertia": result.inertia,
        "tree": (yield from _tree(result, cache)),
        "notes": result.notes,
        "receipt": prepared.receipt,
    }


@operation
def scatter(
    data: Values, recipe: Values, axes: Sequence[str] | None = None, colour: str | None = None
) -> Work[scatters.Scatter]:
    result = yield from result_for(data, recipe)
    return (yield from scatters.scatter(result, (yield from cache_for(data, recipe)), axes, colour))


@operation
def heatmap(data: Values, recipe: Values, strips: Sequence[str] | None = None) -> Work[heatmaps.Heatmap]:
    result = yield from result_for(data, recipe)
    return (yield from heatmaps.heatmap(result, (yield from cache_for(data, recipe)), strips))


@operation
def rows(data: Values, recipe: Values, rows: Ints, columns: Sequence[int]) -> Work[dict[str, Any]]:
    prepared = (yield from result_for(data, recipe)).prepared
    texts = [prepared.table.columns[column].texts(rows) for column in columns]
    reasons = np.full(len(rows), None, object)
    for group in prepared.left_out:
        reasons[group.rows.take(np.searchsorted(group.rows, rows), mode="clip") == rows] = group.reason
    return {"cells": [[line[row] for line in texts] for row in range(len(rows))], "reasons": reasons.tolist()}


@operation
def search(data: Values, recipe: Values, text: str) -> Work[Ints]:
    prepared = (yield from result_for(data, recipe)).prepared
    wanted, found = text.casefold(), np.empty(len(prepared.rows), bool)

    def look(part: slice) -> None:
        found[part] = [wanted in name.casefold() for name in row_names(prepared.table, prepared.rows[part])]

    yield from in_parts(len(found), 8, look, "Searching")
    return np.flatnonzero(found)


def _about_table(prepared: Prepared) -> Work[dict[str, Any]]:
    """The part of an analysis that k and the cut leave alone."""
    table, columns = prepared.table, []

    def describe(part: slice) -> None:
        for column in table.columns[part]:
            numeric = column.numbers is not None
            columns.append({"name": column.name, "role": column.role, "numeric": numeric})

    yield from in_parts(len(table.columns), table.row_count + 50, describe, STAGE)
    picture = next((column for column in table.columns if column.role == "picture"), None)
    is_tree = prepared.recipe.algorithm == "tree"
    return {
        "row_count": table.row_count,
        "columns": columns,
        "rows": prepared.rows,
        "names": (yield from _texts(table.label, prepared.rows)),
        "pictures": (yield from _texts(picture, prepared.rows)),
        "max_k": len(prepared.rows) if is_tree else distinct_rows(prepared.matrix, _MOST_K),
        "has_features": bool(prepared.features),
    }


def _texts(column: Column | None, rows: Ints) -> Work[wire.Texts | None]:
    if column is None:
        return None
    parts: list[wire.Texts] = []
    yield from in_parts(len(rows), 8, lambda part: parts.append(wire.texts(column.texts(rows[part]))), STAGE)
    starts = np.cumsum([0, *(len(part.utf8) for part in parts)])
    ends = np.concatenate([part.ends + start for part, start in zip(parts, starts, strict=False)])
    return wire.Texts(b"".join(part.utf8 for part in parts), ends)


def _tree(result: Result, cache: Cache) -> Work[dict[str, Any] | None]:
    if result.cut is None:
        return None
    linkage = yield from drawn_linkage(result, cache)
    yield Progress(STAGE, 1)
    return {
        "key": result.key,
        "linkage": linkage,
        "node_clusters": result.cut.node_clusters,
        "cut_height": result.cut.height,
    }
