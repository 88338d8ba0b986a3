"""What is each cluster? The columns that set it apart, in the table's own units.

There are no p-values here: clusters differ in the columns that they were made from by construction.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from covey.arrays import Floats, Ints
from covey.assess.describe.markers import Marker, find_markers
from covey.assess.describe.measures import (
    MOST_LEVELS,
    STAGE,
    Measure,
    SortedRows,
    compares_patterns,
    measure_columns,
    over_time,
)
from covey.assess.describe.names import NOTABLE, suggest_names
from covey.assess.describe.phrases import trait_words
from covey.assess.describe.topics import Topic, find_topics
from covey.labels import cluster_count
from covey.prepare.draft import row_names
from covey.prepare.prepare import Prepared
from covey.reprs import Brief
from covey.work import Progress, Work

_TRAITS, _OTHER_TRAITS = 4, 2


@dataclass(frozen=True)
class Trait:
    own: str
    overall: str
    effect: float
    """The difference from the overall mean, in standard deviations."""
    is_feature: bool

    @property
    def text(self) -> str:
        return f"{self.own}, against {self.overall} overall"


@dataclass(frozen=True)
class Profile:
    size: int
    suggested_name: str
    """Empty if nothing tells the cluster from the others."""
    traits: list[Trait]
    """The features first, then the columns that were not clustered on."""
    typical: list[str]
    markers: list[Marker]
    topic: Topic | None = None


@dataclass(frozen=True)
class Profiles(Brief):
    clusters: list[Profile]
    """The largest `MOST_DESCRIBED`."""
    notes: list[str]


def describe(prepared: Prepared, labels: Ints, typical: Sequence[Ints] = ()) -> Work[Profiles]:
    """Say what sets each cluster apart.

    Parameters
    ----------
    prepared : Prepared
    labels : ndarray
        Each point's cluster.
    typical : list of ndarray, optional
        Each cluster's most central points.
    """
    groups = SortedRows.of(prepared, labels)
    k = len(groups.sizes)
    if not k:
        return Profiles([], [])
    measures = yield from measure_columns(prepared, groups, by_row=compares_patterns(prepared))
    markers = yield from find_markers(prepared, labels, k)
    typical = () if prepared.texts else typical  # A topic has its typical texts.
    central = [row_names(prepared.table, prepared.rows[typical[c]]) if typical else [] for c in range(k)]
    names = suggest_names(prepared, measures, groups, markers, central)
    # A pattern has no level, so its traits are single times.
    if not compares_patterns(prepared):
        measures = over_time(measures, prepared.shaped.variables)
    effects = np.array([measure.effects for measure in measures]).reshape(-1, k)
    # That a cluster lacks a level says less than which level it has.
    is_level = np.array([measure.level is not None for measure in measures], bool)
    weights = np.where(is_level[:, None], np.maximum(effects, 0), abs(effects))
    features = np.array([measure.is_feature for measure in measures], bool)
    topics, clusters = (yield from find_topics(prepared, labels)), []
    for cluster, name in enumerate(names):
        yield Progress(STAGE, 1)
        chosen = [
            *_strongest(measures, weights[:, cluster] * features, _TRAITS),
            *_strongest(measures, weights[:, cluster] * ~features, _OTHER_TRAITS),
        ]
        traits = [Trait(*trait_words(m, cluster), float(m.effects[cluster]), m.is_feature) for m in chosen]
        size = int(groups.sizes[cluster])
        examples = list(dict.fromkeys(central[cluster]))
        topic = topics[cluster] if topics else None
        clusters.append(
            Profile(size, topic.name if topic else name, traits, examples, markers[cluster], topic)
        )
    notes = [f"Only the {k} largest clusters are described."] if k < cluster_count(labels) else []
    return Profiles(clusters, notes)


def _strongest(measures: list[Measure], weights: Floats, most: int) -> list[Measure]:
    """No more than one a column, and none that repeats another, as "No internet" does in each service."""
    best: dict[str, Measure] = {}
    for index in np.argsort(-weights.round(9), kind="stable")[: most * MOST_LEVELS]:
        means = measures[index].means
        is_repeat = measures[index].is_share and any(np.array_equal(means, m.means) for m in best.values())
        if weights[index] >= NOTABLE and len(best) < most and not is_repeat:
            best.setdefault(measures[index].column, measures[index])
    return list(best.values())
