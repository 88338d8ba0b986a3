"""How often the verdict says `groups`, on tables that have none and on tables that have."""

import zlib

import numpy as np

import covey
from assess import made
from covey.assess.verdict import Assessment, assess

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
    "zeros": lambda r, n, d: r.lognormal(7, 0.8, (n, d)) * (r.random((n, d)) < r.uniform(0.2, 1, d)),
    "price points": made.price_points,
    "categories": lambda r, n, d: made.latent_classes(r, n, min(d + 1, 12), 1, 0),
    "one trait's flags": lambda r, n, d: made.correlated(r, n, d + 2) > r.normal(0, 0.5, d + 2),
    "9 to 30 rows": lambda r, n, d: made.correlated(r, r.integers(9, 31), d),
}
GROUPED = {
    "two in 2 columns": (2, lambda r, n, d: made.two_gaussians(r, 2)),
    "two in 10 columns": (2, lambda r, n, d: made.two_gaussians(r, 10)),
    "five blobs": (5, lambda r, n, d: made.blobs(r, max(n, 300), d, 5, 6)),
    "45 rows": (3, lambda r, n, d: made.blobs(r, 45, d, 3, 10)),
    "raters": (3, lambda r, n, d: made.raters(r, max(n, 300))),
    "latent classes": (3, lambda r, n, d: made.latent_classes(r, max(n, 200), 8, 3, 0.85)),
    "12 rows": (3, lambda r, n, d: made.blobs(r, 12, max(d, 10), 3, 20)),
    "20 of 300": (2, lambda r, n, d: made.minority(r, 300, min(d, 10), 20 / 300, 10)),
    "broken horseshoe": (2, lambda r, n, d: made.broken_arc(r, max(n, 300))),
}
METRICS = ("sqeuclidean", "manhattan", "chebyshev", "cosine", "pearson", "spearman", "jaccard", "gower")
WAYS = {
    **{
        name: {"algorithm": name}
        for name in ("kmeans", "tree", "medoids", "mixture", "density", "graph", "spectral")
    },
    **{metric: {"algorithm": "tree", "metric": metric, "linkage": "complete"} for metric in METRICS},
    "rows z-scored": {"algorithm": "kmeans", "row_z": True},
    "k=auto": {"algorithm": "kmeans", "k": "auto"},
    "Auto": {"algorithm": "auto", "k": None},
}


def judge(result):
    """The verdict without its resamples."""
    for report in assess(result.prepared, result.model, result.survey, bool(result.auto)):
        if isinstance(report.partial, Assessment):
            return report.partial
    return result.verdict


def verdict_of(kind, way, run, seed=0, most_rows=1000):
    """On one seeded table of this kind, clustered this way. None if the way does not suit the table."""
    random = np.random.default_rng([seed, zlib.crc32(f"{kind} {way}".encode()), run])
    k, make = GROUPED.get(kind) or (int(random.integers(2, 9)), STRUCTURELESS[kind])
    X = make(random, random.choice([n for n in ROWS if n <= most_rows]), random.choice(COLUMNS))
    if isinstance(X, str):
        if "metric" in WAYS[way] or "row_z" in WAYS[way]:
            return None
    elif way == "jaccard":
        if kind != "yes/no":
            return None
    elif X.shape[1] < 3 and way in ("pearson", "spearman", "rows z-scored"):
        return None
    try:
        result = made.analysed(X, **{"k": k} | WAYS[way])
    except covey.CoveyError:
        return None
    return judge(result)
