"""The rate at which the verdict gets each kind of table right."""

import math
import zlib
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field

import numpy as np

from assess import made
from covey.assess.selection.sensitivity import try_settings
from covey.assess.verdict import judge_gaps
from covey.work import finish

ROWS = (100, 200, 300, 500, 1000, 2000, 5000)
COLUMNS = (2, 3, 5, 10, 20, 50)
HEADER = "| Kind | Runs | `groups` | `none` | `unknown` | Target |\n|---|--:|--:|--:|--:|---|"


@dataclass
class Tally:
    answers: Counter = field(default_factory=Counter)
    large: Counter = field(default_factory=Counter)
    """The answers for 200 rows and more."""
    revealed: int = 0

    def share(self, answer):
        return self.answers[answer] / self.answers.total()


def seldom_groups(tally):
    # Two standard errors over 5%.
    return "`groups` ≤ 5%", tally.share("groups") <= 0.05 + 2 * math.sqrt(0.05 * 0.95 / tally.answers.total())


def no_groups(tally):
    (target, met), none = seldom_groups(tally), tally.large["none"] / max(1, tally.large.total())
    return f"{target}; from 200 rows `none` ≥ 85% ({none:.1%})", met and none >= 0.85


def groups(tally):
    return "`groups` ≥ 90%", tally.share("groups") >= 0.9


def never_none(tally):
    return "never `none`", not tally.answers["none"]


def revealed(tally):
    share = tally.revealed / tally.answers.total()
    return f"the verdict or another setting shows the gap ≥ 90% ({share:.1%})", share >= 0.9


def no_target(tally):
    return "", True


@dataclass(frozen=True)
class Kind:
    make: Callable
    """From a generator, a number of rows and a number of columns."""
    judge: Callable
    rows: tuple = ROWS
    k: tuple = tuple(range(2, 9))
    recipes: tuple = ({"algorithm": "kmeans"}, {"algorithm": "tree"})


_SINGLE = {"algorithm": "tree", "linkage": "single"}
_PEARSON = {"algorithm": "tree", "metric": "pearson"}
_MIDDLING = (300, 500, 1000)

PROMISED = {
    **{name: Kind(make, no_groups) for name, make in made.NOISE.items()},
    "two in 2 columns": Kind(lambda r, n, d: made.two_gaussians(r, 2), groups, k=(2,)),
    "two in 10 columns": Kind(lambda r, n, d: made.two_gaussians(r, 10), groups, k=(2,)),
    **{name: Kind(lambda r, n, d, name=name: name, groups, k=(3,)) for name in ("iris", "penguins", "wine")},
    "rings": Kind(
        lambda r, n, d: made.rings(r, n),
        never_none,
        (100, 120, 150, 200, 300, 500, 1000),
        (2, 3, 4),
        (*Kind.recipes, _SINGLE),
    ),
    "one column of 10": Kind(lambda r, n, d: made.one_column(r), revealed, k=(2,)),
}
FURTHER = {
    "counts": Kind(lambda r, n, d: r.poisson(r.uniform(0.3, 6, d), (n, d)), no_groups, _MIDDLING),
    "shares": Kind(lambda r, n, d: r.dirichlet([2] * (d + 1), n), no_groups, _MIDDLING),
    "clipped": Kind(lambda r, n, d: np.minimum(made.correlated(r, n, d), 1), no_groups, _MIDDLING),
    "heaped": Kind(made.heaped, seldom_groups, _MIDDLING),
    "copied rows": Kind(
        lambda r, n, d: np.repeat(r.normal(size=(n // 2, d)), 4, axis=0), seldom_groups, _MIDDLING
    ),
    "yes/no": Kind(
        lambda r, n, d: r.random((n, d + 2)) < r.uniform(0.1, 0.5, d + 2), seldom_groups, _MIDDLING
    ),
    "Pearson": Kind(lambda r, n, d: r.normal(size=(n, d + 2)), no_groups, _MIDDLING, recipes=(_PEARSON,)),
    "one ring": Kind(lambda r, n, d: made.arc(r, n, 1), seldom_groups, _MIDDLING),
    "horseshoe": Kind(lambda r, n, d: made.arc(r, n, 0.6), seldom_groups, _MIDDLING),
    "gradient": Kind(made.gradient, seldom_groups, _MIDDLING),
    "five blobs": Kind(lambda r, n, d: made.blobs(r, n, d, 5, 6), groups, _MIDDLING),
    "45 rows": Kind(lambda r, n, d: made.blobs(r, 45, d, 3, 10), groups, k=(3,)),
    "raters": Kind(lambda r, n, d: made.raters(r, n), groups, _MIDDLING, (3,)),
    "broken horseshoe": Kind(lambda r, n, d: made.broken_arc(r, n), no_target, _MIDDLING, (2,)),
    "one in ten": Kind(lambda r, n, d: made.minority(r, n, d, 0.1, 7), no_target, _MIDDLING, (2,)),
    "side by side": Kind(lambda r, n, d: made.side_by_side(r, n), no_target, _MIDDLING, (2,)),
}
KINDS = PROMISED | FURTHER


def calibrate(name, runs, seed, most_rows=5000):
    """A line of the table, and whether the target was met."""
    kind, tally = KINDS[name], Tally()
    for run in range(runs):
        random = np.random.default_rng([seed, zlib.crc32(name.encode()), run])
        rows = random.choice([count for count in kind.rows if count <= most_rows])
        data = kind.make(random, rows, random.choice(COLUMNS))
        values = {"k": int(random.choice(kind.k)), "seed": int(random.integers(10**6))}
        result = made.analysed(data, **values, **kind.recipes[run % len(kind.recipes)])
        verdict = finish(judge_gaps(result.prepared, result.labels))
        tally.answers[verdict.structure] += 1
        tally.large[verdict.structure] += len(result.labels) >= 200
        if kind.judge is revealed:
            tried = finish(try_settings(result.prepared, result.labels, verdict.gaps.found)).tried
            tally.revealed += verdict.gaps.found or any(setting.has_gap for setting in tried)
    target, met = kind.judge(tally)
    shares = " | ".join(f"{tally.share(answer):.1%}" for answer in ("groups", "none", "unknown"))
    return f"| {name} | {runs} | {shares} | {target}{' **missed**' * (not met)} |", met
