"""Does the result survive other choices? Changes one at a time, and sees which clusters come back."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from operator import attrgetter
from typing import Any, NamedTuple

import numpy as np

from covey.algorithms.base import Model
from covey.algorithms.hierarchy.build import suits
from covey.algorithms.hierarchy.linkages import LINKAGES
from covey.algorithms.kmeans.algorithm import MANY_CLUSTERS
from covey.algorithms.registry import ALGORITHMS
from covey.arrays import Floats, Ints
from covey.assess.sample import COMPARED_ROWS, MOST_CLUSTERS, Subset, centres, draw_sample
from covey.assess.scores.agreement import agreement, jaccard_matrix, merged_alike
from covey.assess.stability.bootstrap import STABLE
from covey.assess.wording import cluster_name
from covey.errors import CoveyError
from covey.labels import NOISE
from covey.metrics.registry import METRICS
from covey.prepare.numerics import mean_and_sd
from covey.prepare.prepare import Prepared, prepare_again
from covey.prepare.recipe.defaults import with_distance, with_parameters
from covey.prepare.recipe.recipe import Recipe
from covey.reprs import Brief
from covey.wording import capitalised, counted, shortened
from covey.work import Progress, Work, as_part

STAGE = "Trying other settings"
_LEFT_OUT, _MOST_COLUMNS = 10, 50
_SCALES = {"z": "Z-scores", "none": "No scaling", "range": "Range scaling", "robust": "Robust scaling"}
_SCALES |= {"rank": "Ranks"}
_LINKAGES = ("ward", "average", "complete", "single")
_METRICS = ("euclidean", "manhattan", "pearson", "cosine")
# A row's shape means little in fewer columns.
_SHAPE_COLUMNS = 4

Change = dict[str, Any]


class Alternative(NamedTuple):
    """Another choice that a user could have made: one change to the Recipe."""

    family: str
    title: str
    change: Change
    """The Recipe's fields to set, with None for one to clear."""


@dataclass(frozen=True)
class Setting(Brief):
    family: str
    title: str
    change: Change
    agreement: float
    """The adjusted Rand index against the present clusters."""
    recovered: Floats
    """Each present cluster's Jaccard with the most similar one."""
    labels: Ints
    """For each of `Settings.own`: the present cluster that its new one stands for, from k up for a
    cluster that stands for none, or -1 if the row is left out."""


@dataclass(frozen=True)
class Settings(Brief):
    own: Ints
    """The present cluster of each row tried, in an order that keeps rows of like fate together."""
    tried: list[Setting]
    survived: list[int]
    """In how many settings each present cluster came back."""
    whole: int
    """In how many they all did."""
    sentences: list[str]
    notes: list[str]
    done: bool = False

    def worded(self, names: Sequence[str] = ()) -> "Settings":
        """With the clusters called by the user's names."""
        return replace(self, sentences=_sentences(self, names)) if self.done and self.tried else self


def try_settings(prepared: Prepared, model: Model) -> Work[Settings]:
    """Each setting that is done is reported as a partial answer."""
    labels, k, unmerged = model.labels, model.k, model.unmerged
    if k < 2 or unmerged.k > MOST_CLUSTERS:
        nothing = f"Other settings can be compared for 2 to {MOST_CLUSTERS} clusters."
        return Settings(labels[:0], [], [], 0, [nothing], [], done=True)
    sample = draw_sample(prepared, COMPARED_ROWS, labels)
    own = labels[sample.points]
    changes = alternatives(prepared)
    tried: list[Setting] = []
    for index, (family, title, change) in enumerate(changes):
        done, change = index / len(changes), change | {"k": unmerged.k, "height": None}
        try:
            rows, found = yield from as_part(_rerun(sample, change, unmerged), STAGE, done, done)
        except CoveyError:
            continue  # The setting does not suit this table: too few distinct rows, say.
        found = merged_alike(found, unmerged.labels[sample.points[rows]], own[rows])
        similarity = jaccard_matrix(own[rows], found, k)
        drawn = np.full(len(own), NOISE, np.int64)
        drawn[rows] = np.append(_paired(similarity), NOISE)[found]
        alike = agreement(own[rows], found)
        tried.append(Setting(family, title, change, alike, similarity.max(axis=1), drawn))
        yield Progress(STAGE, done, _summarised(sample, own, tried, k))
    return replace(_summarised(sample, own, tried, k), done=True).worded()


def _rerun(sample: Subset, change: Change, model: Model) -> Work[tuple[Ints, Ints]]:
    """The rows that the setting keeps, and their clusters."""
    rows, again = yield from _changed(sample, change)
    algorithm, data, k = again.prepared.recipe.method, again.dataset, model.k
    if k > MANY_CLUSTERS:  # A quick fit would lose some by chance, so it may start from the present ones.
        present = model.labels[sample.points[rows]]
        start = Model(algorithm=algorithm, labels=present, centres=centres(data.matrix, present, k))
        found = (yield from algorithm.refit(data, 0, start)).labels
    else:
        found = (yield from algorithm.fit(data)).labels
    return rows, found


def _changed(sample: Subset, change: Change) -> Work[tuple[Ints, Subset]]:
    """Which of the sample's rows the setting keeps, and those as it prepares them."""
    prepared = sample.prepared
    recipe = with_parameters(with_distance(prepared.table, prepared.recipe.changed(change)))[0]
    if not prepared.features or _has_same_matrix(sample, recipe):
        return np.arange(len(sample), dtype=np.int64), Subset(replace(prepared, recipe=recipe), sample.points)
    other = yield from prepare_again(prepared, sample.points, recipe)
    return other.rows, Subset(other, np.arange(len(other.rows), dtype=np.int64))


def _has_same_matrix(sample: Subset, recipe: Recipe) -> bool:
    """As it mostly has if only the method or the distance differs. A flat row has no angle, and would go."""
    preparation = attrgetter(
        "columns", "scale", "log", "row_z", "blanks", "distance.mixed", "distance.binary"
    )
    if preparation(recipe) != preparation(sample.prepared.recipe):
        return False
    rows = sample.dataset.matrix
    return not recipe.distance.angular or bool((mean_and_sd(rows)[1] > 0).all())


def _paired(similarity: Floats) -> Ints:
    """A number for each new cluster: the present one's that it is most like, one to one, or a fresh one."""
    k, count = similarity.shape
    numbers, similarity = np.arange(k, k + count, dtype=np.int64), similarity.copy()
    while similarity.max() > 0:
        present, new = divmod(int(similarity.argmax()), count)
        numbers[new], similarity[present], similarity[:, new] = present, 0, 0
    return numbers


def _summarised(sample: Subset, own: Ints, tried: list[Setting], k: int) -> Settings:
    fates = [setting.labels for setting in sorted(tried, key=lambda setting: setting.agreement)]
    strays = sum(((fate != own) * 1 for fate in fates), np.zeros(len(own), np.int64))
    order = np.lexsort((*fates, strays, own))
    survived = sum(((setting.recovered >= STABLE) * 1 for setting in tried), np.zeros(k, np.int64))
    whole = sum(bool((setting.recovered >= STABLE).all()) for setting in tried)
    ordered = [replace(setting, labels=setting.labels[order]) for setting in tried]
    return Settings(own[order], ordered, survived.tolist(), whole, [], sample.note("Each setting"))


def _sentences(settings: Settings, names: Sequence[str]) -> list[str]:
    count, times, whole = len(settings.tried), settings.survived, settings.whole
    share = "all" if whole == count else f"{whole or 'none'} of the"
    sentences = [f"The same clusters come back under {share} {counted(count, 'other setting')}."]
    if max(times) > min(times):
        best, worst = (cluster_name(names, times.index(end)) for end in (max(times), min(times)))
        least = min(times) or "none"
        sentences.append(f"Taken one by one, {best} comes back under {max(times)} and {worst} under {least}.")
    return sentences


def alternatives(prepared: Prepared) -> list[Alternative]:
    return [*_scalings(prepared), *_methods(prepared), *_distances(prepared), *_columns(prepared)]


def _scalings(prepared: Prepared) -> list[Alternative]:
    recipe, numeric = prepared.recipe, [feature for feature in prepared.features if feature.numeric]
    if not numeric or recipe.distance.weighted:
        return []
    scales = [scale for scale in _SCALES if scale != recipe.scale and len(numeric) > 1]
    is_logged = any(feature.log for feature in numeric)
    return [
        *(Alternative("Scaling", _SCALES[scale], {"scale": scale}) for scale in scales),
        Alternative("Scaling", "No logs" if is_logged else "Logs", {"log": not is_logged}),
    ]


def _methods(prepared: Prepared) -> list[Alternative]:
    recipe, metric, found = prepared.recipe, prepared.recipe.distance, []
    for name, algorithm in ALGORITHMS.items():
        change, title = _switch(recipe, name), capitalised(algorithm.title)
        if "linkage" in algorithm.parameters():
            others = (LINKAGES[each] for each in _LINKAGES if each != recipe.linkage)
            linkages = [linkage for linkage in others if suits(linkage, metric)]
            found += [Alternative("Method", each.title, change | {"linkage": each.name}) for each in linkages]
        elif name == recipe.algorithm or len(prepared.features) > algorithm.tried_columns:
            continue
        elif metric.name in algorithm.metrics or metric.sum_of_squares:
            found.append(Alternative("Method", title, change))
        elif metric.centred:  # Z-scores by row have the same geometry as a correlation.
            found.append(Alternative("Method", f"{title}, rows z-scored", change | {"row_z": True}))
    return found


def _distances(prepared: Prepared) -> list[Alternative]:
    recipe, width = prepared.recipe, len(prepared.features)
    if width < 2 or not all(feature.numeric for feature in prepared.features):
        return []
    found = []
    for name in _METRICS:
        metric, change = METRICS[name], {"metric": name, "scale": recipe.scale}
        if metric is recipe.distance or (metric.angular and (width < _SHAPE_COLUMNS or recipe.row_z)):
            continue
        title = name.capitalize()
        suits_linkage = not recipe.linkage or suits(LINKAGES[recipe.linkage], metric)
        if name not in recipe.method.metrics or not suits_linkage:
            # Complete linkage is the nearest to k-means and Ward that takes any distance.
            title += ", complete linkage"
            change = _switch(recipe, "tree") | change | {"linkage": "complete"}
        found.append(Alternative("Distance", title, change))
    return found


def _columns(prepared: Prepared) -> list[Alternative]:
    names = list(dict.fromkeys(feature.column for feature in prepared.features))
    # After reshaping, a Recipe's columns could be either table's, so they cannot just be replaced.
    if not 1 < len(names) <= _MOST_COLUMNS or not prepared.shaped.has_file_rows or prepared.shaped.derived:
        return []
    shares = {feature.name: feature.share for feature in prepared.receipt.features}
    weightiest = sorted(names, key=lambda name: -round(shares.get(name, 0), 9))[:_LEFT_OUT]
    return [
        Alternative("Columns", f"Without {shortened(name)}", {"columns": [n for n in names if n != name]})
        for name in names
        if name in weightiest
    ]


def _switch(recipe: Recipe, name: str) -> Change:
    """To another algorithm, under the same distance if it takes that."""
    algorithm = ALGORITHMS[name]
    change: Change = {"algorithm": name, **dict.fromkeys(recipe.unsuited_to(algorithm))}
    return change | {"metric": recipe.distance.name} if recipe.distance.name in algorithm.metrics else change
