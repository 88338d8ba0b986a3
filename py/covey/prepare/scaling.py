"""Finds what each feature's blanks are filled with, and how it is scaled."""

from collections.abc import Sequence
from itertools import groupby

import numpy as np

from covey.arrays import Floats, Ints
from covey.chunks import in_parts
from covey.prepare.draft import Draft, Feature
from covey.prepare.numerics import mean_and_sd, quantiles, total
from covey.work import Work


def fit_fills(draft: Draft) -> Work[Floats]:
    """The median of a column of numbers; for a level of a category, its share of the rows."""
    fills = np.empty(len(draft.features))

    def fit(part: slice) -> None:
        lines = draft.values[part]
        is_level = np.array([not feature.numeric for feature in draft.features[part]])
        fills[part][is_level] = mean_and_sd(lines[is_level])[0]
        fills[part][~is_level] = quantiles(lines[~is_level], 0.5)[0]

    yield from in_parts(len(draft.features), len(draft.rows), fit)
    return fills


def fit_scales(
    draft: Draft, scale: str | None, families: Sequence[Ints]
) -> Work[tuple[Floats, Floats, Floats]]:
    """Each feature's offset and factor, which those of a family share, and its SD before scaling."""
    offsets, factors, sds = np.empty((3, len(draft.features)))

    def fit(part: slice) -> None:
        offsets[part], factors[part], sds[part] = _scales_of(draft.values[part], scale)

    yield from in_parts(len(draft.features), len(draft.rows), fit)
    for family in families:
        offsets[family], factors[family], _ = _scales_of(draft.values[family].reshape(1, -1), scale)
    for lines in _categories(draft.features):
        # A category counts as one column: as much variance as a z-score, or else 1 between two levels.
        variance = 2.0
        if scale in ("z", "robust", "rank"):
            variance = float(total(sds[lines] * sds[lines], 0)) + _variance_of_rare_levels(draft, lines)
        offsets[lines], factors[lines] = 0, np.sqrt(variance) or 1
    return offsets, factors, sds


def _variance_of_rare_levels(draft: Draft, lines: list[int]) -> float:
    """What the levels that got no feature would have had, lest the others be magnified to make up for it."""
    name, kept = draft.features[lines[0]].column, {draft.features[line].level for line in lines}
    levels, codes = next(column for column in draft.table.columns if column.name == name).levels()
    counts = np.bincount((codes[draft.rows] + 1).astype(np.intp), minlength=len(levels) + 1)[1:].tolist()
    filled = max(1, sum(counts))
    rare = (count for level, count in zip(levels, counts, strict=True) if level not in kept)
    return sum(count * (filled - count) for count in rare) / (filled * len(draft.rows))


def _scales_of(lines: Floats, scale: str | None) -> tuple[Floats, Floats, Floats]:
    mean, sd = mean_and_sd(lines)
    if scale in ("z", "rank"):
        offset, factor = mean, sd
    elif scale == "range":
        offset = np.fmin.reduce(lines, axis=1)
        factor = np.fmax.reduce(lines, axis=1) - offset
    elif scale == "robust":
        lower, offset, upper = quantiles(lines, 0.25, 0.5, 0.75)
        factor = np.where(upper - lower > 1e-15 * abs(offset), upper - lower, sd)
    else:
        return np.zeros(len(sd)), np.ones(len(sd)), sd
    # Dividing a constant by its own size keeps any rounding in it from being magnified.
    return offset, np.where(sd > 0, factor, np.maximum(1, abs(offset))), sd


def _categories(features: Sequence[Feature]) -> list[list[int]]:
    levels = (line for line, feature in enumerate(features) if feature.level is not None)
    return [list(lines) for _, lines in groupby(levels, lambda line: features[line].column)]
