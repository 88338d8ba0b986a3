"""Long tables, which have a row for each subject at each time, turned into one row a subject."""

import re
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from covey import limits
from covey.arrays import Ints
from covey.chunks import STAGE
from covey.errors import CoveyError
from covey.prepare.draft import BY_CHOICE, LeftOut
from covey.prepare.kinds.base import Shaped
from covey.prepare.kinds.evidence.statistics import Statistics
from covey.prepare.kinds.evidence.times import in_time_order
from covey.prepare.recipe.recipe import Recipe
from covey.prepare.roles import require_names
from covey.tables.cells import Cells
from covey.tables.programs import heading_words
from covey.tables.table import Column, Table, distinct_names
from covey.wording import counted, quoted, quoted_list
from covey.work import Progress, Work

_TIME = re.compile(
    r"(.* )?(year|yr|quarter|month|week|wk|days?|date|hour|time|timepoint|timestamp|period|visit|wave"
    r"|jahr|monat|datum|année|annee|mois|año|mes|fecha)( (no|number|point|id))?|t"
)
_FEWEST_SUBJECTS, _FEWEST_TIMES = 5, 3
# Of all the pairs of a subject and a time, the share that must have a row; and of the rows, the share
# that may repeat a pair.
_LEAST_COVERED, _MOST_REPEATED = 0.5, 0.01


def find_panel(stats: Statistics, recipe: Recipe) -> tuple[str, list[str]] | None:
    """The subject and the time, where together they tell the rows apart and most pairs of them occur."""
    table = stats.table
    if recipe.subject and recipe.time:
        return recipe.subject, list(recipe.time)
    asked = {*(recipe.columns or ()), *(n for n, role in (recipe.roles or {}).items() if role == "feature")}
    free = [column for column in table.columns[:100] if column.name not in asked]
    clocks = [c for c in free if c.kind == "date" or _TIME.fullmatch(heading_words(c.name))]
    times = [[clock] for clock in clocks] + ([clocks] if len(clocks) > 1 else [])
    if recipe.time:
        times = [_named(table, recipe.time)]
    whole = {name for name, is_whole in zip(stats.names, stats.whole, strict=True) if is_whole}
    subjects = [c for c in free if c not in clocks and (c.role != "feature" or c.name in whole)]
    # A name makes a better subject than a number that goes with it.
    subjects.sort(key=lambda column: (column.numbers is not None, column.role == "feature"))
    for time in times:
        for subject in _named(table, [recipe.subject]) if recipe.subject else subjects:
            measured = set(stats.features.names) - {subject.name, *(column.name for column in time)}
            is_panel = recipe.subject or _is_panel(subject, time, stats.rows)
            if measured and subject not in time and is_panel:
                return subject.name, [column.name for column in time]
    return None


def _is_panel(subject: Column, time: list[Column], sample: Ints) -> bool:
    # The sample spares most columns a pass over all their cells.
    names, moments = subject.texts(sample), list(zip(*(c.texts(sample) for c in time), strict=True))
    if not _FEWEST_SUBJECTS <= len(set(names)) < len(sample) or len(set(moments)) == len(sample):
        return False
    if len(set(zip(names, moments, strict=True))) < (1 - _MOST_REPEATED) * len(sample):
        return False
    (levels, owners), (titles, steps) = subject.levels(), moments_of(time)
    pairs = len(np.unique(owners * (len(titles) + 1) + steps))
    return (
        pairs >= (1 - _MOST_REPEATED) * len(owners)
        and pairs >= _LEAST_COVERED * len(levels) * len(titles)
        and pairs >= 0.9 * _FEWEST_TIMES * len(levels)
    )


def widened(shaped: Shaped, recipe: Recipe, fitted: Table) -> Work[Shaped]:
    """One row a subject, and one column for each feature at each of the times in `fitted`."""
    table, keys = shaped.table, [str(recipe.subject), *(recipe.time or ())]
    subject, *time = _named(table, keys)
    for column in (subject, *time):
        yield from column.find_levels()
    (names, owners), (titles, steps) = subject.levels(), moments_of(time)
    if fitted is not shaped.source:
        own, titles = titles, moments_of(_named(fitted, keys[1:]))[0]
        places = {title: place for place, title in enumerate(titles)}
        steps = np.array([*(places.get(title, -1) for title in own), -1], np.int64)[steps]
    measures = [
        c for c in table.columns if c.role == "feature" and c.numbers is not None and c.name not in keys
    ]
    _check_size(len(names), len(titles) * len(measures), keys)
    chosen = np.isin(np.arange(table.row_count), list(table.left_out))
    used = np.flatnonzero((owners >= 0) & (steps >= 0) & ~chosen)
    cells = (steps[used] * len(names) + owners[used]).astype(np.intp)
    firsts = np.full(len(names), 0, np.int64)
    firsts[owners[owners >= 0][::-1]] = np.flatnonzero(owners >= 0)[::-1]

    columns = [Column(subject.name, subject.cells[firsts], "text", "label")]
    asked = {recipe.truth, *(recipe.categories or ())}
    for column in table.columns:
        if (
            column.name not in keys
            and column not in measures
            and column.role in ("describe", "feature", "picture")
        ):
            codes = (yield from column.find_levels())[1]
            if column.name in asked or (codes[used] == codes[firsts][owners[used]]).all():
                numbers = None if column.numbers is None else column.numbers[firsts]
                columns.append(replace(column, cells=column.cells[firsts], numbers=numbers, aside=None))
    variables = {}
    wanted = [f"{m.name} {title}" for m in measures for title in titles]
    headings = iter(distinct_names([*(column.name for column in columns), *wanted])[len(columns) :])
    for measure in measures:
        measure.check()
        for texts, numbers in zip(*_by_time(measure, used, cells, (len(titles), len(names))), strict=True):
            yield Progress(STAGE, 0)
            columns.append(Column(next(headings), texts, "number", "feature", numbers, measure.decimal))
            variables[columns[-1].name] = measure.name

    notes = list(shaped.notes)
    if repeats := len(cells) - len(np.unique(cells)):
        notes.append(f"In {counted(repeats, 'row')} a subject and a time came again, so the mean was taken.")
    if timeless := np.count_nonzero((owners >= 0) & (steps < 0)):
        notes.append(
            f"The values in {counted(int(timeless), 'row')} were not used, for lack of a known time."
        )
    others = replace(table, columns=[column for column in table.columns if column.name not in keys])
    wide = replace(
        table, columns=columns, remarks=others.notes, left_out=frozenset(), origin=None, frame=None
    )
    gone = np.setdiff1d(owners[chosen & (owners >= 0)], owners[used])
    return Shaped(wide, shaped.source, owners, variables, [LeftOut(BY_CHOICE, gone)], notes=notes)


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


def _named(table: Table, names: Sequence[str]) -> list[Column]:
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
