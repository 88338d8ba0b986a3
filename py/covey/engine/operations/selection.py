"""What can be done with selected points or clusters. Each answer is a change to the Recipe."""

from collections.abc import Sequence

import numpy as np

from covey.arrays import Ints
from covey.engine.engine import operation
from covey.engine.stages import Data, result_for
from covey.prepare.recipe import parsers, row_sets
from covey.prepare.recipe.recipe import RecipeValues
from covey.work import Work


@operation
def leave_out(data: Data, recipe: RecipeValues, points: Ints) -> Work[RecipeValues]:
    """Beside those that are left out already."""
    prepared = (yield from result_for(data, recipe)).prepared
    flags = row_sets.flags_of(prepared.recipe.leave_out, prepared.table.row_count)
    flags[prepared.rows[points]] = True
    return {"leave_out": row_sets.spell(np.flatnonzero(flags))}


@operation
def only(data: Data, recipe: RecipeValues, points: Ints) -> Work[RecipeValues]:
    """`points` rise."""
    return {"only": row_sets.spell((yield from result_for(data, recipe)).prepared.rows[points])}


@operation
def merge(data: Data, recipe: RecipeValues, clusters: Sequence[int]) -> Work[RecipeValues]:
    """`clusters` count from 0, as they are now, after any earlier merge."""
    result = yield from result_for(data, recipe)
    parts = [part + 1 for cluster in clusters for part in result.model.parts(cluster)]
    return {"merge": parsers.merges([*result.recipe.merged, parts])}
