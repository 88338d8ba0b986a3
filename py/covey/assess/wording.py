"""The verdict in words: a headline, up to three sentences that say only what was measured, and what to do."""

from collections.abc import Sequence
from dataclasses import dataclass

from covey.algorithms.base import Candidate
from covey.assess.judge.findings import Findings, Standing
from covey.assess.judge.rule import change_to
from covey.assess.sample import MOST_CLUSTERS
from covey.assess.separation.gaps import Finding
from covey.assess.stability.bootstrap import HIGHLY_STABLE, STABLE, TRUSTED
from covey.prepare.recipe.recipe import Recipe, RecipeValues
from covey.wording import capitalised, counted, listed, quoted, shortened

_MOST_NAMED = 6
# More names than this make a sentence hard to follow, so the clusters then go by their numbers.
_MOST_QUOTED = 3
_RETRIED = "in random samples of the data"

GAP_WORDING: dict[Finding, str] = {"gap": "A gap", "none": "No gap found", "scant": "Too few rows to tell"}
_STANDINGS: dict[Standing, tuple[str, str]] = {
    "distinct": ("is a distinct group", "are distinct groups"),
    "several": ("holds several groups", "hold several groups each"),
    "cuts": ("cuts through groups: a gap runs through it", "cut through groups: a gap runs through each"),
    "small": ("is too small to test for a gap", "are too small to test for a gap"),
}


@dataclass(frozen=True)
class Remedy:
    label: str
    change: RecipeValues
    """`recipe.changed(change)` adopts it."""


def cluster_name(names: Sequence[str], cluster: int) -> str:
    return shortened(names[cluster]) if cluster < len(names) and names[cluster] else f"Cluster {cluster + 1}"


def remedies(findings: Findings, better: Candidate | None, recipe: Recipe) -> list[Remedy]:
    if better:
        cleared = dict.fromkeys(name for name in better.algorithm.parameters() if name != "seed")
        label = f"Use {better.algorithm.variant} with {counted(better.k, 'cluster')}"
        return [Remedy(label, {**cleared, **change_to(better.algorithm, recipe)})]
    if findings.reason == "category" and findings.column:
        return [Remedy(f"Leave {quoted(findings.column)} out", {"roles": {findings.column: "describe"}})]
    return []


class Wording:
    """`names` has "" for a cluster that goes by its number. `noun` is what one point is."""

    def __init__(
        self, findings: Findings, stability: Sequence[float | None], names: Sequence[str], noun: str
    ) -> None:
        self._noun = noun
        self._findings, self._stability, self._names = findings, stability, names
        self._all = range(len(findings.standings))

    def headline(self) -> str:
        findings, lowest = self._findings, self._lowest(self._all)
        if findings.reason == "groups":
            count = len(findings.gaps.groups)
            is_whole = len(findings.clusters("distinct")) == len(self._all)
            return f"{count} distinct groups" if is_whole else f"At least {count} distinct groups"
        if findings.reason in ("cloud", "few rows") and lowest >= 0 and self._is_split():
            if lowest < TRUSTED:
                return "A split not to rely on"
            segments = f"{len(self._all)} {'repeatable' if lowest >= STABLE else 'rough'} segments"
            return f"{segments}, not separate groups" if findings.reason == "cloud" else segments
        return {
            "missed": "Better clusters exist",
            "category": "Only repeats a column",
            "cloud": "No gap found",
            "one cluster": "No gap found",
        }.get(findings.reason, "Cannot tell")

    def sentences(self) -> list[str]:
        findings, k = self._findings, len(self._all)
        column = quoted(findings.column or "")
        match findings.reason:
            case "groups":
                said = self._of_groups()
            case "missed":
                said = [*self._of("several", "cuts"), *self._of("distinct")]
                said += ["Clusters that follow the gaps would describe the table better."]
            case "category":
                said = [
                    f"These clusters just repeat the values of {column}.",
                    "Leave that column out to see whether the rest of the table has groups.",
                ]
            case "cloud":
                said = ["These clusters blend into one another, with no gap between them."]
                said += [f"They differ almost only in {column}."] if findings.column else []
                said += [*self._of_use(), *self._of_inner_gaps(), *self._of("small")]
            case "few rows":
                whether = f"these {k} clusters are" if k > 1 else "they hold"
                count = counted(findings.rows, self._noun)
                said = [f"{count} are too few to tell whether {whether} separate groups."]
                said += self._of_use()
            case "one cluster":
                said = [f"All the {self._noun}s are in one cluster, and no gap was found in it."]
            case "untested":
                many = f"There are too many clusters to check. Ask for {MOST_CLUSTERS} or fewer."
                said = [many if k else f"Every {self._noun} is unusual, so there is no cluster to check."]
        return said[:3]

    def _of_groups(self) -> list[str]:
        findings = self._findings
        joined = [group for group in findings.gaps.groups if len(group) > 1]
        if len(findings.clusters("distinct")) == len(self._all):
            return [
                "Each cluster is a distinct group, with a gap between it and the others.",
                *self._of_stability(),
            ]
        said = self._of("distinct", "several")
        if len(joined) > 1:
            is_short = len(joined) <= 3 and max(map(len, joined)) <= _MOST_NAMED
            sets = f" ({'; '.join(map(self._list, joined))})" if is_short else ""
            which = "The other clusters" if said else "The clusters"
            said.append(
                f"{which} form {len(joined)} groups{sets}, and no gap was found that splits those further."
            )
        elif joined:
            said.append(self._of_split(joined[0]))
        stability = self._of_stability(joined[0] if len(joined) == 1 else ())
        return [*said, *stability, *self._of("small")]

    def _of_inner_gaps(self) -> list[str]:
        """Beside a finding of no gap between clusters, it must be plain that this is another kind."""
        clusters = self._findings.clusters("several", "cuts")
        return [f"There is a gap inside {self._list(clusters)}, though."] if clusters else []

    def _of(self, *standings: Standing) -> list[str]:
        found = [(self._findings.clusters(standing), _STANDINGS[standing]) for standing in standings]
        return [
            f"{self._subject(clusters)} {verb[len(clusters) > 1]}." for clusters, verb in found if clusters
        ]

    def _is_split(self) -> bool:
        """Clusters of a row or two come back in every resample, which says nothing."""
        return len(self._all) - len(self._findings.clusters("small")) > 1

    def _of_use(self) -> list[str]:
        """What a split with no gaps is good for."""
        if not self._is_split() or self._lowest(self._all) < 0:
            return []
        if self._lowest(self._all) >= STABLE:
            return [f"The same split comes back {_RETRIED}, so they are fit to use as segments."]
        return [*self._of_stability(), "Fewer clusters, or other columns, may split more firmly."]

    def _of_stability(self, said: Sequence[int] = ()) -> list[str]:
        """On the clusters that have not been `said` to be stable or not already."""
        known = [c for c, value in enumerate(self._stability) if value is not None and c not in said]
        for limit, one, many in (
            (TRUSTED, "is not to be trusted: it often falls", "are not to be trusted: they often fall"),
            (
                STABLE,
                "is only partly stable: it sometimes falls",
                "are only partly stable: they sometimes fall",
            ),
        ):
            if weak := [cluster for cluster in known if self._lowest([cluster]) < limit]:
                return [f"{self._subject(weak)} {many if weak[1:] else one} apart {_RETRIED}."]
        if said or not known:
            return []
        how = "highly stable" if self._lowest(known) >= HIGHLY_STABLE else "stable"
        return [f"The clusters are {how}: they come back {_RETRIED}."]

    def _of_split(self, group: list[int]) -> str:
        inside = {
            pair.finding for pair in self._findings.gaps.pairs if {pair.first, pair.second} <= set(group)
        }
        subject, lowest, gap = self._subject(group), self._lowest(group), "no gap was found between them"
        if "none" not in inside:
            gap = "they have too few rows for every gap between them to show"
        elif "gap" in inside:
            gap = "they are not all separated by gaps"
        if lowest >= STABLE:
            return f"{subject} are a repeatable split, but {gap}."
        if lowest < 0:
            return f"{subject} are neighbours, and {gap}."
        return f"{subject} are a split that shifts {_RETRIED}, and {gap}."

    def _lowest(self, clusters: Sequence[int]) -> float:
        """The lowest stability as it is shown, to two places. -1 if any is not known yet."""
        values = (self._stability[cluster] for cluster in clusters)
        return min((-1 if value is None else round(value, 2) for value in values), default=-1)

    def _subject(self, clusters: Sequence[int]) -> str:
        is_all = len(clusters) == len(self._all) > 2
        return f"All {len(clusters)} clusters" if is_all else capitalised(self._list(clusters))

    def _list(self, clusters: Sequence[int]) -> str:
        if len(clusters) > _MOST_NAMED:
            return f"{len(clusters)} of the {len(self._all)} clusters"
        named = {c: quoted(self._names[c]) for c in clusters if c < len(self._names) and self._names[c]}
        if named and len(clusters) <= _MOST_QUOTED:
            return listed([named.get(c, f"cluster {c + 1}") for c in clusters], most=_MOST_NAMED)
        numbers = listed([cluster + 1 for cluster in clusters], most=_MOST_NAMED)
        return f"clusters {numbers}" if clusters[1:] else f"cluster {numbers}"
