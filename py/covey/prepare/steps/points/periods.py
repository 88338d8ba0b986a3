"""One long series, cut into days, weeks or years."""

from datetime import datetime, timedelta

import numpy as np

from covey.arrays import Floats
from covey.tables.cells import Cells
from covey.tables.dates import UNIX_DAY, as_date
from covey.tables.table import Column

PERIODS = {"day": 1, "week": 7, "year": 365.25}
_DAY, _YEAR = 86_400, np.timedelta64(1, "Y")
# A Monday, in a year with no leap day.
_START = datetime(2001, 1, 1)
_MONTH_STARTS = [(_START.replace(month=month) - _START).days for month in range(1, 13)]
# In minutes. Finer readings are averaged, so that a profile has at most a couple of hundred steps.
_WIDTHS = {"day": (15, 20, 30, 60, 120, 180, 240, 360), "week": (60, 120, 180, 240, 360, 720, 1440)}
# In `ctime`, whose names, unlike those of `strftime`, do not follow the machine's language.
_WEEKDAY, _MONTH, _HOUR = slice(3), slice(4, 7), slice(11, 16)


def folded(days: Floats, period: str) -> tuple[Floats, Floats]:
    """The day on which each moment's period starts, and how many seconds into it the moment is."""
    seconds = np.rint(days * _DAY)
    days = np.floor(seconds / _DAY)
    if period != "year":
        starts = days if period == "day" else days - (days - 2) % 7  # Day 2 was a Monday.
        return starts, seconds - starts * _DAY
    years = np.nan_to_num(days - UNIX_DAY).astype("M8[D]").astype("M8[Y]")
    starts, stops = np.array([years, years + _YEAR], "M8[D]").astype(np.int64) + UNIX_DAY + 0 * days
    leap_days = (stops - starts - 365) * (days - starts >= _MONTH_STARTS[2])
    return starts, seconds - (starts + leap_days) * _DAY


def slots_of(days: Floats, period: str) -> tuple[list[float], list[str]]:
    """Where the parts of a period start, in seconds, and their titles. None is shorter than the readings."""
    moments = np.unique(np.rint(days[~np.isnan(days)] * _DAY))
    step = np.median(np.diff(moments)) if len(moments) > 1 else 0
    if period == "year" and step > 7 * _DAY:
        slots = {day * _DAY: (_START + timedelta(day)).ctime()[_MONTH] for day in _MONTH_STARTS}
    elif period == "year":
        slots = {week * 7 * _DAY: f"week {week + 1}" for week in range(52)}
    else:
        width = next((each for each in _WIDTHS[period] if each * 60 >= 0.95 * step), _WIDTHS[period][-1])
        parts, slots = [_WEEKDAY] * (period == "week") + [_HOUR] * (width < 1440), {}
        for start in range(0, int(PERIODS[period]) * _DAY, width * 60):
            slots[start] = " ".join((_START + timedelta(seconds=start)).ctime()[part] for part in parts)
    starts = np.array(list(slots), np.float64)
    used = np.unique(starts.searchsorted(folded(moments / _DAY, period)[1], "right") - 1)
    return starts[used].tolist(), [slots[int(start)] for start in starts[used]]


def period_columns(days: Floats, period: str) -> list[Column]:
    """The names of the periods that these moments are in, and what the calendar says of them."""
    starts = list(map(as_date, folded(days, period)[0].tolist()))
    facts = {
        "Month": [start.ctime()[_MONTH] for start in starts],
        "Weekday": [start.ctime()[_WEEKDAY] for start in starts],
        "Part of the week": ["Weekend" if start.weekday() > 4 else "Monday to Friday" for start in starts],
    }
    told = {"day": list(facts), "week": ["Month"], "year": []}[period]
    names = Cells.of([str(start.year if period == "year" else start) for start in starts])
    columns = [Column(name, Cells.of(facts[name]), "category", "describe") for name in told]
    return [Column(period.capitalize(), names, "text", "label"), *columns]
