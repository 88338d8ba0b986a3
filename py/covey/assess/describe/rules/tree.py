"""A classification tree: grown large, the best split first, and then pruned to the best small subtree.

Splits go by the Gini impurity of CART (Breiman et al., 1984).
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from covey.arrays import Floats, Ints
from covey.assess.describe.rules.conditions import Condition
from covey.tables.table import Column
from covey.work import Progress, Work

# A threshold may move to a rounder number if the impurity then rises by no more than this share.
_ROUNDING_COST = 0.015
STAGE = "Finding the rules"
# The tree is grown to this many times the leaves that it may keep, since a weak split can lead to a good one.
_OVERGROWTH = 3
# A leaf must put right this share of the weight, and so many rows, to be worth another rule.
_LEAF_COST, _LEAST_ROWS = 0.006, 2.5
# Greedy growth can start badly, so a tree is grown from each of so many best first splits.
# With many classes that is slow, and gains little.
_STARTS, _MANY_CLASSES = 3, 12


@dataclass(frozen=True)
class Split:
    condition: Condition
    gain: float
    """The fall in weighted impurity."""
    margin: float = 1
    """The empty stretch around the threshold, as a share of the values' range. It breaks ties."""


def best_split(column: Column, rows: Ints, tallies: Floats, usual: float) -> Split | None:
    """Find the condition on `column` that best parts the classes of these rows of the table.

    Parameters
    ----------
    tallies : ndarray
        Rows by classes: each row's weight under its class, and 0 under the others.
    usual : float
        The column's median. Where no row here is blank, a blank goes the same way as this.
    """
    if column.numbers is None:
        return _split_levels(column, rows, tallies)
    values = column.numbers[rows]
    order = np.argsort(values, kind="stable")[: np.count_nonzero(~np.isnan(values))]
    ranked, total = values[order], tallies.sum(axis=0)
    cuts = np.flatnonzero(ranked[1:] > ranked[:-1])
    if not len(cuts):
        return None
    below = np.cumsum(tallies[order], axis=0)[cuts]
    sides = [_impurities(below, total)]
    if len(order) < len(rows):
        sides.append(_impurities(below + tallies[np.isnan(values)].sum(axis=0), total))
    side = int(np.argmin([each.min() for each in sides]))
    impurities, best = sides[side], int(sides[side].argmin())
    worse = np.flatnonzero(impurities > impurities[best] * (1 + _ROUNDING_COST))
    first, last = worse[worse < best].max(initial=-1) + 1, worse[worse > best].min(initial=len(cuts)) - 1
    threshold = roundest(float(ranked[cuts[first]]), float(ranked[cuts[last] + 1]))
    margin = round(float((ranked[cuts[best] + 1] - ranked[cuts[best]]) / (ranked[-1] - ranked[0])), 9)
    takes_blank = bool(side) if len(sides) > 1 else usual <= threshold
    return Split(Condition(column, takes_blank, at_most=threshold), _gain(total, impurities[best]), margin)


def roundest(low: float, high: float) -> float:
    """The number with the fewest digits from `low` up to, but not including, `high`; central if it can be."""
    middle, gap = low / 2 + high / 2, high - low
    start = -math.floor(math.log10(max(abs(low), abs(high)))) - 1
    for places in range(start, start + 16):
        step, near = 10.0**-places, round(middle, places) + 0
        if abs(near - middle) <= 0.3 * gap and low <= near < high:
            return near
        if round(low, places) == low and step == round(gap, places + 3):  # Neighbours, such as 3 and 4.
            return low
    return low


def _split_levels(column: Column, rows: Ints, tallies: Floats) -> Split | None:
    """For each class in turn, tries the levels in order of their share of it. A blank is one more level."""
    codes, inverse = np.unique(column.levels()[1][rows], return_inverse=True)
    if len(codes) < 2:
        return None
    table = np.column_stack([np.bincount(inverse, line, len(codes)) for line in tallies.T])
    total, sizes = table.sum(axis=0), table.sum(axis=1)
    orders = np.argsort(-(table / sizes[:, None]).round(12), axis=0, kind="stable").T
    impurities = np.array([_impurities(np.cumsum(table[order], axis=0)[:-1], total) for order in orders])
    order, cut = divmod(int(impurities.argmin()), len(codes) - 1)
    # The side with fewer levels is named, so that the other takes any level that was never seen.
    named = min(np.split(orders[order], [cut + 1]), key=lambda side: (len(side), sizes[side].sum()))
    levels = frozenset(codes[named].tolist())
    return Split(Condition(column, -1 in levels, levels=levels - {-1}), _gain(total, impurities.min()))


def _impurities(left: Floats, total: Floats) -> Floats:
    """Rounded, so that every platform breaks a tie alike."""
    return np.asarray(_gini(left) + _gini(total - left)).round(6).clip(0)


def _gini(counts: Floats) -> Floats:
    sizes = counts.sum(axis=-1)
    return np.asarray(sizes - (counts * counts).sum(axis=-1) / np.maximum(sizes, 1e-12))


def _gain(total: Floats, impurity: float) -> float:
    return round(float(_gini(total) - impurity), 6)


@dataclass(frozen=True)
class Leaf:
    conditions: list[Condition]
    """One for each column on the way from the root."""
    label: int


@dataclass
class _Node:
    members: Ints
    path: list[Condition]
    splits: list[Split] = field(default_factory=list)
    """The best on each column, in falling order of gain."""
    children: tuple[int, int] | None = None


@dataclass(frozen=True)
class _Training:
    columns: Sequence[Column]
    medians: Sequence[float]
    rows: Ints
    tallies: Floats

    def node(self, members: Ints, path: list[Condition]) -> Work[_Node]:
        tallies, rows, splits = self.tallies[members], self.rows[members], []
        tallies = tallies[:, tallies.any(axis=0)]
        if tallies.shape[1] > 1:
            for column, median in zip(self.columns, self.medians, strict=True):
                yield Progress(STAGE, 0)
                if (split := best_split(column, rows, tallies, median)) and split.gain > 0:
                    splits.append(split)
        return _Node(members, path, sorted(splits, key=lambda split: (-split.gain, -split.margin)))


def fit_tree(
    columns: Sequence[Column], rows: Ints, classes: Ints, weights: Floats, most_leaves: int
) -> Work[list[Leaf]]:
    """The leaves of a tree that predicts `classes`, numbered from 0, for these `rows` of the table."""
    tallies = np.zeros((len(rows), int(classes.max()) + 1))
    tallies[np.arange(len(rows)), classes] = weights
    training = _Training(columns, [_median(column, rows) for column in columns], rows, tallies)
    # However few rows a class has, it is worth a rule that finds all of them.
    least = min(_LEAST_ROWS, 0.75 * np.bincount(classes.astype(np.intp)).min())
    leaf_cost = max(_LEAF_COST, least / len(rows)) * weights.sum()
    root = yield from training.node(np.arange(len(rows)), [])
    trees = []
    starts = _STARTS if tallies.shape[1] <= _MANY_CLASSES else 1
    for start in range(max(1, min(starts, len(root.splits)))):
        first = _Node(root.members, [], root.splits[start:])
        nodes = yield from _grow(training, first, _OVERGROWTH * most_leaves, leaf_cost)
        trees.append(_prune(nodes, tallies, most_leaves, leaf_cost))
    return [
        Leaf(_merged(node.path), int(tallies[node.members].sum(axis=0).argmax()))
        for node in min(trees, key=lambda tree: tree[0])[1]
    ]


def _median(column: Column, rows: Ints) -> float:
    known = rows[~column.blank[rows]]
    return float(np.median(column.numbers[known])) if column.numbers is not None and len(known) else 0


def _grow(training: _Training, root: _Node, leaves: int, leaf_cost: float) -> Work[list[_Node]]:
    """Each node comes after its parent."""
    nodes = [root]
    for _ in range(leaves - 1):
        open_nodes = [
            node
            for node in nodes
            if node.splits and not node.children and _errors(node, training.tallies) > leaf_cost
        ]
        if not open_nodes:
            break
        parent = max(open_nodes, key=lambda node: node.splits[0].gain)
        condition = parent.splits[0].condition
        holds = condition.holds(training.rows[parent.members])
        parent.children = len(nodes), len(nodes) + 1
        nodes.append((yield from training.node(parent.members[holds], [*parent.path, condition])))
        nodes.append((yield from training.node(parent.members[~holds], [*parent.path, condition.opposite()])))
    return nodes


def _errors(node: _Node, tallies: Floats) -> float:
    weights = tallies[node.members].sum(axis=0)
    return float(weights.sum() - weights.max())


def _prune(nodes: list[_Node], tallies: Floats, most: int, leaf_cost: float) -> tuple[float, list[_Node]]:
    """The cost and the leaves of the best subtree of at most `most` leaves. Errors and leaves both cost."""
    best: dict[int, dict[int, tuple[float, list[_Node]]]] = {}
    for index in reversed(range(len(nodes))):
        node = nodes[index]
        options = best[index] = {1: (round(_errors(node, tallies) + leaf_cost, 6), [node])}
        if not node.children:
            continue
        for left_cost, left in best[node.children[0]].values():
            for right_cost, right in best[node.children[1]].values():
                count, cost = len(left) + len(right), round(left_cost + right_cost, 6)
                if count <= most and (count not in options or cost < options[count][0]):
                    options[count] = cost, left + right
    return min(best[0].values(), key=lambda option: (option[0], len(option[1])))


def _merged(path: list[Condition]) -> list[Condition]:
    by_column: dict[str, Condition] = {}
    for condition in path:
        name = condition.column.name
        by_column[name] = by_column[name] & condition if name in by_column else condition
    return list(by_column.values())
