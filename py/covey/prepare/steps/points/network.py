"""A list of links, as one row a node. Leiden takes the links themselves, and all else takes positions."""

from dataclasses import dataclass

import numpy as np

from covey.arrays import Floats
from covey.chunks import STAGE
from covey.errors import CoveyError
from covey.metrics.links import Links
from covey.prepare.draft import Draft
from covey.prepare.numerics import total
from covey.prepare.steps.base import Words
from covey.prepare.steps.points.gathering import COUNT, Gather, Groups, derived, ratio
from covey.randomness import Random
from covey.tables.cells import Cells
from covey.tables.table import Column
from covey.wording import flag, quoted
from covey.work import Progress, Work

# A lazy random walk of so many steps has spread through a community, and hardly beyond it.
_POSITIONS, _STEPS = 16, 12


@dataclass(frozen=True, eq=False)
class Network(Gather):
    subject: str
    across: str
    amount: str = COUNT

    def apply(self, draft: Draft) -> Work[None]:
        if draft.is_new:
            raise CoveyError(
                "These communities were found from links. Add the new links to the list, and cluster that."
            )
        nodes, ends = dict[str, int](), []
        for column in draft.columns([self.subject, self.across]):
            names, codes = yield from column.find_levels()
            ends.append(
                np.array([*(nodes.setdefault(name, len(nodes)) for name in names), -1], np.int64)[codes]
            )
        groups, weights = Groups(draft.table, ends[0], len(nodes)), np.ones(draft.table.row_count)
        for column in draft.columns([self.amount] if self.amount != COUNT else []):
            column.check()
            if column.numbers is None or (column.numbers < 0).any():
                raise CoveyError(
                    f"A link's weight must be a number from 0 up, and {quoted(self.amount)} has others. "
                    f"Count each link once{flag('--amount count')}."
                )
            weights = np.nan_to_num(column.numbers, nan=1)
        lines = groups.lines[((ends[1] >= 0) & (ends[0] != ends[1]) & (weights > 0))[groups.lines]]
        links = Links.between(ends[0][lines], ends[1][lines], weights[lines], len(nodes))
        degrees = np.bincount(links.sources, minlength=len(nodes))
        columns = [
            Column("Node", Cells.of(list(nodes)), "text", "label"),
            derived("Links", degrees, "describe"),
        ]
        columns += (
            derived(f"Position {n}", line)
            for n, line in enumerate((yield from _positions(links, np.argsort(np.argsort(list(nodes))))), 1)
        )
        groups.sizes = np.ones(len(nodes), np.int64)  # A node may be only ever a target.
        yield from self.finish(draft, groups, [self.subject, self.across], columns, noun="node", links=links)
        yield from draft.leave_out(degrees == 0, "has no link to another")

    def describe(self, draft: Draft) -> Words:
        weighted = "" if self.amount == COUNT else f", weighted by {quoted(self.amount)}"
        sentence = (
            f"Each line was an undirected link between {quoted(self.subject)} and {quoted(self.across)}"
            f"{weighted}, and got the cluster of the first. The nodes' positions are random values, averaged "
            f"along the links {_STEPS} times."
        )
        return Words(
            [sentence], f"one point for each node that {quoted(self.subject)} and {quoted(self.across)} link"
        )


def _positions(links: Links, ranks: np.ndarray) -> Work[Floats]:
    """Coordinates by nodes, of length 1: a random projection of where a walk from each node ends up.

    The nodes draw in the order of their `ranks`, so that the order of the lines does not matter.
    """
    sources, count = links.sources, links.count
    strengths = np.bincount(sources, links.weights, count).astype(np.float64)
    chances, positions = (
        links.weights / strengths[sources],
        Random(0).normal(_POSITIONS * count).reshape(-1, count)[:, ranks],
    )
    for line in positions:
        line[:] = np.nan_to_num(ratio(line, np.sqrt(strengths)))
        line -= total(line * strengths, 0) / (total(strengths, 0) or 1)
        for _ in range(_STEPS):
            yield Progress(STAGE, 0)
            line[:] = (line + np.bincount(sources, chances * line[links.targets], count)) / 2
    return ratio(positions, np.sqrt(total(positions * positions, 0)))
