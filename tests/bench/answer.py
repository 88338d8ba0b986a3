"""From the file to the answer

Covey's time runs from the CSV's bytes to the end of the verdict. The usual routine is scikit-learn's k-means
for k from 2 to 10 with ten starts, and silhouettes on up to 5,000 rows, natively, on numbers that are ready.
"""

from functools import partial

import pandas as pd
from sklearn.mixture import GaussianMixture

import covey
from bench.features import REPORT
from bench.inputs import blobs
from bench.jobs import each_k
from bench.real_tables import amounts, categories, cells, customers, survey, wide
from bench.tab import best_of, natively, open_tab
from covey.algorithms.mixture.fit import fit_mixture
from covey.work import finish

QUICK = ("categories", "frame")
# The most that Covey may take natively, over the usual routine. In the tab it is 1.
TABLES = {
    "skewed amounts, 6,000 x 9": (partial(amounts, 6000), 0.5),
    "categories, 4,000 x 8": (partial(categories, 4000), 0.5),
    "wide, 2,000 x 300": (partial(wide, 2000), 1),
}


def measure(bench):
    bench.table("Job", "Covey, s", "Against", "That, s", "Ratio", "Target")
    for name, (make, target) in TABLES.items():
        if bench.wants(name):
            _auto(bench, name, make(), target)
    for job in (_random_categories, _frame, _mixture, _reports):
        job(bench)


def _row(bench, name, ours, against, theirs, target):
    ratio = ours / theirs
    bench.row(name, f"{ours:.2f}", against, f"{theirs:.2f}", f"{ratio:.2f}", target, ok=ratio <= target)


def _best(bench, work):
    return best_of(partial(natively, bench, work)).seconds


def _as_csv(frame):
    return frame.to_csv(index=False).encode()


def _with_verdict(bench, frame):
    content = _as_csv(frame)
    return _best(bench, lambda: covey.cluster(content).verdict)


def _auto(bench, name, frame, target):
    X = pd.get_dummies(frame).to_numpy(float)
    usual = _best(bench, partial(each_k, (X - X.mean(axis=0)) / X.std(axis=0)))
    _row(bench, f"Auto and verdict: {name}", _with_verdict(bench, frame), "the usual routine", usual, target)
    with open_tab(bench) as tab:
        tab.load(_as_csv(frame), frame.shape[1])
        # The first run also loads the code, while the browser is still compiling Python.
        in_tab = min(tab.run("verdict", {}).seconds for _ in range(3))
    _row(bench, "The same in the tab", in_tab, "the usual routine", usual, 1)


def _random_categories(bench):
    if bench.wants(name := "Auto and verdict: random categories, 3,000 x 7"):
        random, grouped = (_with_verdict(bench, categories(3000, 7, kept)) for kept in (0, 0.7))
        _row(bench, name, random, "a table with groups", grouped, 1)


def _frame(bench):
    if bench.wants(name := "k-means of a frame, 200,000 x 20"):
        X = blobs(200_000, 20)
        frame = pd.DataFrame(X).add_prefix("x")
        ours, bare = (
            _best(bench, lambda: covey.cluster(frame, k=20)),
            _best(bench, lambda: covey.kmeans(X, 20)),
        )
        _row(bench, name, ours, "`covey.kmeans` of the array", bare, 1.5)


def _mixture(bench):
    if bench.wants(name := "Mixture, 5,000 x 500"):
        found = covey.cluster(cells(5000), algorithm="mixture")
        X, k, form = found.prepared.matrix, found.recipe.k, found.recipe.covariance
        ours = _best(bench, lambda: finish(fit_mixture(X, k, form=form)))
        peer = GaussianMixture(k, covariance_type={"diagonal": "diag"}.get(form, form), random_state=0)
        _row(bench, f"{name}, k = {k}, {form}", ours, "scikit-learn", _best(bench, partial(peer.fit, X)), 0.5)


def _reports(bench):
    for make, rows in ((customers, 5000), (survey, 1000), (cells, 500)):
        if bench.wants(name := f"A report after the verdict, in the tab: {rows:,} {make.__name__}"):
            with open_tab(bench) as tab:
                tab.load(_as_csv(make(rows)), 0)
                first = tab.run("auto", {}).seconds
                tab.run("next", {"operation": "assess.verdict"})
                report = tab.run("next", {"operation": "sharing.report", **REPORT}).seconds
            _row(bench, name, report, "the first result", first, 1)
