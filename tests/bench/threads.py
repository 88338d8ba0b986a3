"""One thread and all threads.

Native times by the clock, which need an idle machine. The answers must have the same bits.
"""

import os
import time
from functools import partial
from unittest.mock import patch

import numpy as np

import covey
from bench.inputs import KINDS
from bench.tab import Run, best_of
from covey.neighbours.nearest import euclidean, nearest_neighbours
from covey.work import finish

QUICK = ("Distances",)


def neighbours(X):
    return finish(nearest_neighbours(euclidean(X), 15)).indices


JOBS = [
    ("Distances", "normal", 6_145, 768, covey.distances),
    ("15 exact neighbours", "noise", 50_000, 8, neighbours),
    ("Ward", "normal", 6_145, 768, covey.linkage),
    ("Ward", "noise", 50_000, 8, covey.linkage),
    ("Average", "blobs", 10_000, 32, partial(covey.linkage, method="average")),
    ("HDBSCAN", "blobs", 50_000, 8, lambda X: covey.hdbscan(X).labels),
]


def timed(run, X, threads):
    with patch.dict(os.environ, OMP_NUM_THREADS=threads):
        started = time.perf_counter()
        answer = run(X)
        return Run(time.perf_counter() - started, answer)


def measure(bench):
    bench.table("Job", "Data", "One thread, s", "All threads, s", "Speed-up", "Answers")
    for title, kind, rows, columns, run in JOBS:
        name = f"{title}, {rows:,} x {columns}"
        if bench.wants(f"{name}, {kind}"):
            X = KINDS[kind](rows, columns)
            one, every = (best_of(partial(timed, run, X, threads)) for threads in ("1", ""))
            same = np.array_equal(one.answer, every.answer)
            times = f"{one.seconds:.2f}", f"{every.seconds:.2f}", f"{one.seconds / every.seconds:.1f}"
            bench.row(name, kind, *times, "same bits" if same else "different bits", ok=same)
