"""Auto's entry point: from a prepared table to an Algorithm, with the reason in words."""

from dataclasses import replace
from typing import cast

import numpy as np

from covey.algorithms.base import Algorithm, Model
from covey.algorithms.registry import ALGORITHMS
from covey.analysis.auto.choice import AutoChoice, RunnerUp
from covey.analysis.auto.search import Outcome, Search
from covey.analysis.auto.trials import STAGE, Trial, Trials
from covey.analysis.cache import Cache
from covey.assess.scores.agreement import agreement
from covey.assess.separation.valleys import ENDORSED
from covey.prepare.prepare import Prepared
from covey.prepare.recipe.recipe import Recipe
from covey.prepare.recipe.values import RecipeValues
from covey.randomness import Random
from covey.wording import capitalised, counted
from covey.work import Progress, Work, as_part, relayed

# Where a tree needs every pair of rows in memory, a longer table gets none unless it is asked for.
_TREE_ROWS = 5_000
# A Gaussian's spread in each of more columns than this is slow to fit, and says little.
_MIXTURE_COLUMNS = 200
# Among fewer rows, only a very wide valley shows.
_ENOUGH_ROWS = 60
_RUNNERS_UP, _THUMBNAIL_POINTS = 3, 600
# A runner-up agrees less than this with those before it, by adjusted Rand index.
_DIFFERENT = 0.85


def choose(
    prepared: Prepared, asked: Recipe, key: str, cache: Cache
) -> Work[tuple[AutoChoice, Model | None]]:
    """Also gives the chosen Model, if it has already been fitted to every row as its Recipe would be."""
    data, allowed = prepared.dataset, _allowed(prepared, asked)
    if len(allowed) == 1:
        allowed[0].check(data)
    cells = min(data.matrix.size, 1_000_000)
    work = cache.get("auto", (key, asked.seed), cells, lambda: Trials.on(prepared, asked.seed))
    done = 0.0

    def rising(report: Progress) -> Progress:
        nonlocal done
        done = max(done, report.fraction)
        return Progress(STAGE, done)

    trials = yield from relayed(as_part(work, STAGE, 0, 0.3), rising)
    search, k = Search(trials, allowed), asked.k if isinstance(asked.k, int) else None
    if k and not 1 < k <= search.most:
        algorithm = search.plain[0].with_k(k)
        sentence = f"Auto chose {algorithm.title}, the simplest method: none can be judged at k = {k:,}."
        return AutoChoice("few", sentence, _change(algorithm, prepared), np.zeros(0, np.int64), []), None
    outcome = yield from relayed(search.find_for(k) if k else search.find(), rising)

    shown = np.sort(Random(0).permutation(len(trials.rows))[:_THUMBNAIL_POINTS])
    runners_up = [
        RunnerUp(
            f"{capitalised(_name(trial).removeprefix('a '))}, {counted(trial.k, 'cluster')}",
            _change(trial.model.algorithm, prepared),
            trial.model.labels[shown],
        )
        for trial in _runners_up(outcome)
    ]
    best = outcome.best
    sentence, change = _sentence(outcome, bool(k)), _change(best.model.algorithm, prepared)
    choice = AutoChoice(outcome.reason, sentence, change, trials.rows[shown], runners_up)
    return choice, best.model if best.is_final and len(trials.rows) == len(data) else None


def _allowed(prepared: Prepared, asked: Recipe) -> list[Algorithm]:
    """The algorithms that take the distance and the most of the user's parameters, with those filled in."""
    metric, (rows, columns) = prepared.recipe.distance, prepared.matrix.shape
    wanted = replace(asked, k=None, metric=None if metric.name == "euclidean" else metric.name)
    if asked.algorithm is None and prepared.recipe.algorithm != "kmeans":
        # A choice such as a distance implies its algorithm, as it does with a k. Auto finds only the k.
        return [replace(wanted, algorithm=prepared.recipe.algorithm).method]
    unsuited = {name: wanted.unsuited_to(algorithm) for name, algorithm in ALGORITHMS.items()}
    able = [name for name, choices in unsuited.items() if not {"metric", "blanks"} & set(choices)]
    fewest = min(len(unsuited[name]) for name in able)
    names = [name for name in able if len(unsuited[name]) == fewest]
    costly = {"tree": rows > _TREE_ROWS and not metric.sum_of_squares, "mixture": columns > _MIXTURE_COLUMNS}
    names = [name for name in names if not costly.get(name)] or names
    return [replace(wanted, algorithm=name).method for name in names]


def _change(algorithm: Algorithm, prepared: Prepared) -> RecipeValues:
    values = {name: value for name, value in vars(algorithm).items() if value is not None and name != "seed"}
    metric = {"metric": prepared.recipe.distance.name} if algorithm.metrics else {}
    return cast(RecipeValues, {"algorithm": algorithm.name, **values, **metric})


def _runners_up(outcome: Outcome) -> list[Trial]:
    """The next best, and then the best of each other algorithm before any more of one."""
    kept, others = [outcome.best], outcome.others
    firsts = {trial.model.algorithm.name: trial for trial in reversed(others)}
    for trial in [*others[:1], *(trial for trial in others if trial in firsts.values()), *others]:
        is_useful = len(kept) <= _RUNNERS_UP and not trial.strays and trial.k <= 3 * outcome.best.k + 4
        if is_useful and all(agreement(trial.model.labels, each.model.labels) < _DIFFERENT for each in kept):
            kept.append(trial)
    return kept[1:]


def _name(trial: Trial) -> str:
    settings = vars(trial.model.algorithm)
    if settings.get("density") == "peaks":
        return "density peaks"
    return "a Genie tree" if settings.get("linkage") == "genie" else trial.model.algorithm.title


def _sentence(outcome: Outcome, is_k_given: bool) -> str:
    best = outcome.best
    clusters, name = counted(best.k, "cluster"), _name(best)
    chose = f"Auto chose {name} for {clusters}" if is_k_given else f"Auto chose {name} with {clusters}"
    if outcome.reason == "valleys":
        if max(best.links, default=0) <= ENDORSED:
            return f"{chose}: the rows seem to thin out between them, though not beyond doubt."
        # How many groups there are is for the verdict to say. Its test differs, and so would a count here.
        because = f"{chose}, because they best follow where the rows thin out"
        if best.model.algorithm.name == "kmeans" or not any(
            trial.model.algorithm.name == "kmeans" for trial in outcome.others
        ):
            return f"{because}."
        return f"{because}, and k-means does that less well."
    if outcome.reason == "fit":
        return f"{chose}: no valley parts them, but overlapping ovals fit the rows better than one does."
    if outcome.reason == "given":
        return f"{chose}, as the simplest method: none found that many natural groups."
    if outcome.stability is None:
        return f"{chose}, because the rows are all alike."
    split = f"{name} with {clusters}, {outcome.stability:.0%} repeatable"
    if len(best.model.labels) < _ENOUGH_ROWS:
        return f"Auto found no natural groups in so few rows, so it chose the most stable split: {split}."
    return f"Auto found no natural groups, so it chose the most stable split of one cloud: {split}."
