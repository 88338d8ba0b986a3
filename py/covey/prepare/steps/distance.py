"""What the distance needs of the rows and columns, and what would mislead it."""

from typing import Self

import numpy as np

from covey.arrays import extremes
from covey.errors import CoveyError
from covey.metrics.registry import METRICS
from covey.prepare.draft import Draft, Feature, gather
from covey.prepare.numerics import mean_and_sd, measured
from covey.prepare.steps.base import Step, Words
from covey.prepare.steps.scaling import BY_PATTERN
from covey.wording import counted, quoted, quoted_list
from covey.work import Work

# How many times a typical column's size one must be before it drowns out the rest.
_DOMINANT = 10


class Inspect(Step):
    """Looks at the features before they are scaled. It changes nothing, so no fitted Plan has it."""

    metric: str
    is_scaled: bool
    by_row: bool

    def fit(self, draft: Draft) -> Work[None]:
        metric, features = METRICS[self.metric], draft.features
        if metric.centred and len(features) < 3:
            raise CoveyError(
                "A correlation between two rows needs at least three features: over two, it can only be 1 or "
                "−1. Use Euclidean distance."
            )
        if metric.binary:
            _require_binary(draft)
        by_shape, is_unscaled = self.by_row or metric.angular, not (self.is_scaled or metric.weighted)
        if is_unscaled:  # Where a row's shape is compared, a column outweighs others by its level too.
            means, sds = yield from measured(draft.values, mean_and_sd)
            sizes = np.hypot(means, sds) if by_shape else sds
        else:
            sizes = yield from measured(draft.values, lambda lines: np.ptp(extremes(lines), axis=0))
        varying = {feature.column for feature, size in zip(features, sizes.tolist(), strict=True) if size > 0}
        constant = list(dict.fromkeys(f.column for f in features if f.column not in varying))
        if constant and not by_shape and not metric.binary:
            ending = "never vary, so they add" if constant[1:] else "never varies, so it adds"
            draft.notes.append(f"{quoted_list(constant)} {ending} nothing.")
        lines = draft.numeric[sizes[draft.numeric] > 0]
        # Columns that were gathered from the lines of one column share its unit.
        if len(lines) > 1 and is_unscaled and draft.shaped.owners is None:
            widest, typical = lines[sizes[lines].argmax()], np.sort(sizes[lines])[(len(lines) - 1) // 2]
            if (ratio := sizes[widest] / typical) >= _DOMINANT:
                draft.notes.append(
                    f"The columns are unscaled and differ widely in size: {quoted(features[widest].column)} "
                    f"is about {float(f'{ratio:.2g}'):,.15g} times a typical one, so it may drown out the "
                    "rest. Scale them to give each an equal say."
                )


class Distance(Step):
    """Leaves out the rows that have no correlation with any other, or no direction."""

    metric: str

    def apply(self, draft: Draft) -> Work[None]:
        if (metric := METRICS[self.metric]).centred:
            are_flat = yield from measured(draft.values.T, lambda rows: mean_and_sd(rows)[1] == 0)
            yield from draft.leave_out(are_flat, "flat, so it has no correlation")
        elif metric.angular:
            are_zeros = yield from measured(draft.values.T, lambda rows: ~(abs(rows) > 0).any(axis=1))
            yield from draft.leave_out(are_zeros, "all zeros, so it has no direction")

    def describe(self, draft: Draft) -> Words:
        metric = METRICS[self.metric]
        if metric.weighted:
            by_range = ["Each difference between numbers was divided by the column's range."]
            return Words(by_range if metric.mixed else [], f"compared by {metric.title}")
        return Words(phrase=BY_PATTERN if metric.angular else None)


class GivenDistances(Step):
    """The table is a square of distances. It has no features, and its matrix stays square."""

    def fit(self, draft: Draft) -> Self:
        table = draft.table
        columns = [column for column in table.columns if column.role == "feature"]
        if len(columns) != table.row_count or any(column.numbers is None for column in columns):
            raise CoveyError(
                f"A table of distances needs one column of numbers for each row, but this has "
                f"{counted(table.row_count, 'row')} and {counted(len(columns), 'feature')}. "
                + ("To drop one, leave out its row." if table.is_distances else "Choose another metric.")
            )
        for column in columns:
            column.check()
        return self

    def apply(self, draft: Draft) -> Work[None]:
        features = [Feature(column.name) for column in draft.numeric_columns]
        draft.add(features, (yield from gather(draft.table, features)))
        yield from draft.leave_out((yield from draft.blanks_by_row()) == len(features), "no values")
        draft.values, draft.features = draft.values[draft.rows], []

    def describe(self, draft: Draft) -> Words:
        means = "more alike" if draft.table.reading.pairs == "similarities" else "farther apart"
        return Words(phrase=f"a larger number means two things are {means}")


def _require_binary(draft: Draft) -> None:
    for line, feature in enumerate(draft.features):
        values = draft.values[line]
        other = ~np.isnan(values) & ((values != 0) & (values != 1) | (not feature.numeric))
        if other.any():
            raise CoveyError(
                f"Jaccard distance needs columns of 0s and 1s. {draft.cell(line, int(other.argmax()))}. "
                "Leave that column out, or use Gower distance."
            )
