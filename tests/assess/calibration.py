"""Tables whose answer is known, and the rate at which the verdict gets each kind right."""

import math
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

import numpy as np

import covey
from covey.assess.settings import try_settings
from covey.assess.verdict import judge_gaps
from covey.tables.cells import Cells
from covey.tables.table import Column, Table
from covey.work import finish

SAMPLES = Path(__file__).parents[2] / "site" / "samples"
ROWS = (100, 200, 300, 500, 1000, 2000, 5000)
COLUMNS = (2, 3, 5, 10, 20, 50)
HEADER = "| Kind | Runs | `groups` | `none` | `unknown` | Target | Measured |\n|---|--:|--:|--:|--:|---|---|"


def table_of(X):
    """Skips the text of the cells, which takes longer to write and read than the verdict does."""
    cells = Cells.of([""] * len(X))
    return Table(
        "made", [Column(f"x{j}", cells, "number", "feature", X[:, j].copy()) for j in range(X.shape[1])]
    )


def elongated(random, n, d):
    turn = np.linalg.qr(random.normal(size=(d, d)))[0]
    return random.normal(size=(n, d)) * [random.uniform(3, 10), *[1] * (d - 1)] @ turn


def correlated(random, n, d):
    shared = random.uniform(0.2, 0.7)
    return shared**0.5 * random.normal(size=(n, 1)) + (1 - shared) ** 0.5 * random.normal(size=(n, d))


def ratings(random, n, d):
    return np.clip(np.round(random.uniform(2.7, 3.8, d) + 1.1 * correlated(random, n, d)), 1, 5)


def with_blanks(random, n, d):
    X = NOISE[random.choice(["uniform", "Gaussian", "log-normal"])](random, n, d)
    return np.where(random.random((n, d)) < 0.08, np.nan, X)


NOISE = {
    "uniform": lambda random, n, d: random.random((n, d)),
    "Gaussian": lambda random, n, d: random.normal(size=(n, d)),
    "elongated": elongated,
    "log-normal": lambda random, n, d: random.lognormal(size=(n, d)),
    "heavy-tailed": lambda random, n, d: random.standard_t(3, (n, d)),
    "ratings": ratings,
    "blanks": with_blanks,
}


def two_gaussians(random, d, n=500):
    """Four standard deviations apart, along the diagonal."""
    return random.normal(size=(n, d)) + (np.arange(n) % 2 * 4 / d**0.5)[:, None]


def rings(random, n):
    angles, radii = random.uniform(0, 2 * np.pi, n), np.where(np.arange(n) % 2, 1, random.uniform(0.3, 0.55))
    return np.column_stack([np.cos(angles), np.sin(angles)]) * radii[:, None] + random.normal(0, 0.04, (n, 2))


def one_column(random, n=500):
    """Ten columns of like noise, one of which also parts two groups by 4 to 8 standard deviations."""
    X = random.normal(size=(n, 10))
    X[::2, random.integers(10)] += random.uniform(4, 8)
    return X


def draw(kind, random):
    """A table and its Recipe's values."""
    method = {"algorithm": str(random.choice(["kmeans", "tree"])), "seed": int(random.integers(10**6))}
    if kind in NOISE:
        X = NOISE[kind](random, random.choice(ROWS), random.choice(COLUMNS))
        return table_of(X), method | {"k": int(random.integers(2, 9))}
    if kind in ("two-in-2", "two-in-10"):
        return table_of(two_gaussians(random, int(kind[7:]))), method | {"k": 2}
    if kind == "rings":
        single = {"algorithm": "tree", "linkage": "single"} if random.random() < 0.5 else {}
        X = rings(random, random.choice(ROWS[:5]))
        return table_of(X), method | single | {"k": int(random.integers(2, 5))}
    if kind == "one-column":
        return table_of(one_column(random)), method | {"k": 2}
    return covey.read_table(SAMPLES / f"{kind}.csv"), method | {"k": 3}


KINDS = (*NOISE, "two-in-2", "two-in-10", "iris", "penguins", "wine", "rings", "one-column")


@dataclass
class Outcome:
    kind: str
    answers: Counter
    target: str
    measured: str
    passed: bool

    def __str__(self):
        runs = self.answers.total()
        shares = " | ".join(f"{self.answers[answer] / runs:.1%}" for answer in ("groups", "none", "unknown"))
        measured = self.measured + ", MISSED" * (not self.passed)
        return f"| {self.kind} | {runs} | {shares} | {self.target} | {measured} |"


def calibrate(kind, runs, seed):
    answers, large, revealed = Counter(), Counter(), 0
    for run in range(runs):
        table, values = draw(kind, np.random.default_rng([seed, KINDS.index(kind), run]))
        result = covey.analyse(table, covey.Recipe(**values))
        verdict = finish(judge_gaps(result.prepared, result.labels))
        answers[verdict.structure] += 1
        large[verdict.structure] += table.row_count >= 200
        if kind == "one-column":
            tried = finish(try_settings(result.prepared, result.labels, verdict.gaps.found)).tried
            revealed += any(setting.has_gap for setting in tried)
    groups = answers["groups"] / runs
    if kind in NOISE:
        none = large["none"] / large.total()
        # Two standard errors over 5%.
        passed = groups <= 0.05 + 2 * math.sqrt(0.05 * 0.95 / runs) and none >= 0.85
        target = "`groups` ≤ 5%; `none` ≥ 85% from 200 rows"
        return Outcome(kind, answers, target, f"{groups:.1%}; {none:.1%}", passed)
    if kind == "rings":
        return Outcome(kind, answers, "never `none`", f"{answers['none']} runs", not answers["none"])
    if kind == "one-column":
        target = "another setting shows the gap in ≥ 90%"
        return Outcome(kind, answers, target, f"{revealed / runs:.1%}", revealed / runs >= 0.9)
    return Outcome(kind, answers, "`groups` ≥ 90%", f"{groups:.1%}", groups >= 0.9)
