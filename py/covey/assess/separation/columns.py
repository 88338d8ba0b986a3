"""Single columns that explain a clustering: one whose gap the others drown, or a category it repeats."""

import numpy as np

from covey.arrays import Flags, Floats, Ints
from covey.assess.scores.agreement import agreement
from covey.assess.separation.sample import DensitySample, density_sample
from covey.assess.separation.valleys import STAGE, SURE_AFTER_SEARCH, find_valleys, strength_in
from covey.kernels.valleys import MOST_AXES
from covey.metrics.dataset import Dataset
from covey.neighbours.landscape import estimate_landscape
from covey.prepare.prepare import Prepared
from covey.randomness import Random
from covey.work import Progress, Work, as_part

_MOST_SCANNED, _MOST_TESTED, _MOST_ROWS = 200, 3, 2000
# A column with fewer values than this is a scale of steps. Each side of a gap needs this share of the rows.
_FEWEST_VALUES, _LEAST_SIDE = 11, 0.05
# People heap their answers on round numbers. Blurring by this many standard deviations evens that out.
_BLUR = 0.5
_REPEATS = 0.9


def columns_with_gaps(prepared: Prepared, points: Ints) -> Work[list[str]]:
    """Tests the few columns that part best in two, each by itself."""
    if len(prepared.features) < 2:
        return []
    rows, columns = (
        prepared.rows[points[:: 1 + len(points) // _MOST_ROWS]],
        {c.name: c for c in prepared.table.columns},
    )
    splits = []
    for feature in prepared.features[:_MOST_SCANNED]:
        if feature.numeric and (numbers := columns[feature.column].numbers) is not None:
            values = np.sort(numbers[rows][np.isfinite(numbers[rows])])
            if np.count_nonzero(np.diff(values)) >= _FEWEST_VALUES - 1:
                splits.append((*_otsu(values), feature.column, values))
            yield Progress(STAGE, 1)
    found, whole = [], None
    for _, count, name, values in sorted(splits, key=lambda split: -split[0])[:_MOST_TESTED]:
        threshold = values[count]
        if 2 * len(np.unique(values)) < len(values):
            values = values + (2 * Random(0).uniform(len(values)) - 1) * _BLUR * values.std()
        landscape = yield from as_part(estimate_landscape(Dataset(values[:, None])), STAGE, 1, 1)
        valleys = yield from find_valleys(landscape, (np.arange(len(values)) >= count).astype(np.int64))
        if valleys.parting_strength() > SURE_AFTER_SEARCH:
            whole = whole or (yield from as_part(density_sample(prepared, points, peaks=False), STAGE, 1, 1))
            numbers = columns[name].numbers
            assert numbers is not None
            if _parts_all_columns(whole, numbers[prepared.rows[whole.points]] >= threshold):
                found.append(name)
    return found


def _parts_all_columns(whole: DensitySample, upper: Flags) -> bool:
    """Where rows lie along a curve, a column piles up at its turns, but the other columns bridge the dip."""
    landscape = whole.landscape
    # The few axes that stand for a wide table may have lost this column.
    return landscape.points.shape[1] == MOST_AXES or strength_in(landscape, upper, ~upper) > SURE_AFTER_SEARCH


def repeated_category(prepared: Prepared, points: Ints, labels: Ints) -> str | None:
    """The yes/no or category feature whose levels the clusters merely are. `labels` are those of `points`."""
    features = {feature.column for feature in prepared.features[:_MOST_SCANNED]}
    for column in prepared.table.columns:
        if column.name in features and len(features) > 1:
            values = (column.levels()[1] if column.numbers is None else column.numbers)[prepared.rows[points]]
            levels, codes = np.unique(values, return_inverse=True)
            is_category = column.numbers is None or len(levels) == 2
            if is_category and len(levels) > 1 and agreement(labels, codes.astype(np.int64)) >= _REPEATS:
                return column.name
    return None


def _otsu(values: Floats) -> tuple[float, int]:
    """The best split of rising values in two: the share of the variance between the sides, and its place."""
    centred, below = (values - values.mean()) / np.ptp(values), np.arange(1, len(values))
    between = np.square(centred.cumsum()[:-1]) * len(values) / (below * below[::-1].astype(np.float64))
    between[np.minimum(below, below[::-1]) < _LEAST_SIDE * len(values)] = 0
    return float(between.max() / np.square(centred).sum()), int(between.argmax()) + 1
