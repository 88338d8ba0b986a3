"""What is each cluster? The columns that set it apart, in the table's own units.

There are no p-values here: clusters differ in the columns that they were made from by construction.
"""

import math
import re
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from covey.arrays import Floats, Ints
from covey.chunks import in_parts
from covey.labels import NOISE, cluster_sizes
from covey.prepare.draft import row_names
from covey.prepare.numerics import mean_and_sd
from covey.prepare.prepare import Prepared
from covey.tables.table import Column
from covey.wording import shortened
from covey.work import Progress, Work, as_part

STAGE = "Describing the clusters"
MOST_PROFILED = 30
_TRAITS, _OTHER_TRAITS, _CHARTED, _MOST_LEVELS = 4, 2, 16, 50
_NOTABLE = 0.25
_UNIT = re.compile(r"(.+?)\s*[(\[]([^\d()\[\]\s][^()\[\]]{0,7})[)\]]")


@dataclass(frozen=True)
class Measure:
    """One column of numbers, or one level of a category, across the clusters."""

    column: str
    level: str | None
    is_feature: bool
    by_row: bool
    """Whether the values are z-scores within each row."""
    overall: float
    sd: float
    means: Floats

    @property
    def effects(self) -> Floats:
        """Each cluster's difference from the overall mean, in standard deviations."""
        return (self.means - self.overall) / self.sd

    def text(self, cluster: int) -> str:
        name, mean = shortened(self.column), float(self.means[cluster])
        if self.level is not None:
            return f"{name}: {mean:.0%} {shortened(self.level)}, against {self.overall:.0%} overall"
        if self.by_row:
            return f"{name} {mean:+.1f} SD from each row's own mean, against {self.overall:+.1f} overall"
        unit = ""
        if parts := _UNIT.fullmatch(name):
            name, unit = parts[1], parts[2] if parts[2] == "%" else f" {parts[2]}"
        own, overall = _readable(mean, self.overall, self.sd)
        # "Deaths per 1000 5.7" would read as one number.
        name += ":" * any(map(str.isdigit, name))
        return f"{name} {own}{unit}, against {overall}{unit} overall"


@dataclass(frozen=True)
class Trait:
    text: str
    effect: float
    is_feature: bool


@dataclass(frozen=True)
class Profile:
    size: int
    traits: list[Trait]
    """The features first, then the columns that were not clustered on."""
    typical: list[str]


@dataclass(frozen=True)
class ChartRow:
    name: str
    effects: Floats
    texts: list[str]


@dataclass(frozen=True)
class Profiles:
    clusters: list[Profile]
    """The largest `MOST_PROFILED`."""
    chart: list[ChartRow]
    notes: list[str]


def describe(prepared: Prepared, labels: Ints, typical: list[Ints]) -> Work[Profiles]:
    """`typical` is each cluster's most central points."""
    sizes = cluster_sizes(labels)
    k = min(len(sizes), MOST_PROFILED)
    if not k:
        return Profiles([], [], [])
    bins = np.where(labels == NOISE, k, np.minimum(labels, k)).astype(np.intp)
    shapes = yield from _row_z_scores(prepared)
    measures: list[Measure] = []
    columns = [column for column in prepared.table.columns if column.role == "describe"]
    if prepared.features:
        columns = [column for column in prepared.table.columns if column.role == "feature"] + columns
    for index, column in enumerate(columns):
        if column.numbers is None and (column.kind == "category" or column.role == "feature"):
            yield from as_part(column.find_levels(), STAGE, index / len(columns), index / len(columns))
        with np.errstate(all="ignore"):  # A cluster may be blank throughout a column.
            measures += _measures(column, prepared.rows, bins, k, shapes.get(column.name))
        yield Progress(STAGE, index / len(columns))

    effects = np.array([measure.effects for measure in measures]).reshape(-1, k)
    # That a cluster lacks a level says less than which level it has.
    is_level = np.array([measure.level is not None for measure in measures], bool)
    weights = np.nan_to_num(np.where(is_level[:, None], np.maximum(effects, 0), abs(effects)))
    features = np.array([measure.is_feature for measure in measures], bool)
    clusters = []
    for cluster in range(k):
        chosen = [
            *_strongest(measures, weights[:, cluster] * features, _TRAITS),
            *_strongest(measures, weights[:, cluster] * ~features, _OTHER_TRAITS),
        ]
        traits = [Trait(m.text(cluster), float(m.effects[cluster]), m.is_feature) for m in chosen]
        yield Progress(STAGE, 1)
        central = row_names(prepared.table, prepared.rows[typical[cluster]]) if typical else []
        clusters.append(Profile(int(sizes[cluster]), traits, central))

    strength = np.where(features, (weights * weights * sizes[:k]).sum(axis=1).round(6), -1)
    charted = np.sort(np.argsort(-strength, kind="stable")[: min(_CHARTED, int(features.sum()))])
    chart = [
        ChartRow(m.column + (f": {m.level}" if m.level else ""), m.effects, [m.text(c) for c in range(k)])
        for m in map(measures.__getitem__, charted.tolist())
    ]
    notes = [f"Only the {k} largest clusters are described."] * (k < len(sizes))
    notes += [f"The chart shows the {_CHARTED} features that differ most."] * bool(features.sum() > _CHARTED)
    return Profiles(clusters, chart, notes)


def _strongest(measures: list[Measure], weights: Floats, most: int) -> list[Measure]:
    """No more than one a column."""
    best: dict[str, Measure] = {}
    for index in np.argsort(-weights.round(9), kind="stable")[: most * _MOST_LEVELS]:
        if weights[index] >= _NOTABLE and len(best) < most:
            best.setdefault(measures[index].column, measures[index])
    return list(best.values())


def _row_z_scores(prepared: Prepared) -> Work[dict[str, Floats]]:
    """Where only each row's shape was clustered, a column's raw mean would describe something else."""
    recipe = prepared.recipe
    if not recipe.row_z and not recipe.distance.centred:
        return {}
    numeric = [line for line, feature in enumerate(prepared.features) if feature.numeric]
    scores = np.empty((len(numeric), len(prepared.rows)))

    def standardise(part: slice) -> None:
        rows = prepared.matrix[part]
        rows = (prepared.transform.unscaled(rows) if recipe.row_z else rows)[:, numeric]
        mean, sd = mean_and_sd(rows)
        scores[:, part] = (rows.T - mean) / sd

    if numeric:
        yield from in_parts(len(prepared.rows), len(numeric), standardise, STAGE)
    return {prepared.features[line].column: values for line, values in zip(numeric, scores, strict=True)}


def _measures(column: Column, rows: Ints, bins: Ints, k: int, shape: Floats | None) -> Iterator[Measure]:
    is_feature = column.role == "feature"
    if column.numbers is not None:
        values = column.numbers[rows] if shape is None else shape
        known = np.isfinite(values)
        values, bins = values[known], bins[known]
        if len(values) and np.ptp(values) and not column.fault:
            means = (np.bincount(bins, values, k) / np.bincount(bins, minlength=k))[:k]
            overall, sd = float(values.mean()), float(values.std())
            yield Measure(column.name, None, is_feature, shape is not None, overall, sd, means)
    elif (column.kind == "category" or is_feature) and len(column.levels()[0]) <= _MOST_LEVELS:
        levels, codes = column.levels()
        codes = codes[rows]
        cells = (codes * (k + 1) + bins)[codes >= 0].astype(np.intp)
        table = np.bincount(cells, minlength=len(levels) * (k + 1)).reshape(-1, k + 1)
        for level, counts in zip(levels, table, strict=True):
            share, shares = float(counts.sum() / max(1, len(cells))), (counts / table.sum(axis=0))[:k]
            if 0 < share < 1:
                sd = math.sqrt(share * (1 - share))
                yield Measure(column.name, level, is_feature, False, share, sd, shares)


def _readable(value: float, overall: float, sd: float) -> tuple[str, str]:
    """To the same place throughout a column: three figures, or more if its values are close together."""
    size = max(abs(overall), sd)
    if not math.isfinite(value):
        return "blank", f"{overall:,.3g}"
    if not 1e-4 <= size < 1e15:
        return f"{value:.3g}", f"{overall:.3g}"
    places = -math.floor(math.log10(min(size / 100, max(sd / 5, size * 1e-12))))
    own, whole = (f"{round(number, places) + 0:,.{max(0, places)}f}" for number in (value, overall))
    return own.replace("-", "−"), whole.replace("-", "−")
