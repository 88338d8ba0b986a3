"""A paragraph for a paper's methods: all that it takes to get the same clusters."""

from collections.abc import Iterator, Sequence

from covey.analysis.result import Result
from covey.labels import cluster_sizes
from covey.prepare.draft import BY_CHOICE
from covey.version import __version__
from covey.wording import MOST_LISTED, all_of, counted, listed, shortened, were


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
    return " ".join([*_data(result), *result.prepared.receipt.steps, *_clustering(result), *_checks(result)])


def _data(result: Result) -> Iterator[str]:
    prepared, name = result.prepared, shortened(result.prepared.table.name)
    things = counted(len(prepared.rows), result.prepared.noun)
    if len(prepared.rows) < prepared.table.row_count:
        things = f"{len(prepared.rows):,} of the {prepared.table.row_count:,} {things.split()[1]}"
    columns = [line.name for line in prepared.receipt.features]
    by = f", using {counted(len(columns), 'feature')}" if columns else ""
    by += f" ({all_of(columns)})" if 0 < len(columns) <= MOST_LISTED else ""
    yield f"We clustered {things} of {name} with Covey {__version__}{by}."
    if result.table.edited_cells:
        yield f"{were(result.table.edited_cells, 'cell')} edited by hand."
    if result.table.added_rows:
        yield f"{were(result.table.added_rows, 'row')} added by hand."
    for group in prepared.left_out:
        reason = group.reason.replace(BY_CHOICE, "by hand")
        yield f"{were(len(group.rows), 'row')} left out ({reason})."


def _clustering(result: Result) -> Iterator[str]:
    recipe, sizes, found, noun = result.recipe, result.sizes, result.model.unmerged, result.prepared.noun
    yield found.methods_text(recipe.distance, _clusters(cluster_sizes(found.labels).tolist(), noun))
    if recipe.merge:
        groups = ", and ".join(f"clusters {listed(group, most=len(group))}" for group in recipe.merged)
        yield f"We then merged {groups} by hand, which left {_clusters(sizes, noun)}."
    if noise := len(result.labels) - sum(sizes):
        yield f"{were(noise, 'row')} in no cluster (noise)."
    if result.auto_sentence:
        yield f"Covey's {result.auto_sentence}"
    if result.asked.k == "auto" and not result.model.algorithm.finds_k:
        yield "The number of clusters was Covey's suggestion, from gap tests and silhouettes."


def _clusters(sizes: Sequence[int], noun: str) -> str:
    each = f" of {all_of([f'{size:,}' for size in sizes])} {noun}s" if 0 < len(sizes) <= MOST_LISTED else ""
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
