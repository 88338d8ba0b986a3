"""The optimal leaf order (Bar-Joseph, Gifford and Jaakkola, 2001), in cubic time and quadratic memory.

Leaves are numbered by their place in the tree as given, so that each node is a range. `paths[i, j]`
is the shortest way through all the leaves under the merge that joins i and j, from i to j.
"""

import numpy as np

from covey.algorithms.hierarchy.walk import children_of, first_positions, node_sizes
from covey.arrays import Flags, Floats
from covey.kernels.distances import Points
from covey.kernels.loader import loops
from covey.metrics.condensed import measure_square
from covey.work import Progress, Work, as_part

ORDERING = "Ordering the leaves"
_SUMS_A_STEP = 50_000_000

Span = tuple[int, int]


def optimal_swaps(tree: Floats, points: Points) -> Work[Flags]:
    """Which merges must swap their children for the least total distance between neighbouring leaves."""
    count = len(tree) + 1
    firsts = first_positions(tree)
    spans: list[Span] = list(zip(firsts.tolist(), (firsts + node_sizes(tree)).tolist(), strict=True))
    children = children_of(tree).tolist()
    # A path through a node starts in one of its children and ends in the other. A leaf is both.
    crossings = [[(span, span)] for span in spans[:count]]
    crossings += [[(spans[a], spans[b]), (spans[b], spans[a])] for a, b in children]

    in_order = points.take(np.argsort(firsts[:count]))
    apart = yield from as_part(measure_square(in_order), ORDERING, 0, 0)
    paths = yield from _shortest_paths(apart, children, spans, crossings)

    swaps = np.zeros(count - 1, dtype=np.bool_)
    left, right = (slice(*spans[child]) for child in children[-1])
    i, j = _least(paths[left, right], left, right)
    # Parents come after their children, so going backwards gives each node its ends before it needs them.
    ends = {2 * count - 2: (i, j)}
    for merge in range(count - 2, -1, -1):
        if merge % 64 == 0:
            yield Progress(ORDERING, 1)
        i, j = ends.pop(count + merge)
        swaps[merge] = i > j
        a, b = children[merge][::-1] if i > j else children[merge]
        exits, entries = _far_side(crossings[a], i), _far_side(crossings[b], j)
        h, k = _least(paths[i, exits, None] + apart[exits, entries] + paths[j, entries], exits, entries)
        ends[a], ends[b] = (i, h), (k, j)
    return swaps


def _shortest_paths(
    apart: Floats, children: list[list[int]], spans: list[Span], crossings: list[list[tuple[Span, Span]]]
) -> Work[Floats]:
    paths, entering = np.zeros_like(apart), np.empty_like(apart)
    leave, arrive = loops.min_plus.bind(paths, apart, entering), loops.min_plus.bind(entering, paths, paths)
    pairs, done, unreported = len(apart) * (len(apart) - 1) // 2, 0, 0
    for pair in children:
        # Long rows suit the vectors, so the larger child supplies the columns.
        a, b = sorted(pair, key=lambda child: spans[child][1] - spans[child][0])
        left, right = slice(*spans[a]), slice(*spans[b])
        height, width = left.stop - left.start, right.stop - right.start
        step = max(1, _SUMS_A_STEP // (width * width))
        for (start, end), exits in crossings[a]:
            for first in range(start, end, step):
                stop = min(first + step, end)
                leave(first, stop, *exits, *spans[b])
                for entries, finishes in crossings[b]:
                    arrive(first, stop, *entries, *finishes)
                done += (stop - first) * width
                unreported += (stop - first) * width * (height + width) + 100_000
                if unreported > _SUMS_A_STEP:
                    unreported = 0
                    yield Progress(ORDERING, done / pairs)
        paths[right, left] = paths[left, right].T
    return paths


def _far_side(crossings: list[tuple[Span, Span]], leaf: int) -> slice:
    """Where a path through a node can end, if it starts at `leaf`."""
    near, far = crossings[0]
    return slice(*(far if near[0] <= leaf < near[1] else near))


def _least(block: Floats, rows: slice, columns: slice) -> tuple[int, int]:
    row, column = divmod(int(block.argmin()), block.shape[1])
    return rows.start + row, columns.start + column
