"""What becomes of blanks."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Self

import numpy as np

from covey.arrays import Floats
from covey.errors import CoveyError
from covey.prepare.draft import Draft
from covey.prepare.numerics import are_two_valued, mean_and_sd, measured, quantiles
from covey.prepare.steps.base import Step, Words
from covey.tables.table import Column
from covey.wording import counted, quoted, were
from covey.work import PREPARING, Progress, Work


class BlanksAsZeros(Step):
    is_spent = True

    def apply(self, draft: Draft) -> Work[None]:
        columns, count = [], 0
        for column in draft.numeric_columns:
            absent = column.blank.copy()
            if column.notation.marks or column.notation.codes:
                # A value that was withheld, as ** or -999, is not nothing.
                texts = map(str.strip, column.texts(np.flatnonzero(absent)))
                absent[absent] = [t not in column.notation.marks and not t[-1:].isdigit() for t in texts]
            if absent.any():
                columns.append(replace(column, numbers=np.where(absent, 0, np.asarray(column.numbers))))
                count += int(np.count_nonzero(absent))
                yield Progress(PREPARING, 0)
        if columns:
            draft.derive(columns)
            draft.notes.append(
                f"A blank was taken to mean none, so 0 stands in for {counted(count, 'blank')}."
            )

    def describe(self, draft: Draft) -> Words:
        return Words(["Blanks were read as 0."], "blanks taken as 0")


class Interpolate(Step):
    """A blank lies on the line between its neighbours in time, or level with the only one that it has."""

    is_spent = True

    def apply(self, draft: Draft) -> Work[None]:
        series: dict[str | None, list[Column]] = {}
        for column in draft.numeric_columns:
            series.setdefault(draft.shaped.variables.get(column.name), []).append(column)
        for columns in series.values():
            yield from _fill_within_rows(draft, columns, _between_neighbours)
        draft.notes += _filled_note(draft.shaped.filled, "the line between the neighbouring times")

    def describe(self, draft: Draft) -> Words:
        how = "interpolated linearly between the neighbouring times, or at either end taken from the nearest"
        return _how_filled(draft.shaped.filled, how)


class FillByRow(Step):
    """A column's median would be a spike in the pattern of a thing that is rarer or commoner than most."""

    is_spent = True

    def apply(self, draft: Draft) -> Work[None]:
        yield from _fill_within_rows(draft, draft.numeric_columns, lambda block: quantiles(block.T, 0.5)[0])
        draft.notes += _filled_note(draft.shaped.filled, "the row's median")

    def describe(self, draft: Draft) -> Words:
        return _how_filled(draft.shaped.filled, "filled with the row's median")


class DropBlankRows(Step):
    """Leaves out the rows with no values and, if asked, those with any blank."""

    incomplete: bool = False

    def apply(self, draft: Draft) -> Work[None]:
        blanks = yield from draft.blanks_by_row()
        empty = blanks == len(draft.column_starts)
        yield from draft.leave_out(empty, "no values")
        if self.incomplete:
            yield from draft.leave_out(blanks[~empty] > 0, "has a blank")


class Fill(Step):
    """A number gets its column's median, and any other feature its mean: for a level, its share."""

    whole: bool = False
    """The median of as many 0s as 1s is a half, which Jaccard distance cannot take."""
    skip: bool = False
    """Whether the distance skips blanks, so that they stay."""
    fills: Floats | None = None
    flags_as_shares: bool = False
    """Whether a blank flag lies between yes and no, as a blank category does."""

    def fit(self, draft: Draft) -> Work[Self]:
        fills = yield from measured(draft.values, self._middles)
        others = [line for line, feature in enumerate(draft.features) if not feature.numeric]
        fills[others] = yield from measured(draft.values[others], lambda lines: mean_and_sd(lines)[0])
        if np.isnan(fills).any():
            name = draft.features[np.isnan(fills).argmax()].column
            raise CoveyError(
                f"{quoted(name)} is blank in every row that is clustered. Leave that column out."
            )
        if self.skip and (blanks := int((yield from draft.blanks_by_row()).sum())):
            draft.notes.append(
                f"Two rows are compared on the columns that both have, skipping {counted(blanks, 'blank')}."
            )
        return replace(self, fills=np.floor(fills) if self.whole else fills)

    def _middles(self, lines: Floats) -> Floats:
        (middles,) = quantiles(lines, 0.5)
        if self.flags_as_shares:
            are_flags = are_two_valued(lines)
            middles[are_flags] = mean_and_sd(lines[are_flags])[0]
        return middles

    def apply(self, draft: Draft) -> Work[None]:
        fills = np.asarray(self.fills).reshape(len(draft.features), 1)
        if self.skip or not (blanks := (yield from draft.blanks_by_row())).any():
            return
        draft.filled[draft.rows], draft.blank = blanks, np.isnan(draft.values)
        yield from draft.change(lambda lines, part: np.where(np.isnan(lines), fills[part], lines))
        draft.notes += _filled_note(draft.filled, "the saved values" if draft.is_new else _filling(draft))

    def describe(self, draft: Draft) -> Words:
        if self.skip:
            return Words(["Two rows were compared on the columns in which neither had a missing value."])
        return _how_filled(draft.filled, f"filled with {_filling(draft)}")


def _filling(draft: Draft) -> str:
    ways = ["the column's median"]
    if any(feature.level is not None for feature in draft.features):
        ways.append("for a category the shares of its levels")
    if any(feature.part is not None for feature in draft.features):
        ways.append("for a text, time or place the mean")
    return ", or ".join(ways)


def _how_filled(filled: np.ndarray | None, how: str) -> Words:
    count = 0 if filled is None else int(filled.sum())
    return Words([f"{were(count, 'missing value')} {how}."] if count else [])


def _filled_note(filled: np.ndarray | None, filling: str) -> list[str]:
    if filled is None or not filled.any():
        return []
    cells, rows = int(filled.sum()), int(np.count_nonzero(filled))
    verb = "was" if cells == 1 else "were"
    return [f"{counted(cells, 'blank')} in {counted(rows, 'row')} {verb} filled with {filling}."]


def _fill_within_rows(
    draft: Draft, columns: Sequence[Column], fill: Callable[[Floats], Floats]
) -> Work[None]:
    """`fill` takes columns by rows, each of which has both a blank and a number, and gives their fillings."""
    if not any(column.missing for column in columns):
        return
    values = np.array([column.numbers for column in columns])
    blanks = np.asarray(np.count_nonzero(np.isnan(values), axis=0) % len(columns), np.int64)
    if not len(gappy := np.flatnonzero(blanks)):
        return
    gaps = values[:, gappy]
    fills = yield from measured(gaps.T, lambda rows: fill(rows.T))
    values[:, gappy] = np.where(np.isnan(gaps), fills, gaps)
    draft.derive(replace(column, numbers=line) for column, line in zip(columns, values, strict=True))
    before = draft.shaped.filled
    draft.shaped = replace(draft.shaped, filled=blanks if before is None else before + blanks)


def _between_neighbours(values: Floats) -> Floats:
    times, known = np.arange(len(values))[:, None], ~np.isnan(values)
    before = np.maximum.accumulate(np.where(known, times, -1))
    after = np.minimum.accumulate(np.where(known, times, len(values))[::-1])[::-1]
    before, after = np.where(before < 0, after, before), np.where(after == len(values), before, after)
    first, last = (np.take_along_axis(values, index, axis=0) for index in (before, after))
    line: Floats = first + (last - first) * ((times - before) / np.maximum(1, after - before))
    return line
