"""The verdict in words: two or three sentences, each of which says only what was measured."""

from collections.abc import Sequence

from covey.assess.separation.gaps import Gaps
from covey.assess.separation.missed_gaps import Hint
from covey.assess.stability.bootstrap import HIGHLY_STABLE, STABLE, TRUSTED
from covey.wording import listed, quoted, quoted_list, shortened

_MOST_NAMED = 6


def cluster_name(names: Sequence[str], cluster: int) -> str:
    return shortened(names[cluster]) if cluster < len(names) and names[cluster] else f"Cluster {cluster + 1}"


class Wording:
    """`names` are the user's, one a cluster, with "" for one that goes by its number."""

    def __init__(self, names: Sequence[str], stability: Sequence[float | None]) -> None:
        self._names, self._stability = names, stability

    def of_groups(self, gaps: Gaps) -> list[str]:
        alone = [group[0] for group in gaps.groups if len(group) == 1]
        joined = [group for group in gaps.groups if len(group) > 1]
        if not joined:
            apart = f"Gaps part {self._list(alone)} from each other."
            if not gaps.small:
                apart = "Each cluster is a distinct group, parted from its neighbours by gaps."
            return [apart, *self.of_stability(), *self.of_small(gaps)]
        first = []
        if alone:
            first = [
                f"{self._subject(alone)} {'are distinct groups' if alone[1:] else 'is a distinct group'}."
            ]
        if len(joined) > 1:
            sets = f" ({'; '.join(map(self._list, joined))})"
            if len(joined) > 3 or max(map(len, joined)) > _MOST_NAMED:
                sets = ""
            form = f"The {'other ' * bool(alone)}clusters form {len(joined)} distinct groups{sets}"
            return [*first, f"{form}, and no gap was found that splits those further.", *self.of_stability()]
        (group,) = joined
        return [*first, self._of_split(gaps, group), *self.of_stability(said=group), *self.of_small(gaps)]

    def of_no_gap(self, gaps: Gaps) -> list[str]:
        first = "No gap was found between these clusters, so they may be slices of one continuous cloud."
        if not gaps.pairs:
            return [
                "No gap was found among the bulk of the rows.",
                *self.of_small(gaps),
                *self.of_stability(),
            ]
        if self._lowest(range(len(self._stability))) >= STABLE:
            second = ["The split is repeatable, but pure noise often splits repeatably too."]
            return [first, *second, *self.of_small(gaps)]
        return [first, *self.of_stability(), *self.of_small(gaps)]

    def of_hint(self, hint: Hint) -> list[str]:
        finding, advice = {
            "column": (
                f"{quoted(hint.column or '')} has two humps of its own",
                "Try that column alone, or another scaling.",
            ),
            "direction": (
                "the rows have two humps when seen from another side",
                "Try more clusters, or a tree with single linkage.",
            ),
            "shape": (
                "the rows seem to fall into separate pieces of another shape",
                "Try a tree with single linkage.",
            ),
            "inside": ("there is a gap inside a cluster", "Try more clusters, or another method."),
        }[hint.kind]
        one = len(self._stability) == 1
        first = "All the rows are in one cluster" if one else "No gap was found between these clusters"
        return [f"{first}, but {finding}.", advice, *self.of_stability()]

    def of_categories(self, gaps: Gaps) -> list[str]:
        columns = list(dict.fromkeys(pair.column for pair in gaps.pairs if pair.column))
        them = "that column" if len(columns) == 1 else "those columns"
        return [
            f"The only gaps found just repeat the categories of {quoted_list(columns)}.",
            f"Leave {them} out to see whether the rest of the table has groups.",
            *self.of_stability(),
        ]

    def of_small(self, gaps: Gaps) -> list[str]:
        verb = "are" if gaps.small[1:] else "is"
        return [f"{self._subject(gaps.small)} {verb} too small to test for a gap."] * bool(gaps.small)

    def of_stability(self, said: Sequence[int] = ()) -> list[str]:
        """On the clusters that have not been `said` to be stable or not already."""
        known = [c for c, value in enumerate(self._stability) if value is not None and c not in said]
        if not known or len(self._stability) == 1:
            return []
        for limit, one, many in (
            (TRUSTED, "is not to be trusted: it often falls", "are not to be trusted: they often fall"),
            (
                STABLE,
                "is only partly stable: it sometimes falls",
                "are only partly stable: they sometimes fall",
            ),
        ):
            if weak := [cluster for cluster in known if self._lowest([cluster]) < limit]:
                return [
                    f"{self._subject(weak)} {many if weak[1:] else one} apart when the rows are resampled."
                ]
        if said:
            return []
        how = "highly stable" if self._lowest(known) >= HIGHLY_STABLE else "stable"
        return [f"The clusters are {how}: they come back when the rows are resampled."]

    def _of_split(self, gaps: Gaps, group: list[int]) -> str:
        inside = [pair for pair in gaps.pairs if pair.first in group and pair.second in group]
        subject, lowest = self._subject(group), self._lowest(group)
        if all(pair.finding == "category" for pair in inside):
            columns = list(dict.fromkeys(str(pair.column) for pair in inside))
            return f"{subject} are set apart only by the categories of {quoted_list(columns)}."
        findings = {pair.finding for pair in inside}
        if "unknown" in findings:
            gap = "no empty space parts them, and a subtler gap cannot be tested here"
        elif findings <= {"scant", "gap"}:
            gap = "they have too few rows for every gap between them to show"
        elif findings & {"gap", "category"}:
            gap = "they are not all parted by gaps"
        else:
            gap = "no gap was found between them"
        if lowest >= STABLE:
            return f"{subject} are a repeatable split, but {gap}."
        if lowest < 0:
            return f"{subject} are neighbours, and {gap}."
        return f"{subject} are a split that shifts when the rows are resampled, and {gap}."

    def _lowest(self, clusters: Sequence[int]) -> float:
        """As it is shown, to two places. -1 if any is not known yet."""
        return min(
            -1 if value is None else round(value, 2) for value in map(self._stability.__getitem__, clusters)
        )

    def _subject(self, clusters: Sequence[int]) -> str:
        if len(clusters) == len(self._stability) > 2:
            return f"All {len(clusters)} clusters"
        text = self._list(clusters)
        return text[:1].upper() + text[1:]

    def _list(self, clusters: Sequence[int]) -> str:
        if len(clusters) > _MOST_NAMED:
            return f"{len(clusters)} of the {len(self._stability)} clusters"
        named = {
            c: f"“{shortened(self._names[c])}”" for c in clusters if c < len(self._names) and self._names[c]
        }
        parts = [named.get(c, f"{'cluster ' * bool(named)}{c + 1}") for c in clusters]
        text = listed(parts, most=_MOST_NAMED)
        return text if named else f"cluster{'s' * (len(clusters) > 1)} {text}"
