"""When each line of a table happened."""

import re
from collections.abc import Sequence
from functools import reduce
from typing import cast
from weakref import WeakKeyDictionary

import numpy as np

from covey.arrays import Floats, Ints
from covey.prepare.propose.evidence.times import in_time_order
from covey.tables.cells import Cells
from covey.tables.dates import DAY_ZERO, UNIX_DAY, readings_as_days
from covey.tables.infer.role_rules import DATE
from covey.tables.table import Column

# A column that was set aside as a date, and stays below this, is only a part of one, such as the year.
_LATEST_PART = 10_000
# Recognising, fitting and applying all ask for the same dates.
_READ = WeakKeyDictionary[Cells, Floats | None]()


def is_date(column: Column) -> bool:
    if column.numbers is None:
        return column.kind == "date"
    return column.aside == DATE and bool(np.fmin.reduce(column.numbers) >= _LATEST_PART)


def days_of(time: Sequence[Column]) -> Floats | None:
    """From a date, perhaps with a time of day or an hour beside it. None if there is no date to read."""
    parts = [_days_in(column) for column in time]
    if any(part is None for part in parts) or not any(map(is_date, time)):
        return None
    return reduce(np.add, cast(list[Floats], parts))


def _days_in(column: Column) -> Floats | None:
    if not is_date(column):
        return None if column.numbers is None else column.numbers / 24
    if column.cells not in _READ:
        _READ[column.cells] = next(iter(readings_as_days(column)), None)
    return _READ[column.cells]


def clock_of(time: Sequence[Column]) -> Floats:
    """Days if there are dates, or else the numbers as they are, or else each time's place in order."""
    if (days := days_of(time)) is not None:
        return days
    if len(time) == 1 and time[0].numbers is not None:
        return time[0].numbers
    steps = moments_of(time)[1]
    return np.where(steps < 0, np.nan, steps)


def titles_of(times: Sequence[float], time: Sequence[Column]) -> list[str]:
    """Some times on the clock of these columns, as they would be written."""
    if not any(map(is_date, time)):
        return [f"{at:.5g}" for at in times]
    moments = np.rint((np.array(times) - UNIX_DAY) * 1440).astype("M8[m]")
    texts = np.datetime_as_string(moments, "D" if times[1] - times[0] >= 1 else "m")
    return [text.replace("T", " ").removeprefix(f"{DAY_ZERO} ") for text in texts.tolist()]


def moments_of(time: Sequence[Column]) -> tuple[list[str], Ints]:
    """The distinct times in their order, and each row's place among them or -1."""
    # The year comes before the month, wherever the table has it.
    time = sorted(time, key=lambda column: not re.search("y|jahr|ann|año", column.name.lower()[:3]))
    keys, is_known = np.zeros(len(time[0].cells), np.int64), np.ones(len(time[0].cells), bool)
    for column in time:
        levels, codes = column.levels()
        order = range(len(levels)) if column.numbers is not None else in_time_order(levels)
        keys = keys * (len(levels) + 1) + np.append(np.argsort(order), 0)[codes]
        is_known = is_known & (codes >= 0)
    known, steps = np.flatnonzero(is_known), np.full(len(keys), -1, np.int64)
    _, firsts, steps[known] = np.unique(keys[known], return_index=True, return_inverse=True)
    parts = zip(*(column.texts(known[firsts]) for column in time), strict=True)
    return [" ".join(map(str.strip, part)) for part in parts], steps
