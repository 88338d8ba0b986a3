"""A list of links, as one row a node. Leiden takes the links themselves, and all else takes positions."""

import numpy as np

from covey.arrays import Floats
from covey.errors import CoveyError
from covey.metrics.graph import Graph
from covey.prepare.draft import Draft
from covey.prepare.numerics import total
from covey.prepare.steps.base import Step, Words
from covey.prepare.steps.points.gathering import COUNT, Gather, Groups, derived, ratio
from covey.randomness import Random
from covey.tables.cells import Cells
from covey.tables.table import Column
from covey.wording import flag, quoted
from covey.work import PREPARING, Progress, Work

# A lazy random walk of so many steps has spread through a community, and hardly beyond it.
_POSITIONS, _STEPS = 16, 12
NO_LINKS = (
    "This link holds the nodes and their communities, but not the links between them, so they cannot be "
    "clustered again. Open the table that it was made from."
)


class Network(Gather):
    subject: str
    across: str
    amount: str = COUNT

    def apply(self, draft: Draft) -> Work[None]:
        if draft.is_new:
            raise CoveyError(
                "These communities were found from links. Add the new links to the list, and cluster that."
            )
        nodes, ends, keys = dict[str, int](), [], [self.subject, self.across]
        for column in draft.columns(keys):
            names, codes = yield from column.find_levels()
            places = [nodes.setdefault(name, len(nodes)) for name in names]
            ends.append(np.array([*places, -1], np.int64)[codes])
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
        links = Graph.between(ends[0][lines], ends[1][lines], weights[lines], len(nodes))
        degrees = np.bincount(links.sources, minlength=len(nodes))
        columns = [Column("Node", Cells.of(list(nodes)), "text", "label"), derived("Links", degrees, False)]
        positions = yield from _positions(links, np.argsort(np.argsort(list(nodes))))
        columns += (derived(f"Position {number}", line) for number, line in enumerate(positions, 1))
        groups.sizes = np.ones(len(nodes), np.int64)  # A node may be only ever a target.
        yield from self.finish(draft, groups, [*keys, self.amount], columns, noun="node", links=links)
        yield from draft.leave_out(degrees == 0, "has no link to another")

    def describe(self, draft: Draft) -> Words:
        weighted = "" if self.amount == COUNT else f", weighted by {quoted(self.amount)}"
        ends = f"{quoted(self.subject)} and {quoted(self.across)}"
        sentence = f"Each line was an undirected link between {ends}{weighted}, and got the first's cluster."
        return Words([sentence], f"one point for each node that {ends} link")


class NodePositions(Step):
    """Marks the features as stand-ins for links. Unlike those, it is still there in a packed link."""

    def describe(self, draft: Draft) -> Words:
        return Words([f"The nodes' positions are random values, averaged along the links {_STEPS} times."])


def _positions(links: Graph, ranks: np.ndarray) -> Work[Floats]:
    """Coordinates by nodes, of length 1: a random projection of where a walk from each node ends up.

    The nodes draw in the order of their `ranks`, so that the order of the lines does not matter.
    """
    sources, count = links.sources, links.count
    strengths = np.bincount(sources, links.weights, count).astype(np.float64)
    chances = links.weights / strengths[sources]
    positions = Random(0).normal(_POSITIONS * count).reshape(-1, count)[:, ranks]
    for line in positions:
        line[:] = np.nan_to_num(ratio(line, np.sqrt(strengths)))
        line -= total(line * strengths, 0) / (total(strengths, 0) or 1)
        for _ in range(_STEPS):
            yield Progress(PREPARING, 0)
            line[:] = (line + np.bincount(sources, chances * line[links.targets], count)) / 2
    return ratio(positions, np.sqrt(total(positions * positions, 0)))
