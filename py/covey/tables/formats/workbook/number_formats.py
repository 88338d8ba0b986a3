"""What a spreadsheet's number format shows."""

import re

from covey.tables.table import GENERAL_FORMAT, TEXT_FORMAT, NumberFormat

DURATION_FORMAT = 46
FIRST_CUSTOM_FORMAT = 164
"""Lower numbers are the spreadsheet's own formats, which each language spells in its own way."""
_CLOCK_FORMATS = {*range(18, 22), 45, 47}
_TIME_FORMATS = {*range(14, 23), *range(27, 37), *range(45, 48), *range(50, 59)}
_BUILT_IN_FORMATS = 59
# No one shows a date of before 1928 as only a time of day: a smaller number of days is a duration.
MOST_DURATION_DAYS = 10_000


def number_format(number: int, code: str | None) -> NumberFormat:
    """The format of a number whose style has this format's number, and perhaps a code of its own."""
    found = code or (number if number < _BUILT_IN_FORMATS else GENERAL_FORMAT)
    return GENERAL_FORMAT if found in ("General", "@", TEXT_FORMAT) else found


def shows_time(shown: NumberFormat | None) -> bool:
    """Whether it is for a date, a time of day or a duration."""
    if isinstance(shown, str):
        return bool(re.search(r"[dmyhs]", _symbols(shown)))
    return shown in _TIME_FORMATS


def shows_duration(shown: NumberFormat) -> bool:
    """Whether it shows elapsed time, as [h]:mm does."""
    return "[" in _symbols(shown) if isinstance(shown, str) else shown == DURATION_FORMAT


def shows_clock(shown: NumberFormat) -> bool:
    """Whether it shows a time with no date, as h:mm does."""
    if isinstance(shown, str):
        return bool(re.fullmatch(r"[^dy\[]*[hs][^dy\[]*", _symbols(shown)))
    return shown in _CLOCK_FORMATS


def shows_percent(shown: NumberFormat | None) -> bool:
    return "%" in _symbols(shown) if isinstance(shown, str) else shown in (9, 10)


def _symbols(code: str) -> str:
    """`code` in lower case, without its literal text, colours and currencies."""
    return re.sub(r'"[^"]*"|[\\_*].|\[(?![hms]+\])[^\]]*\]|general', "", code.lower())
