"""Wide and awkward tables.

Each job runs natively and in a fresh tab, beside a native peer. All have one thread.
"""

from functools import partial

import numpy as np

import covey
from bench.inputs import KINDS
from bench.jobs import Check, Job, Peer, matrix, no_worse, ten_starts
from bench.tab import best_of, natively, open_tab

TAB_TARGET = 1
QUICK = "Ward, 9,000 x 60", "Centroid", "Jaccard", "k-means"


def similar_heights(_, ours, theirs):
    """Where distances tie, several trees are right. The tests replay such trees merge by merge."""
    excess = ours.reshape(-1, 4)[:, 2].sum() / theirs[:, 2].sum() - 1
    return Check(f"ties; sum of heights {excess:+.3%}", right=abs(excess) < 1e-3)


def tree(title, rows, columns, kinds, peer, **request):
    return Job(title, rows, columns, "linkage", request, (peer,), kinds=kinds)


def on_booleans(peer):
    """SciPy measures Jaccard distance fastest from booleans."""
    return Peer(peer.name, peer.target, peer.check, lambda X: peer.native(X.astype(np.bool_)))


COSINE = matrix("average", 0.5, "cosine")
JACCARD = on_booleans(matrix("average", 0.1, "jaccard", similar_heights))
TEN_STARTS = Peer("scikit-learn, `n_init=10`", 0.5, no_worse, partial(ten_starts, k=4))
JOBS = [
    tree("Cosine with average", 6_145, 768, ("normal", "blobs"), COSINE, method="average", metric="cosine"),
    tree("Ward", 6_145, 768, ("normal", "blobs"), matrix("ward", 0.5), method="ward"),
    tree("Ward", 10_000, 200, ("binary",), matrix("ward", 0.5, check=similar_heights), method="ward"),
    tree("Ward", 9_000, 60, ("heavy tails",), matrix("ward", 0.5), method="ward"),
    tree("Centroid", 2_000, 128, ("normal", "blobs"), matrix("centroid", 0.5), method="centroid"),
    tree("Jaccard with average", 5_000, 200, ("binary",), JACCARD, method="average", metric="jaccard"),
    Job("Default k-means, k = 4", 100, 20_000, "kmeans", {"k": 4}, (TEN_STARTS,), kinds=("normal", "blobs")),
]


def measure(bench):
    ratios = "Native over peer", "Target", "Tab over peer", "Target"
    bench.table("Job", "Data", "Peer, s", "Native, s", "Tab, s", *ratios, "Answers")
    for job in JOBS:
        for kind in job.kinds:
            if bench.wants(f"{job.name}, {kind}"):
                _compare(bench, job, kind)


def _covey(job, X):
    if job.operation == "kmeans":
        return covey.kmeans(X, **job.request).centroids
    return covey.linkage(X, **job.request)


def _compare(bench, job, kind):
    X, (peer,) = KINDS[kind](job.rows, job.columns), job.peers
    with open_tab(bench) as tab:
        tab.load(job.content(X), job.columns)
        in_tab = best_of(partial(tab.run, job.operation, job.request))
    native = best_of(partial(natively, bench, partial(_covey, job, X)))
    theirs = best_of(partial(natively, bench, partial(peer.native, X)))
    check = peer.check(X, native.answer, theirs.answer)
    if not np.array_equal(native.answer.ravel(), in_tab.answer):
        check = Check("the tab's answer differs", right=False)
    native_ratio, tab_ratio = native.seconds / theirs.seconds, in_tab.seconds / theirs.seconds
    bench.row(
        *(job.name, kind, *(f"{run.seconds:.2f}" for run in (theirs, native, in_tab))),
        *(f"{native_ratio:.2f}", peer.target, f"{tab_ratio:.2f}", TAB_TARGET, check.words),
        ok=check.right and check.no_worse and native_ratio <= peer.target and tab_ratio <= TAB_TARGET,
    )
