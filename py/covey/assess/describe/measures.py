"""Each column's mean in each cluster, from which the traits, the names and the profile table all follow."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import pairwise

import numpy as np

from covey.arrays import Floats, Ints
from covey.labels import NOISE, cluster_sizes
from covey.prepare.numerics import mean_and_sd
from covey.prepare.prepare import Prepared
from covey.prepare.steps.encoders.cycles import HOURS, phases_of
from covey.prepare.steps.scaling import RowZ
from covey.tables.cells import Cells
from covey.tables.dates import readings_as_days
from covey.tables.infer.role_rules import CLASS
from covey.tables.table import Column
from covey.work import Progress, Work, as_part, in_parts

STAGE = "Describing the clusters"
MOST_DESCRIBED = 30
"""More clusters than this cannot be read side by side."""
MOST_TOPICS = 200
"""Clusters of texts are listed one under another, and there are often many."""
MOST_LEVELS = 50
"""Of a category with more levels, the most common are described."""
_FEW_STEPS = 12


@dataclass(frozen=True)
class SortedRows:
    """The clustered rows of the table, sorted by cluster. Noise and any further clusters come last."""

    rows: Ints
    sizes: Ints
    """Of the clusters that are described."""

    @staticmethod
    def of(prepared: Prepared, labels: Ints, *, every: bool = False) -> "SortedRows":
        most = None if every else MOST_TOPICS if prepared.texts else MOST_DESCRIBED
        order = np.argsort(np.where(labels == NOISE, len(labels), labels), kind="stable")
        return SortedRows(prepared.rows[order], cluster_sizes(labels)[:most])

    @cached_property
    def parts(self) -> list[slice]:
        """Where each cluster lies in `rows`, and then the whole."""
        stops = np.cumsum(self.sizes).tolist()
        return [*map(slice, [0, *stops], stops), slice(None)]


@dataclass(frozen=True, eq=False)
class Measure:
    """One column of numbers, or one level of a category, across the clusters."""

    column: str
    level: str | None
    is_feature: bool
    is_share: bool
    """Whether each value is 0 or 1, so that a mean is a share of the rows."""
    means: Floats
    """Each cluster's, and then that of all the rows. NaN where every cell is blank."""
    counts: Ints
    """How many cells each of the means is of."""
    sd: float
    numbers: Floats | None = field(default=None, repr=False)
    """One for each row of the table. None for a level."""
    by_row: bool = False
    """Whether the numbers are z-scores within each row."""
    source: Column | None = field(default=None, repr=False)
    """The column, if `numbers` are its own."""

    @property
    def is_duration(self) -> bool:
        return self.source is not None and self.source.notation.durations

    @property
    def is_date(self) -> bool:
        return self.source is not None and self.source.kind == "date"

    @property
    def is_year(self) -> bool:
        """A year is written with no thousands' separator."""
        return bool(1500 < self.means[-1] < 2100 and 0 < self.sd < 100)

    @property
    def name(self) -> str:
        return self.column if self.level is None else f"{self.column}: {self.level}"

    @cached_property
    def effects(self) -> Floats:
        """Each cluster's difference from the overall mean, in standard deviations."""
        return self.standardised(self.means)

    def standardised(self, values: Floats) -> Floats:
        differences = (values[:-1] - values[-1]) / (self.sd or np.inf)
        return np.where(np.isnan(differences), 0.0, differences)


def compares_patterns(prepared: Prepared) -> bool:
    """Whether only each row's shape was clustered, so that a column's raw mean would mislead."""
    return bool(prepared.features) and (prepared.recipe.row_z or prepared.recipe.distance.centred)


def described_columns(prepared: Prepared) -> list[Column]:
    """The features, and then the columns of numbers and categories that only describe."""
    columns = prepared.table.columns
    features = [column for column in columns if column.role == "feature"] if prepared.features else []
    in_file = {column.name: column for column in prepared.source.columns if column.role == "feature"}
    # Features that Covey made from others, such as kilometres from degrees, give way to those.
    if prepared.shaped.owners is None and any(column.name not in in_file for column in features):
        features = list(in_file.values())
    # A node's position means nothing to a reader.
    texts = {column.name for column in (features if prepared.shaped.links else prepared.texts)}
    features = [column for column in features if column.name not in texts]
    names = {column.name for column in features}
    others = [c for c in columns if c.role == "describe" and not c.fault and c.name not in names]
    return features + [column for column in others if column.numbers is not None or column.kind == "category"]


def measure_columns(prepared: Prepared, groups: SortedRows, *, by_row: bool) -> Work[list[Measure]]:
    """Of `described_columns`, and then dates. With `by_row`, numeric features are z-scores in each row."""
    columns = [_as_described(column, prepared) for column in described_columns(prepared)]
    columns += yield from _date_columns(prepared)
    scores = (yield from _row_z_scores(prepared)) if by_row else {}
    numeric = [(c, scores.get(c.name, c.numbers)) for c in columns if c.numbers is not None]
    found: dict[str, list[Measure]] = {}

    def measure(part: slice) -> None:
        block = np.array([numbers[groups.rows] for _, numbers in numeric[part]])
        known = ~np.isnan(block)
        overall, sds = mean_and_sd(block)
        centred = np.where(known, block - overall[:, None], 0)
        counts = np.column_stack([known[:, each].sum(axis=1) for each in groups.parts])
        means = np.column_stack([centred[:, each].sum(axis=1) for each in groups.parts]) / counts
        means += overall[:, None]
        are_flags = (((block == 0) | (block == 1) | ~known).all(axis=1) & (sds > 0)).tolist()
        for line, (column, numbers) in enumerate(numeric[part]):
            name, is_feature, sd = column.name, column.role == "feature", float(sds[line])
            about = name, None, is_feature, are_flags[line]
            form = (True, None) if name in scores else (False, column)
            found[name] = [Measure(*about, means[line], counts[line], sd, numbers, *form)]

    yield from in_parts(len(numeric), len(groups.rows) + 300, measure, STAGE)
    for column in columns:
        if column.numbers is None:
            yield from as_part(column.find_levels(), STAGE, 1, 1)
            found[column.name] = list(_measure_levels(column, groups))
            yield Progress(STAGE, 1)
    return [each for column in columns for each in found[column.name]]


def over_time(measures: Sequence[Measure], variables: Mapping[str, str]) -> list[Measure]:
    """The times of each variable of a long table become one measure: its mean over all of them."""
    series: dict[str, list[Measure]] = {}
    for measure in measures:
        series.setdefault(variables.get(measure.column, measure.name), []).append(measure)

    def overall(name: str, times: list[Measure]) -> Measure:
        means = mean_and_sd(np.transpose([each.means for each in times]))[0]
        sd = float(np.mean([each.sd for each in times]))
        return replace(times[0], column=name, means=means, sd=sd, is_share=False, numbers=None)

    return [overall(name, some) if some[0].column in variables else some[0] for name, some in series.items()]


def explained_variance(measures: Sequence[Measure], groups: SortedRows) -> Floats:
    """The share of each one's variance that lies between the clusters (eta squared)."""
    effects = np.array([measure.effects for measure in measures]).reshape(len(measures), len(groups.sizes))
    return np.asarray((effects * effects * groups.sizes).sum(axis=1) / len(groups.rows)).round(9)


def _as_described(column: Column, prepared: Prepared) -> Column:
    """In the form whose mean, or whose levels, tell a reader something."""
    if column.role == "feature" and (period := (prepared.recipe.cycles or {}).get(column.name)):
        return _as_arcs(column, period)
    # Known classes are a category even if they are numbered. The mean of digits 0 to 9 says nothing.
    are_classes = column.role == "describe" and (
        column.name == prepared.recipe.truth or column.aside == CLASS
    )
    if are_classes and column.numbers is not None and 2 < len(np.unique(column.numbers)) <= MOST_LEVELS:
        return replace(column, kind="category", numbers=None)
    return column


def _as_arcs(column: Column, period: float) -> Column:
    """A cycle has no mean, so each row goes by its quarter of the circle, or by its month or weekday."""
    if period <= _FEW_STEPS:
        return replace(column, kind="category", numbers=None)
    ends = [f"{period * eighth / 8:.0f}{':00' if period == HOURS else ''}" for eighth in (7, 1, 3, 5, 7)]
    arcs = Cells.of([*(f"{start}–{end}" for start, end in pairwise(ends)), ""])
    quarters = np.floor(np.asarray(phases_of(column)) / period * 4 + 0.5) % 4
    return Column(column.name, arcs[np.nan_to_num(quarters, nan=4).astype(np.intp)], "category", "feature")


def _date_columns(prepared: Prepared) -> Work[list[Column]]:
    """Those that Covey set aside count too, but not those that the user did."""
    roles, found = prepared.recipe.roles or {}, []
    for column in prepared.table.columns:
        if (
            column.kind == "date"
            and roles.get(column.name, "describe") == "describe"
            and column.role in ("describe", "ignore")
        ):
            yield Progress(STAGE, 0)
            readings = readings_as_days(column)
            # A time of day has no date.
            if len(readings) == 1 and np.fmax.reduce(abs(readings[0])) > 1:
                found.append(replace(column, numbers=np.floor(readings[0])))
    return found


def _measure_levels(column: Column, groups: SortedRows) -> Iterator[Measure]:
    levels, codes = column.levels()
    codes = (codes[groups.rows] + 1).astype(np.intp)
    overall = np.bincount(codes, minlength=len(levels) + 1)[1:]
    common = np.argsort(-overall, kind="stable")[: min(MOST_LEVELS, np.count_nonzero(overall))]
    counts = np.array([np.count_nonzero(codes[part]) for part in groups.parts])
    tallies = [np.bincount(codes[part], minlength=len(levels) + 1)[common + 1] for part in groups.parts]
    with np.errstate(invalid="ignore"):  # A cluster may be blank throughout.
        shares = np.column_stack(tallies) / counts
    for code, line in zip(common.tolist(), shares, strict=True):
        sd = float(np.sqrt(line[-1] * (1 - line[-1])))
        yield Measure(column.name, levels[code], column.role == "feature", True, line, counts, sd)


def _row_z_scores(prepared: Prepared) -> Work[dict[str, Floats]]:
    numeric = [line for line, feature in enumerate(prepared.features) if feature.numeric]
    scores = np.full((len(numeric), prepared.table.row_count), np.nan)

    def standardise(part: slice) -> None:
        rows = prepared.matrix[part]
        rows = prepared.plan.after(RowZ).undo(rows, prepared.features)[:, numeric]
        mean, sd = mean_and_sd(rows)
        scores[:, prepared.rows[part]] = (rows.T - mean) / sd

    if numeric:
        yield from in_parts(len(prepared.rows), len(numeric), standardise, STAGE)
    return {prepared.features[line].column: values for line, values in zip(numeric, scores, strict=True)}
