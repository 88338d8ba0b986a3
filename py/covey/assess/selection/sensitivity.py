"""Does the result survive other choices? Changes one at a time, and sees which clusters come back."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from operator import attrgetter

import numpy as np

from covey.algorithms.base import Model
from covey.algorithms.kmeans.algorithm import MANY_CLUSTERS
from covey.arrays import Floats, Ints
from covey.assess.sample import MOST_CLUSTERS, Subset, centres, draw_sample
from covey.assess.scores.agreement import agreement, jaccard_matrix, merged_alike
from covey.assess.selection.alternatives import Change, alternatives
from covey.assess.stability.bootstrap import STABLE
from covey.assess.wording import cluster_name
from covey.errors import CoveyError
from covey.labels import NOISE
from covey.prepare.numerics import mean_and_sd
from covey.prepare.prepare import Prepared, prepare_again
from covey.prepare.recipe.defaults import with_distance, with_parameters
from covey.prepare.recipe.recipe import Recipe
from covey.reprs import Brief
from covey.wording import counted
from covey.work import Progress, Work, as_part

STAGE = "Trying other settings"
_ROWS = 1000


@dataclass(frozen=True)
class Setting(Brief):
    family: str
    title: str
    change: Change
    """The Recipe's fields to set, with None for one to clear."""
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
    sample = draw_sample(prepared, _ROWS, labels)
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
        tried.append(
            Setting(family, title, change, agreement(own[rows], found), similarity.max(axis=1), drawn)
        )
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
