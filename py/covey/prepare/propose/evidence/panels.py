"""Recognises a long table, which has a row for each subject at each time."""

import re

import numpy as np

from covey.arrays import Ints
from covey.prepare.propose.evidence.statistics import Statistics
from covey.prepare.recipe.recipe import Recipe
from covey.prepare.steps.points.panel import moments_of, named_columns
from covey.tables.programs import heading_words
from covey.tables.table import Column

_TIME = re.compile(
    r"(.* )?(year|yr|quarter|month|week|wk|days?|date|hour|time|timepoint|timestamp|period|visit|wave"
    r"|jahr|monat|datum|année|annee|mois|año|mes|fecha)( (no|number|point|id))?|t"
)
_FEWEST_SUBJECTS, _FEWEST_TIMES = 5, 3
# Of all the pairs of a subject and a time, the share that must have a row; and of the rows, the share
# that may repeat a pair.
_LEAST_COVERED, _MOST_REPEATED = 0.5, 0.01


def find_panel(stats: Statistics, recipe: Recipe) -> tuple[str, list[str]] | None:
    """The subject and the time, where together they tell the rows apart and most pairs of them occur."""
    table = stats.table
    if recipe.subject and recipe.time:
        return recipe.subject, list(recipe.time)
    free = [column for column in table.columns[:100] if column.name not in (recipe.columns or ())]
    clocks = [c for c in free if c.kind == "date" or _TIME.fullmatch(heading_words(c.name))]
    times = [[clock] for clock in clocks] + ([clocks] if len(clocks) > 1 else [])
    if recipe.time:
        times = [named_columns(table, recipe.time)]
    whole = {name for name, is_whole in zip(stats.names, stats.whole, strict=True) if is_whole}
    subjects = [c for c in free if c not in clocks and (c.role != "feature" or c.name in whole)]
    # A name makes a better subject than a number that goes with it.
    subjects.sort(key=lambda column: (column.numbers is not None, column.role == "feature"))
    for time in times:
        for subject in named_columns(table, [recipe.subject]) if recipe.subject else subjects:
            measured = set(stats.features.names) - {subject.name, *(column.name for column in time)}
            is_panel = recipe.subject or _is_panel(subject, time, stats.rows)
            if measured and subject not in time and is_panel:
                return subject.name, [column.name for column in time]
    return None


def _is_panel(subject: Column, time: list[Column], sample: Ints) -> bool:
    # The sample spares most columns a pass over all their cells.
    names, moments = subject.texts(sample), list(zip(*(c.texts(sample) for c in time), strict=True))
    if not _FEWEST_SUBJECTS <= len(set(names)) < len(sample) or len(set(moments)) == len(sample):
        return False
    if len(set(zip(names, moments, strict=True))) < (1 - _MOST_REPEATED) * len(sample):
        return False
    (levels, owners), (titles, steps) = subject.levels(), moments_of(time)
    pairs = len(np.unique(owners * (len(titles) + 1) + steps))
    return (
        pairs >= (1 - _MOST_REPEATED) * len(owners)
        and pairs >= _LEAST_COVERED * len(levels) * len(titles)
        and pairs >= 0.9 * _FEWEST_TIMES * len(levels)
    )
