"""The verdict: the gap test and 25 resamples of 1,000 rows by 10 columns, in the tab

The peer is 100 native scikit-learn fits of the same rows with k = 3 and `n_init=10`.
"""

import time

import numpy as np
from sklearn.cluster import KMeans

from bench.inputs import blobs, noise
from bench.tab import natively, open_tab


def three_groups(rows, columns):
    """The quickest case for the peer: each of its starts ends in a few steps."""
    random = np.random.default_rng(3)
    return 2 * random.normal(size=(3, columns))[np.arange(rows) % 3] + random.normal(size=(rows, columns))


def measure(bench):
    bench.table("Verdict", "In the tab", "scikit-learn", "Ratio", "Target")
    tables = {"noise": noise, "20 blobs": blobs, "3 groups": three_groups}
    jobs = [(f"{method}, {kind}", method, kind) for method in ("kmeans", "tree") for kind in tables]
    if not (jobs := [job for job in jobs if bench.wants(job[0])]):
        return
    peers = {kind: _peer(bench, tables[kind](1000, 10)) for kind in {job[2] for job in jobs}}
    with open_tab(bench) as tab:
        for name, method, kind in jobs:
            # The first run also loads the code. Each has its own seed, so that none is answered from a cache.
            seconds = min(_in_tab(bench, tab, tables[kind](1000, 10), method, seed) for seed in range(2))
            ratio = seconds / peers[kind]
            bench.row(name, f"{seconds:.2f} s", f"{peers[kind]:.2f} s", f"{ratio:.2f}", "≤ 1", ok=ratio <= 1)


def _peer(bench, X):
    X = (X - X.mean(axis=0)) / X.std(axis=0)
    return natively(bench, lambda: [KMeans(3, n_init=10, random_state=s).fit(X) for s in range(100)]).seconds


def _in_tab(bench, tab, X, method, seed):
    text = "\n".join([",".join(f"x{j}" for j in range(X.shape[1])), *(",".join(map(str, row)) for row in X)])
    tab.page.evaluate(
        """async ([text, recipe]) => {
          window.subject = { data: { file: new File([text], "table.csv") }, recipe };
          await tab.ask("results.analyse", subject);
        }""",
        [text, {"algorithm": method, "k": 3, "seed": seed}],
    )
    process = bench.tab()
    clock = (lambda: sum(process.cpu_times()[:2])) if bench.cpu else time.perf_counter
    started = clock()
    assert tab.page.evaluate("async () => (await tab.ask('assess.verdict', subject)).resamples") == 25
    return clock() - started
