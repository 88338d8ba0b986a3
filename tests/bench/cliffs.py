"""No cliffs.

Sweeps the rows, and then the columns, in steps of √2. Where Covey changes its algorithm at the wrong size,
one step takes far longer than the job's growth explains, or the larger job is much the quicker.
Native CPU time, on one thread.
"""

import time
from functools import partial
from itertools import pairwise

import numpy as np

import covey
from bench.inputs import KINDS

# What caches and timers may add to a step, as a factor.
SLACK = 2
# Shorter times are mostly noise, and no one waits for them.
LEAST_SECONDS = 0.02
QUICK = "Ward, 3,000 rows", "Single, 3,000 rows", "k-means, 200 rows"

# Each job, and the power of the rows by which its work may grow. It may grow in step with the columns.
JOBS = {
    "Ward": (partial(covey.linkage, method="ward"), 2),
    "Cosine with average": (partial(covey.linkage, metric="cosine"), 2),
    "Centroid": (partial(covey.linkage, method="centroid"), 2),
    "Single": (partial(covey.linkage, method="single"), 2),
    "HDBSCAN": (covey.hdbscan, 2),
    "k-means": (partial(covey.kmeans, k=8), 1),
}


def steps(first, last):
    return np.geomspace(first, last, round(2 * np.log2(last / first)) + 1).round().astype(int).tolist()


def sweeps(job):
    """The shapes of each sweep, by its name."""
    if job == "k-means":
        long, wide, rows = (8, 1_000, 128_000), (3_000, 90, 2_900), 200
    else:
        long, wide, rows = (9, 250, 22_600), (256, 250, 5_700), 3_000
    found = {f"{width:,} columns": [(n, width) for n in steps(*ends)] for width, *ends in (long, wide)}
    return found | {f"{rows:,} rows": [(rows, width) for width in steps(3, 2_300_000 / rows)]}


def seconds(run, X):
    started = time.process_time()
    run(X)
    return max(LEAST_SECONDS, time.process_time() - started)


def excess(times, power, step):
    """By what factor a step's time lies outside the range from no growth to the job's own."""
    smaller, larger = step
    growth = (larger[0] / smaller[0]) ** power * larger[1] / smaller[1]
    ratio = times[larger] / times[smaller]
    return max(1, ratio / growth, 1 / ratio)


def measure(bench):
    bench.table("Job", "Data", "Sweep", "Worst step", "Times, s", "Unexplained factor", "Target")
    for job, (run, power) in JOBS.items():
        for name, shapes in sweeps(job).items():
            for kind in "blobs", "normal":
                if not bench.wants(f"{job}, {name}, {kind}"):
                    continue
                times = {shape: seconds(run, KINDS[kind](*shape)) for shape in shapes}
                judge = partial(excess, times, power)
                # One slow run, as on first touching memory, is no cliff.
                for _ in range(3):
                    for shape in max(pairwise(shapes), key=judge):
                        times[shape] = min(times[shape], seconds(run, KINDS[kind](*shape)))
                worst = max(pairwise(shapes), key=judge)
                bench.row(
                    *(job, kind, name, " to ".join("{:,} x {:,}".format(*shape) for shape in worst)),
                    *(" to ".join(f"{times[shape]:.2f}" for shape in worst), f"{judge(worst):.1f}", SLACK),
                    ok=judge(worst) <= SLACK,
                )
