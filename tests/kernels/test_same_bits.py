"""Neither the width of the vectors nor the number of threads changes a result."""

import hashlib
import os
import subprocess
import sys

import numpy as np
import pytest
from scipy.spatial.distance import pdist

import covey
from covey.kernels import loader, threads
from covey.metrics.dataset import Dataset
from covey.neighbours.nearest import nearest_neighbours
from covey.work import finish

METRICS = ["euclidean", "manhattan", "chebyshev", "gower", "pearson", "spearman"]


def digest():
    random = np.random.default_rng(0)
    X = random.normal(size=(1100, 7)).round(1)
    holed = np.where(random.random(X.shape) < 0.02, np.nan, X)
    answers = [covey.distances(rows, metric) for rows in (X, holed) for metric in METRICS]
    answers.append(covey.distances(X, "motifs"))
    answers += [covey.distances(X > 0, "jaccard"), covey.kmeans(X, 5).centroids]
    answers += [covey.kmeans(X, 19, effort="quick").centroids]
    answers += [covey.linkage(random.random((3000, 2)), method) for method in ("ward", "median", "single")]
    answers += [covey.linkage(X, method) for method in ("ward", "average", "centroid")]
    for metric in "euclidean", "manhattan":
        answers.append(finish(nearest_neighbours(finish(Dataset.of(X, metric).points()), 10)).indices)
    return hashlib.sha256(b"".join(answer.tobytes() for answer in answers)).hexdigest()


def digest_on_one_thread(library):
    script = f"import runpy; from covey.kernels import loader; loader._names = lambda: [{library!r}]; \
        print(runpy.run_path({__file__!r})['digest']())"
    single = os.environ | {"OMP_NUM_THREADS": "1"}
    return subprocess.check_output([sys.executable, "-c", script], env=single, text=True).strip()


def test_the_widest_vectors_on_three_threads_give_the_bits_of_every_width_on_one(monkeypatch):
    plain = {digest_on_one_thread(library) for library in loader._names()}
    monkeypatch.setenv("OMP_NUM_THREADS", "3")
    monkeypatch.setattr(threads, "_LEAST_SHARE", 20)
    assert {digest()} == plain


@pytest.mark.parametrize("count", [0, 1, 7, 1000])
def test_every_row_is_done_once_however_uneven_the_stints(count, monkeypatch):
    monkeypatch.setenv("OMP_NUM_THREADS", "4")
    monkeypatch.setattr(threads, "_LEAST_SHARE", 1)
    visits = np.zeros(count)

    def stint(first, stop):
        stop = min(stop, first + 1 + first // 10)
        visits[first:stop] += 1
        return stop

    done = [0, *threads.in_stints(stint, count)]
    assert (visits == 1).all()
    assert done == sorted(set(done))
    assert done[-1] == count


@pytest.mark.parametrize("columns", [1, 63, 64, 65, 200])
def test_jaccard_on_packed_bits_equals_scipy(columns):
    X = np.random.default_rng(columns).random((40, columns)) < np.linspace(0, 1, 40)[:, None] ** 3
    np.testing.assert_allclose(covey.distances(X, "jaccard"), pdist(X, "jaccard"), rtol=1e-15)
