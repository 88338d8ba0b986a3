"""Columns that go round: times of day and other cycles, and positions on the globe."""

import re

import numpy as np

from covey.prepare.propose.evidence.statistics import Statistics
from covey.prepare.steps.encoders.cycles import HOURS, phases_of
from covey.tables.programs import heading_words
from covey.tables.table import Column, Table

_LATITUDE = re.compile(r"(.* )?(lat|latitude|latitud|latitudine|breitengrad)( (deg|degrees|dd|n|wgs84))?")
_LONGITUDE = re.compile(
    r"(.* )?(lon|lng|long|longitude|longitud|longitudine|längengrad)( (deg|degrees|dd|e|wgs84))?"
)
# Each period, with the headings that hint at it.
_PERIODS = {
    HOURS: re.compile(r"(?!.*\bper )(.* )?(hour|hr|stunde|heure|hora)( of( the)? day)?|time of day"),
    7: re.compile(r"(.* )?(weekday|day of( the)? week|dayofweek|dow|wday|wochentag)"),
    12: re.compile(r"(?!.*\bper )(.* )?(month|mnth|monat|mois|mes)( of( the)? year)?"),
    360: re.compile(r"(.* )?(direction|dir|bearing|azimuth|heading|aspect|hue)( (deg|degrees))?"),
    366: re.compile(r"day of( the)? year|dayofyear|doy|yday"),
}
# With no hint, hours and degrees show by filling their range to both ends, where an amount would thin out.
_UNMISTAKABLE, _LEAST_AT_AN_END = (HOURS, 360), 0.02
# The share of steps backwards: a half in a shuffled column, and one a day in a log.
_OUT_OF_ORDER = 0.25


def numeric_cycles(stats: Statistics) -> dict[str, float]:
    """The period of each column of numbers that is a cycle."""
    hinted, shown = dict[str, float](), dict[str, float]()
    for period, heading in _PERIODS.items():
        fits = (stats.low >= 0) & (stats.high <= period) & (stats.high - stats.low > period / 2)
        for line in np.flatnonzero(fits).tolist():
            name, turns = stats.names[line], stats.values[line] / period
            ends = min(np.count_nonzero(turns < 1 / 12), np.count_nonzero(turns >= 11 / 12))
            is_full = stats.low[line] < period / 48 and 23 / 24 * period <= stats.high[line] < period
            if heading.fullmatch(heading_words(name)):
                hinted[name] = period
            elif period in _UNMISTAKABLE and is_full and ends > max(2, _LEAST_AT_AN_END * len(turns)):
                shown[name] = period
    # Several such columns are scores with one ceiling.
    return hinted | (shown if len(shown) <= 2 else {})


def is_time_of_day(column: Column) -> bool:
    """Times that run down a log as its rows' names are only its order."""
    if ":" not in "".join(column.cells.sample(20)) or (hours := phases_of(column)) is None:
        return False
    return column.role != "label" or bool(np.mean(np.diff(hours) < 0) > _OUT_OF_ORDER)


def coordinates_of(table: Table) -> list[Column]:
    """The latitude and the longitude among the features, if there is just one of each; else nothing."""
    found = []
    features = [c for c in table.columns if c.role == "feature" and c.numbers is not None]
    candidates = [c for c in features if c.notation.compass or re.search("(?i)l[aonä]|breit", c.name)]
    for compass, pattern, least, most in (("NS", _LATITUDE, -90, 90), ("EW", _LONGITUDE, -180, 360)):
        named = [
            c for c in candidates if c.notation.compass == compass or pattern.fullmatch(heading_words(c.name))
        ]
        if len(named) != 1 or (numbers := named[0].numbers) is None:
            return []
        if np.count_nonzero((numbers < least) | (numbers > most)) > len(numbers) / 100:
            return []
        found += named
    return found
