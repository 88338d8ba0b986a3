"""How often the verdict says `groups`, on tables that have none and on tables that have."""

import zlib

import numpy as np

import covey
from assess import made
from covey.assess.findings import find_structure
from covey.assess.selection.sensitivity import try_settings
from covey.assess.separation.sample import density_sample
from covey.assess.verdict import Assessment
from covey.work import finish

ROWS = (100, 200, 300, 500, 1000)
COLUMNS = (2, 3, 5, 10, 20, 50)

STRUCTURELESS = made.NOISE | {
    "counts": lambda r, n, d: r.poisson(r.uniform(0.3, 6, d), (n, d)),
    "shares": lambda r, n, d: r.dirichlet([2] * (d + 1), n),
    "clipped": lambda r, n, d: np.minimum(made.correlated(r, n, d), 1),
    "heaped": made.heaped,
    "copied rows": lambda r, n, d: np.repeat(r.normal(size=(n // 2, d)), 4, axis=0),
    "yes/no": lambda r, n, d: r.random((n, d + 2)) < r.uniform(0.1, 0.5, d + 2),
    "ring": lambda r, n, d: made.arc(r, n, 1),
    "horseshoe": lambda r, n, d: made.arc(r, n, 0.6),
    "gradient": made.gradient,
}
GROUPED = {
    "two in 2 columns": (2, lambda r, n, d: made.two_gaussians(r, 2)),
    "two in 10 columns": (2, lambda r, n, d: made.two_gaussians(r, 10)),
    "five blobs": (5, lambda r, n, d: made.blobs(r, max(n, 300), d, 5, 6)),
    "45 rows": (3, lambda r, n, d: made.blobs(r, 45, d, 3, 10)),
    "raters": (3, lambda r, n, d: made.raters(r, max(n, 300))),
    "20 of 300": (2, lambda r, n, d: made.minority(r, 300, min(d, 10), 20 / 300, 10)),
    "broken horseshoe": (2, lambda r, n, d: made.broken_arc(r, max(n, 300))),
}
METRICS = ("sqeuclidean", "manhattan", "chebyshev", "cosine", "pearson", "spearman", "jaccard", "gower")
CLICK = "best of Other choices"
WAYS = {
    **{name: {"algorithm": name} for name in ("kmeans", "tree", "medoids", "mixture", "density", "graph")},
    **{metric: {"algorithm": "tree", "metric": metric, "linkage": "complete"} for metric in METRICS},
    "rows z-scored": {"algorithm": "kmeans", "row_z": True},
    "k=auto": {"algorithm": "kmeans", "k": "auto"},
    "Auto": {"algorithm": "auto", "k": None},
    CLICK: {"algorithm": "kmeans"},
}


def judge(result):
    """The verdict without its resamples."""
    sample = finish(density_sample(result.prepared))
    return Assessment.of(finish(find_structure(result.prepared, result.labels, sample)), sample.notes)


def verdict_of(kind, way, run, seed=0, most_rows=1000):
    """On one seeded table of this kind, clustered this way. None if the way does not suit the table."""
    random = np.random.default_rng([seed, zlib.crc32(f"{kind} {way}".encode()), run])
    k, make = GROUPED.get(kind) or (int(random.integers(2, 9)), STRUCTURELESS[kind])
    X = np.asarray(
        make(random, random.choice([n for n in ROWS if n <= most_rows]), random.choice(COLUMNS)), float
    )
    if way == "jaccard":
        if kind != "yes/no":
            return None
    elif X.shape[1] < 3 and way in ("pearson", "spearman", "rows z-scored"):
        return None
    try:
        result = made.analysed(X, **{"k": k} | WAYS[way])
    except covey.CoveyError:
        return None
    verdict = judge(result)
    if way == CLICK and verdict.structure != "groups":
        tried = finish(try_settings(result.prepared, result.model, has_gap=False)).tried
        for setting in [each for each in tried if each.has_gap][:1]:
            verdict = judge(covey.analyse(result.table, result.asked.changed(setting.change)))
    return verdict
