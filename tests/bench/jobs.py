"""The jobs of the peer table: what Covey is asked, what each peer does, and when two answers agree."""

from collections.abc import Callable
from dataclasses import dataclass

import fastcluster
import numpy as np
from sklearn.cluster import KMeans
from sklearn.metrics import adjusted_rand_score, pairwise_distances_argmin_min, silhouette_score

import covey


@dataclass(frozen=True)
class Check:
    words: str
    right: bool = True
    no_worse: bool = True


def same(what, holds):
    return Check(f"{'same' if holds else 'different'} {what}", right=bool(holds))


@dataclass(frozen=True)
class Peer:
    name: str
    target: float
    """The most that Covey's time over the peer's may be, on the job's `targeted` inputs."""
    check: Callable[..., Check]
    """Of the rows, Covey's answer and the peer's."""
    native: Callable | None = None
    """Of the rows. A peer without this runs in the tab, as the job of its name in tab.js."""
    compiles: bool = False
    """Whether its first run compiles it, and so is not timed."""


@dataclass(frozen=True)
class Job:
    title: str
    rows: int
    columns: int
    operation: str
    request: dict
    peers: tuple[Peer, ...] = ()
    megabytes: float = np.inf
    """The most that the tab may hold, on the blobs."""
    kinds: tuple[str, ...] = ("blobs", "noise", "duplicates")
    targeted: tuple[str, ...] = ("blobs",)
    every_run: bool = False
    """Whether the target is for Covey's slowest run, not its quickest."""

    @property
    def name(self):
        return f"{self.title}, {self.rows:,} x {self.columns:,}"

    def content(self, X):
        if self.operation not in ("csv", "auto"):
            return X.tobytes()
        lines = [",".join(f"x{column}" for column in range(self.columns))]
        return "\n".join(lines + [",".join(map("{:.4f}".format, row)) for row in X.tolist()]).encode()


def same_heights(_, ours, theirs):
    return same(
        "heights", np.allclose(np.sort(ours.reshape(-1, 4)[:, 2]), np.sort(theirs), rtol=1e-9, atol=1e-12)
    )


def same_tree(X, ours, theirs):
    branches = _branches(ours.reshape(-1, 4)) == _branches(theirs)
    return same("tree", branches and same_heights(X, ours, theirs[:, 2]).right)


def _branches(tree):
    """A fingerprint of the rows under each merge, but for merges of copies, whose order is free."""
    marks = np.random.default_rng(0).integers(0, 2**62, len(tree) + 1).tolist()
    for a, b in tree[:, :2].astype(int).tolist():
        marks.append(marks[a] + marks[b])
    return {mark for mark, height in zip(marks[len(tree) + 1 :], tree[:, 2], strict=True) if height > 1e-12}


def same_numbers(_, ours, theirs):
    return same(
        "numbers", ours.size == theirs.size and np.allclose(ours, theirs.ravel(), rtol=1e-9, atol=1e-9)
    )


def objective(X, centroids):
    return np.square(pairwise_distances_argmin_min(X, centroids.reshape(-1, X.shape[1]))[1]).sum()


def no_worse(X, ours, theirs):
    excess = objective(X, ours) / objective(X, theirs) - 1
    return Check(f"objective {excess:+.3%}", no_worse=excess < 1e-9)


def tree(method, rows, columns, *peers, **options):
    return Job(method.title(), rows, columns, "linkage", {"method": method}, peers, **options)


def vector(method, target):
    native = lambda X: fastcluster.linkage_vector(X, method)  # noqa: E731
    return Peer("fastcluster.linkage_vector", target, same_tree, native)


def matrix(method, target, metric="euclidean", check=same_tree):
    return Peer("fastcluster.linkage", target, check, lambda X: fastcluster.linkage(X, method, metric))


def pearson(method):
    request, peer = {"method": method, "metric": "pearson"}, matrix(method, 0.5, "correlation")
    return Job(
        f"Pearson with {method}", 20_000, 48, "linkage", request, (peer,), megabytes=500, targeted=WITH_NOISE
    )


def lloyd(X):
    return KMeans(32, init=X[:32], n_init=1, max_iter=20, tol=0).fit(X).cluster_centers_


def ten_starts(X, k=32):
    return KMeans(k, n_init=10, random_state=0).fit(X).cluster_centers_


def native_hdbscan(X):
    import fast_hdbscan
    import numba

    numba.set_num_threads(1)
    # Its `min_samples` leaves out the row itself.
    return fast_hdbscan.HDBSCAN(min_cluster_size=15, min_samples=14).fit(X).labels_


def native_genie(X):
    import genieclust

    return genieclust.Genie(n_clusters=20).fit(X).labels_


def each_k(X):
    """What one would try by hand: k-means for each k, judged by silhouette."""
    for k in range(2, 11):
        labels = KMeans(k, n_init=10, random_state=0).fit_predict(X)
        silhouette_score(X, labels, sample_size=min(len(X), 5000), random_state=0)


def usual_routine(X):
    each_k(X)
    return native_hdbscan(X)


def same_clusters(_, ours, theirs):
    agreement = adjusted_rand_score(ours, theirs)
    return Check(f"adjusted Rand {agreement:.3f}", no_worse=agreement > 0.99)


def same_cut(X, ours, theirs):
    return same_clusters(X, covey.cut(ours.reshape(-1, 4), 20), theirs)


WITH_NOISE = "blobs", "noise"
DENSITY_PEER = Peer("fast_hdbscan", 0.5, same_clusters, native_hdbscan, compiles=True)
AUTO_PEER = Peer("k-means, silhouettes and fast_hdbscan", 1, same_clusters, usual_routine, compiles=True)
LLOYD_PEERS = Peer("ml-kmeans", 0.1, same_numbers), Peer("scikit-learn", 1.5, same_numbers, lloyd)
DEFAULT_PEER = Peer("scikit-learn, `n_init=10`", 3, no_worse, ten_starts)
JOBS = [
    tree("ward", 50_000, 2, vector("ward", 0.1)),
    tree("ward", 50_000, 8, vector("ward", 0.33)),
    tree("single", 50_000, 8, vector("single", 0.5)),
    tree("average", 10_000, 32, matrix("average", 0.5), megabytes=800, targeted=WITH_NOISE, every_run=True),
    *(tree(method, 10_000, 32, matrix(method, 1)) for method in ("complete", "weighted")),
    tree("average", 5_000, 32, Peer("druidjs", 0.2, same_heights)),
    tree("genie", 50_000, 8, Peer("genieclust", 1, same_cut, native_genie)),
    Job("HDBSCAN", 50_000, 8, "hdbscan", {"minClusterSize": 15}, (DENSITY_PEER,)),
    Job("Auto", 2_000, 10, "auto", {}, (AUTO_PEER,)),
    Job("Auto", 100_000, 10, "auto", {}, (AUTO_PEER,), kinds=("blobs",)),
    pearson("average"),
    pearson("weighted"),
    Job(
        "20 Lloyd steps, k = 32",
        100_000,
        16,
        "kmeans",
        {"k": 32, "steps": 20},
        LLOYD_PEERS,
        targeted=WITH_NOISE,
    ),
    Job("Default k-means, k = 32", 100_000, 16, "kmeans", {"k": 32}, (DEFAULT_PEER,)),
    Job("Reading a CSV", 100_000, 20, "csv", {}, (Peer("d3.csvParse", 0.7, same_numbers),)),
    tree("ward", 200_000, 4),
    Job("Default k-means, k = 20", 1_000_000, 8, "kmeans", {"k": 20}),
]
