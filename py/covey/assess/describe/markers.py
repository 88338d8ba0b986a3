"""For a table of counts, the genes (or taxa, or proteins) that mark each cluster.

They are ranked by effect size. A test would be invalid, since the clusters were made from the same counts.
"""

from dataclasses import dataclass

import numpy as np

from covey.arrays import Floats, Ints
from covey.assess.describe.measures import STAGE
from covey.prepare.draft import gather, row_names
from covey.prepare.numerics import mean_and_sd
from covey.prepare.prepare import Prepared
from covey.work import Progress, Work, in_parts

MOST_MARKERS = 10


@dataclass(frozen=True)
class Marker:
    name: str
    score: float
    """In a cluster of samples, Cohen's d against the others. In one of genes, Pearson's r with its mean."""


def find_markers(prepared: Prepared, labels: Ints, k: int) -> Work[list[list[Marker]]]:
    """For each of the first `k` clusters, the best first. Empty unless the table was read as counts."""
    if prepared.recipe.kind != "counts":
        return [[] for _ in range(k)]
    find = _of_samples if clusters_samples(prepared) else _of_genes
    return (yield from find(prepared, labels, k))


def clusters_samples(prepared: Prepared) -> bool:
    """Whether the rows of a table of counts are samples, and not the things that were counted."""
    if prepared.recipe.depth == "none":  # There are nearly always fewer samples than things.
        return len(prepared.rows) < len(prepared.features)
    return prepared.shaped.has_file_rows == (prepared.recipe.depth == "rows")


def _of_samples(prepared: Prepared, labels: Ints, k: int) -> Work[list[list[Marker]]]:
    """The genes that are highest in a cluster, of those that are higher there than in any other."""
    genes = np.flatnonzero([feature.numeric for feature in prepared.features])
    effects = np.zeros((len(genes), k))

    def compare(part: slice) -> None:
        block = prepared.matrix[:, genes[part]].T
        # As in SAM, a floor under the spread keeps a gene with a tiny steady difference from the top.
        floor = np.median(mean_and_sd(block)[1])
        means = np.empty((len(block), k))
        for cluster in range(k):
            inside = labels == cluster
            (means[:, cluster], sd), (rest, rest_sd) = (mean_and_sd(block[:, r]) for r in (inside, ~inside))
            effects[part, cluster] = (means[:, cluster] - rest) / np.sqrt((sd**2 + rest_sd**2 + floor**2) / 2)
        effects[part] *= means == means.max(axis=1, keepdims=True)

    if k > 1:
        yield from in_parts(len(genes), len(labels) * k, compare, STAGE)
    return [
        [Marker(prepared.features[genes[line]].column, float(scores[line])) for line in _best(scores)]
        for scores in np.nan_to_num(effects).T
    ]


def _of_genes(prepared: Prepared, labels: Ints, k: int) -> Work[list[list[Marker]]]:
    """The genes that follow the cluster's mean pattern most closely and, among those, most strongly."""
    features = [feature for feature in prepared.features if feature.numeric]
    lines = np.flatnonzero([feature.numeric for feature in prepared.features])
    counts = (yield from gather(prepared.table, features))[:, prepared.rows]
    markers = []
    for cluster in range(k):
        yield Progress(STAGE, 1)
        members = np.flatnonzero(labels == cluster)
        patterns = _z_scores(prepared.matrix[members][:, lines])
        correlations = (patterns * _z_scores(patterns.mean(axis=0, keepdims=True))).mean(axis=1)
        # With few samples, a gene with a handful of reads can match any pattern by chance.
        amplitudes = mean_and_sd(np.arcsinh(counts[:, members].T / 10))[1]
        best = _best(np.maximum(correlations, 0) ** 4 * amplitudes)
        names = row_names(prepared.table, prepared.rows[members[best]])
        markers.append(list(map(Marker, names, correlations[best].tolist())))
    return markers


def _z_scores(rows: Floats) -> Floats:
    mean, sd = mean_and_sd(rows)
    return np.asarray(np.nan_to_num((rows - mean[:, None]) / np.where(sd > 0, sd, 1)[:, None]))


def _best(scores: Floats) -> Ints:
    best = np.argsort(-scores.round(9), kind="stable")[:MOST_MARKERS]
    return np.asarray(best[scores[best] > 0], np.int64)
