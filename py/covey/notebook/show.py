"""The way to the widget. It needs no anywidget until it is called."""

from collections.abc import Sequence
from importlib.util import find_spec
from typing import TYPE_CHECKING, Any

from covey.analysis.added_columns import check_names
from covey.analysis.analyse import run_analysis
from covey.analysis.cache import Cache
from covey.analysis.figures.registry import FIGURES
from covey.analysis.result import Result
from covey.errors import CoveyError
from covey.prepare.recipe.recipe import Recipe
from covey.tables.read import as_table
from covey.wording import listed, quoted
from covey.work import finish

if TYPE_CHECKING:
    from covey.notebook.widget import Widget


def show(data: Any, *, figure: str | None = None, names: Sequence[str] = (), **choices: Any) -> "Widget":
    """Show a table's clusters in a notebook, with the figures, the verdict and the Method controls.

    The notebook's own Python computes, so nothing is downloaded and the table stays in the kernel.

    Parameters
    ----------
    data : Result, DataFrame, path or array-like
        A `Result` is shown as it is. Anything else is clustered first, as by `cluster`.
    figure : {"scatter", "map", "lines", "heatmap", "dendrogram", "describe"}, optional
        The figure to open with, if the result has it. By default, the one that suits the table.
    names : sequence of str, optional
        One for each cluster.
    **choices
        The fields of `Recipe`. With a `Result`, they change its own.

    Returns
    -------
    Widget
        An anywidget, whose `result`, `selection` and `names` follow what is on the screen.

    Raises
    ------
    CoveyError
        If the data cannot be clustered as asked, or anywidget is not installed.

    See Also
    --------
    cluster : The same clusters, with nothing drawn.

    Examples
    --------
    >>> import covey
    >>> widget = covey.show({"x": [1, 2, 8, 9, 10]}, k=2)
    >>> widget.result.sizes, widget.selection
    ([3, 2], [])
    """
    if not find_spec("anywidget"):
        raise CoveyError("covey.show needs anywidget. Run “pip install anywidget”, and reload the notebook.")
    from covey.notebook.widget import Widget

    if figure is not None and figure not in FIGURES:
        figures = listed(list(map(quoted, FIGURES)), most=len(FIGURES))
        raise CoveyError(f"There is no figure called {quoted(str(figure))}. There are {figures}.")
    cache, asked = Cache(), Recipe.from_values(choices)
    if isinstance(data, Result) and not choices:
        result = data
    else:
        if isinstance(data, Result):
            data, asked = data.table, (data.put_to_auto or data.asked).changed(choices)
        result = finish(run_analysis(as_table(data, asked.reading), asked, cache))
    check_names(names, len(result.sizes))
    return Widget(result, cache, {"figure": figure} if figure else {}, names)
