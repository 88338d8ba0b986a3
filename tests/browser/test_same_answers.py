"""CPython and Chromium agree to the last bit, so they break every tie alike."""

import base64

import numpy as np
import pytest
from sklearn.datasets import make_blobs, make_moons

import covey
from browser.helpers import ROOT
from browser.workbench import as_csv
from covey.algorithms.registry import ALGORITHMS

random = np.random.default_rng(0)
TABLES = {
    "few rows": random.integers(0, 5, (90, 4)) / 10 + [0, 0, 0, 0.55],
    "a lattice": random.permutation(np.indices((40, 40)).reshape(2, -1).T) * 0.1 + [0.05, 0.1],
    "many columns": random.integers(0, 3, (500, 37)) * 0.3,
    "a chain": 1.02 ** random.permutation(500)[:, None] + [0, 1, 3],
}
TREES = [(method, "euclidean") for method in ("ward", "single", "complete", "average", "centroid", "median")]
TREES += [
    ("weighted", "sqeuclidean"),
    ("average", "pearson"),
    ("weighted", "spearman"),
    ("complete", "cosine"),
]
TREES += [("single", "manhattan"), ("weighted", "chebyshev"), ("average", "gower"), ("genie", "euclidean")]


@pytest.fixture(scope="module")
def page(open_shared_page):
    page = open_shared_page("blank.html", ready=False, worker=True)
    page.evaluate("async () => { window.engine = await (await import('./covey.js')).start() }")
    return page


@pytest.fixture(scope="module")
def ask(page):
    script = """async ([name, packed, request]) => {
        const data = new Float64Array(Uint8Array.from(atob(packed), (c) => c.charCodeAt(0)).buffer);
        const answer = await engine[name]({ ...request, data });
        const { labels, linkage, centroids, inertia } = answer;
        const parts = labels ? [...labels, ...(linkage ?? [...centroids, inertia])] : answer;
        return parts.join(" ");
    }"""

    def ask(name, X, **request):
        packed = base64.b64encode(X.tobytes()).decode()
        return np.array(
            page.evaluate(script, [name, packed, request | {"columns": X.shape[1]}]).split(), float
        )

    return ask


@pytest.mark.parametrize("name", TABLES)
def test_trees_are_the_same_ties_included(ask, name):
    X = TABLES[name]
    for method, metric in TREES:
        found = ask("linkage", X, method=method, metric=metric)
        np.testing.assert_array_equal(found, covey.linkage(X, method, metric).ravel(), f"{method}, {metric}")


@pytest.mark.parametrize(
    ("name", "k"), [("few rows", 7), ("a lattice", 16), ("many columns", 5), ("long", 3)]
)
def test_kmeans_is_the_same_ties_included(ask, name, k):
    X = TABLES.get(name, np.random.default_rng(0).integers(0, 30, (51_000, 2)) / 10)
    fit = covey.kmeans(X, k, seed=7)
    expected = [*fit.labels, *fit.centroids.ravel(), fit.inertia]
    np.testing.assert_array_equal(ask("kmeans", X, k=k, seed=7), expected)


@pytest.mark.parametrize("name", TABLES)
def test_hdbscan_is_the_same_ties_included(ask, name):
    for metric, k in ("euclidean", None), ("manhattan", 4):
        fit = covey.hdbscan(TABLES[name], 5, k=k, metric=metric)
        found = ask("hdbscan", TABLES[name], minClusterSize=5, metric=metric, **({"k": k} if k else {}))
        np.testing.assert_array_equal(found, [*fit.labels, *fit.linkage.ravel()])


SHOW = """async ([address, algorithm, k]) => {
    const view = document.createElement("covey-view");
    if (algorithm) view.setAttribute("algorithm", algorithm);
    if (k) view.setAttribute("k", k);
    view.setAttribute("src", address);
    const shown = new Promise((resolve, reject) => {
        view.addEventListener("covey-result", resolve);
        view.addEventListener("covey-error", (event) => reject(new Error(event.detail.message)));
    });
    document.body.replaceChildren(view);
    return (await shown).detail.clusters;
}"""


def check_embed(page, site, table, algorithm=None, k=None):
    """`table` is CSV, or a matrix."""
    if not isinstance(table, str):
        header = [f"x{column}" for column in range(table.shape[1])]
        table = as_csv(header, table.tolist())
    expected = covey.analyse(covey.read_table(table.encode()), covey.Recipe(algorithm=algorithm, k=k))
    site.pages[name := f"{len(table)}.csv"] = table
    assert page.evaluate(SHOW, [site.url + name, algorithm, k]) == expected.clusters
    return expected


@pytest.mark.parametrize("algorithm", ALGORITHMS)
def test_every_algorithm_gives_the_same_clusters_in_an_embed(page, site, algorithm):
    check_embed(page, site, (ROOT / "site/samples/penguins.csv").read_text("utf-8"), algorithm, 4)


@pytest.mark.parametrize("algorithm", ["mixture", "graph"])
def test_methods_that_search_take_the_same_path_where_little_guides_them(page, site, algorithm):
    random = np.random.default_rng(0)
    patchy = (2 * random.normal(size=(8, 5)).repeat(50, axis=0) + random.normal(size=(400, 5))).round(3)
    for X, k in (TABLES["a lattice"][:700], 7), (patchy, None):
        assert len(check_embed(page, site, X, algorithm, k).sizes) > 1


@pytest.mark.parametrize(
    "X",
    [
        make_moons(300, noise=0.07, random_state=0)[0].round(1),
        make_blobs(120, 50, centers=4, cluster_std=9, random_state=0)[0].round(3),
        np.random.default_rng(0).lognormal(size=(200, 4)).round(3),
    ],
    ids=["shapes with ties", "wide", "one cloud"],
)
def test_auto_makes_the_same_choice(page, site, X):
    assert check_embed(page, site, X).auto
