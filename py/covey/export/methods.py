"""A paragraph for a paper's methods: all that it takes to get the same clusters."""

from collections.abc import Iterator, Sequence

from covey.analysis.result import Result
from covey.labels import cluster_sizes
from covey.prepare.draft import BY_CHOICE
from covey.prepare.notes import log_formula, thinned_categories
from covey.prepare.shaping import shaping_steps
from covey.version import __version__
from covey.wording import counted, listed, shortened, were

_MOST_LISTED = 12
_SCALINGS = {
    "z": "Each column was z-scored (with the population standard deviation).",
    "range": "Each column was scaled to run from 0 to 1.",
    "robust": "Each column was centred on its median and divided by its interquartile range.",
    "rank": "The values of each column were replaced by their ranks, and these were z-scored.",
    "none": "The columns were not scaled.",
}


def methods_text(result: Result) -> str:
    """Write the methods paragraph for a paper.

    Parameters
    ----------
    result : Result
        With `check=True`, the paragraph gives the verdict too.

    Returns
    -------
    str
        What was done to the table and what came of it, in the past tense.

    Examples
    --------
    >>> import covey
    >>> "k-means" in covey.methods_text(covey.cluster({"x": [1, 2, 8, 9, 10]}, k=2))
    True
    """
    return " ".join([*_data(result), *_preparation(result), *_clustering(result), *_checks(result)])


def _data(result: Result) -> Iterator[str]:
    prepared, name = result.prepared, shortened(result.prepared.table.name)
    things = counted(len(prepared.rows), result.recipe.noun)
    if len(prepared.rows) < prepared.table.row_count:
        things = f"{len(prepared.rows):,} of the {prepared.table.row_count:,} {things.split()[1]}"
    columns = [line.name for line in prepared.receipt.features]
    by = f", using {counted(len(columns), 'feature')}" if columns else ""
    by += f" ({_all_of(columns)})" if 0 < len(columns) <= _MOST_LISTED else ""
    yield f"We clustered {things} of {name} with Covey {__version__}{by}."
    if result.table.edited_cells:
        yield f"{were(result.table.edited_cells, 'cell')} edited by hand."
    if result.table.added_rows:
        yield f"{were(result.table.added_rows, 'row')} added by hand."
    if result.recipe.transpose:
        yield "The table was transposed first, so that each of its columns became a row."
    if result.recipe.only:
        yield f"The {result.recipe.noun}s to cluster were selected by hand."
    for group in prepared.left_out:
        reason = group.reason.replace(BY_CHOICE, "by hand")
        yield f"{were(len(group.rows), 'row')} left out ({reason})."


def _preparation(result: Result) -> Iterator[str]:
    prepared, recipe = result.prepared, result.recipe
    lines = prepared.receipt.features
    if not lines:
        return
    yield from shaping_steps(recipe, prepared.shaped)
    if logged := [line.name for line in lines if line.logged]:
        which = "All values" if len(logged) == len(lines) else f"The values of {_all_of(logged)}"
        formula = log_formula(prepared.features, log="log2")
        if formula.endswith("c)"):
            shifts = [f"{f.shift:,.15g} for {shortened(f.column)}" for f in prepared.features if f.shift]
            formula += f", where c was {_all_of(shifts)}, and otherwise 0"
        yield f"{which} were transformed to {formula}."
    if limited := [line.name for line in lines if line.limited]:
        count = sum(line.limited for line in lines)
        yield f"{were(count, 'extreme value')} winsorised, in {_all_of(limited)}."
    if recipe.top and recipe.top in (len(prepared.rows), len(lines)):
        kept = "rows" if recipe.top == len(prepared.rows) else "features"
        yield f"The {recipe.top:,} {kept} with the largest standard deviation were kept."
    categories = list(dict.fromkeys(f.column for f in prepared.features if f.level is not None))
    if filled := sum(line.filled for line in lines):
        shares = ", or in a category with the shares of its levels" if categories else ""
        yield f"{were(filled, 'missing value')} filled with the column's median{shares}."
    if recipe.skips_blanks:
        yield "Two rows were compared on the columns in which neither had a missing value."
    if recipe.row_z:
        yield "Each row was z-scored."
    if not recipe.distance.weighted and len(categories) < len(lines):
        yield _SCALINGS[str(recipe.scale)]
    if categories:
        yield f"Each category ({_all_of(categories)}) was one-hot encoded and scaled to count as one column."
    for name, count, _ in thinned_categories(prepared.features, prepared.table):
        yield f"Only the {count} commonest levels of {shortened(name)} were encoded."
    if weights := [f"{shortened(line.name)} by {line.weight:g}" for line in lines if line.weight != 1]:
        yield f"We weighted {_all_of(weights)}."


def _clustering(result: Result) -> Iterator[str]:
    recipe, sizes, found = result.recipe, result.sizes, result.model.unmerged
    yield found.methods_text(recipe.distance, _clusters(cluster_sizes(found.labels).tolist(), recipe.noun))
    if recipe.merge:
        groups = ", and ".join(f"clusters {listed(group, most=len(group))}" for group in recipe.merged)
        yield f"We then merged {groups} by hand, which left {_clusters(sizes, recipe.noun)}."
    if noise := len(result.labels) - sum(sizes):
        yield f"{were(noise, 'row')} in no cluster (noise)."
    if result.auto:
        yield f"Covey's {result.auto.sentence}"
    if result.asked.k == "auto" and not result.model.algorithm.finds_k:
        yield "The number of clusters was Covey's suggestion, from gap tests and silhouettes."


def _clusters(sizes: Sequence[int], noun: str) -> str:
    each = f" of {_all_of([f'{size:,}' for size in sizes])} {noun}s" if 0 < len(sizes) <= _MOST_LISTED else ""
    return counted(len(sizes), "cluster") + each


def _checks(result: Result) -> Iterator[str]:
    if not (verdict := result.checked):
        return
    if verdict.reason != "untested":
        found = sum(verdict.distinct)
        which = (
            "No cluster was"
            if not found
            else "Every cluster was"
            if all(verdict.distinct)
            else were(found, "cluster")
        )
        yield (
            "The density of the rows was tested for valleys between and through the clusters. "
            f"{which} distinct: parted from all others by valleys, with none inside."
        )
    if known := [value for value in verdict.stability if value is not None]:
        low, high = f"{min(known):.2f}", f"{max(known):.2f}"
        yield (
            f"Over {verdict.resamples:,} bootstrap resamples, the clusters' mean Jaccard similarity "
            f"was {low if low == high else f'between {low} and {high}'}."
        )


def _all_of(names: Sequence[str]) -> str:
    return listed([shortened(name) for name in names[:_MOST_LISTED]], len(names), most=_MOST_LISTED)
