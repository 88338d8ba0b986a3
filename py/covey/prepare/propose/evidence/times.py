"""Times, as they are written in a header or down a column."""

import re
from collections import Counter
from collections.abc import Sequence

import numpy as np

from covey.prepare.propose.evidence.statistics import Statistics, within

FEWEST_TIMES = 4
_MONTHS = (
    "jan(uary|uar|vier)?|ene(ro)?",
    "feb(ruary|ruar|rero)?|f[ée]v(r|rier)?",
    "mar(ch|s|zo)?|m[äa]rz?|mrz",
    "apr(il)?|avr(il)?|abr(il)?",
    "may|mai|mayo",
    "jun(e|i|io)?|juin",
    "jul(y|i|io)?|juil(let)?",
    "aug(ust)?|ao[uû]t|ago(sto)?",
    "sep(t|tember|tembre|tiembre)?",
    "o[ck]t(ober|obre|ubre)?",
    "nov(ember|embre|iembre)?",
    "d[eé][cz](ember|embre)?|dic(iembre)?",
)
_DAYS = (
    "mon(day)?",
    "tue(s|sday)?",
    "wed(nesday)?",
    "thu(r|rs|rsday)?",
    "fri(day)?",
    "sat(urday)?",
    "sun(day)?",
)
_PERIODS = [re.compile(rf"(?<![^\W\d_])({name})(?![^\W\d_])", re.IGNORECASE) for name in (*_MONTHS, *_DAYS)]
_ANY_PERIOD = re.compile("|".join(period.pattern for period in _PERIODS), re.IGNORECASE)
_YEAR = re.compile(r"(?<![\d.])(1[89]\d\d|20\d\d|2100)(?!\d)")
_NUMBER = re.compile(r"\d+")
# With # for each number.
_CLOCK_OR_DATE = re.compile(r"x?#([-/.])#\1#.*|#:#.*")
_STEP = re.compile(
    r"(.*[ _.])?(t|tp|time|d|day|w|wk|week|month|year|yr|h|hour|visit|wave|period|zt)[ _.]?#(\.#)?"
    r"|(.*[ _.])?#(\.#)?[ _]?(s|sec|min|h|hr|hrs|hours?|d|days?|wk|weeks?|months?)"
)


def time_columns(stats: Statistics) -> list[str]:
    """The columns that are one quantity at several times, if those are most of the columns of numbers."""
    if len(stats.names) < FEWEST_TIMES:
        return []
    forms = [_form(name) for name in stats.names]
    form, count = Counter(forms).most_common(1)[0]
    names = [name for name, own in zip(stats.names, forms, strict=True) if own == form]
    if count < FEWEST_TIMES or 2 * count <= len(forms):
        return []
    if "@" in form or _CLOCK_OR_DATE.fullmatch(form) or all(map(_YEAR.search, names)):
        return names
    # "T1" could as well be a treatment, or any variable.
    sizes = abs(stats.quantile(0.9)[np.equal(forms, form)])
    return names if _STEP.fullmatch(form) and within(sizes, 20) else []


def _form(name: str) -> str:
    return _NUMBER.sub("#", _ANY_PERIOD.sub("@", name.lower()) if len(name) < 60 else name.lower())


def in_time_order(texts: Sequence[str]) -> list[int]:
    """The places of `texts`, earliest first. Words that name no time stay as they came."""
    parts = [[int(digits[:18]) for digits in _NUMBER.findall(text)] for text in texts]
    month_first = any(len(numbers) > 2 and numbers[0] <= 12 < numbers[1] <= 31 for numbers in parts)

    def key(place: int) -> list[int]:
        text, numbers = texts[place], parts[place]
        period = next((index for index, name in enumerate(_PERIODS) if name.search(text)), None)
        if period is not None:
            year = [int(found[1])] if (found := _YEAR.search(text)) else numbers[-1:]
            return [*year, period, *numbers]
        if re.match(r"\d\d?[-/.]\d\d?[-/.]\d", text):
            day, month = numbers[1::-1] if month_first else numbers[:2]
            return [numbers[2], month, day, *numbers[3:]]
        return [*map(int, _YEAR.findall(text)[:1]), *numbers]

    return sorted(range(len(texts)), key=key)
