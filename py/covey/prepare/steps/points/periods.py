"""One long series, cut into days, weeks or years."""

from collections.abc import Callable
from datetime import date
from itertools import accumulate

import numpy as np

from covey.arrays import Floats
from covey.tables.cells import Cells
from covey.tables.dates import UNIX_DAY, as_date
from covey.tables.table import Column

PERIODS = {"day": 1, "week": 7, "year": 365.25}
_DAY = 86_400
_MONTH_STARTS = list(accumulate([0, 31, 28, 31, 30, 31, 30, 31, 31, 30, 31, 30]))
# In minutes. Finer readings are averaged, so that a profile has at most a couple of hundred steps.
_WIDTHS = {"day": (15, 20, 30, 60, 120, 180, 240, 360), "week": (60, 120, 180, 240, 360, 720, 1440)}
# Not `strftime`, whose names follow the machine's language.
_WEEKDAYS = ["Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday"]
_MONTHS = [
    "January",
    "February",
    "March",
    "April",
    "May",
    "June",
    "July",
    "August",
    "September",
    "October",
    "November",
    "December",
]


def folded(days: Floats, period: str) -> tuple[Floats, Floats]:
    """The day on which each moment's period starts, and how many seconds into it the moment is."""
    seconds = np.rint(days * _DAY)
    days = np.floor(seconds / _DAY)
    if period != "year":
        starts = days if period == "day" else days - (days - 2) % 7  # Day 2 was a Monday.
        return starts, seconds - starts * _DAY
    years = np.nan_to_num(days - UNIX_DAY).astype("M8[D]").astype("M8[Y]")
    starts, stops = (
        each.astype("M8[D]").astype(np.int64) + UNIX_DAY + 0 * days
        for each in (years, years + np.timedelta64(1, "Y"))
    )
    leap_days = (stops - starts - 365) * (days - starts >= _MONTH_STARTS[2])
    return starts, seconds - (starts + leap_days) * _DAY


def slots_of(days: Floats, period: str) -> tuple[list[float], list[str]]:
    """Where the parts of a period start, in seconds, and their titles. None is shorter than the readings."""
    moments = np.unique(np.rint(days[~np.isnan(days)] * _DAY))
    step = np.median(np.diff(moments)) if len(moments) > 1 else 0
    if period == "year" and step > 7 * _DAY:
        slots = {start * _DAY: month[:3] for start, month in zip(_MONTH_STARTS, _MONTHS, strict=True)}
    elif period == "year":
        slots = {week * 7 * _DAY: f"week {week + 1}" for week in range(52)}
    else:
        width = next((each for each in _WIDTHS[period] if each * 60 >= 0.95 * step), _WIDTHS[period][-1])
        slots = {}
        for start in range(0, int(PERIODS[period]) * 1440, width):
            weekday = _WEEKDAYS[start // 1440][:3] if period == "week" else ""
            hour = f"{start // 60 % 24:02}:{start % 60:02}" if width < 1440 else ""
            slots[start * 60] = f"{weekday} {hour}".strip()
    starts = np.array(list(slots), np.float64)
    used = np.unique(starts.searchsorted(folded(moments / _DAY, period)[1], "right") - 1)
    return starts[used].tolist(), [slots[int(start)] for start in starts[used]]


def period_columns(days: Floats, period: str) -> list[Column]:
    """The names of the periods that these moments are in, and what the calendar says of them."""
    starts = list(map(as_date, folded(days, period)[0].tolist()))
    facts: dict[str, Callable[[date], str]] = (
        {"Month": lambda start: _MONTHS[start.month - 1]} if period != "year" else {}
    )
    if period == "day":
        facts["Weekday"] = lambda start: _WEEKDAYS[start.weekday()]
        facts["Part of the week"] = lambda start: "Weekend" if start.weekday() > 4 else "Monday to Friday"
    names = [str(start.year if period == "year" else start) for start in starts]
    return [
        Column(period.capitalize(), Cells.of(names), "text", "label"),
        *(
            Column(name, Cells.of(list(map(fact, starts))), "category", "describe")
            for name, fact in facts.items()
        ),
    ]
