"""The one rule from evidence to a choice.

Each candidate is believed in proportion to a power of its score, and the one chosen has the greatest expected
adjusted Rand index under those beliefs: a Bayes estimate (Fritsch and Ickstadt, 2009). So a near tie between
scores goes to the clustering that lies between the rivals, and a small change in the table seldom tips it.
"""

from collections.abc import Sequence
from dataclasses import replace
from typing import cast

import numpy as np

from covey.algorithms.base import Algorithm, Candidate
from covey.algorithms.registry import ALGORITHMS
from covey.arrays import Floats
from covey.assess.judge.survey import SAME, Survey, candidates_of, has_few_columns
from covey.assess.scores.agreement import cross_table
from covey.kernels.arithmetic import multiply
from covey.labels import cluster_count, cluster_sizes
from covey.neighbours.borders import FEWEST_ROWS
from covey.prepare.recipe.recipe import Recipe, RecipeValues
from covey.work import Work

# A score a tenth lower is believed about a third as much. Runners-up are for when the scores mislead.
_SHARPNESS, _SHARPNESS_FOR_OTHERS = 10, 4
# A simpler method is taken if it is expected to do this nearly as well.
_AS_GOOD = 0.02
# Segments that an analyst can use: this many, and the largest at most so many times the smallest.
_SEGMENTS, _UNEVEN = range(3, 9), 5
# Methods agree less than this on noise in many columns.
_AGREED = 0.6
_RUNNERS_UP = 4


def choose(survey: Survey, options: Sequence[Candidate], rivals: Sequence[Candidate] = ()) -> Candidate:
    """The best of `options`, as judged by `rivals`, which by default are all the survey's candidates."""
    rivals = rivals or survey.candidates or options
    coarsest = min(each.k for each in options)
    options = [each for each in options if _is_warranted(survey, each)] or [
        each for each in options if each.k == coarsest
    ]
    beliefs = _beliefs(survey, rivals, _SHARPNESS)
    expected = multiply(np.array([survey.alike(each, rivals) for each in options]), beliefs[:, None])[:, 0]
    equals = np.flatnonzero(expected >= expected.max() - _AS_GOOD).tolist()
    return options[min(equals, key=lambda each: (_complexity(options[each]), -expected[each]))]


def runners_up(survey: Survey, options: Sequence[Candidate], chosen: Candidate) -> list[Candidate]:
    """Balanced segments, a finer level, a coarser one, and then any.

    Each is the one that adds most to the expected index of the best on offer, and is nested if it can be.
    """
    rivals, kept = survey.candidates or options, [chosen]
    # Fine levels are many and much alike, and would crowd out the coarse ones.
    beliefs = _beliefs(survey, rivals, _SHARPNESS_FOR_OTHERS) / np.sqrt([each.k for each in rivals])

    def gain(candidate: Candidate) -> float:
        covered = np.max([survey.alike(each, rivals) for each in kept], axis=0)
        added = (np.maximum(0, survey.alike(candidate, rivals) - covered) * beliefs).cumsum()[-1]
        shared = cross_table(survey.labels(chosen), survey.labels(candidate))
        nested = max(shared.max(axis=0).sum(), shared.max(axis=1).sum()) / shared.sum()
        return float(added * np.square(nested))

    kinds = [is_segments, lambda each: each.k > chosen.k, lambda each: each.k < chosen.k]
    options = [each for each in options if _is_warranted(survey, each) or each.k <= 2 * chosen.k]
    for is_wanted in [*kinds, *[None] * _RUNNERS_UP]:
        if len(kept) <= _RUNNERS_UP and not (is_wanted and any(map(is_wanted, kept))):
            fresh = [each for each in options if all(each.k != other.k for other in kept[1:])]
            fresh = [each for each in fresh if survey.alike(each, kept).max() < SAME]
            kept += sorted(filter(is_wanted, fresh), key=gain)[-1:]
    return sorted(kept[1:], key=lambda each: each.k)


def offered(survey: Survey, recipe: Recipe) -> list[Candidate]:
    """The survey's candidates that can be fitted to the whole table, as `recipe` prepares and measures it."""
    metric = None if recipe.distance.name == "euclidean" else recipe.metric
    unsuited_to = Recipe(blanks=recipe.blanks, metric=metric).unsuited_to
    return [each for each in survey.candidates if each.is_offered and not unsuited_to(type(each.algorithm))]


def options_of(survey: Survey, algorithm: Algorithm, k: int | None = None) -> Work[list[Candidate]]:
    """The candidates of one algorithm, with whatever settings it has. With `k`, just those of that many."""
    algorithm = replace(algorithm.with_k(2), k=None)
    own = [each for each in survey.candidates if each.algorithm.name == algorithm.name]
    found = [each for each in own if vars(each.algorithm).items() >= settings_of(algorithm).items()]
    if not found:
        found = yield from candidates_of(algorithm, survey.sample, [k] if k else survey.ks)
    found = [each for each in found if k in (None, each.k)]
    return found or (yield from algorithm.at_each_k(survey.sample, [k] if k else survey.ks))


def change_to(algorithm: Algorithm, recipe: Recipe) -> RecipeValues:
    """What pins `algorithm` in a Recipe that has the same distance as `recipe`."""
    metric = {"metric": recipe.distance.name} if algorithm.metrics else {}
    return cast(RecipeValues, {"algorithm": algorithm.name, **settings_of(algorithm), **metric})


def settings_of(algorithm: Algorithm) -> dict[str, object]:
    """The parameters that it has been given. The seed plays no part in the choice."""
    return {name: value for name, value in vars(algorithm).items() if value is not None and name != "seed"}


def _complexity(candidate: Candidate) -> float:
    """As the algorithms are listed, but the best-fitting model comes second."""
    return 0.5 if candidate.fits_best else list(ALGORITHMS).index(candidate.algorithm.name)


def _beliefs(survey: Survey, rivals: Sequence[Candidate], sharpness: int) -> Floats:
    scores = np.array([survey.score(each) for each in rivals]) + 1e-9
    # Multiplied out, since a platform's own powers round differently.
    powers = np.tile(scores / scores.max(), (sharpness, 1)).cumprod(axis=0)[-1]
    beliefs: Floats = powers / powers.cumsum()[-1]
    return beliefs


def _is_warranted(survey: Survey, candidate: Candidate) -> bool:
    """Tiny clusters, or more than each group has segments, need gaps or wide agreement behind them.

    In few columns agreement is not enough: methods also agree on the cells that ties make.
    """
    groups = cluster_count(survey.groups)
    if not has_few_columns(survey.sample) and survey.agreement(candidate) >= _AGREED:
        return True
    if cluster_sizes(candidate.labels).min() < FEWEST_ROWS:
        return candidate.k <= groups
    return candidate.k <= _SEGMENTS[-1] * groups


def is_segments(candidate: Candidate) -> bool:
    sizes = cluster_sizes(candidate.labels)
    return len(sizes) in _SEGMENTS and bool(sizes.max() <= _UNEVEN * sizes.min())
