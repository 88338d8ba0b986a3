"""In a matrix, such as genes by samples, the features are one family of like columns. The rest describe."""

import re
from collections.abc import Mapping

import numpy as np

from covey.arrays import Flags, Floats
from covey.tables.programs import QUANTITIES, names_proteins

OUTSIDE = "is not one of the matrix's samples"
_SAMPLED_ROWS = 400
# Too few rows or samples cannot show that they are alike.
_FEWEST_ROWS, _FEWEST_SAMPLES = 100, 4
# Genes, proteins and taxa differ in abundance a hundredfold and more, in much the same way in every sample.
_LEAST_RANGE = 100
# Samples are measured to different depths, but columns that differ by more are in different units.
_MOST_DEPTH_RATIO = 20
# Rank correlations with the typical sample: of most samples, and below which a column is none.
_ALIKE, _UNLIKE = 0.7, 0.5
_LEAST_SHARE = 2 / 3
_STEM = re.compile(r"[^\W\d]*")


def find_family(numbers: Mapping[int, Floats], words: list[str]) -> set[int] | None:
    """The places of the samples among these columns, if this is a matrix with other columns beside them.

    `words` are the `heading_words` of all columns.
    """
    for quantity in QUANTITIES:
        named = {place: column for place, column in numbers.items() if quantity.fullmatch(words[place])}
        if len(named) > 1 and (names_proteins(words) or _are_alike(named).mean() > _LEAST_SHARE):
            return set(named)
    places, is_alike = np.array(list(numbers)), _are_alike(numbers)
    # A sample that failed is unlike the others, but is named like them.
    stems = {_stem(words[place]) for place in places[is_alike]}
    family = {place for place in numbers if _stem(words[place]) in stems}
    return (
        family if is_alike.any() and is_alike.mean() >= _LEAST_SHARE and len(family) < len(numbers) else None
    )


def _stem(words: str) -> str:
    """ "wt" for "WT_1", "wt2" and "WT liver"."""
    return next(_STEM.finditer(words))[0]


def _are_alike(numbers: Mapping[int, Floats]) -> Flags:
    """Which columns follow the rows' typical abundance. None do, unless that varies widely and most agree."""
    none, count = np.zeros(len(numbers), np.bool_), len(next(iter(numbers.values()), ()))
    if len(numbers) < _FEWEST_SAMPLES or count < max(_FEWEST_ROWS, len(numbers)):
        return none
    values = np.nan_to_num([column[:: count // min(count, _SAMPLED_ROWS)] for column in numbers.values()])
    typical = np.median(values, axis=0)
    low, high = np.quantile(typical[typical > 0], [0.02, 0.98]) if (typical > 0).any() else (1, 1)
    if typical.min() < 0 or high < _LEAST_RANGE * low:
        return none
    ranks = np.array([_ranks(column) for column in values])
    agreement = (ranks * _ranks(typical)).sum(axis=1)
    is_alike: Flags = agreement > _UNLIKE
    sizes = np.quantile(values[is_alike], 0.9, axis=1) if is_alike.any() else np.zeros(1)
    is_one_unit = np.quantile(sizes, 0.9) < _MOST_DEPTH_RATIO * np.quantile(sizes, 0.1)
    return (
        is_alike if is_one_unit and len(sizes) >= _FEWEST_SAMPLES and np.median(agreement) > _ALIKE else none
    )


def _ranks(values: Floats) -> Floats:
    """Centred and of length 1, so that the sum of two columns' products is Spearman's correlation."""
    rising = np.sort(values)
    ranks = np.searchsorted(rising, values) + np.searchsorted(rising, values, side="right") - len(values)
    return ranks / max(np.sqrt(np.square(ranks, dtype=np.float64).sum()), 1)
