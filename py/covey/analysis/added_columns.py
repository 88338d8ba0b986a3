"""The columns that Covey adds to the user's rows, in a file and in a DataFrame alike."""

from collections.abc import Iterator, Sequence
from itertools import count
from typing import NamedTuple

import numpy as np

from covey.algorithms.base import Model
from covey.arrays import Flags, Floats, Ints
from covey.errors import CoveyError
from covey.prepare.encoded import Encoded
from covey.tables.programs import Added


class AddedColumn(NamedTuple):
    name: str
    values: Sequence[str] | Floats | Ints
    codes: Ints
    """For each row, its place in `values`, or -1 for a blank."""


def cluster_names(names: Sequence[str], k: int) -> list[str]:
    """A cluster without a name goes by its number."""
    given = [*names[:k], *[""] * (k - len(names))]
    return [name if name.strip() else f"Cluster {number}" for number, name in enumerate(given, 1)]


def check_names(names: Sequence[str], k: int) -> None:
    if isinstance(names, str) or not all(isinstance(name, str) for name in names):
        raise CoveyError("The names must be a list of texts, one for each cluster.")
    if len(names) > k:
        raise CoveyError(f"There are more names ({len(names):,}) than clusters ({k:,}). Give one for each.")


def added_columns(
    points: Encoded,
    labels: Ints,
    names: Sequence[str],
    confidence: Floats | None = None,
    model: Model | None = None,
    unfamiliar: Flags | None = None,
) -> Iterator[AddedColumn]:
    """`names` has one for each cluster; `labels`, `confidence` and `unfamiliar` one for each point."""

    def by_row(codes: Ints | Floats) -> Ints:
        return points.by_row(codes.astype(np.int64), -1)

    clusters, reasons = by_row(labels), np.full(points.source.row_count, -1, np.int64)
    for code, group in enumerate(unclustered := points.unclustered(labels)):
        reasons[group.rows] = code
    yield AddedColumn(Added.CLUSTER, np.arange(1, len(names) + 1), clusters)
    yield AddedColumn(Added.NAME, names, clusters)
    filled = points.filled_by_row
    yield AddedColumn(Added.FILLED, np.arange(filled.max() + 1), filled)
    yield AddedColumn(Added.LEFT_OUT, [group.reason for group in unclustered], reasons)
    if unfamiliar is not None:
        yield AddedColumn(Added.UNFAMILIAR, ["no", "yes"], by_row(unfamiliar * 1))
    if model and model.medoids is not None:
        yield AddedColumn(
            Added.MEDOID, ["no", "yes"], by_row(np.isin(np.arange(len(labels)), model.medoids) * 1)
        )
    if model and model.membership is not None:
        for number, shares in enumerate(model.membership.T, 1):
            yield AddedColumn(
                f"{Added.MEMBERSHIP}_{number}", np.arange(1001) / 1000, by_row(np.rint(shares * 1000))
            )
    if confidence is not None:
        from covey.assess.verdict import DOUBTFUL_BELOW

        # Rounded down, so that a doubtful row never shows the threshold itself.
        hundredths = np.nan_to_num(np.floor(confidence.clip(0, 1) * 100 + 1e-9), nan=-1)
        yield AddedColumn(Added.CONFIDENCE, np.arange(101) / 100, by_row(hundredths))
        yield AddedColumn(Added.DOUBTFUL, ["no", "yes"], by_row((confidence < DOUBTFUL_BELOW) * 1))


def unclashed(added: list[str], own: Sequence[str]) -> list[str]:
    """All get the same ending, so that a table clustered twice shows which columns belong together."""
    taken = {name.strip().casefold() for name in own}
    endings = (f"_{turn}" if turn > 1 else "" for turn in count(1))
    ending = next(ending for ending in endings if taken.isdisjoint(name + ending for name in added))
    return [name + ending for name in added]
