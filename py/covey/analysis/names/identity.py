"""Hashes that know a row again after the table is edited, sorted or added to."""

import zlib
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from covey.analysis.names.anchor import Hashes
from covey.tables.table import Column, Table
from covey.work import Work, in_parts

STAGE = "Matching the clusters' names"
# Enough columns to tell rows apart.
_HASHED_COLUMNS = 32
# With more repeats than this, a label does not say which row is which.
_LEAST_DISTINCT = 0.9

_Wide = NDArray[np.uint64]


def row_hashes(table: Table) -> Work[tuple[Hashes, int]]:
    """A hash for each row, by its label or else by its values, and one digest of all the values."""
    features = [column for column in table.columns if column.role == "feature"]
    hashes = yield from _hashed(features[:_HASHED_COLUMNS], table.row_count)
    digest = int(hashes.sum() >> np.uint64(32))
    if table.label and not _is_counter(table.label):
        labels = yield from _hashed([table.label], table.row_count)
        if len(np.unique(labels)) >= _LEAST_DISTINCT * len(labels):
            hashes = labels
    return (_mixed(hashes + _repeats_before(hashes)) >> np.uint64(32)).astype(np.uint32), digest


def _is_counter(column: Column) -> bool:
    """A counter names a place in the file, not a row."""
    return column.numbers is not None and bool((np.diff(column.numbers) == 1).all())


def _hashed(columns: Sequence[Column], rows: int) -> Work[_Wide]:
    hashes = np.zeros(rows, np.uint64)

    def add(part: slice) -> None:
        for column in columns:
            if column.numbers is None:
                texts = column.texts(part)
                cells = np.array([zlib.crc32(text.encode(errors="replace")) for text in texts], np.uint64)
            else:
                cells = (np.nan_to_num(column.numbers[part]) + 0.0).view(np.uint64)
            hashes[part] = _mixed(hashes[part] ^ cells)

    yield from in_parts(rows, 8 * len(columns), add, STAGE)
    return hashes


def _repeats_before(hashes: _Wide) -> _Wide:
    """For each entry, how many earlier ones are equal to it."""
    order = np.argsort(hashes, kind="stable")
    repeats = np.empty(len(hashes), np.uint64)
    repeats[order] = np.arange(len(hashes)) - np.searchsorted(hashes[order], hashes[order])
    return repeats


def _mixed(values: _Wide) -> _Wide:
    """SplitMix64's step, which spreads each bit over all 64."""
    values = values + np.uint64(0x9E3779B97F4A7C15)
    values = (values ^ (values >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    values = (values ^ (values >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return values ^ (values >> np.uint64(31))
