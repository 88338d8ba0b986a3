"""Single columns with a gap of their own, which scaling can drown among columns of noise."""

import numpy as np

from covey.arrays import Floats
from covey.assess.sample import Stream
from covey.assess.separation.adjacency import Ground
from covey.assess.separation.dip import dip_chance
from covey.assess.separation.space import STAGE, spread
from covey.work import Progress, Work

_LEVEL = 0.01


def humped_columns(ground: Ground) -> Work[list[str]]:
    """The clearest first."""
    sample, chances = ground.sample, {}
    graded = ground.space.graded if ground.space else {}
    matrix, rows = sample.dataset.matrix, sample.prepared.rows[sample.points]
    columns = {column.name: column for column in sample.prepared.table.columns}
    for line, feature in enumerate(sample.prepared.features):
        if feature.column in graded:
            values = _levelled(matrix[~columns[feature.column].blank[rows], line])
            chances[feature.column] = dip_chance(spread(values, sample.random(Stream.SPREAD))) * len(graded)
            yield Progress(STAGE, 1)
    return sorted((name for name, chance in chances.items() if chance <= _LEVEL), key=chances.__getitem__)


def _levelled(values: Floats) -> Floats:
    """Cuts down the heaps that people make at round numbers and instruments make at their limits."""
    distinct, counts = np.unique(values, return_counts=True)
    if len(distinct) < 3:
        return values
    close = np.diff(distinct) < values.std() / 4
    beside = np.maximum(np.append(0, counts[:-1] * close), np.append(counts[1:] * close, 0))
    return np.repeat(distinct, np.where((beside > 0) & (counts > 2 * beside), beside, counts))
