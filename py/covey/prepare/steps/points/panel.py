"""Long tables, which have a row for each subject at each time, turned into one row a subject."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from covey import limits
from covey.arrays import Ints
from covey.chunks import STAGE
from covey.errors import CoveyError
from covey.prepare.draft import BY_CHOICE, Draft, Shaped
from covey.prepare.propose.evidence.times import in_time_order
from covey.prepare.roles import require_names
from covey.prepare.steps.base import Step, Words
from covey.tables.cells import Cells
from covey.tables.infer.spelling import usual_spellings
from covey.tables.table import Column, Table, distinct_names
from covey.wording import counted, quoted, quoted_list
from covey.work import Progress, Work


@dataclass(frozen=True, eq=False)
class Panel(Step):
    """One row a subject, and one column for each feature at each time."""

    subject: str
    time: Sequence[str]
    kept: Sequence[str] = ()
    """Columns that describe a subject by its first row, even if they change."""
    times: Sequence[str] = ()
    measures: Sequence[str] = ()
    is_spent = True

    def fit(self, draft: Draft) -> Work[Self]:
        keys = [self.subject, *self.time]
        for column in named_columns(draft.table, keys):
            yield from column.find_levels()
        measures = [column.name for column in draft.numeric_columns if column.name not in keys]
        return replace(self, times=moments_of(draft.columns(self.time))[0], measures=measures)

    def apply(self, draft: Draft) -> Work[None]:
        table, keys, titles = draft.table, [self.subject, *self.time], self.times
        (subject, *time), measures = draft.columns(keys), draft.columns(self.measures)
        for column in (subject, *time):
            yield from column.find_levels()
        (names, owners), (own, steps) = _respelt(subject).levels(), moments_of(time)
        places = {title: place for place, title in enumerate(titles)}
        steps = np.array([*(places.get(title, -1) for title in own), -1], np.int64)[steps]
        _check_size(len(names), len(titles) * len(measures), keys)
        chosen = np.isin(np.arange(table.row_count), list(table.left_out))
        used = np.flatnonzero((owners >= 0) & (steps >= 0) & ~chosen)
        cells = (steps[used] * len(names) + owners[used]).astype(np.intp)
        firsts = np.full(len(names), 0, np.int64)
        firsts[owners[owners >= 0][::-1]] = np.flatnonzero(owners >= 0)[::-1]

        columns = [Column(subject.name, subject.cells[firsts], "text", "label")]
        for column in table.columns:
            if column.name not in (*keys, *self.measures) and column.role in (
                "describe",
                "feature",
                "picture",
            ):
                codes = (yield from column.find_levels())[1]
                if column.name in self.kept or (codes[used] == codes[firsts][owners[used]]).all():
                    numbers = None if column.numbers is None else column.numbers[firsts]
                    columns.append(replace(column, cells=column.cells[firsts], numbers=numbers, aside=None))
        variables, has_time = {}, np.zeros((len(titles), len(names)), bool)
        wanted = [f"{m.name} {title}" for m in measures for title in titles]
        headings = iter(distinct_names([*(column.name for column in columns), *wanted])[len(columns) :])
        for measure in measures:
            measure.check()
            texts, means = _by_time(measure, used, cells, (len(titles), len(names)))
            has_time |= ~np.isnan(means)
            for spelt, numbers in zip(texts, means, strict=True):
                yield Progress(STAGE, 0)
                columns.append(Column(next(headings), spelt, "number", "feature", numbers, measure.decimal))
                variables[columns[-1].name] = measure.name

        if repeats := len(cells) - len(np.unique(cells)):
            draft.notes.append(
                f"In {counted(repeats, 'row')} a subject and a time came again, so the mean was taken."
            )
        if timeless := np.count_nonzero((owners >= 0) & (steps < 0)):
            draft.notes.append(
                f"The values in {counted(int(timeless), 'row')} were not used, for lack of a known time."
            )
        others = replace(table, columns=[column for column in table.columns if column.name not in keys])
        wide = replace(
            table, columns=columns, remarks=others.notes, left_out=frozenset(), origin=None, frame=None
        )
        draft.reshape(Shaped(wide, draft.shaped.source, "subject", owners, variables, derived=True))
        gone = np.setdiff1d(owners[chosen & (owners >= 0)], owners[used])
        yield from draft.leave_out(np.isin(draft.rows, gone), BY_CHOICE)
        is_lone = (has_time.sum(axis=0) == 1) & (len(titles) > 2)
        yield from draft.leave_out(is_lone[draft.rows], "has only one time")

    def describe(self, draft: Draft) -> Words:
        return Words(
            [
                f"The rows were gathered into one series for each {quoted(self.subject)}, over "
                f"{quoted_list(self.time)}; a variable was scaled over all its times together, and each "
                "row got its series' cluster."
            ],
            f"one for each {quoted(self.subject)}",
        )


def _respelt(subject: Column) -> Column:
    """Two spellings are one subject, unless together they have more rows than any other has."""
    names, codes = subject.levels()
    sizes, usual, totals = (
        np.bincount((codes + 1).astype(np.intp))[1:],
        usual_spellings(names),
        Counter[str](),
    )
    for name, size in zip(names, sizes.tolist(), strict=True):
        totals[usual[name]] += size
    most = sizes.max(initial=0)
    return subject.with_levels_as({name: first for name, first in usual.items() if totals[first] <= most})


def _by_time(
    measure: Column, used: Ints, cells: Ints, shape: tuple[int, int]
) -> tuple[list[Cells], np.ndarray]:
    """Its texts and its numbers, as times by subjects."""
    size, numbers = shape[0] * shape[1], np.asarray(measure.numbers)[used]
    known = ~np.isnan(numbers)
    counts = np.bincount(cells[known], minlength=size)
    means = np.bincount(cells[known], numbers[known], size) / np.where(counts, counts, np.nan)
    rows = np.full(size, len(measure.cells), np.intp)
    rows[cells[known]] = used[known]
    texts = Cells.join([measure.cells, Cells.of([""])])
    return [texts[line] for line in rows.reshape(shape)], means.reshape(shape)


def moments_of(time: Sequence[Column]) -> tuple[list[str], Ints]:
    """The distinct times in their order, and each row's place among them or -1."""
    places = []
    for column in time:
        levels, codes = column.levels()
        order = np.arange(len(levels)) if column.numbers is not None else np.array(in_time_order(levels), int)
        places.append(np.append(np.argsort(order), -1)[codes])
    # The year comes before the month, wherever the table has it.
    rank = sorted(
        range(len(time)), key=lambda index: not re.search("y|jahr|ann|año", time[index].name.lower()[:3])
    )
    keys = np.zeros(len(places[0]), np.int64)
    for index in rank:
        keys = np.unique(keys * (places[index].max() + 2) + places[index], return_inverse=True)[1].astype(
            np.int64
        )
    known = np.flatnonzero(np.min(places, axis=0) >= 0)
    steps = np.full(len(keys), -1, np.int64)
    _, firsts, steps[known] = np.unique(keys[known], return_index=True, return_inverse=True)
    parts = zip(*(time[index].texts(known[firsts]) for index in rank), strict=True)
    return [" ".join(map(str.strip, part)) for part in parts], steps


def named_columns(table: Table, names: Sequence[str]) -> list[Column]:
    columns = {column.name: column for column in table.columns}
    require_names(names, list(columns))
    return [columns[name] for name in names]


def _check_size(subjects: int, width: int, keys: list[str]) -> None:
    if not width or not subjects:
        raise CoveyError(
            f"A series needs {quoted_list(keys)} filled in, and a column of numbers beside them."
        )
    if subjects * width > limits.current().cells:
        raise CoveyError(
            f"One row for each {quoted(keys[0])} would need {width:,} columns, which is more than fits. "
            "Round the times, to days or months say, so that the subjects share them."
        )
