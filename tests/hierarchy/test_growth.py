"""How work and memory grow with the rows. Work is counted at the calls into C, never timed."""

import tracemalloc
from collections import Counter

import numpy as np
import pytest

import covey
from covey.algorithms.hierarchy.build import build_tree
from covey.kernels.loader import Kernel
from covey.metrics.dataset import Dataset
from covey.neighbours import kd_tree

REDUCIBLE = ["single", "complete", "average", "weighted", "ward"]


def hub(rows):
    """Distances in which every row's nearest neighbour is the same one, before and after each merge."""
    reach = np.linspace(1, 1.5, rows)
    return np.maximum.outer(reach, reach) * (1 - np.eye(rows))


HARD = {
    "identical rows": lambda rows: np.ones((rows, 3)),
    "a chain": lambda rows: (1 + 20 / rows) ** np.arange(rows),
    "squares": lambda rows: np.arange(rows) ** 2,
    "even steps": lambda rows: np.arange(rows),
    "a lattice": lambda rows: np.column_stack(np.divmod(np.arange(rows), int(rows**0.5))),
    "corners of a cube": lambda rows: np.arange(rows)[:, None] >> np.arange(11) & 1,
    "a hub": hub,
}


@pytest.fixture
def work(monkeypatch):
    """Counts calls, and bounds the pairs that they look at: one row of a loop may meet every other."""
    counted, bind = Counter(), Kernel.bind

    def counting(kernel, *arrays):
        call = bind(kernel, *arrays)

        def count(*scalars):
            answer = call(*scalars)
            if kernel.name == "search":
                counted["rows"] += answer - scalars[-2]
            elif kernel.name in ("compact", "measure_rows", "merge_centres", "prim"):
                counted["rows"] += scalars[-1] - scalars[-2]
            else:
                counted["rows"] += 1
            return answer

        return count

    monkeypatch.setattr(Kernel, "bind", counting)
    return counted


@pytest.mark.parametrize("kind", HARD)
@pytest.mark.parametrize(
    ("method", "metric"), [*((m, "euclidean") for m in REDUCIBLE), ("average", "sqeuclidean")]
)
def test_hard_input_takes_a_few_passes_over_each_row_so_no_more_than_quadratic_work(
    kind, method, metric, work
):
    for rows in 450, 1350:
        work.clear()
        covey.linkage(HARD[kind](rows), method, "precomputed" if kind == "a hub" else metric)
        assert work["rows"] < 14 * rows


@pytest.mark.parametrize(
    ("method", "metric"),
    [(method, "euclidean") for method in ("ward", "single", "centroid", "median")]
    + [
        (method, metric)
        for method in ("average", "weighted")
        for metric in ("sqeuclidean", "cosine", "pearson")
    ]
    + [("single", "manhattan")],
)
def test_memory_is_linear_where_that_is_promised(method, metric):
    X = np.random.default_rng(0).normal(size=(2000, 4))
    tracemalloc.start()
    covey.linkage(X, method, metric)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 800 * len(X)  # A matrix would take 8,000 bytes a row.


@pytest.mark.parametrize("method", ["ward", "single", "complete", "median"])
def test_progress_never_falls(method, monkeypatch):
    monkeypatch.setattr(kd_tree, "_SEARCH_CELLS", 100_000)
    fractions = [
        step.fraction for step in build_tree(Dataset(np.random.default_rng(0).random((1500, 2))), method)
    ]
    assert len(set(fractions)) > 10
    assert np.diff([0, *fractions, 1]).min() > -1e-12
