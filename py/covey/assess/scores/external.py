"""Do the clusters match what is known? Compares them with one column."""

from dataclasses import dataclass

import numpy as np

from covey.arrays import Ints
from covey.assess.sample import MOST_CLUSTERS
from covey.assess.scores.agreement import adjusted_rand, cross_table
from covey.errors import CoveyError
from covey.labels import NOISE
from covey.prepare.draft import row_names
from covey.prepare.prepare import Prepared
from covey.prepare.roles import require_names
from covey.tables.table import Column
from covey.wording import counted, quoted
from covey.work import Progress, Work, as_part

STAGE = "Comparing with a column"
_MOST_LEVELS = 200
_OFFERED_LEVELS = 30
_EXAMPLES = 100


@dataclass(frozen=True)
class Disagreement:
    name: str
    level: str
    cluster: int


@dataclass(frozen=True)
class Match:
    column: str
    levels: list[str]
    counts: list[list[int]]
    """Clusters by levels."""
    adjusted_rand: float
    disagreeing: Ints
    """The points whose level is not the commonest in their cluster."""
    examples: list[Disagreement]
    sentence: str


@dataclass(frozen=True)
class Truth:
    choices: list[str]
    match: Match | None
    problem: str | None = None
    """Why the column asked for cannot be compared."""


def compare(prepared: Prepared, labels: Ints, column: str | None = None) -> Work[Truth]:
    """With `column`, else the Recipe's truth, else whichever describing category matches best."""
    columns = {one.name: one for one in prepared.table.columns}
    choices = []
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
    best = max(matches, key=lambda match: match.adjusted_rand, default=None)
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
    if not 1 <= len(present) <= _MOST_LEVELS:
        raise CoveyError(
            f"{name} has {counted(len(present), 'value')} in the clustered rows. "
            f"Compare with a column of up to {_MOST_LEVELS} classes."
        )
    k = int(labels.max()) + 1
    if k > MOST_CLUSTERS:
        raise CoveyError(f"There are too many clusters to compare. Ask for {MOST_CLUSTERS} or fewer.")
    classes = np.searchsorted(present, codes[known]).astype(np.int64)
    with_noise = cross_table(labels[known] + 1, classes, k + 1)
    table, index = with_noise[1:], adjusted_rand(with_noise)
    odd = known[(classes != with_noise.argmax(axis=1)[labels[known] + 1]) & (labels[known] != NOISE)].astype(
        np.int64
    )
    shown = odd[:_EXAMPLES]
    examples = [
        Disagreement(row, levels[codes[point]], int(labels[point]))
        for point, row in zip(shown, row_names(prepared.table, prepared.rows[shown]), strict=True)
    ]
    how = next(words for least, words in _HOW_WELL if index >= least)
    sentence = (
        f"The clusters {how} {name}: the adjusted Rand index is {index:.2f}, where 1 is the same grouping "
        "and 0 is chance."
    )
    if len(odd):
        verb, whose = ("differs", "its") if len(odd) == 1 else ("differ", "their")
        rows = counted(len(known), "row")
        sentence += f" Of {rows}, {len(odd):,} {verb} from the commonest value in {whose} cluster."
    # Names have no order of their own, so theirs can put the matches on the diagonal.
    order = np.argsort(
        np.vstack([table, with_noise[:1]]).argmax(axis=0) * (column.numbers is None), kind="stable"
    )
    shown_levels = [levels[code] for code in present[order]]
    return Match(column.name, shown_levels, table[:, order].tolist(), index, odd, examples, sentence)


_HOW_WELL = (
    (1, "are the same as"),
    (0.9, "closely match"),
    (0.65, "largely match"),
    (0.3, "partly match"),
    (-2, "have little to do with"),
)
