"""A column of dates as days, so that it can be measured like any other."""

from datetime import date, timedelta

import numpy as np

from covey.arrays import Floats
from covey.kernels.loader import loops
from covey.tables.cells import arrays_of, distinct
from covey.tables.table import Column

DAY_ZERO = date(1899, 12, 30)
"""As in a spreadsheet."""
UNIX_DAY = (date(1970, 1, 1) - DAY_ZERO).days
# The day on which each month starts, from January of the year 1000.
_MONTH_STARTS = np.arange("1000-01", "3000-02", dtype="M8[M]").astype("M8[D]").astype(np.int64) + UNIX_DAY


def readings_as_days(column: Column) -> list[Floats]:
    """Each cell as days since `DAY_ZERO`, or NaN, under each order of fields that reads the most cells.

    The likeliest comes first, which spans the least time. A time of day is the fraction.
    """
    if (numbers := column.numbers) is not None:
        # Spreadsheets count days, and computers seconds or milliseconds. Other numbers are like 20240301.
        latest = np.fmax.reduce(numbers)
        if not 1e7 < latest < 3e7:
            return [numbers if latest < 1e7 else UNIX_DAY + numbers / (864e2 if latest < 1e11 else 864e5)]
        firsts, codes = distinct(numbers)
        packed = np.nan_to_num(numbers[firsts]).astype(np.int64)
        return [_days(packed // 10_000, packed // 100 % 100, packed % 100)[codes]]
    # Days repeat, so each is read once. Times to the second do not.
    some = column.cells[:: 1 + len(column.cells) // 5000]
    repeat = len(distinct(some)[0]) < 0.9 * len(some)
    firsts, codes = distinct(column.cells) if repeat else [np.arange(len(column.cells))] * 2
    cells = column.cells[firsts]
    loops.date_fields(*arrays_of(cells), fields := np.zeros((6, len(cells)), np.int32))
    a, b, c, hour, minute, second = fields
    if not a.any():
        readings = [np.where(column.blank[firsts], np.nan, 0)]
    elif np.mean(a > 31) > 0.5:
        readings = [] if "Q" in cells[[a.argmax()]].texts()[0] else [_days(a, b, np.maximum(c, 1))]
    elif not c.any():
        readings = [_days(b, a, np.ones_like(a))]
    else:
        readings = [_days(c, b, a), _days(c, a, b)]
    read = [np.count_nonzero(~np.isnan(days)) for days in readings]
    best = [days for days, count in zip(readings, read, strict=True) if count == max(read) > 0]
    best.sort(key=lambda days: np.fmax.reduce(days) - np.fmin.reduce(days))
    return [(days + (hour * 3600 + minute * 60 + second) / 86_400)[codes] for days in best]


def _days(year: np.ndarray, month: np.ndarray, day: np.ndarray) -> Floats:
    year = year if year.min() >= 100 else np.where(year < 100, year + np.where(year < 69, 2000, 1900), year)
    months = (year - 1000) * 12 + abs(month) - 1
    days = _MONTH_STARTS.take(months, mode="clip") + day - 1
    is_valid = (month != 0) & (abs(month) <= 12) & (day > 0) & (months >= 0)
    return np.where(is_valid & (days < _MONTH_STARTS.take(months + 1, mode="clip")), days, np.nan)


def as_date(days: float) -> date:
    return DAY_ZERO + timedelta(int(days // 1))


def date_text(days: float) -> str:
    return as_date(round(days)).isoformat()
