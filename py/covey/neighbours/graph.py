"""The neighbour graph: rows joined to their nearest neighbours, by weighted and undirected edges."""

import numpy as np

from covey.kernels.loader import loops
from covey.kernels.threads import in_steps
from covey.metrics.graph import Graph
from covey.neighbours.nearest import FINDING, Neighbours
from covey.work import Work, as_part

_EDGES_A_STEP = 200_000


def neighbour_graph(neighbours: Neighbours) -> Work[Graph]:
    """UMAP's fuzzy graph (McInnes, Healy and Melville, 2018, section 3.1).

    A row's weights fall off exponentially beyond its nearest neighbour, at the rate that makes them
    add up to log2(k + 1). Weights a and b, from the two ends of an edge, combine as a + b - ab.
    """
    indices = neighbours.indices
    count, k = indices.shape
    step = max(1, _EDGES_A_STEP // (1 + k + k * k // 64))
    directed = np.empty((count, k))
    degrees = np.full(count, k, dtype=np.int32)
    weigh = loops.graph_weigh.bind(indices, neighbours.distances, directed, degrees)
    yield from as_part(in_steps(weigh, count, step, FINDING), FINDING, 1, 1)
    starts = np.concatenate([[0], np.cumsum(degrees)]).astype(np.int32)
    graph = Graph(starts, np.empty(starts[-1], dtype=np.int32), np.empty(starts[-1]))
    free = starts[:-1] + np.int32(k)
    symmetrise = loops.graph_symmetrise.bind(indices, directed, starts, free, graph.targets, graph.weights)
    yield from as_part(in_steps(symmetrise, count, step, FINDING), FINDING, 1, 1)
    return graph
