"""Which candidates Auto tries, and which of them it picks."""

import math
from dataclasses import dataclass, replace

import numpy as np

from covey.algorithms.base import Algorithm
from covey.algorithms.density.algorithm import Density
from covey.algorithms.graph.algorithm import Leiden
from covey.algorithms.hierarchy.algorithm import Agglomerative
from covey.analysis.auto.choice import Reason
from covey.analysis.auto.trials import STAGE, Trial, Trials
from covey.arrays import distinct_rows
from covey.assess.scores.agreement import agreement
from covey.assess.separation.valleys import SURE
from covey.labels import cluster_count, cluster_sizes
from covey.neighbours.borders import FEWEST_ROWS
from covey.work import Work, as_part

SIMPLEST_FIRST = ("kmeans", "tree", "medoids", "mixture", "density", "graph")

# Every k is tried up to the first. The search goes towards the second while it finds more valleys.
_USUAL_K, _MOST_K = 8, 100
# With fewer columns, neighbours lie in sheets and strings, which Leiden cuts anywhere.
# With this many, minor peaks are mostly chance.
_WIDE = 4
_FINE_RESOLUTION = 1.0
# A table this small can afford the many starts that find groups lying across its main axis.
_FEW_CELLS = 8_000
# A border earns up to 1 by how far its strength is above the first of these, where a valley is likelier than
# not. If the best-fitting mixture has the same clusters, that is a second witness, and the second applies.
_LIKELY, _LIKELY_IF_FITTED = -0.3, -1.5
# What a border with no valley costs at most, and a cluster of a few strays.
_NO_VALLEY, _STRAYS = 1.5, 0.5
# Clusters of like size tell more than a few rows split off: this much for Simpson's index of their sizes.
_EVENNESS = 0.6
# No other candidate could do better than valleys this strong, about the very clusters that the peaks give.
_CLEAR, _THE_SAME = 3, 0.99
# Two candidates are alike from this adjusted Rand index, and as good if they score within this.
_ALIKE, _AS_GOOD = 0.9, 0.2
# A border this weak has put rows on the wrong side of a valley, however few.
_CROSSED = -2
# Leiden places the rows on a border less well than a simpler method, so it gives way to one this alike.
_LIKE_LEIDEN = 0.8
# Straight borders cut through the curved groups of a wide table. So Leiden wins with this share of the best
# score, if it parts under this share as many neighbours.
_NEARLY, _CLEANER = 0.75, 0.4
# A split of one cloud is useful with up to this many clusters, each with this share of the rows.
_MOST_SEGMENTS, _LEAST_SEGMENT = 6, 0.02
# More segments tell more, so each may cost this much stability.
_PER_SEGMENT = 0.01


@dataclass(frozen=True)
class Outcome:
    best: Trial
    reason: Reason
    stability: float | None
    others: list[Trial]
    """The rest, best first."""


class Search:
    def __init__(self, trials: Trials, allowed: list[Algorithm]) -> None:
        """`allowed` holds the user's own parameters, which no candidate changes."""
        self.trials, self.allowed = trials, {algorithm.name: algorithm for algorithm in allowed}
        self.tried: dict[Algorithm, Trial] = {}
        names = ["kmeans"] if "kmeans" in self.allowed else ["medoids", "tree"]
        self.plain = [self.allowed[name] for name in names if name in self.allowed] or allowed[:1]
        """Those to try at every k."""
        self.is_wide = trials.landscape.points.shape[1] >= _WIDE
        room = min(_MOST_K, max(2, len(trials.data) // FEWEST_ROWS))
        self.most = distinct_rows(np.nan_to_num(trials.data.matrix, nan=np.inf), room)
        """The largest k that can be judged."""

    def find(self) -> Work[Outcome]:
        """The natural groups, or else the most stable useful split."""
        if self.most < 2:
            return Outcome((yield from self._try(self.plain[0].with_k(1))), "few", None, [])
        if clear := (yield from as_part(self._clear_and_round(), STAGE, 0.3, 0.4)):
            return self._outcome(clear, "valleys")
        for algorithm in self._others():
            yield from as_part(self._try(algorithm), STAGE, 0.4, 0.5)
        for algorithm in self.plain:
            yield from as_part(self._sweep(algorithm), STAGE, 0.5, 0.8)
        if mixture := self.allowed.get("mixture"):
            found, is_short = self._groups_seen(), self.trials.data.matrix.size <= _FEW_CELLS
            for k in sorted({2, found, found + 1} - {1, self.most + 1}):
                yield from as_part(self._try(mixture.with_k(k), final=k == 2 and is_short), STAGE, 0.8, 0.9)
        for asked, trial in list(self.tried.items()):
            if isinstance(asked, Density) and asked.density == "peaks" and not self.is_wide:
                for step in (1, -1):
                    yield from as_part(self._climb(asked, trial, step), STAGE, 0.9, 0.9)
        best = yield from as_part(self._settle(), STAGE, 0.9, 0.95)
        if best:
            return self._outcome(best, "valleys")
        for trial in self._mixtures():
            if (yield from as_part(self.trials.fits_ranks(trial), STAGE, 0.95, 0.95)):
                return self._outcome(trial, "fit")
        return (yield from as_part(self._most_stable(), STAGE, 0.95, 1))

    def find_for(self, k: int) -> Work[Outcome]:
        """The method whose k clusters follow the most valleys, or else the simplest."""
        candidates = [*self.plain, *self._others()]
        if isinstance(tree := self.allowed.get("tree"), Agglomerative) and not tree.linkage:
            candidates += [replace(tree, linkage="genie")]
        for done, algorithm in enumerate(candidates):
            share = 0.3 + 0.6 * done / len(candidates)
            yield from as_part(self._try(algorithm.with_k(k)), STAGE, share, share)
        best = yield from as_part(self._settle(), STAGE, 0.9, 1)
        if best:
            return self._outcome(best, "valleys")
        return self._outcome(self.tried[self.plain[0].with_k(k)], "given")

    def _clear_and_round(self) -> Work[Trial | None]:
        """Spares a larger table the search, if k-means finds its peaks, far apart and with none inside."""
        plain, k = self.plain[0], cluster_count(self.trials.groups)
        more = k + max(2, k // 3)
        if plain.name != "kmeans" or self.trials.data.matrix.size <= _FEW_CELLS or k < 2 or more > self.most:
            return None
        if _valleys((yield from self._try(plain.with_k(more)))) >= k:
            return None
        trial = yield from self._try(plain.with_k(k), final=True)
        is_clear = min(trial.links, default=0) > _CLEAR and not trial.strays
        return trial if is_clear and agreement(trial.model.labels, self.trials.groups) > _THE_SAME else None

    def _others(self) -> list[Algorithm]:
        """Those that find k by themselves."""
        found: list[Algorithm] = []
        if isinstance(density := self.allowed.get("density"), Density):
            found.append(
                density if density.neighbours or density.density else replace(density, density="peaks")
            )
        if mixture := self.allowed.get("mixture"):
            found.append(mixture)
        if isinstance(graph := self.allowed.get("graph"), Leiden) and (self.is_wide or graph in self.plain):
            found += [graph, replace(graph, resolution=graph.resolution or _FINE_RESOLUTION)]
        return found

    def _try(self, algorithm: Algorithm, final: bool = False) -> Work[Trial]:
        if final or algorithm not in self.tried:
            self.tried[algorithm] = yield from self.trials.run(algorithm, final)
        return self.tried[algorithm]

    def _sweep(self, algorithm: Algorithm) -> Work[None]:
        for k in range(2, min(_USUAL_K, self.most) + 1):
            yield from self._try(algorithm.with_k(k))
        k = self._groups_seen()
        if k < _USUAL_K - 2:
            return
        # Too many clusters cut up the groups but keep the valleys between them, which can then be counted.
        while k < self.most:
            many = min(self.most, max(k + k // 3, min(2 * k, k + 6)))
            found = _valleys((yield from self._try(algorithm.with_k(many)))) + 1
            k, is_settled = max(k, found), found <= k or found < many - 1
            if is_settled:
                break
        best = yield from self._try(algorithm.with_k(k := min(k, self.most)), final=True)
        yield from self._climb(algorithm, best, 1)
        yield from self._climb(algorithm, best, -1)

    def _climb(self, algorithm: Algorithm, best: Trial, step: int) -> Work[None]:
        while 2 <= best.k + step <= self.most:
            trial = yield from self._try(algorithm.with_k(best.k + step), final=True)
            if self.score(trial) <= self.score(best):
                return
            best = trial

    def score(self, trial: Trial) -> float:
        """About the number of valleys that it follows, less those that it misses or makes up."""
        likely = _LIKELY_IF_FITTED if self._is_fitted(trial) else _LIKELY
        if likely == _LIKELY and trial.model.algorithm.name == "density":
            # Its borders were sought out for being thin, so a likely valley there means little.
            likely = SURE
        earned = math.fsum(max(-_NO_VALLEY, min(1, strength - likely)) for strength in trial.links)
        sizes = cluster_sizes(trial.model.labels)
        evenness = 1 - int((sizes * sizes).sum()) / int(sizes.sum()) ** 2
        return earned - trial.missed - _STRAYS * trial.strays + _EVENNESS * evenness

    def _is_fitted(self, trial: Trial) -> bool:
        fitted = self._best_fitting()
        is_plain = fitted and vars(fitted.model.algorithm)["covariance"] in ("spherical", "tied")
        witnesses = [
            each for asked, each in self.tried.items() if asked.name == "graph" != trial.model.algorithm.name
        ]
        return any(_are_alike(trial, each) for each in witnesses + ([fitted] if fitted and is_plain else []))

    def _mixtures(self) -> list[Trial]:
        fitted = self._best_fitting()
        return [fitted] if fitted and 2 <= fitted.k <= _MOST_SEGMENTS and not fitted.strays else []

    def _best_fitting(self) -> Trial | None:
        return self.tried.get(self.allowed["mixture"]) if "mixture" in self.allowed else None

    def _is_natural(self, trial: Trial) -> bool:
        return self.score(trial) > 0 and max(trial.links, default=0) > SURE

    def _groups_seen(self) -> int:
        return min(self.most, 1 + max(map(_valleys, self.tried.values())))

    def _leader(self) -> Trial:
        """Of those with about the best score, the one that parts the fewest neighbours."""
        trials = [trial for trial in self.tried.values() if self._is_natural(trial)] or [*self.tried.values()]
        top = max(trials, key=self.score)
        for graph in sorted(trials, key=self.score, reverse=True):
            is_near = self.score(graph) >= _NEARLY * self.score(top)
            if graph.model.algorithm.name == "graph" and is_near and graph.cut < _CLEANER * top.cut:
                top = graph
                break
        close = [
            trial for trial in trials if trial.k == top.k and self.score(trial) >= self.score(top) - _AS_GOOD
        ]
        if (fitted := self._best_fitting()) in close and fitted:
            return fitted
        return min(close, key=lambda trial: trial.cut)

    def _settle(self) -> Work[Trial | None]:
        """The simplest equal of the leader, fitted as its Recipe would be. None without natural groups."""
        while True:
            leader = self._leader()
            if not self._is_natural(leader):
                return None
            least = _LIKE_LEIDEN if leader.model.algorithm.name == "graph" else _ALIKE
            weakest = min(_CROSSED, *leader.links)
            equals = {
                asked: trial
                for asked, trial in self.tried.items()
                if _are_alike(trial, leader, least) and min(trial.links, default=0) >= weakest
            }
            asked = min(equals, key=lambda each: (SIMPLEST_FIRST.index(each.name), -self.score(equals[each])))
            if equals[asked].is_final:
                # The two have the same borders, so the leader's valleys are this one's too.
                return replace(equals[asked], links=leader.links)
            self.tried[asked] = yield from self.trials.run(equals[asked].model.algorithm, final=True)

    def _most_stable(self) -> Work[Outcome]:
        splits = [
            trial
            for asked, trial in self.tried.items()
            if replace(asked, k=None) in self.plain and 2 <= trial.k <= _MOST_SEGMENTS
        ]
        least = max(2 * FEWEST_ROWS, _LEAST_SEGMENT * len(self.trials.data))
        sizeable = {trial: np.count_nonzero(cluster_sizes(trial.model.labels) >= least) for trial in splits}
        useful = [trial for trial in splits if sizeable[trial] == trial.k]
        # A few far rows may take a cluster at every k. The rest still need splitting.
        useful = useful or [trial for trial in splits if sizeable[trial] > 1] or splits[:1]
        stabilities = {}
        for trial in useful:
            stabilities[trial] = yield from self.trials.stability(trial)
        ranked = sorted(useful, key=lambda trial: -stabilities[trial] - _PER_SEGMENT * trial.k)
        outcome = self._outcome(ranked[0], "stable")
        return replace(outcome, stability=stabilities[ranked[0]], others=[*ranked[1:3], *outcome.others])

    def _outcome(self, best: Trial, reason: Reason) -> Outcome:
        others = [trial for trial in self.tried.values() if trial.model is not best.model and trial.k > 1]
        return Outcome(best, reason, None, sorted(others, key=lambda trial: -self.score(trial)))


def _valleys(trial: Trial) -> int:
    return sum(strength > _LIKELY for strength in trial.links)


def _are_alike(first: Trial, second: Trial, least: float = _ALIKE) -> bool:
    return first.k == second.k and agreement(first.model.labels, second.model.labels) >= least
