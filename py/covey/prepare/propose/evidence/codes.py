"""Columns whose numbers measure nothing: flags, codes for categories, and sets of one-hot columns."""

import re

import numpy as np

from covey.prepare.propose.evidence.statistics import Statistics
from covey.prepare.steps.encoders.answers import FEWEST_ROWS
from covey.tables.programs import heading_words

_MOST_CODES = 12
_CATEGORY = re.compile(
    r"(.* )?(region|channel|type|gender|sex|group|status|category|zone|department|dept|branch|brand|race"
    r"|ethnicity|marriage|marital|occupation|religion|origin|country|state|city|site|batch|treatment|colou?r"
    r"|method|mode|season|weekday|segment|district|team|location|condition)"
)


def code_columns(stats: Statistics) -> list[str]:
    """Those that hold just 0 and 1, or 1 and 2, or a few whole numbers under the name of a category."""
    if len(stats.rows) < FEWEST_ROWS:
        return []
    flags = (stats.high - stats.low == 1) & ((stats.low == 0) | (stats.low == 1))
    few = (stats.distinct <= min(_MOST_CODES, len(stats.rows) / 4)) & (stats.low >= 0) & (stats.high < 100)
    return [
        stats.names[line]
        for line in np.flatnonzero(stats.whole & few & (stats.high > stats.low)).tolist()
        if flags[line] or _CATEGORY.fullmatch(heading_words(stats.names[line]))
    ]


def one_hot_sets(names: list[str], ticks: list[np.ndarray]) -> list[list[str]]:
    """The runs of columns in which no row has two ticks, so that together they are one category."""
    sets, start = [], 0
    while start < len(names):
        stop, taken = start + 1, ticks[start].copy()
        while stop < len(names) and not (taken & ticks[stop]).any():
            taken |= ticks[stop]
            stop += 1
        # Rare ticks miss each other by chance. A set has a tick in every row, unless its first level was
        # dropped, and then its names show it.
        stems = {re.split(r"[_.:= ]", name)[0] for name in names[start:stop]}
        if stop - start > 1 and (taken.all() or (len(stems) == 1 and taken.mean() > 0.25)):
            sets.append(names[start:stop])
            start = stop
        else:
            start += 1
    return sets
