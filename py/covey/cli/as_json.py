"""What `--json` prints. A list of rows has one entry for each row of the table, in order."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from covey.analysis.added_columns import cluster_names
from covey.analysis.assign import Assignment
from covey.analysis.examine import Evidence
from covey.analysis.result import Result
from covey.assess.scores.external import Match
from covey.prepare.encoded import Encoded


def result_values(
    result: Result, names: Sequence[str], evidence: Evidence | None, match: Match | None
) -> dict[str, Any]:
    values = _rows(result, result.prepared, names)
    features = dict.fromkeys(f.name if f.part is None else f.column for f in result.prepared.features)
    values |= {"features": list(features), "recipe": result.recipe.to_values()}
    if result.topics:
        values["topics"] = list(map(vars, result.topics))
    values["read_as"] = result.read_as
    if auto := result.auto:
        runners_up = [{"title": each.title, "change": each.change} for each in auto.runners_up]
        values["auto"] = {"reason": auto.reason, "sentence": auto.sentence, "runners_up": runners_up}
    if result.linkage is not None:
        values["linkage"] = result.linkage.tolist()
    if result.centroids is not None:
        values |= {"centroids": _finite(result.centroids), "inertia": result.inertia}
    if result.model.medoids is not None:
        points = result.prepared.by_row(np.arange(len(result.labels)), -1)
        values["medoids"] = [int(np.argmax(points == medoid)) for medoid in result.model.medoids]
    if result.membership is not None:
        values["membership"] = _finite(result.prepared.by_row(result.membership, np.nan))
    if evidence:
        verdict, confidence = evidence.verdict.worded(names), np.full(len(result.names), np.nan)
        if verdict.confidence is not None:
            confidence = result.prepared.by_row(verdict.confidence, np.nan)
        keys = "structure", "reason", "distinct", "stability", "headline", "sentences", "notes"
        values["verdict"] = {key: getattr(verdict, key) for key in keys} | {"confidence": _finite(confidence)}
        values["verdict"] |= evidence.to_values()
    if match:
        values["truth"] = {
            key: getattr(match, key) for key in ("column", "adjusted_rand", "cramers_v", "levels", "counts")
        }
    return values


def assignment_values(assigned: Assignment, names: Sequence[str]) -> dict[str, Any]:
    return _rows(assigned, assigned.points, names) | {"unfamiliar": assigned.unfamiliar}


def _rows(found: Result | Assignment, points: Encoded, names: Sequence[str]) -> dict[str, Any]:
    return {
        "names": found.names,
        "clusters": found.clusters,
        "left_out": points.reasons_with(found.labels),
        "sizes": found.sizes,
        "cluster_names": cluster_names(names, len(found.sizes)),
        "notes": list(found.notes),
    }


def _finite(numbers: np.ndarray) -> Any:
    return np.ma.masked_invalid(numbers).tolist()
