"""The other choices that a user could have made, each one change to the Recipe."""

from typing import Any, NamedTuple

from covey.algorithms.hierarchy.build import suits
from covey.algorithms.hierarchy.linkages import LINKAGES
from covey.algorithms.registry import ALGORITHMS
from covey.metrics.registry import METRICS
from covey.prepare.prepare import Prepared
from covey.prepare.recipe.recipe import Recipe
from covey.wording import capitalised, shortened

_LEFT_OUT, _MOST_COLUMNS = 10, 50
_SCALES = {"z": "Z-scores", "none": "No scaling", "range": "Range scaling", "robust": "Robust scaling"}
_SCALES |= {"rank": "Ranks"}
_LINKAGES = ("ward", "average", "complete", "single")
_METRICS = ("euclidean", "manhattan", "pearson", "cosine")
# A row's shape means little in fewer columns.
_SHAPE_COLUMNS = 4

Change = dict[str, Any]


class Alternative(NamedTuple):
    family: str
    title: str
    change: Change
    """The Recipe's fields to set, with None for one to clear."""


def alternatives(prepared: Prepared) -> list[Alternative]:
    return [*_scalings(prepared), *_methods(prepared), *_distances(prepared), *_columns(prepared)]


def _scalings(prepared: Prepared) -> list[Alternative]:
    recipe, numeric = prepared.recipe, [feature for feature in prepared.features if feature.numeric]
    if not numeric or recipe.distance.weighted:
        return []
    scales = [scale for scale in _SCALES if scale != recipe.scale and len(numeric) > 1]
    is_logged = any(feature.log for feature in numeric)
    return [
        *(Alternative("Scaling", _SCALES[scale], {"scale": scale}) for scale in scales),
        Alternative("Scaling", "No logs" if is_logged else "Logs", {"log": not is_logged}),
    ]


def _methods(prepared: Prepared) -> list[Alternative]:
    recipe, metric, found = prepared.recipe, prepared.recipe.distance, []
    for name, algorithm in ALGORITHMS.items():
        change, title = _switch(recipe, name), capitalised(algorithm.title)
        if "linkage" in algorithm.parameters():
            others = (LINKAGES[each] for each in _LINKAGES if each != recipe.linkage)
            linkages = [linkage for linkage in others if suits(linkage, metric)]
            found += [Alternative("Method", each.title, change | {"linkage": each.name}) for each in linkages]
        elif name == recipe.algorithm or len(prepared.features) > algorithm.tried_columns:
            continue
        elif metric.name in algorithm.metrics or metric.sum_of_squares:
            found.append(Alternative("Method", title, change))
        elif metric.centred:  # Z-scores by row have the same geometry as a correlation.
            found.append(Alternative("Method", f"{title}, rows z-scored", change | {"row_z": True}))
    return found


def _distances(prepared: Prepared) -> list[Alternative]:
    recipe, width = prepared.recipe, len(prepared.features)
    if width < 2 or not all(feature.numeric for feature in prepared.features):
        return []
    found = []
    for name in _METRICS:
        metric, change = METRICS[name], {"metric": name, "scale": recipe.scale}
        if metric is recipe.distance or (metric.angular and (width < _SHAPE_COLUMNS or recipe.row_z)):
            continue
        title = name.capitalize()
        suits_linkage = not recipe.linkage or suits(LINKAGES[recipe.linkage], metric)
        if name not in recipe.method.metrics or not suits_linkage:
            # Complete linkage is the nearest to k-means and Ward that takes any distance.
            title += ", complete linkage"
            change = _switch(recipe, "tree") | change | {"linkage": "complete"}
        found.append(Alternative("Distance", title, change))
    return found


def _columns(prepared: Prepared) -> list[Alternative]:
    names = list(dict.fromkeys(feature.column for feature in prepared.features))
    # After reshaping, a Recipe's columns could be either table's, so they cannot just be replaced.
    if not 1 < len(names) <= _MOST_COLUMNS or not prepared.shaped.has_file_rows or prepared.shaped.derived:
        return []
    shares = {feature.name: feature.share for feature in prepared.receipt.features}
    weightiest = sorted(names, key=lambda name: -round(shares.get(name, 0), 9))[:_LEFT_OUT]
    return [
        Alternative("Columns", f"Without {shortened(name)}", {"columns": [n for n in names if n != name]})
        for name in names
        if name in weightiest
    ]


def _switch(recipe: Recipe, name: str) -> Change:
    """To another algorithm, under the same distance if it takes that."""
    algorithm = ALGORITHMS[name]
    change: Change = {"algorithm": name, **dict.fromkeys(recipe.unsuited_to(algorithm))}
    return change | {"metric": recipe.distance.name} if recipe.distance.name in algorithm.metrics else change
