"""Auto: puts the algorithms that suit the user's choices to the judge, and says what it chose and why."""

from dataclasses import dataclass, replace

from covey.algorithms.base import Algorithm, Candidate
from covey.algorithms.graph.algorithm import GraphAlgorithm
from covey.algorithms.registry import ALGORITHMS
from covey.analysis.auto.choice import AutoChoice, AutoReason, RunnerUp
from covey.arrays import Ints
from covey.assess.judge.findings import weigh
from covey.assess.judge.rule import (
    change_to,
    choose,
    is_segments,
    offered,
    options_of,
    runners_up,
    settings_of,
)
from covey.assess.judge.survey import STAGE, Survey
from covey.assess.sample import MOST_CLUSTERS
from covey.errors import CoveyError
from covey.labels import cluster_count
from covey.metrics.motifs import FEWEST_TIMES
from covey.prepare.prepare import Prepared
from covey.prepare.propose.registry import kind_of
from covey.prepare.recipe.recipe import Recipe, RecipeValues
from covey.prepare.steps.points.events import are_mostly_single
from covey.wording import capitalised, counted
from covey.work import Work, as_part

# Topics are many, and run into each other: a sample shows few of them, and methods agree most on two halves.
# So texts go to Leiden whole, unless they are so few that most are neighbours.
_TOPICS, _FEWEST_TEXTS = GraphAlgorithm(resolution=0.6), 50


@dataclass(frozen=True, eq=False)
class Pick:
    """Auto's choice, before it is fitted to every row."""

    change: RecipeValues
    algorithm: Algorithm
    best: Candidate | None = None
    """None if no clustering could be judged."""
    others: tuple[Candidate, ...] = ()
    is_k_given: bool = False


def calls_for_motifs(prepared: Prepared) -> bool:
    """Whether the rows are long series of one variable, which are not being compared by pattern alone."""
    recipe, variables = prepared.recipe, set(prepared.shaped.variables.values())
    is_series = kind_of(recipe).ordered and not recipe.row_z and len(variables) <= 1
    return is_series and len(prepared.features) >= FEWEST_TIMES


def allowed(prepared: Prepared, asked: Recipe) -> list[Algorithm]:
    """The algorithms that take the distance and the most of the user's parameters, with those filled in."""
    metric = prepared.recipe.distance
    wanted = replace(asked, k=None, metric=None if metric.name == "euclidean" else metric.name)
    if asked.algorithm is None and prepared.recipe.algorithm != "kmeans":
        # A choice such as a distance implies its algorithm, as it does with a k. Auto finds only the k.
        return [replace(wanted, algorithm=prepared.recipe.algorithm).method]
    unsuited = {name: wanted.unsuited_to(algorithm) for name, algorithm in ALGORITHMS.items()}
    able = [name for name, choices in unsuited.items() if not {"metric", "blanks"} & set(choices)]
    fewest = min(len(unsuited[name]) for name in able)
    return [replace(wanted, algorithm=name).method for name in able if len(unsuited[name]) == fewest]


def pick(prepared: Prepared, asked: Recipe, survey: Survey) -> Work[Pick]:
    algorithms, k = allowed(prepared, asked), asked.k if isinstance(asked.k, int) else None
    options: list[Candidate] = []
    if is_open := not k and len(algorithms) > 1 and not any(map(settings_of, algorithms)):
        options = offered(survey, prepared.recipe)
    for algorithm in [] if options or not 1 < (k or 2) <= min(MOST_CLUSTERS, survey.most) else algorithms:
        try:
            options += yield from as_part(options_of(survey, algorithm, k), STAGE, 1, 1)
        except CoveyError:  # It cannot make that many clusters of the sample.
            continue
    if not options:
        simplest = algorithms[0].with_k(k or 1)
        return Pick(change_to(simplest, prepared.recipe), simplest)
    fitting = [each for each in options if each.is_offered or len(algorithms) == 1] or options
    best = choose(survey, fitting, options if k else ())
    if not k and prepared.recipe.points == "events" and are_mostly_single(prepared.table):
        # The gap between one purchase and two is no finding, and leaves nearly everyone in one cluster.
        segments = list(filter(is_segments, fitting))
        best = choose(survey, segments, segments) if segments else best
    others = tuple(runners_up(survey, fitting, best))
    is_all_text = bool(prepared.texts) and len(prepared.texts) == len(prepared.receipt.features)
    if is_open and is_all_text and len(prepared.rows) >= _FEWEST_TEXTS:
        return Pick(change_to(_TOPICS, prepared.recipe), _TOPICS, best, others)
    return Pick(change_to(best.algorithm, prepared.recipe), best.algorithm, best, others, bool(k))


def explain(picked: Pick, prepared: Prepared, survey: Survey, labels: Ints) -> Work[AutoChoice]:
    """By the verdict's own findings on the final `labels`, so that the two cannot disagree."""
    findings = yield from as_part(weigh(prepared, survey, labels), STAGE, 1, 1)
    gaps = findings.gaps
    by = ", by motif distance" if prepared.recipe.distance.in_time else ""
    name, clusters = picked.algorithm.variant, counted(cluster_count(labels), "cluster") + by
    chose = f"Auto chose {name} {'for' if picked.is_k_given else 'with'} {clusters}"
    reason: AutoReason = "few" if not picked.best else "given" if picked.is_k_given else "stable"
    if gaps.found:
        reason, which = "valleys", "them" if all(len(group) == 1 for group in gaps.groups) else "some of them"
        sentence = f"{chose}: there are gaps between {which}."
    elif picked.algorithm is _TOPICS:
        sentence = f"{chose}: it finds topics even where they run into each other."
    elif picked.best and survey.groups.any():
        sentence = f"{chose}: no gap parts them all the way, but its methods agree on them most."
    elif picked.best:
        agreed = "the split that its methods agree on most"
        found = "no gaps" if findings.reason == "few rows" else "no natural groups"
        sentence = f"Auto found {found}, so it chose {agreed}: {name} with {clusters}."
    else:
        sentence = f"{chose}, as the simplest method: there is nothing to compare."
    others = [
        RunnerUp(
            f"{capitalised(each.algorithm.variant.removeprefix('a '))}, {counted(each.k, 'cluster')}",
            each.k,
            change_to(each.algorithm, prepared.recipe),
        )
        for each in picked.others
    ]
    return AutoChoice(reason, sentence, picked.change, others)
