"""A Measure's numbers and traits as words."""

import math
import re

import numpy as np

from covey.arrays import Floats
from covey.assess.describe.measures import Measure
from covey.tables.dates import date_text
from covey.wording import shortened

_UNIT = re.compile(r"(.+?)\s*[(\[]([^\d()\[\]\s][^()\[\]]{0,7})[)\]]")


def split_unit(column: str) -> tuple[str, str]:
    """From "Mass (g)" to "Mass" and " g", which is ready to follow a number."""
    if parts := _UNIT.fullmatch(column):
        return parts[1], parts[2] if parts[2] == "%" else f" {parts[2]}"
    return column, ""


def decimal_places(measure: Measure) -> int | None:
    """The same throughout a column: three figures, or more if its values are close. None for an exponent."""
    size = max(abs(float(measure.means[-1])), measure.sd)
    if not size:
        return 0
    if not 1e-4 <= size < 1e15:
        return None
    return -math.floor(math.log10(min(size / 100, max(measure.sd / 5, size * 1e-12) if measure.sd else size)))


def places_for(measure: Measure, values: Floats) -> int | None:
    """As `decimal_places`, but none for values that are all whole, as the medians of counts are."""
    places = 2 if measure.by_row else decimal_places(measure)
    return 0 if places and places > 0 and not np.nan_to_num(values % 1).any() else places


def number_text(value: float, places: int | None, measure: Measure | None = None) -> str:
    if not math.isfinite(value):
        return "blank"
    if measure and measure.is_date:
        return date_text(value)
    if measure and measure.is_duration:
        text = duration_text(round(value, max(0, places or 0)))
    else:
        text = f"{value:.3g}" if places is None else f"{round(value, places) + 0:,.{max(0, places)}f}"
    if measure and measure.is_year:
        text = text.replace(",", "")
    return "−" + text[1:] if text.startswith("-") else text


def duration_text(seconds: float) -> str:
    """Such as 25:10, 1:05:00 or 0:09.58."""
    minutes, rest = divmod(abs(seconds), 60)
    opening = f"{minutes // 60:.0f}:{minutes % 60:02.0f}" if minutes >= 60 else f"{minutes:.0f}"
    return f"{'-' if seconds < 0 else ''}{opening}:{rest:09.6f}".rstrip("0").rstrip(".")


def percent(share: float) -> str:
    """Never 0% for some, or 100% for nearly all."""
    if not math.isfinite(share):
        return "blank"
    if 1e-9 < share < 0.005:
        return "<1%"
    return ">99%" if 0.995 <= share < 1 - 1e-9 else f"{abs(share):.0%}"


def trait_words(measure: Measure, cluster: int, link: str = "") -> tuple[str, str]:
    """Such as "Mass 5,080 g", and the value of all the rows."""
    name, mean, overall = shortened(measure.column), float(measure.means[cluster]), float(measure.means[-1])
    if measure.is_share:
        level = "" if measure.level is None else f" {shortened(measure.level)}"
        if level[1:2].isdigit():  # "Season: 92% 3" would read as two numbers.
            name, level = name + level, ""
        return f"{name}: {percent(mean)}{level}", percent(overall)
    if measure.by_row:
        return f"{name}: z-score {number_text(mean, 1)} in its row", number_text(overall, 1)
    name, unit = (name, "") if measure.is_duration or measure.is_date else split_unit(name)
    own, whole = (number_text(value, decimal_places(measure), measure) for value in (mean, overall))
    if any(map(str.isdigit, name)):  # "Deaths per 1000 5.7" would read as one number.
        link = link or ":"
    return f"{name}{link} {own}{unit}", f"{whole}{unit}"
