"""Each cluster's course across the columns, in their order: its mean, and a band around that."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from covey.analysis.cache import Cache
from covey.analysis.figures.display import Display
from covey.analysis.figures.values import Axis, cell_values, feature_axis, numeric_features, scaled_unit
from covey.analysis.result import Result
from covey.arrays import Floats, Ints
from covey.labels import NOISE
from covey.prepare.numerics import mean_and_sd, quantiles
from covey.prepare.prepare import Prepared
from covey.prepare.propose.registry import kind_of
from covey.work import Work, as_part, in_parts

STAGE = "Drawing the lines"
# The share of a cluster's rows that its band holds in each column.
BAND_SHARE = 0.8
# More charts than this are too small to read on a page.
_MOST_CHARTS = 24
# A band's ends come from an evenly spaced sample, which bounds the sorting.
_BAND_ROWS = 20_000


@dataclass(frozen=True)
class Lines:
    """`mean`, `low` and `high` are charts x columns. NaN is where a cluster has only blanks."""

    columns: Sequence[str]
    ordered: bool
    """Whether the columns are steps on a scale, such as years, so that not each needs its name."""
    breaks: Sequence[int]
    """The columns at which another variable's series starts."""
    clusters: Ints
    """Each chart's cluster, or -1 for noise."""
    mean: Floats
    low: Floats
    high: Floats
    overall: Floats
    """The mean of all rows."""
    band_share: float
    axis: Axis
    notes: Sequence[str]


def lines(result: Result, cache: Cache, display: Display) -> Work[Lines]:
    prepared, labels, count = result.prepared, result.labels, len(result.sizes)
    features = numeric_features(prepared)
    values = yield from as_part(cell_values(prepared, features, STAGE), STAGE, 0, 0.5)
    clusters = [*range(min(count, _MOST_CHARTS)), *([NOISE] if labels.min() == NOISE else [])]
    members = [np.flatnonzero(labels == cluster) for cluster in clusters]
    charts, overall = np.empty((3, len(clusters), len(features))), np.empty(len(features))

    def summarise(part: slice) -> None:
        block = values[:, part].T.astype(np.float64)
        overall[part] = mean_and_sd(block)[0]
        for chart, points in enumerate(members):
            some = points[:: -(-len(points) // _BAND_ROWS)]
            band = quantiles(block[:, some], (1 - BAND_SHARE) / 2, (1 + BAND_SHARE) / 2)
            charts[:, chart, part] = mean_and_sd(block[:, points])[0], *band

    yield from as_part(in_parts(len(features), len(labels) + 50, summarise), STAGE, 0.5, 1)
    names = [prepared.features[index].name for index in features]
    variables = [prepared.shaped.variables.get(name) for name in names]
    variable = variables[0] if len(set(variables)) == 1 else None
    notes = [f"These are the {_MOST_CHARTS} largest of {count:,} clusters."] if count > _MOST_CHARTS else []
    return Lines(
        columns=[name.removeprefix(f"{variable} ") for name in names] if variable else names,
        ordered=kind_of(result.recipe).ordered,
        breaks=[index for index in range(1, len(names)) if variables[index] != variables[index - 1]],
        clusters=np.array(clusters, np.int64),
        mean=charts[0],
        low=charts[1],
        high=charts[2],
        overall=overall,
        band_share=BAND_SHARE,
        axis=_shared_axis(prepared, features, variable or "value"),
        notes=notes,
    )


def _shared_axis(prepared: Prepared, features: list[int], title: str) -> Axis:
    """In the table's units, if every column was scaled alike."""
    axes = {
        replace(feature_axis(prepared, replace(prepared.features[index], weight=1), title), column=None)
        for index in features
    }
    if len(axes) == 1 and not prepared.recipe.distance.mixed and not prepared.recipe.row_z:
        return axes.pop()
    return Axis(scaled_unit(prepared))
