"""How the features are put on one scale, and weighted."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import field, replace
from itertools import groupby
from typing import Any, Literal, Self

import numpy as np

from covey.arrays import Floats, ascending, extremes
from covey.errors import CoveyError
from covey.prepare.draft import Draft, Feature
from covey.prepare.numerics import mean_and_sd, measured, quantiles, tally, total
from covey.prepare.steps.base import BY_COLUMN, Step, Words
from covey.wording import all_of, quoted, shortened
from covey.work import PREPARING, Progress, Work, in_parts

BY_PATTERN = "compared by pattern, not level"
_SHORT_SCALE = 6
_WORDS = {
    "z": ("Each column was z-scored (with the population standard deviation).", "z-scored"),
    "typed": (
        "Each amount was z-scored. Flags were coded as -1 and 1, two levels of a category were put as far "
        "apart, and a short scale was divided by at least a quarter of its range.",
        "scaled by its type",
    ),
    "range": ("Each column was scaled to run from 0 to 1.", "scaled from 0 to 1"),
    "robust": (
        "Each column was centred on its median and divided by its interquartile range.",
        "scaled by its quartiles",
    ),
    "rank": (
        "The values of each column were replaced by their ranks, and these were z-scored.",
        "turned into ranks",
    ),
}


class RowZ(Step):
    """Z-scores each row, so that only its pattern counts. This cannot be undone."""

    def fit(self, draft: Draft) -> Self:
        draft.require_numbers(2, "Z-scoring each row")
        return self

    def apply(self, draft: Draft) -> Work[None]:
        numeric, flat = draft.numeric, np.empty(len(draft.rows), bool)

        def z_score(part: slice) -> None:
            block = draft.values[numeric, part]
            mean, sd = mean_and_sd(block.T)
            draft.values[numeric, part], flat[part] = (block - mean) / sd, sd == 0

        yield from in_parts(len(draft.rows), len(numeric), z_score)
        yield from draft.leave_out(flat, "flat, so it has no z-scores")

    def describe(self, draft: Draft) -> Words:
        return Words(["Each row was z-scored."], BY_PATTERN)


class Rank(Step):
    """Turns each number into its percentile."""

    known: Sequence[Floats] = ()
    """Each numeric feature's values, in rising order."""

    def fit(self, draft: Draft) -> Work[Self]:
        known = []
        for line in draft.numeric:
            yield Progress(PREPARING, 0)
            known.append(ascending(draft.values[line][~np.isnan(draft.values[line])]))
        return replace(self, known=known)

    def apply(self, draft: Draft) -> Work[None]:
        for line, known in zip(draft.numeric, self.known, strict=True):
            yield Progress(PREPARING, 0)
            below, up_to = (np.searchsorted(known, draft.values[line], side) for side in ("left", "right"))
            np.copyto(
                draft.values[line], (below + up_to) * 50 / len(known), where=~np.isnan(draft.values[line])
            )

    def undo(self, points: Floats, features: Sequence[Feature]) -> Floats:
        values, numeric = points.copy(), (line for line, feature in enumerate(features) if feature.numeric)
        for known, line in zip(self.known, numeric, strict=True):
            places = values[:, line] / 100 * len(known) - 0.5
            values[:, line] = np.interp(places, np.arange(len(known)), known)
        return values

    def saved(self) -> dict[str, Any]:
        """Its estimates are long, and follow from the table by sorting alone."""
        return {"step": "Rank"}


class Scale(Step):
    """The times of a variable share one scale, and so do the levels of a category."""

    method: Literal["z", "typed", "none", "range", "robust", "rank"]
    offsets: Floats | None = None
    factors: Floats | None = None

    def fit(self, draft: Draft) -> Work[Self]:
        offsets, factors, sds = yield from measured(
            draft.values, lambda lines: _scales_of(lines, self.method)
        )
        for times in draft.variables:
            offsets[times], factors[times], _ = _scales_of(draft.values[times].reshape(1, -1), self.method)
        for lines in _categories(draft.features):
            # A category counts as one column: as much variance as a z-score, or else 1 between two levels.
            variance = 0.5 if self.method == "typed" else 2.0
            if self.method in ("z", "robust", "rank"):
                variance = float(total(sds[lines] * sds[lines], 0)) + _variance_of_rare_levels(draft, lines)
            offsets[lines], factors[lines] = 0, np.sqrt(variance) or 1
        parts = [line for line, feature in enumerate(draft.features) if feature.part is not None]
        offsets[parts], factors[parts] = 0, 1
        if self.method == "z" and len(draft.numeric) > 1:
            draft.notes.append("Columns were put on one scale (z-scores), so their units don't matter.")
        return replace(self, offsets=offsets, factors=factors)

    def apply(self, draft: Draft) -> Work[None]:
        offsets, factors = (np.asarray(a).reshape(len(draft.features)) for a in (self.offsets, self.factors))
        draft.update(offset=offsets, factor=factors)
        yield from _rescale(draft, lambda block, part: (block - offsets[part, None]) / factors[part, None])

    def undo(self, points: Floats, features: Sequence[Feature]) -> Floats:
        return np.asarray(points * np.asarray(self.factors) + np.asarray(self.offsets))

    def describe(self, draft: Draft) -> Words:
        if not len(draft.numeric) and self.method != "typed":
            return Words()
        if self.method == "none":
            return Words(["The columns were not scaled."])
        sentence, phrase = _WORDS[self.method]
        return Words([sentence], f"each {'variable' if draft.shaped.variables else 'column'} {phrase}")


class Weights(Step):
    weights: Mapping[str, float] = field(metadata=BY_COLUMN)
    multiply: bool = True
    """Gower and Jaccard distance weigh a column's term themselves."""

    def apply(self, draft: Draft) -> Work[None]:
        if self.multiply:
            weights = draft.by_feature(self.weights, 1)
            draft.update(weight=weights)
            yield from _rescale(draft, lambda block, part: block * weights[part, None])

    def undo(self, points: Floats, features: Sequence[Feature]) -> Floats:
        return np.asarray(points / [feature.weight for feature in features])

    def describe(self, draft: Draft) -> Words:
        weights = [f"{shortened(name)} by {weight:g}" for name, weight in self.weights.items() if weight != 1]
        return Words([f"We weighted {all_of(weights)}."] if weights else [])


def _rescale(draft: Draft, change: Callable[[Floats, slice], Floats]) -> Work[None]:
    def checked(lines: Floats, part: slice) -> Floats:
        changed = change(lines, part)
        if not (fits := ((abs(changed) < 1e120) | np.isnan(lines)).all(axis=1)).all():
            raise CoveyError(
                f"The numbers in {quoted(draft.features[part][fits.argmin()].column)} are too large "
                "to compute distances with. Take logs, scale the column, or lower its weight."
            )
        return changed

    return draft.change(checked)


def _variance_of_rare_levels(draft: Draft, lines: list[int]) -> float:
    """What the levels that got no feature would have had, lest the others be magnified to make up for it."""
    name, kept = draft.features[lines[0]].column, {draft.features[line].level for line in lines}
    levels, codes = draft.columns([name])[0].levels()
    counts = tally(codes[draft.rows], len(levels)).tolist()
    filled = max(1, sum(counts))
    rare = (count for level, count in zip(levels, counts, strict=True) if level not in kept)
    return sum(count * (filled - count) for count in rare) / (filled * len(draft.rows))


def _scales_of(lines: Floats, scale: str) -> tuple[Floats, Floats, Floats]:
    mean, sd = mean_and_sd(lines)
    if scale in ("z", "rank"):
        offset, factor = mean, sd
    elif scale == "typed":
        # A z-score would blow up an answer that few gave, until those few were a cluster.
        span = np.ptp(extremes(lines), axis=0)
        is_short = (span <= _SHORT_SCALE) & (span == np.floor(span))
        is_short[is_short] = [len(np.unique(line)) <= _SHORT_SCALE + 2 for line in lines[is_short]]
        offset, factor = mean, np.where(is_short, np.maximum(sd, np.maximum(span, 2) / 4), sd)
    elif scale == "range":
        offset, highest = extremes(lines)
        factor = highest - offset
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
