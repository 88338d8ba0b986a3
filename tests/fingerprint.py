"""Prints a hash of many results of the installed Covey. Every platform must print the same lines."""

import hashlib
from pathlib import Path

import numpy as np

import covey
from covey.algorithms.registry import ALGORITHMS

SAMPLES = Path(__file__).parents[1] / "site" / "samples"


def show(name, *arrays):
    content = b"".join(np.asarray(array, np.float64).tobytes() for array in arrays if array is not None)
    print(name, hashlib.sha256(content).hexdigest()[:16], flush=True)


for sample in ("penguins", "genes", "survey"):
    table = covey.read_table(SAMPLES / f"{sample}.csv")
    for algorithm in ("auto", *ALGORITHMS):
        result = covey.analyse(table, covey.Recipe(algorithm=algorithm))
        show(
            f"{sample} {algorithm}", result.prepared.matrix, result.labels, result.linkage, result.membership
        )

# Enough rows for threads, on a lattice so that ties abound.
X = np.random.default_rng(0).integers(0, 9, (2500, 6)) / 10
for metric in ("euclidean", "manhattan", "pearson", "gower"):
    show(metric, covey.distances(X, metric))
for method in ("ward", "single", "average", "centroid"):
    show(method, covey.linkage(X, method))
show("kmeans", covey.kmeans(X, 5).centroids)
show("hdbscan", covey.hdbscan(X).linkage)
