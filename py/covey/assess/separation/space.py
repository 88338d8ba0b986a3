"""Coordinates in which a gap means something: free of the ones that rounding and filling make."""

from dataclasses import dataclass

import numpy as np

from covey.arrays import Flags, Floats, Ints
from covey.assess.sample import Sample, Stream
from covey.prepare.geometry import coordinates, directions, without_blanks
from covey.randomness import Random
from covey.work import Progress, Work, as_part

STAGE = "Looking for gaps"
# Over this many columns, the steps and fills of each wash out in any direction that mixes them.
MOST_SMOOTHED = 200


@dataclass(frozen=True)
class Category:
    """A yes/no or category column that is a feature."""

    name: str
    codes: Ints
    """-1 for a blank."""
    axes: Flags


@dataclass(frozen=True)
class Space:
    points: Floats
    on_sphere: bool
    """Whether only the rows' shapes count, so that each point has length 1."""
    categories: list[Category]
    graded: dict[str, int]
    """The axis of each column of numbers with enough distinct values to have a shape of its own."""


def space_of(sample: Sample) -> Work[Space | None]:
    """None for a distance matrix, which has no coordinates."""
    recipe = sample.prepared.recipe
    if recipe.distance.precomputed:
        return None
    on_sphere = recipe.distance.angular or (recipe.row_z and recipe.scale == "none")
    matrix = sample.dataset.matrix
    if recipe.distance.ranked:
        matrix = yield from as_part(directions(matrix, recipe.distance), STAGE, 0, 0)
    if matrix.shape[1] <= MOST_SMOOTHED:
        points, categories, graded = yield from _smoothed(sample, matrix)
    elif recipe.distance.mixed:
        points, categories, graded = (
            (yield from coordinates(matrix, sample.prepared.features, recipe)),
            [],
            {},
        )
    else:
        points, categories, graded = without_blanks(matrix), [], {}
    if not on_sphere:
        return Space(points, False, categories, graded)
    if recipe.distance.centred or recipe.row_z:
        points = points - points.mean(axis=1, keepdims=True)
    lengths = np.sqrt((points * points).sum(axis=1, keepdims=True))
    return Space(points / np.where(lengths > 0, lengths, 1), True, categories, {})


def spread(values: Floats, random: Random) -> Floats:
    """Each value moved at random within its rounding step, which reaches halfway to its neighbours."""
    distinct, index = np.unique(values, return_inverse=True)
    if len(distinct) < 2:
        return values
    steps = np.diff(distinct)
    down, up = np.append(steps[0], steps), np.append(steps, steps[-1])
    # A step far wider than the one beside it is a real gap, not rounding.
    down, up = np.minimum(down, 2 * up)[index], np.minimum(up, 2 * down)[index]
    moved: Floats = values + (random.uniform(len(values)) * (down + up) - down) / 2
    return moved


def _smoothed(sample: Sample, matrix: Floats) -> Work[tuple[Floats, list[Category], dict[str, int]]]:
    prepared, random = sample.prepared, sample.random(Stream.SPREAD)
    rows = prepared.rows[sample.points]
    lines: dict[str, list[int]] = {}
    for line, feature in enumerate(prepared.features):
        lines.setdefault(feature.column, []).append(line)
    owners: list[str] = []
    blocks, codes_of, graded = [], {}, {}
    for column in prepared.table.columns:
        if column.name not in lines:
            continue
        features = [prepared.features[line] for line in lines[column.name]]
        blank = (yield from as_part(column.find_blank(), STAGE, 0, 0))[rows]
        block = _with_donors(matrix[:, lines[column.name]], blank, random)
        if prepared.recipe.distance.mixed:
            block = yield from coordinates(block, features, prepared.recipe)
        if column.numbers is None:
            codes_of[column.name] = (yield from as_part(column.find_levels(), STAGE, 0, 0))[1][rows]
            # Two levels lie √2 steps apart, and it takes this much spreading to close that.
            steps = np.ptp(block, axis=0)
            block = block + steps * (2 * random.uniform(block.size).reshape(block.shape) - 1)
        else:
            distinct = np.unique(column.numbers[rows][~blank])
            if len(distinct) == 2:
                codes_of[column.name] = np.where(blank, -1, column.numbers[rows] == distinct[1])
            elif len(distinct) > 10:
                graded[column.name] = len(owners)
            block = spread(block[:, 0], random)[:, None]
        blocks.append(block)
        owners += [column.name] * block.shape[1]
        yield Progress(STAGE, 0)
    categories = [
        Category(name, codes, np.array([owner == name for owner in owners]))
        for name, codes in codes_of.items()
    ]
    return np.hstack(blocks), categories, graded


def _with_donors(block: Floats, blank: Flags, random: Random) -> Floats:
    """Gives each blank the value of a random row, since filled medians pile up into a hump."""
    donors = np.flatnonzero(~blank)
    if not len(donors):
        return np.zeros_like(block)
    block[blank] = block[donors[random.integers(len(donors), len(blank) - len(donors))]]
    return block
