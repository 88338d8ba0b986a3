"""The clusters' names, from one result to the next."""

from contextlib import suppress
from dataclasses import dataclass
from typing import NotRequired, TypedDict

from covey.analysis.names.anchor import Anchor
from covey.analysis.names.match import ClusterIndex, index_clusters
from covey.engine.engine import operation
from covey.engine.stages import Data, Subject, cached_result_for
from covey.errors import CoveyError
from covey.prepare.recipe.recipe import RecipeValues
from covey.work import Work


class NamedCluster(TypedDict):
    subject: Subject
    cluster: int


class SpareName(TypedDict):
    """A name that is on no cluster."""

    text: str
    anchor: str
    origin: NotRequired[NamedCluster]
    """Stands in for the anchor, if the result changed before that was made."""


@dataclass(frozen=True)
class Naming:
    names: list[str]
    """One a cluster, in order; "" for one that goes by its number."""
    anchors: list[str]
    """For each name: a short anchor of its present cluster, for links; a full stop; and a full anchor of
    the cluster that it was given to. That one is never renewed, or small steps would carry a name away."""
    spare_names: list[SpareName]


@operation
def place(
    data: Data, recipe: RecipeValues, names: list[str], anchors: list[str], spare_names: list[SpareName]
) -> Work[Naming]:
    """Anchors `names` where they are, and gives each spare name to the unnamed cluster that matches it."""
    index = yield from _index(data, recipe)
    count = len(index.result.sizes)
    known = dict(enumerate(anchors))
    placed = {cluster: (name, known.get(cluster, "")) for cluster, name in enumerate(names[:count]) if name}
    spares = [SpareName(text=name, anchor="") for name in names[count:] if name]
    for spare in spare_names:
        spares.append(SpareName(text=spare["text"], anchor=(yield from _anchor_of(spare))))

    matched = index.match([Anchor.from_text(spare["anchor"]) for spare in spares])
    taken = {cluster: place for cluster, place in matched.items() if cluster not in placed}
    placed |= {cluster: (spares[place]["text"], spares[place]["anchor"]) for cluster, place in taken.items()}

    length = max(placed, default=-1) + 1
    unused = [spare for place, spare in enumerate(spares) if place not in taken.values()]
    naming = Naming([""] * length, [""] * length, unused)
    for cluster, (name, anchor) in placed.items():
        present, original = index.anchor(cluster), _original(anchor)
        naming.names[cluster] = name
        naming.anchors[cluster] = f"{present.for_link().to_text()}.{original or present.to_text()}"
    return naming


def _index(data: Data, recipe: RecipeValues) -> Work[ClusterIndex]:
    return (yield from index_clusters(*(yield from cached_result_for(data, recipe))))


def _anchor_of(spare: SpareName) -> Work[str]:
    if origin := spare.get("origin"):
        with suppress(CoveyError):
            index = yield from _index(**origin["subject"])
            if origin["cluster"] < len(index.result.sizes):
                return index.anchor(origin["cluster"]).to_text()
    return _original(spare["anchor"])


def _original(anchor: str) -> str:
    return anchor.rpartition(".")[2]
