"""Each row's k nearest other rows: by k-d tree, by brute force, or approximately by NN-descent."""

from dataclasses import dataclass
from functools import partial

import numpy as np

from covey import limits
from covey.arrays import Floats, Indices
from covey.errors import CoveyError
from covey.kernels.distances import Formula, Points
from covey.kernels.loader import LANES, loops
from covey.kernels.threads import in_steps, in_stints
from covey.neighbours.descent import descend, descent_cost, list_length
from covey.neighbours.kd_tree import KdTree, with_extras
from covey.randomness import Random
from covey.work import Progress, Work, as_part

FINDING = "Finding neighbours"
# The usual number for a graph, as in UMAP and scanpy.
NEIGHBOURS = 15
# Enough rows to measure recall to about a hundredth.
_RECALL_ROWS = 128
# Asking for the machine's limit would slow many small searches.
_ALWAYS_FITS = 1_000_000


@dataclass(frozen=True, eq=False)
class Neighbours:
    indices: Indices
    """n x k, nearest first. A row is not its own neighbour, but its copies are."""
    distances: Floats
    recall: float | None = None
    """The share of the true neighbours that were found, on a sample of rows. None if the search was exact."""


def euclidean(X: Floats) -> Points:
    """The rows of a finite matrix, under Euclidean distance."""
    return Points(np.ascontiguousarray(X, np.float64), Formula.EUCLIDEAN, np.ones(X.shape[1]), False)


def check_comparable(distances: Floats) -> None:
    if np.isinf(distances).any():
        raise CoveyError(
            "Some rows have too few filled columns in common with the others to be compared. "
            "Fill the blanks, or leave those rows out."
        )


def nearest_neighbours(points: Points, k: int, *, exact: bool = True, seed: int = 0) -> Work[Neighbours]:
    """Each row's `k` nearest other rows, or all the others if there are fewer.

    Unless `exact`, NN-descent takes over, with `seed`, where an exact search would be more work.
    """
    count = len(points)
    k = min(k, count - 1)
    if k < 1:
        return Neighbours(*_empty_lists(count, 0))
    if count * k > _ALWAYS_FITS and count * k > (room := limits.current().cells):
        raise CoveyError(
            f"There is no room for {k:,} neighbours of each of {count:,} rows. "
            f"Ask for {room // count:,} or fewer."
        )
    if points.formula == Formula.EUCLIDEAN:
        found = yield from nearest_neighbours(points.squared(), k, exact=exact, seed=seed)
        np.sqrt(found.distances, out=found.distances)
        return found
    affordable = np.inf if exact or points.are_given else descent_cost(k)
    lists = None
    if points.formula == Formula.SQUARES and not points.has_blanks:
        lists = yield from _search_tree(points.rows, k, affordable)
    elif count <= affordable:
        lists = yield from _scan(points, k, np.arange(count, dtype=np.int32))
    found = Neighbours(*lists) if lists else (yield from _approximate(points, k, Random(seed)))
    check_comparable(found.distances[:, -1])
    return found


def _empty_lists(count: int, k: int) -> tuple[Indices, Floats]:
    return np.full((count, k), -1, dtype=np.int32), np.full((count, k), np.inf)


def _search_tree(X: Floats, k: int, affordable: float) -> Work[tuple[Indices, Floats] | None]:
    """Gives up once it has measured more than `affordable` distances for each row done."""
    count = len(X)
    tree = KdTree(with_extras(X), np.arange(count, dtype=np.int32))
    yield from as_part(tree.build(), FINDING, 0, 0)
    lists = _empty_lists(count, k)
    search = loops.search_lists.bind(*tree.arrays, *lists, np.empty(count))
    may_give_up = count > affordable
    # Where it gives up must not depend on the number of threads.
    stints = in_stints(partial(search, tree.visits_a_step), count, shared=not may_give_up)
    for stint, done in enumerate(stints, 1):
        yield Progress(FINDING, done / count)
        # Half the visits are to panels. The head start keeps a few hard rows from deciding.
        measured = stint * (tree.visits_a_step * LANES // 2)
        if may_give_up and done < count and measured > affordable * (done + count / 50):
            return None
    return lists


def _scan(points: Points, k: int, queries: Indices) -> Work[tuple[Indices, Floats]]:
    points = points.packed()
    lists, panels = _empty_lists(len(points.rows), k), points.panels()

    def scan(first: int, stop: int) -> None:
        points.bind(loops.nearest_scan, panels, queries, *lists)(first, stop)

    step = min(4 * LANES, max(1, points.cells_a_step // points.rows.size))
    yield from in_steps(scan, len(queries), step, FINDING, shared=True)
    return lists


def _approximate(points: Points, k: int, random: Random) -> Work[Neighbours]:
    count = len(points.rows)
    indices, distances = _empty_lists(count, list_length(k))
    yield from as_part(descend(points, indices, distances, random), FINDING, 0.02, 0.97)
    sample = random.permutation(count)[:_RECALL_ROWS].astype(np.int32)
    _, true = yield from as_part(_scan(points, k, sample), FINDING, 0.97, 1)
    recall = np.count_nonzero(distances[sample, :k] <= true[sample, -1:]) / (len(sample) * k)
    return Neighbours(indices[:, :k].copy(), distances[:, :k].copy(), recall)
