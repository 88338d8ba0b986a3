"""A column of dates as days, so that it has a mean and a median like any other."""

import re
from contextlib import suppress
from dataclasses import replace
from datetime import date, timedelta

import numpy as np

from covey.tables.cells import TEXT_BLOCK
from covey.tables.table import Column
from covey.work import Progress, Work

DAY_ZERO = date(1899, 12, 30)
"""As in a spreadsheet."""
_FIELDS = re.compile(r"\s*(\d{1,4})[-/.](\d\d?)[-/.](\d{4}|\d\d?)(?!\d)")
# Where the year, the month and the day are among the three fields.
_ORDERS = (0, 1, 2), (2, 1, 0), (2, 0, 1)


def as_days(column: Column, stage: str) -> Work[Column | None]:
    """None unless just one order of day, month and year reads every cell."""
    codes, days = np.empty(len(column.cells), np.intp), dict[tuple[str, ...], int]()
    for start in range(0, len(codes), TEXT_BLOCK // 4):
        yield Progress(stage, 0)
        found = map(_FIELDS.match, column.texts(block := slice(start, start + TEXT_BLOCK // 4)))
        codes[block] = [days.setdefault(each.groups(), len(days)) if each else -1 for each in found]
    readings = []
    for order in _ORDERS if days else ():
        with suppress(ValueError):
            if all(len(fields[order[0]]) == 4 for fields in days):
                readings.append([(date(*(int(f[place]) for place in order)) - DAY_ZERO).days for f in days])
    return replace(column, numbers=np.array([*readings[0], np.nan])[codes]) if len(readings) == 1 else None


def date_text(days: float) -> str:
    return (DAY_ZERO + timedelta(round(days))).isoformat()
