"""Small worked examples of scaling, distance and linkage."""

from dataclasses import dataclass
from itertools import combinations

import numpy as np

from covey.algorithms.hierarchy.build import linkage
from covey.arrays import Floats
from covey.lessons.merges import Cluster, left_first, pair_distances, pair_weights
from covey.lessons.points import FigureSettings
from covey.metrics.pairwise import distances

_RULES = {
    "single": "Single linkage keeps the smaller of the two old distances.",
    "weighted": "WPGMA takes the plain mean of the two old distances.",
    "complete": "Complete linkage keeps the larger of the two old distances.",
    "average": "Average linkage weighs the two old distances by their clusters’ sizes.",
}


@dataclass(frozen=True)
class WorkedTable:
    """A small table, as text. Each row starts with its heading."""

    title: str
    columns: list[str]
    rows: list[list[str]]
    marked: tuple[int, int] | None = None
    """The row and column of the cell to look at."""
    note: str = ""


@dataclass(frozen=True)
class Scaling:
    scale: str
    grids: list[WorkedTable]
    sentence: str


@dataclass(frozen=True)
class GeneProfiles:
    metric: str
    names: list[str]
    values: Floats
    """One row a gene: as measured, or z-scored by row, which is how Pearson distance sees them."""
    grid: WorkedTable
    sentence: str


@dataclass(frozen=True)
class Linkages:
    linkage: str
    names: list[str]
    positions: Floats
    """Where each point lies on a line."""
    grids: list[WorkedTable]
    tree: Floats
    sentence: str


def scaling(settings: FigureSettings) -> Scaling:
    scale = settings.choice("scale", ("none", "z"))
    names = list("ABCD")
    # Both means and both SDs are whole, so the sums can be checked by hand.
    X = np.array([[23.0, 48_000], [29, 36_000], [61, 52_000], [47, 64_000]])
    means, deviations = X.mean(axis=0), X.std(axis=0)
    values, digits = (X, 0) if scale == "none" else ((X - means) / deviations, 2)
    rows = [
        [name, *(_number(value, digits) for value in row)] for name, row in zip(names, values, strict=True)
    ]
    if scale == "none":
        columns = ["Age", "Income"]
        note = f"Means {means[0]:.0f} and {means[1]:,.0f}; SDs {deviations[0]:.0f} and {deviations[1]:,.0f}."
    else:
        columns = ["Age (z)", "Income (z)"]
        note = f"A’s age: ({X[0, 0]:.0f} − {means[0]:.0f}) / {deviations[0]:.0f} = {rows[0][1]}."
    between = distances(values)
    a, b = _closest(between, len(names))
    differences = " + ".join(
        f"{_number(difference, digits)}²" for difference in np.abs(values[a] - values[b])
    )
    sentence = (
        f"{names[a]} and {names[b]} are closest, at √({differences}) = {_number(between.min(), digits)}. "
        f"They differ by {abs(X[a, 0] - X[b, 0]):.0f} years and {abs(X[a, 1] - X[b, 1]):,.0f} of income."
    )
    grids = [
        WorkedTable("Four customers", columns, rows, note=note),
        _matrix("Euclidean distances", names, between, digits),
    ]
    return Scaling(scale, grids, sentence)


def profiles(settings: FigureSettings) -> GeneProfiles:
    metric = settings.choice("metric", ("euclidean", "pearson"))
    names = list("ABC")
    X = np.array([[1.0, 2, 4, 3], [5, 8, 11, 8], [4, 3, 1, 2]])
    between = distances(X, metric)
    a, b = _closest(between, len(names))
    closest = f"{names[a]} and {names[b]} are closest"
    note = ""
    if metric == "euclidean":
        differences = " + ".join(f"{difference:.0f}²" for difference in np.abs(X[a] - X[b]))
        sentence = (
            f"{closest}, at √({differences}) = {between.min():.2f}, although one rises as the other falls."
        )
    else:
        r = 1 - between.min()
        sentence = f"{closest}: their correlation is r = {r:.2f}, so their distance is 1 − r = {1 - r:.2f}."
        X = (X - X.mean(axis=1, keepdims=True)) / X.std(axis=1, keepdims=True)
        products = " + ".join(_number(product + 0.0, 2) for product in X[a] * X[b])
        note = f"r is the mean product of the two rows’ z-scores: ({products}) / {X.shape[1]} = {r:.2f}"
    grid = _matrix(f"{metric.title()} distances", names, between, 2, note)
    return GeneProfiles(metric, names, X, grid, sentence)


def linkages(settings: FigureSettings) -> Linkages:
    method = settings.choice("linkage", _RULES)
    names = list("ABCD")
    X = np.array([[0.0], [1], [4], [12]])
    Z = linkage(X, method)
    groups = {point: Cluster.of(point) for point in range(len(X))}

    def name(group: Cluster) -> str:
        return "".join(names[point] for point in sorted(group.members))

    def between(a: Cluster, b: Cluster) -> float:
        pairs = pair_distances(X, a, b)
        return float((pairs * pair_weights(method, pairs, a, b)).sum())

    def explain_update(a: Cluster, b: Cluster, other: Cluster) -> str:
        x, y = between(a, other), between(b, other)
        m, n = len(a.members), len(b.members)
        rule = {"single": f"min({x:g}, {y:g})", "complete": f"max({x:g}, {y:g})"}.get(method)
        if method == "average" and m != n:
            rule = f"({m} × {x:g} + {n} × {y:g}) / {m + n}"
        result = _number(between(a.join(b), other), None)
        return f"{name(a.join(b))} to {name(other)}: {rule or f'({x:g} + {y:g}) / 2'} = {result}"

    grids: list[WorkedTable] = []
    note = "The distances along the line."
    for node, (left, right) in enumerate(Z[:, :2], len(X)):
        active = sorted(groups.values(), key=name)
        condensed = np.array([between(a, b) for a, b in combinations(active, 2)])
        a, b = sorted((groups.pop(int(left)), groups.pop(int(right))), key=name)
        title = f"{len(grids) + 1}. Merge {name(a)} and {name(b)}"
        grids.append(_matrix(title, [name(group) for group in active], condensed, None, note))
        note = "\n".join(explain_update(a, b, other) for other in groups.values())
        groups[node] = a.join(b)
    sentence = "{} The merges are at heights {}, {} and {}.".format(
        _RULES[method], *(_number(height, None) for height in Z[:, 2])
    )
    return Linkages(method, names, X[:, 0], grids, left_first(Z, X), sentence)


def _closest(condensed: Floats, count: int) -> tuple[int, int]:
    return list(combinations(range(count), 2))[condensed.argmin()]


def _matrix(
    title: str, names: list[str], condensed: Floats, digits: int | None, note: str = ""
) -> WorkedTable:
    """The upper triangle of a distance matrix, with its smallest cell marked."""
    rows = [[name, *[""] * (len(names) - 1)] for name in names[:-1]]
    for (a, b), distance in zip(combinations(range(len(names)), 2), condensed, strict=True):
        rows[a][b] = _number(distance, digits)
    return WorkedTable(title, names[1:], rows, _closest(condensed, len(names)), note)


def _number(value: float, digits: int | None) -> str:
    return (f"{round(value, 2):g}" if digits is None else f"{value:,.{digits}f}").replace("-", "−")
