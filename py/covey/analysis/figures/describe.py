"""The Describe view: the profile table as it is shown, with each cluster's traits and the rules."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from covey.analysis.cache import Cache
from covey.analysis.figures.display import Display
from covey.analysis.result import Result
from covey.arrays import Floats
from covey.assess.describe.measures import STAGE, Groups, Measure, explained_variance, measure_columns
from covey.assess.describe.phrases import decimal_places, number_text, percent
from covey.assess.describe.profiles import Profile, Profiles, describe
from covey.assess.describe.rules.find import Rules, find_rules
from covey.assess.describe.table import STATISTIC_TITLES, Line, Statistic, default_statistic, tabulate
from covey.assess.scores.internal import score
from covey.wording import counted, shortened
from covey.work import Progress, Work, as_part

_MOST_FEATURES, _MOST_OTHERS, _MOST_LEVELS = 64, 32, 6
_BINS = 14
# A histogram's axis ignores this share of the rows at each end, which go into its outer bins.
_TAIL = 0.005
_ABOUT: dict[Statistic, str] = {
    "mean": "Means, shaded by how far they lie above or below the mean of all rows.",
    "median": "Medians, shaded by how far they lie above or below the median of all rows.",
    "total": "Each cluster's share of a column's total, shaded against its share of the rows.",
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
    rules: Rules
    notes: list[str]


def description(result: Result, cache: Cache, display: Display) -> Work[Description]:
    """With any other statistic than those on offer, the usual one."""
    prepared, labels = result.prepared, result.labels
    usual = default_statistic(prepared)
    offered = [
        (name, title)
        for name, title in STATISTIC_TITLES.items()
        if name in ("mean", "median", "total", usual)
    ]
    chosen = next((name for name, _ in offered if name == display.get("statistic")), usual)
    profiles, rules = yield from cache.get("described", result, len(labels), lambda: _in_words(result))
    groups = Groups.of(prepared, labels)
    measures = yield from measure_columns(prepared, groups, by_row=chosen == "pattern")
    shown, notes = _most_telling(measures, groups, in_file_order=usual == "pattern")
    logged = (
        set() if chosen == "pattern" else {feature.column for feature in prepared.features if feature.log}
    )
    lines = []
    for line in (yield from tabulate(shown, groups, chosen)):
        yield Progress(STAGE, 1)
        lines.append(_described(line, groups, line.measure.column in logged))
    notes = (
        [_ABOUT[chosen], *notes, *profiles.notes] if lines else ["There is no column to describe them by."]
    )
    return Description(profiles.clusters, len(labels), chosen, offered, lines, rules, notes)


def _in_words(result: Result) -> Work[tuple[Profiles, Rules]]:
    prepared, labels = result.prepared, result.labels
    scores = yield from as_part(score(prepared, result.model), STAGE, 0, 0.3)
    profiles = yield from as_part(describe(prepared, labels, scores.typical), STAGE, 0.3, 0.4)
    return profiles, (yield from as_part(find_rules(prepared, labels), STAGE, 0.4, 1)).rules


def _most_telling(
    measures: Sequence[Measure], groups: Groups, *, in_file_order: bool
) -> tuple[list[Measure], list[str]]:
    """The features and then the other columns, those that differ most first, and notes on the rest."""
    columns: dict[str, list[tuple[float, int]]] = {}
    for place, strength in enumerate(explained_variance(measures, groups).tolist()):
        if measures[place].sd:
            columns.setdefault(measures[place].column, []).append((-strength, place))
    ranked = [sorted(lines)[:_MOST_LEVELS] for lines in sorted(columns.values(), key=min)]
    features = [lines for lines in ranked if measures[lines[0][1]].is_feature][:_MOST_FEATURES]
    others = [lines for lines in ranked if not measures[lines[0][1]].is_feature][:_MOST_OTHERS]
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


def _described(line: Line, groups: Groups, is_logged: bool) -> DescribedLine:
    measure, places = line.measure, decimal_places(line.measure)
    if measure.by_row:
        places = 2
    texts = [
        percent(value) if line.is_share else number_text(value, places) for value in line.values.tolist()
    ]
    level = None if measure.level is None else shortened(measure.level)
    histograms = None if measure.is_share else _histograms(measure, groups, is_logged)
    return DescribedLine(measure.column, level, measure.is_feature, texts, line.shades, histograms)


def _histograms(measure: Measure, groups: Groups, is_logged: bool) -> Histograms:
    assert measure.numbers is not None
    values = measure.numbers[groups.rows]
    known = values[~np.isnan(values)]
    low, high = np.quantile(known, [_TAIL, 1 - _TAIL], method="nearest").tolist()
    if low == high:
        low, high = float(known.min()), float(known.max())
    is_whole = not (known % 1).any()
    extent = " to ".join(number_text(end, 0 if is_whole else decimal_places(measure)) for end in (low, high))
    if is_whole and high - low < _BINS:
        edges = np.arange(low, high) + 0.5
    elif is_logged and low >= 0:
        shift = 0 if low else float(known[known > 0].min())
        edges, extent = (
            np.geomspace(low + shift, high + shift, _BINS + 1)[1:-1] - shift,
            f"{extent}, log scale",
        )
    elif is_whole:
        # Bins of equal whole widths, or else some would hold one more possible value than others.
        width = np.ceil((high - low + 1) / _BINS)
        edges = np.arange(low + width, high + 1, width) - 0.5
    else:
        edges = np.linspace(low, high, _BINS + 1)[1:-1]
    bins = np.where(np.isnan(values), len(edges) + 1, np.searchsorted(edges, values))
    counts = np.array([np.bincount(bins[part], minlength=len(edges) + 2)[:-1] for part in groups.parts])
    return Histograms((counts / counts.max(axis=1, keepdims=True).clip(1)).round(3).ravel(), extent)
