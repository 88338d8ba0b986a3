"""What a report or a link holds beside the clustered values."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from covey.analysis.figures.strips import default_strips
from covey.analysis.result import Result
from covey.export.sharing.contact import looks_like_contact_details


@dataclass(frozen=True)
class Disclosure:
    columns: Sequence[str]
    """Columns and annotations that were not clustered."""
    row_names: bool
    """Whether the rows of the file go by their names and pictures, or by their numbers."""


def default_disclosure(
    result: Result, display: Mapping[str, Any], by_role: bool = True, annotations: Sequence[str] = ()
) -> Disclosure:
    """Only what the user chose to see.

    Parameters
    ----------
    display
        The page's `colour` and `strips`. Without `strips`, those drawn from an annotation file count.
    by_role
        Whether giving a column the role "describe" chooses it. In the page, unticking one does that too.
    """
    table, recipe, strips = result.table, result.asked, display.get("strips")
    if not isinstance(strips, list | tuple):
        drawn = default_strips(result.prepared.table, result.prepared.table.column_annotations)
        strips = [name for name in drawn if name in annotations]
    chosen = [recipe.truth, display.get("colour"), *strips]
    roles = recipe.roles or {}
    if by_role:
        chosen += [c.name for c in table.columns if roles.get(c.name) == "describe" and c.role != "feature"]
    is_guessed = recipe.label is None and "label" not in roles.values()
    is_private = is_guessed and table.label is not None and looks_like_contact_details(table.label)
    return Disclosure([name for name in optional_columns(result) if name in chosen], not is_private)


def optional_columns(result: Result) -> list[str]:
    table = result.prepared.table
    others = [column.name for column in table.columns if column.role in ("describe", "ignore")]
    return list(dict.fromkeys([*others, *table.column_annotations]))
