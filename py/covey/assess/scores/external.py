"""Do the clusters match what is known? Compares them with one column."""

import math
from dataclasses import dataclass

import numpy as np

from covey.arrays import Ints
from covey.assess.sample import MOST_CLUSTERS
from covey.assess.scores.agreement import agreement, cross_table
from covey.errors import CoveyError
from covey.labels import NOISE
from covey.prepare.draft import row_names
from covey.prepare.prepare import Prepared
from covey.prepare.roles import require_names
from covey.reprs import Brief
from covey.tables.table import Column
from covey.wording import counted, quoted
from covey.work import Progress, Work, as_part

STAGE = "Comparing with a column"
_OFFERED_LEVELS = 30
_EXAMPLES = 100
# By the adjusted Rand index, and then by Cohen's thresholds for Cramér's V.
_SAME_GROUPING = ((1, "are the same as"), (0.9, "closely match"), (0.65, "largely match"))
_ASSOCIATION = ((0.5, "strongly"), (0.3, "moderately"), (0.1, "weakly"))


@dataclass(frozen=True)
class Disagreement:
    name: str
    level: str
    cluster: int


@dataclass(frozen=True)
class Rate:
    cluster: int
    level: str
    count: int
    size: int
    """Of the cluster's `size` rows with a known level, `count` have this one."""
    lift: float
    """That rate over the rate in all the rows."""


@dataclass(frozen=True)
class Match(Brief):
    column: str
    levels: list[str]
    counts: list[list[int]]
    """Clusters by levels."""
    adjusted_rand: float
    """Whether the two are the same grouping."""
    cramers_v: float
    """Whether the one tells of the other, from 0 to 1, however many levels each has."""
    rates: list[Rate]
    """For each cluster, the level that it has most in excess."""
    disagreeing: Ints
    """The points whose level is not the commonest in their cluster."""
    examples: list[Disagreement]
    sentence: str


@dataclass(frozen=True)
class Truth(Brief):
    choices: list[str]
    match: Match | None
    problem: str | None = None
    """Why the column asked for cannot be compared."""


def compare(prepared: Prepared, labels: Ints, column: str | None = None) -> Work[Truth]:
    """With `column`, else the Recipe's truth, else whichever describing category matches best."""
    columns, choices = prepared.table.named, []
    for one in columns.values():
        if one.role in ("describe", "ignore") and is_categorical(one):
            choices.append(one.name)
            yield Progress(STAGE, 0)
    wanted = column or prepared.recipe.truth
    if wanted:
        require_names([wanted], list(columns))
        choices = list(dict.fromkeys([*choices, wanted]))
    matches, problem = [], None
    for name in [wanted] if wanted else choices:
        yield from as_part(columns[name].find_levels(), STAGE, 0, 1)
        try:
            matches.append(_match(prepared, labels, columns[name]))
        except CoveyError as error:
            problem = str(error)
        yield Progress(STAGE, 1)
    best = max(matches, key=lambda match: match.adjusted_rand + match.cramers_v, default=None)
    return Truth(choices, best, None if best else problem)


def is_categorical(column: Column) -> bool:
    """Whether it has few enough values to be classes, judging by its first rows."""
    if column.kind not in ("category", "number"):
        return False
    if column.numbers is None:
        return True
    distinct = len(np.unique(column.numbers[:2000]))
    return 1 < distinct <= min(_OFFERED_LEVELS, len(column.numbers) // 2)


def _match(prepared: Prepared, labels: Ints, column: Column) -> Match:
    levels, codes = column.levels()
    codes, name = codes[prepared.rows], quoted(column.name)
    known = np.flatnonzero(codes >= 0)
    present = np.flatnonzero(np.bincount(codes[known].astype(np.intp), minlength=1))
    if not 1 <= len(present) <= MOST_CLUSTERS:
        raise CoveyError(
            f"{name} has {counted(len(present), 'value')} in the clustered rows. "
            f"Compare with a column of up to {MOST_CLUSTERS} classes."
        )
    k = int(labels.max()) + 1
    if k > MOST_CLUSTERS:
        raise CoveyError(f"There are too many clusters to compare. Ask for {MOST_CLUSTERS} or fewer.")
    classes = np.searchsorted(present, codes[known]).astype(np.int64)
    with_noise = cross_table(labels[known] + 1, classes, k + 1)
    table, index = with_noise[1:], agreement(labels[known], classes)
    is_odd = (classes != with_noise.argmax(axis=1)[labels[known] + 1]) & (labels[known] != NOISE)
    odd = known[is_odd].astype(np.int64)
    shown = odd[:_EXAMPLES]
    examples = [
        Disagreement(row, levels[codes[point]], int(labels[point]))
        for point, row in zip(shown, row_names(prepared.table, prepared.rows[shown]), strict=True)
    ]
    strength, rates = cramers_v(with_noise), _rates(with_noise, [levels[code] for code in present])
    sentence = _sentence(name, index, strength, rates, len(odd), len(known))
    # Names have no order of their own, so theirs can put the matches on the diagonal.
    homes = np.vstack([table, with_noise[:1]]).argmax(axis=0)
    order = np.argsort(homes * (column.numbers is None), kind="stable")
    ordered, counts = [levels[code] for code in present[order]], table[:, order].tolist()
    return Match(column.name, ordered, counts, index, strength, rates, odd, examples, sentence)


def cramers_v(table: Ints) -> float:
    """With Bergsma's correction (2013), so that unrelated columns give about 0 in a short table too."""
    table = table[table.any(axis=1)][:, table.any(axis=0)]
    count, (rows, columns) = int(table.sum()), table.shape
    if min(rows, columns) < 2 or count <= max(rows, columns):
        return 0.0
    phi_squared = (table / table.sum(axis=0) * table / table.sum(axis=1, keepdims=True)).sum() - 1
    excess = max(0.0, phi_squared - (rows - 1) * (columns - 1) / (count - 1))
    most = min(size - 1 - (size - 1) ** 2 / (count - 1) for size in (rows, columns))
    return min(1.0, math.sqrt(excess / most))


def _rates(with_noise: Ints, levels: list[str]) -> list[Rate]:
    overall, rates = with_noise.sum(axis=0) / with_noise.sum(), []
    for cluster, counts in enumerate(with_noise[1:]):
        if size := int(counts.sum()):
            level = int(((counts - size * overall) / np.sqrt(overall)).argmax())
            count = int(counts[level])
            rates.append(Rate(cluster, levels[level], count, size, float(count / size / overall[level])))
    return rates


def _sentence(name: str, index: float, strength: float, rates: list[Rate], odd: int, rows: int) -> str:
    figures = f"Cramér's V is {strength:.2f} and the adjusted Rand index {index:.2f}"
    if how := next((words for least, words in _SAME_GROUPING if index >= least), None):
        verb = "differs from its" if odd == 1 else "differ from their"
        differ = f" Of {counted(rows, 'row')}, {odd:,} {verb} cluster's commonest value." if odd else ""
        return f"The clusters {how} {name}: {figures}.{differ}"
    how = next((words for least, words in _ASSOCIATION if strength >= least), None)
    if not how:
        return f"The clusters have little to do with {name}: {figures}."
    best: dict[str, Rate] = {}
    for rate in sorted(rates, key=lambda rate: -rate.count * math.log(rate.lift)):
        best.setdefault(rate.level, rate)
    examples = [
        f"In cluster {rate.cluster + 1}, {rate.count:,} of {rate.size:,} are {quoted(rate.level)}, "
        f"{rate.lift:.1f} times the overall rate."
        for rate in list(best.values())[:2]
    ]
    return " ".join([f"The clusters are {how} associated with {name}: {figures}.", *examples])
