"""How much each column counts. A share is of a z-scored column's variance, and a weight is its root."""

import zlib
from dataclasses import dataclass
from typing import Literal

import numpy as np

from covey.arrays import Floats, Ints
from covey.prepare.propose.column_types import FEWEST_QUESTIONS, ColumnTypes
from covey.prepare.propose.evidence.association import associations, binned, free_levels, own_groups, pooled
from covey.prepare.propose.evidence.statistics import Statistics, sampled_rows
from covey.prepare.steps.encoders.answers import scores_of
from covey.prepare.steps.encoders.cycles import phases_of
from covey.tables.table import Column
from covey.work import Work

# Tables up to this size are read whole, so that the order of their rows cannot matter.
_FEWEST_ROWS, _MOST_ROWS, _MOST_CELLS = 2000, 20_000, 1_000_000
# Each column is compared with at most this many. With so many numbers, each may be too faint to show alone.
_MANY = 64
# In about this many rows, a real association is as likely missed as found.
_FEW_ROWS = 30
# A column counts fully if it shares this much, as with one correlation of 0.3.
_ENOUGH = 0.08
# So many labels beside measurements only describe, and one more if the measurements hang closely together.
_FEW_LABELS, _CLOSELY = 2, (0.5, 1.0)
# A label that shares this much is one of them.
_RELATED = 0.01
# A column starts to repeat another when it tells this share of it (Cramér's V, squared).
_REPEATED = 0.6
_LEAST_SHARE = 0.1
# Halving one normal cloud explains 64% of its variance, so clear groups need a little more than that.
_AGAINST_A_CLOUD = 0.75


@dataclass(frozen=True, eq=False)
class _Variable:
    names: list[str]
    sort: Literal["number", "answer", "label"]
    """Only a number keeps some weight with no evidence for it."""
    codes: Ints
    own_groups: float = 0


def column_weights(stats: Statistics, types: ColumnTypes) -> Work[dict[str, float]]:
    """For every column of `types`. It is 0 for one that should only describe."""
    variables = _variables(stats, types)
    if len(variables) < 2:
        return {name: 1.0 for variable in variables for name in variable.names}
    order = sorted(range(len(variables)), key=lambda place: zlib.crc32(variables[place].names[0].encode()))
    variables = [variables[place] for place in order]
    shared, sums = yield from associations([each.codes for each in variables], min(_MANY, len(order)))
    shares = _shares(variables, shared, sums)
    # Steps of 0.05 are as fine as the evidence is, and leave a weight of nearly 1 at 1.
    weights = (np.sqrt(np.where(shares >= _LEAST_SHARE, shares, 0)) * 20).round() / 20
    found = {
        name: weight for each, weight in zip(variables, weights.tolist(), strict=True) for name in each.names
    }
    return dict.fromkeys([*types.amounts, *types.ratings], 1.0) | found


def evidence_rows(stats: Statistics, types: ColumnTypes) -> Ints:
    width = min(_MANY, len(types.amounts) + len(types.ratings)) + len(types.labels) + len(types.answers)
    return sampled_rows(stats.table, min(_MOST_ROWS, max(_FEWEST_ROWS, _MOST_CELLS // max(1, width))))


def _shares(variables: list[_Variable], shared: Floats, sums: Floats) -> Floats:
    sorts, own = (
        np.array([each.sort for each in variables]),
        np.array([each.own_groups for each in variables]),
    )
    is_number, is_label = sorts == "number", sorts == "label"
    if np.count_nonzero(sorts == "answer") < FEWEST_QUESTIONS:
        is_label = ~is_number & (own == 0)
    linked = np.minimum(1, sums / _ENOUGH)
    evidence = np.maximum(linked, own)
    unseen = min(1, _FEW_ROWS / len(variables[0].codes)) ** 2
    shares = evidence + (1 - evidence) * unseen

    if not is_label.all():
        among_measures = shared[~is_label][:, ~is_label[: shared.shape[1]]].max(axis=1, initial=0)
        allowed = _FEW_LABELS + np.interp(np.median(among_measures), _CLOSELY, (0, 1))
        if len(among_measures) == 1:  # Labels stand aside for a lone measurement only if it has groups.
            allowed = 1 + own.max()
        shares[is_label] *= np.clip(np.clip(sums[is_label] / _RELATED, unseen, 1).sum() - allowed, 0, 1)
    # A category that other columns spell out, as a town does its region, shares its weight with them.
    told = shared / free_levels([each.codes for each in variables])[:, None]
    repeated = ((told - _REPEATED) / (1 - _REPEATED)).clip(0, 1)
    shares /= 1 + ~is_number * (repeated * shares[: shared.shape[1]]).cumsum(axis=1)[:, -1]
    # Unrelated numbers together blur a distance no more than one would. Other columns get the benefit of the
    # doubt only where they make up the table, and it shows no structure.
    doubt = min(1, np.count_nonzero(~is_label) / _MANY) ** 2
    idle = max(_LEAST_SHARE, doubt, 1 / np.sqrt(max(1, (1 - evidence[is_number]).sum())))
    bulk = np.clip((np.mean(~is_number) - 0.7) / 0.1, 0, 1) * max(0, 1 - evidence.sum() / FEWEST_QUESTIONS)
    floors = np.where(is_number, idle, np.where(is_label, bulk, max(bulk, doubt)))
    shares += (1 - shares) * floors
    shares /= shares.max() or 1
    # Clear groups in a column that no other echoes must hold their own against all that do agree.
    alone = own * np.maximum(0, 1 - sums / max(_ENOUGH, _LEAST_SHARE * sums.max()))
    return np.asarray(shares + alone * max(0, _AGAINST_A_CLOUD * (linked * shares).sum() - 1))


def _variables(stats: Statistics, types: ColumnTypes) -> list[_Variable]:
    columns = {column.name: column for column in stats.table.columns}
    numbers = [*types.amounts, *types.ratings]
    if len(numbers) >= _MANY:
        if not types.labels and not types.answers and not types.cycles:
            return []
        numbers = sorted(numbers, key=lambda name: zlib.crc32(name.encode()))[:_MANY]
    rows = evidence_rows(stats, types)
    variables = [
        _Variable(names, "label", _levels([columns[n] for n in names], rows)) for names in types.labels
    ]
    for name in [*numbers, *types.cycles, *types.position]:
        values = np.asarray(phases_of(columns[name]))[rows]
        sort: Literal["number", "answer"] = "answer" if columns[name].numbers is None else "number"
        variables.append(_Variable([name], sort, binned(values), own_groups(values)))
    for name in types.answers:
        levels, codes = columns[name].levels()
        scores = scores_of(columns[name], types.levels.get(name, ()))
        values = np.array([*(scores.get(level, np.nan) for level in levels), np.nan])[codes[rows]]
        variables.append(_Variable([name], "answer", binned(values)))
    return variables


def _levels(columns: list[Column], rows: Ints) -> Ints:
    if columns[1:]:
        ticks = [np.asarray(column.numbers)[rows] == 1 for column in columns]
        return pooled(np.argmax([np.zeros(len(rows), bool), *ticks], axis=0))
    levels, codes = columns[0].levels()
    # Beside a lone mark, a blank is a level.
    return pooled(codes[rows] + (len(levels) == 1))
