"""The Describe view: the profile table as it is shown, with each cluster's traits and the rules."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np

from covey.analysis.cache import Cache, cells_of
from covey.analysis.figures.display import Display
from covey.analysis.result import Result
from covey.arrays import Floats
from covey.assess.describe.measures import STAGE, Measure, SortedRows, explained_variance, measure_columns
from covey.assess.describe.phrases import number_text, percent, places_for
from covey.assess.describe.profiles import Profile, Profiles, describe
from covey.assess.describe.rules.find import Rules, find_rules
from covey.assess.describe.table import STATISTIC_TITLES, Line, Statistic, default_statistic, tabulate
from covey.assess.scores.internal import score
from covey.prepare.propose.registry import kind_of
from covey.wording import counted, shortened
from covey.work import Progress, Work, as_part

_MOST_FEATURES, _MOST_LEVELS = 64, 6
_BINS = 14
# A histogram's axis ignores this share of the rows at each end, which go into its outer bins.
_TAIL = 0.005
BARS = "Bars show the spread of the values, over the range beside the column's name."
_ABOUT: dict[Statistic, str] = {
    "mean": "Means, shaded by how far they lie above (orange) or below (blue) the mean of all rows.",
    "median": "Medians, shaded by how far they lie above (orange) or below (blue) the median of all rows.",
    "total": "Each cluster's share of a column's total: orange where it is more than its share of the rows.",
    "pattern": "Rows were compared by pattern, so these are mean z-scores within each row.",
}


@dataclass(frozen=True)
class Histograms:
    heights: Floats
    """Bins for each cluster and then for all the rows, each scaled to its tallest."""
    extent: str
    """The axis that they share, such as "0 to 1,400"."""


@dataclass(frozen=True)
class DescribedLine:
    column: str
    level: str | None
    is_feature: bool
    texts: list[str]
    """Each cluster's value, and then that of all the rows."""
    shades: Floats
    """Each cluster against the whole, from -1 to 1."""
    histograms: Histograms | None


@dataclass(frozen=True)
class Description:
    clusters: list[Profile]
    row_count: int
    statistic: Statistic
    statistics: list[tuple[Statistic, str]]
    """Those on offer, with their titles."""
    lines: list[DescribedLine]
    caption: str
    """How to read the table, and what it leaves out."""
    rules: Rules
    notes: list[str]


def description(
    result: Result, cache: Cache, display: Display, most: int = _MOST_FEATURES
) -> Work[Description]:
    """Shows at `most` so many features. With any other statistic than those on offer, the usual one."""
    prepared, labels = result.prepared, result.labels
    usual = default_statistic(prepared)
    offered = [
        (name, title)
        for name, title in STATISTIC_TITLES.items()
        if name in ("mean", "median", "total", usual)
    ]
    chosen = next((name for name, _ in offered if name == display.get("statistic")), usual)
    profiles, rules = yield from in_words(result, cache)
    groups = SortedRows.of(prepared, labels)
    measures = yield from measure_columns(prepared, groups, by_row=chosen == "pattern")
    is_ordered = kind_of(result.recipe).ordered or usual == "pattern"
    shown, notes = _most_telling(measures, groups, most, in_file_order=is_ordered)
    logged = (
        set() if chosen == "pattern" else {feature.column for feature in prepared.features if feature.log}
    )
    lines = []
    for line in (yield from tabulate(shown, groups, chosen)):
        yield Progress(STAGE, 1)
        lines.append(_described(line, groups, line.measure.column in logged))
    depth = ["Counts are normalised for depth."] if prepared.shaped.by_depth else []
    caption = (
        " ".join([_ABOUT[chosen], *depth, BARS, *notes]) if lines else "No column describes these clusters."
    )
    return Description(profiles.clusters, len(labels), chosen, offered, lines, caption, rules, profiles.notes)


def profiles_of(result: Result, cache: Cache) -> Work[Profiles]:
    """With their typical rows."""

    def find() -> Work[Profiles]:
        scores = yield from as_part(score(result.prepared, result.model), STAGE, 0, 0.3)
        return (yield from as_part(describe(result.prepared, result.labels, scores.typical), STAGE, 0.3, 0.4))

    # The key keeps the Result, and so its table, in memory.
    return cache.get("profiles", result, cells_of(result.prepared.table), find)


def in_words(result: Result, cache: Cache) -> Work[tuple[Profiles, Rules]]:
    profiles, size = (yield from profiles_of(result, cache)), cells_of(result.prepared.table)
    finding = cache.get("rules", result, size, lambda: find_rules(result.prepared, result.labels))
    return profiles, (yield from as_part(finding, STAGE, 0.4, 1)).rules


def _most_telling(
    measures: Sequence[Measure], groups: SortedRows, most: int, *, in_file_order: bool
) -> tuple[list[Measure], list[str]]:
    """The features and then the other columns, those that differ most first, and notes on the rest."""
    columns: dict[str, list[tuple[float, int]]] = {}
    for place, strength in enumerate(explained_variance(measures, groups).tolist()):
        if measures[place].sd:
            columns.setdefault(measures[place].column, []).append((-strength, place))
    ranked = sorted(columns.values(), key=min)
    # Among levels, a difference counts in percentage points, which keeps the rarest out.
    ranked = [
        sorted(lines, key=lambda line: line[0] * measures[line[1]].sd ** 2)[:_MOST_LEVELS] for lines in ranked
    ]
    features = [lines for lines in ranked if measures[lines[0][1]].is_feature][:most]
    others = [lines for lines in ranked if not measures[lines[0][1]].is_feature][: most // 2]
    if in_file_order:
        features.sort(key=lambda lines: lines[0][1])
    places = [place for lines in features + others for place in sorted(place for _, place in lines)]
    notes = []
    if len(features + others) < len(columns):
        notes.append(f"Of {len(columns):,} columns, these {len(features + others)} differ most.")
    if any(len(lines) > _MOST_LEVELS for lines in columns.values()):
        notes.append(f"A category shows the {_MOST_LEVELS} levels that differ most.")
    if constant := len({measure.column for measure in measures}) - len(columns):
        notes.append(f"Not shown: {counted(constant, 'column')} with one value throughout.")
    return [measures[place] for place in places], notes


def _described(line: Line, groups: SortedRows, is_logged: bool) -> DescribedLine:
    measure, places = line.measure, places_for(line.measure, line.values)
    spell = percent if line.is_share else partial(number_text, places=places, measure=measure)
    has_total = not np.isnan(line.values[-1])
    texts = [spell(value) if has_total else "–" for value in line.values.tolist()]
    level = None if measure.level is None else shortened(measure.level)
    histograms = None if measure.is_share else _histograms(measure, groups, is_logged)
    return DescribedLine(measure.column, level, measure.is_feature, texts, line.shades, histograms)


def _histograms(measure: Measure, groups: SortedRows, is_logged: bool) -> Histograms:
    assert measure.numbers is not None
    values = measure.numbers[groups.rows]
    known = values[~np.isnan(values)]
    low, high = np.quantile(known, [_TAIL, 1 - _TAIL], method="nearest").tolist()
    if low == high:
        low, high = float(known.min()), float(known.max())
    is_whole = not (known % 1).any()
    extent = " to ".join(_end_text(measure, end, groups) for end in (low, high))
    if is_whole and high - low < _BINS:
        edges = np.arange(low, high) + 0.5
    elif is_logged and low >= 0:
        shift = 0 if low else float(known[known > 0].min())
        edges = np.geomspace(low + shift, high + shift, _BINS + 1)[1:-1] - shift
        extent = f"{extent}, log scale"
    elif is_whole:
        # Bins of equal whole widths, or else some would hold one more possible value than others.
        width = np.ceil((high - low + 1) / _BINS)
        edges = np.arange(low + width, high + 1, width) - 0.5
    else:
        edges = np.linspace(low, high, _BINS + 1)[1:-1]
    bins = np.where(np.isnan(values), len(edges) + 1, np.searchsorted(edges, values))
    counts = np.array([np.bincount(bins[part], minlength=len(edges) + 2)[:-1] for part in groups.parts])
    return Histograms((counts / counts.max(axis=1, keepdims=True).clip(1)).round(3).ravel(), extent)


def _end_text(measure: Measure, value: float, groups: SortedRows) -> str:
    """The end of a worded scale is its word, such as "Never"."""
    if (column := measure.source) and column.numbers is not None:
        [text] = column.texts(groups.rows[[np.argmax(column.numbers[groups.rows] == value)]])
        if text.strip() and not any(map(str.isdigit, text)):
            return shortened(text.strip())
    return number_text(value, places_for(measure, np.array([value])) if value % 1 else 0, measure)
