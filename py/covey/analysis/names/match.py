"""Which cluster of a result is the one that an anchor remembers: by its rows, or else by its centre."""

import zlib
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from covey.analysis.cache import Cache
from covey.analysis.names.anchor import SAMPLED_ROWS, Anchor, Hashes
from covey.analysis.names.identity import row_hashes
from covey.analysis.result import Result
from covey.arrays import Floats, Ints
from covey.prepare.draft import gather
from covey.work import Work, finish

LEAST_JACCARD = 0.6
"""Hennig's least similarity for a cluster to count as found again. Two equal halves score 0.5."""
MOST_SHIFT = 1 / 3
"""Of the way to the nearest other centre. Merging with an equal neighbour moves a centre half of it."""
# A cluster whose share of the rows changed by more than this is another one with the same middle.
_MOST_GROWTH = 2.5
# In standard deviations. It stands for a lone cluster's distance from the next.
_MOST_SEPARATION = 3.0
_CENTRE_FEATURES = 8
_SAMPLED_POINTS = 2000


@dataclass(frozen=True, eq=False)
class ClusterIndex:
    """A result's clusters, ready to be anchored and matched."""

    result: Result
    hashes: Hashes
    """One a point, rising."""
    labels: Ints
    """In the order of `hashes`."""
    digest: int
    _known_centres: dict[tuple[int, ...], tuple[Floats, Floats]] = field(default_factory=dict)

    def anchor(self, cluster: int) -> Anchor:
        means, spreads = self._centres(self._telling_features)
        others = np.delete(_distances(means, means[cluster], spreads), cluster)
        keys = [self._feature_keys[line] for line in self._telling_features]
        return Anchor(
            size=self.result.sizes[cluster],
            points=len(self.labels),
            digest=self.digest,
            separation=float(others.min(initial=_MOST_SEPARATION)),
            centre=dict(zip(keys, means[cluster].tolist(), strict=True)),
            rows=self.hashes[self.labels == cluster][:SAMPLED_ROWS],
        )

    def match(self, anchors: Sequence[Anchor | None]) -> dict[int, int]:
        """For each cluster that matches well, the index of its anchor. Of equals, the earlier wins."""
        claims = [
            (*claim, place)
            for place, anchor in enumerate(anchors)
            if anchor and (claim := self._by_rows(anchor) or self._by_centre(anchor))
        ]
        return {cluster: place for _, cluster, place in sorted(claims, key=lambda c: (c[0], -c[2]))}

    def _by_rows(self, anchor: Anchor) -> tuple[float, int] | None:
        """The best Jaccard similarity and its cluster, leaving aside rows that have gone or been added."""
        places = np.searchsorted(self.hashes, anchor.rows).clip(max=len(self.hashes) - 1)
        found = self.labels[places[self.hashes[places] == anchor.rows]]
        sizes, weight = np.array(self.result.sizes), anchor.size / len(anchor.rows)
        shared = np.bincount(found[found >= 0].astype(np.intp), minlength=len(sizes)) * weight
        older = np.maximum(shared, sizes * min(1, anchor.points / len(self.labels)))
        jaccards = shared / (len(found) * weight + older - shared)
        best = int(jaccards.argmax())
        return (float(jaccards[best]), best) if jaccards[best] >= LEAST_JACCARD else None

    def _by_centre(self, anchor: Anchor) -> tuple[float, int] | None:
        """A score below any by rows, and the cluster. In an unchanged table, the rows have the last word."""
        line_of = {key: line for line, key in enumerate(self._feature_keys)}
        centre = {line_of[key]: mean for key, mean in anchor.centre.items() if key in line_of}
        if anchor.digest == self.digest or 2 * len(centre) <= len(anchor.centre):
            return None
        means, spreads = self._centres(tuple(centre))
        distances = _distances(means, np.array(list(centre.values())), spreads)
        best = int(distances.argmin())
        runner_up = np.delete(distances, best).min(initial=np.inf)
        growth = self.result.sizes[best] / len(self.labels) / (anchor.size / anchor.points)
        is_near = distances[best] < MOST_SHIFT * min(anchor.separation, distances[best] + runner_up)
        return (-float(distances[best]), best) if is_near and max(growth, 1 / growth) < _MOST_GROWTH else None

    @cached_property
    def _feature_keys(self) -> list[int]:
        features = self.result.prepared.features
        return [zlib.crc32(feature.name.encode(errors="replace")) & 0xFFFF for feature in features]

    @cached_property
    def _telling_features(self) -> tuple[int, ...]:
        """Those with the largest sum of squares between the clusters."""
        prepared, labels = self.result.prepared, self.result.labels
        if not prepared.features:
            return ()
        step = 1 + len(labels) // _SAMPLED_POINTS
        order = step * np.argsort(labels[::step], kind="stable")
        values = np.nan_to_num(prepared.matrix[order])
        _, starts, counts = np.unique(labels[order], return_index=True, return_counts=True)
        between = (np.add.reduceat(values - values.mean(axis=0), starts) ** 2 / counts[:, None]).sum(axis=0)
        ranked = np.argsort(-between, kind="stable").tolist()
        return tuple([line for line in ranked if not prepared.features[line].coded][:_CENTRE_FEATURES])

    def _centres(self, lines: tuple[int, ...]) -> tuple[Floats, Floats]:
        """Each cluster's means of these features in the table's units, and each feature's SD."""
        if lines not in self._known_centres:
            prepared, count = self.result.prepared, len(self.result.sizes)
            means, spreads = np.zeros((count, len(lines))), np.ones(len(lines))
            gathered = finish(gather(prepared.table, [prepared.features[line] for line in lines]))
            for place, values in enumerate(gathered[:, prepared.rows]):
                known = ~np.isnan(values) & (self.result.labels >= 0)
                if known.any():
                    values, labels = values[known], self.result.labels[known].astype(np.intp)
                    # Winsorised, so that one wild new value moves neither a centre nor the scale.
                    sample = values[:: 1 + len(values) // _SAMPLED_POINTS]
                    values = values.clip(*np.quantile(sample, [0.02, 0.98], method="nearest"))
                    counts = np.bincount(labels, minlength=count).clip(1)
                    means[:, place] = np.bincount(labels, values, count) / counts
                    spreads[place] = values.std() or 1.0
            self._known_centres[lines] = means, spreads
        return self._known_centres[lines]


def index_clusters(result: Result, cache: Cache) -> Work[ClusterIndex]:
    prepared = result.prepared
    # The roles as read identify a row, since they stay the same whatever the user ticks.
    has_same_rows = prepared.shaped.has_file_rows and result.table.row_count == prepared.table.row_count
    table = result.table if has_same_rows else prepared.table

    def build() -> Work[ClusterIndex]:
        hashes, digest = yield from cache.get("row hashes", table, table.row_count, lambda: row_hashes(table))
        order = np.argsort(hashes[prepared.rows])
        return ClusterIndex(result, hashes[prepared.rows][order], result.labels[order], digest)

    return (yield from cache.get("cluster index", result, prepared.matrix.size, build))


def follow_names(names: Sequence[str], before: Result, after: Result) -> Work[list[str]]:
    """The names of the clusters of `before`, each on the cluster of `after` that matches its own."""
    if not any(names):
        return []
    old, new = (yield from index_clusters(before, Cache())), (yield from index_clusters(after, Cache()))
    anchors = [
        old.anchor(cluster) if name else None for cluster, name in enumerate(names[: len(before.sizes)])
    ]
    matched = new.match(anchors)
    return [names[matched[c]] if c in matched else "" for c in range(max(matched, default=-1) + 1)]


def _distances(means: Floats, centre: Floats, spreads: Floats) -> Floats:
    """Root mean square differences, in standard deviations."""
    distances: Floats = np.sqrt((((means - centre) / spreads) ** 2).sum(axis=1) / max(1, len(spreads)))
    return distances
