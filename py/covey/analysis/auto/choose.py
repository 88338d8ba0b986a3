"""Auto: puts the algorithms that suit the user's choices to the judge, and says what it chose and why."""

from dataclasses import dataclass, replace

from covey.algorithms.base import Algorithm, Candidate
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
from covey.prepare.recipe.recipe import Recipe
from covey.prepare.steps.points.events import are_mostly_single
from covey.wording import capitalised, counted
from covey.work import Work, as_part


@dataclass(frozen=True, eq=False)
class Pick:
    """Auto's choice, before it is fitted to every row."""

    algorithm: Algorithm
    reason: AutoReason = "few"
    others: tuple[Candidate, ...] = ()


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
    if not k and len(algorithms) > 1 and not any(map(settings_of, algorithms)):
        options = offered(survey, prepared.recipe)
    for algorithm in [] if options or not 1 < (k or 2) <= min(MOST_CLUSTERS, survey.most) else algorithms:
        try:
            options += yield from as_part(options_of(survey, algorithm, k), STAGE, 1, 1)
        except CoveyError:  # It cannot make that many clusters of the sample.
            continue
    if not options:
        return Pick(algorithms[0].with_k(k or 1))
    fitting = [each for each in options if each.is_offered or len(algorithms) == 1] or options
    best = choose(survey, fitting, options if k else ())
    if not k and prepared.recipe.points == "events" and are_mostly_single(prepared.table):
        # The gap between one purchase and two is no finding, and leaves nearly everyone in one cluster.
        segments = list(filter(is_segments, fitting))
        best = choose(survey, segments, segments) if segments else best
    return Pick(best.algorithm, "given" if k else "stable", tuple(runners_up(survey, fitting, best)))


def explain(picked: Pick, prepared: Prepared, survey: Survey, labels: Ints) -> Work[AutoChoice]:
    """By the verdict's own findings on the final `labels`, so that the two cannot disagree."""
    findings = yield from as_part(weigh(prepared, survey, labels), STAGE, 1, 1)
    gaps, reason = findings.gaps, picked.reason
    by = ", by motif distance" if prepared.recipe.distance.in_time else ""
    name, clusters = picked.algorithm.variant, counted(cluster_count(labels), "cluster") + by
    chose = f"Auto chose {name} {'for' if reason == 'given' else 'with'} {clusters}"
    if gaps.found:
        reason, which = "valleys", "them" if all(len(group) == 1 for group in gaps.groups) else "some of them"
        sentence = f"{chose}: there are gaps between {which}."
    elif reason == "few":
        sentence = f"{chose}, as the simplest method: there is nothing to compare."
    elif survey.groups.any():
        sentence = f"{chose}: no gap parts them all the way, but its methods agree on them most."
    else:
        agreed = "the split that its methods agree on most"
        found = "no gaps" if findings.reason == "few rows" else "no natural groups"
        sentence = f"Auto found {found}, so it chose {agreed}: {name} with {clusters}."
    others = []
    for each in picked.others:
        title = f"{capitalised(each.algorithm.variant.removeprefix('a '))}, {counted(each.k, 'cluster')}"
        others.append(RunnerUp(title, each.k, change_to(each.algorithm, prepared.recipe)))
    return AutoChoice(reason, sentence, change_to(picked.algorithm, prepared.recipe), others)
