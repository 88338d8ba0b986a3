"""Finds the order of a scale in any language, from how its answers go together across the questions."""

from collections.abc import Iterator, Sequence
from itertools import combinations

import numpy as np

from covey.arrays import Floats, Ints
from covey.kernels.arithmetic import multiply
from covey.prepare.numerics import total
from covey.tables.table import Column

_FEWEST_QUESTIONS, _MOST_QUESTIONS, _MOST_STEPS = 3, 20, 11
# An order is taken if it keeps this share of what the questions have in common as categories.
_KEPT = 0.7
# In standard errors, which grow with the steps, since the order was fitted.
_BEYOND_CHANCE = 5


def orders_of(categories: Sequence[Column], rows: Ints) -> dict[str, list[str]]:
    """The levels in order, for each column that shares a scale. Which end comes first is arbitrary."""
    left = sorted(categories, key=lambda column: (-len(column.levels()[0]), column.name))
    orders = dict[str, list[str]]()
    while left:
        levels = sorted(left[0].levels()[0])
        battery = [column for column in left if set(column.levels()[0]) <= set(levels)]
        left = [column for column in left if column not in battery]
        is_shared = np.median([len(column.levels()[0]) for column in battery]) >= len(levels) - 1
        if is_shared and len(battery) >= _FEWEST_QUESTIONS and 2 < len(levels) <= _MOST_STEPS:
            marks = [_indicators(column, levels, rows) for column in battery[:_MOST_QUESTIONS]]
            if (order := _order(marks)) is not None:
                orders |= {column.name: [levels[level] for level in order] for column in battery}
    return orders


def _indicators(column: Column, levels: list[str], rows: Ints) -> Floats:
    own, codes = column.levels()
    return np.eye(len(levels) + 1)[[*map(levels.index, own), -1], :-1][codes[rows]]


def _order(marks: list[Floats]) -> Ints | None:
    """By one of the first two axes of a correspondence analysis of all pairs of questions (Guttman, 1941).

    The other axis parts mild answers from strong ones, and is a parabola in the right order.
    """
    tables = [multiply(a.T, b) for a, b in combinations(marks, 2)]
    size, counts = len(tables[0]), sum(each.sum(axis=0) for each in marks) + np.full(len(tables[0]), 1e-9)
    roots, squares, whole = np.sqrt(counts / total(counts, 0)), np.zeros((size, size)), 0.0
    for observed in tables:
        margins = observed.sum(axis=1), observed.sum(axis=0)
        expected = np.outer(*margins) / max(1, observed.sum())
        residuals = (observed - expected) / np.outer(roots, roots)
        # Squaring lets a question that is worded the other way round agree with the rest.
        squares += multiply(residuals, residuals.T) + multiply(residuals.T, residuals)
        whole += float(total(((observed - expected) ** 2 / np.maximum(expected, 1e-9)).ravel(), 0))
        whole -= (np.count_nonzero(margins[0]) - 1) * (np.count_nonzero(margins[1]) - 1)
    orders = [np.argsort((axis / roots).round(9), kind="stable") for axis in _first_axes(squares)]
    # Any three or four levels lie near some parabola.
    kept = [_trends(tables, np.argsort(order).astype(np.float64), 1 + (size > 4)) for order in orders]
    is_real = max(kept) > _BEYOND_CHANCE * np.sqrt(2 * len(tables) * size)
    return orders[int(np.argmax(kept))].astype(np.int64) if is_real and max(kept) >= _KEPT * whole else None


def _first_axes(squares: Floats) -> Iterator[Floats]:
    """Two eigenvectors, by repeated squaring."""
    for _ in range(2):
        power = squares
        for _ in range(8):
            power = power / (abs(power).max() or 1)
            power = multiply(power, power)
        axis = power[power.diagonal().argmax()]
        yield axis
        across = np.eye(len(axis)) - np.outer(axis, axis) / (total(axis * axis, 0) or 1)
        squares = multiply(multiply(across, squares), across)


def _trends(tables: list[Floats], steps: Floats, degree: int) -> float:
    """The part of the tables' chi-squared, beyond chance, that polynomials in the `steps` account for."""
    kept = 0.0
    for observed in tables:
        a, b = (_polynomials(steps, observed.sum(axis=side), degree) for side in (1, 0))
        correlations = multiply(multiply(a, observed), b.T).ravel()
        kept += observed.sum() * float(total(correlations * correlations, 0)) - degree * degree
    return kept


def _polynomials(steps: Floats, counts: Floats, degree: int) -> Floats:
    """From the first degree, orthonormal under `counts`."""
    found = list[Floats]()
    for line in (np.ones(len(steps)), steps, steps * steps)[: degree + 1]:
        for earlier in found:
            line = line - earlier * total(line * earlier * counts, 0)
        found.append(line / np.sqrt(max(1e-6, float(total(line * line * counts, 0)))))
    return np.array(found[1:])
