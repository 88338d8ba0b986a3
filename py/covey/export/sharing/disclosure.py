"""What a report or a link holds beside the clustered values."""

import re
from collections.abc import Mapping, Sequence
from typing import Any, Literal, TypedDict, get_args, get_origin, get_type_hints

from covey.analysis.figures.display import Display
from covey.analysis.figures.shading import default_strips
from covey.analysis.result import Result
from covey.prepare.steps.encoders.text import is_text
from covey.tables.table import Column, Table

_HEADING = re.compile(
    r"e.?mail|\b(mail|courriel|correo|tel|mobile?|cell (no|number)|handy|fax|whatsapp|contact|street|"
    r"stra(ß|ss)e|calle|ip|ssn|iban|passport)\b|phone|t[eé]l[eé]fon|add?ress|direcci[oó]n|indirizzo|endere[cç]o"
)
_STREET = "street|st|road|rd|avenue|ave|lane|ln|drive|dr|way|boulevard|blvd|court|ct|place|pl|close|square"
_CELL = re.compile(
    "|".join(
        [
            r"[^\s@]@[\w-]+\.\w|^@\w",  # An email address or a handle.
            r"\+\d[\d ()./-]{6,}\d|(?<!\w)\(?0\d[\d ()/-]{7,}\d\b",  # A phone number, by its prefix.
            r"\b\d{3}\)?[ .-]\d{2,3}[ .-]\d{4}\b",  # A North American one, or a social security number.
            r"\b\d{1,3}(\.\d{1,3}){3}\b",  # An IP address.
            rf"\b\d+\w?,? (\w+ ){{1,3}}({_STREET})\b|\b(rue|calle|via|rua) \w.*\d|\d,? rue \w",
            r"(stra(ß|ss)e|\wstr\.|weg|gasse|straat|gatan|vej) \d",
        ]
    ),
    re.IGNORECASE,
)
_SAMPLED_CELLS = 1000
# One stray match among many names, such as a product called "9 Mile Road", is not a list of contacts.
_LEAST_SHARE = 0.05


class DisclosureValues(TypedDict):
    columns: list[str]
    """Columns and annotations that were not clustered."""
    row_names: bool
    """Whether the rows go by their names and pictures, or by their numbers."""


def default_disclosure(result: Result, display: Mapping[str, Any], by_role: bool = True) -> DisclosureValues:
    """Only what the user chose to see.

    Parameters
    ----------
    display
        The page's `colour`, `classes` and `strips`. Without `strips`, an annotation file's count, and
        those that a `figure` of "heatmap" drew by itself.
    by_role
        Whether giving a column the role "describe" chooses it. In the page, unticking one does that too.
    """
    table, recipe, strips = result.table, result.asked, display.get("strips")
    if not isinstance(strips, list | tuple):
        drawn = default_strips(result.prepared.table, result.prepared.table.column_annotations)
        private = [c.name for c in table.columns if c.name in drawn and looks_like_contact_details(c)]
        seen = set(drawn) - set(private) if display.get("figure") == "heatmap" else set()
        strips = [name for name in drawn if name in table.annotation_names or name in seen]
    chosen = [recipe.truth, display.get("colour"), display.get("classes"), *strips]
    roles = recipe.roles or {}
    if by_role:
        chosen += [c.name for c in table.columns if roles.get(c.name) == "describe" and c.role != "feature"]
    is_guessed = recipe.label is None and "label" not in roles.values()
    is_private = is_guessed and any(map(looks_like_contact_details, naming_columns(result)))
    return {
        "columns": [name for name in optional_columns(result) if name in chosen],
        "row_names": not is_private,
    }


def naming_columns(result: Result) -> list[Column]:
    """The label of what was clustered and, after transposing, that of the file, which names the features."""
    labels = [result.prepared.table.label, result.prepared.shaped.feature_label]
    return [label for label in labels if label]


def optional_columns(result: Result) -> list[str]:
    table = result.prepared.table
    others = [column.name for column in table.columns if column.role in ("describe", "ignore")]
    return list(dict.fromkeys([*others, *table.column_annotations]))


def disclosed_display(table: Table, display: Mapping[str, Any]) -> dict[str, Any]:
    """Without any mention of a column that the redacted `table` lacks, or a choice that is damaged."""
    # To colour or compare by a clustered text would list its cells.
    usable = [column for column in table.columns if column.role != "feature" or not is_text(column)]
    present = {*(column.name for column in usable), *table.column_annotations}
    kinds = get_type_hints(Display)
    kept = {name: value for name, value in display.items() if name in kinds and _is_a(value, kinds[name])}
    if "strips" in kept:
        kept["strips"] = [name for name in kept["strips"] if name in present]
    for choice in ("colour", "classes"):
        if kept.get(choice) not in present:
            kept.pop(choice, None)
    if not present.issuperset(kept.get("axes", ())):
        del kept["axes"]
    return kept


def _is_a(value: object, kind: Any) -> bool:
    if get_origin(kind) is Literal:
        return value in get_args(kind)
    if get_origin(kind) is Sequence:
        return isinstance(value, list | tuple) and all(_is_a(item, *get_args(kind)) for item in value)
    return isinstance(value, int | float if kind is float else kind)


def looks_like_contact_details(column: Column) -> bool:
    """Whether its heading or its cells show a way to reach or trace people: addresses, phones and so on."""
    if _HEADING.search(column.name.casefold().replace("_", " ")):
        return True
    if column.kind == "date":
        return False
    texts = [text[:200] for text in column.cells.sample(_SAMPLED_CELLS) if text]
    return sum(bool(_CELL.search(text)) for text in texts) > _LEAST_SHARE * len(texts)
