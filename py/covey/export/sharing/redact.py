"""A Result with nothing in it but what is to be disclosed.

The table is built anew from what may be kept, so that whatever a Table gains later stays behind by default.
"""

import re
from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from covey.analysis.result import Result
from covey.export.sharing.disclosure import DisclosureValues, looks_like_contact_details, naming_columns
from covey.prepare.draft import Shaped, row_names
from covey.prepare.encoded import left_out_notes
from covey.prepare.plan import Plan
from covey.prepare.prepare import Prepared
from covey.prepare.recipe.column_choices import named_columns, with_columns_renamed
from covey.prepare.recipe.recipe import CHOICES, GATHERING, Recipe
from covey.tables.cells import Cells, StoredNumbers
from covey.tables.table import Column, Table, distinct_names
from covey.wording import EXAMPLES, quoted, shortened
from covey.work import Progress, Work, in_parts

STAGE = "Leaving out what is not shown"


def redact(result: Result, disclosure: DisclosureValues) -> Work[Result]:
    """The same clusters, without the other columns, and with no name for a row that was left out."""
    prepared = result.prepared
    renamed = _numbered_columns(result, disclosure)
    # After transposing, it may be just the features that are named after people.
    private = [looks_like_contact_details(column) for column in naming_columns(result)]
    is_named = disclosure["row_names"] or private == [False, True]
    table = yield from _disclosed_table(prepared, disclosure, is_named, renamed)
    receipt = replace(
        prepared.receipt,
        features=[
            replace(line, name=renamed.get(line.name, line.name)) for line in prepared.receipt.features
        ],
        left_out=[
            replace(line, examples=row_names(table, group.rows[:EXAMPLES]))
            for line, group in zip(prepared.receipt.left_out, prepared.left_out, strict=True)
        ],
    )
    clustered = [feature.column for feature in prepared.features]
    features = [replace(f, column=renamed.get(f.column, f.column)) for f in prepared.features]
    source = _disclosed_source(prepared, table, renamed)
    recipe = _for_table(result.recipe, table, renamed)
    notes = _disclosed_notes(result, table)
    aliases = renamed | (yield from _withheld_names(prepared.table, table, " ".join(notes)))
    prepared = replace(
        prepared,
        table=table,
        recipe=recipe,
        notes=[_with_aliases(note, aliases) for note in notes],
        shaped=replace(prepared.shaped, table=table, source=source, owners=None, feature_label=None),
        features=features,
        plan=prepared.plan.unspent().with_columns({c: renamed.get(c, c) for c in clustered}),
        receipt=replace(
            receipt,
            steps=[_with_aliases(step, aliases) for step in receipt.steps],
            gist=[_with_aliases(phrase, aliases) for phrase in receipt.gist],
        ),
    )
    return replace(result, table=table, prepared=prepared, checked=None if renamed else result.checked)


def clustered_rows_only(redacted: Result) -> Result:
    """As if the file had held just these rows, already transposed, so that it can be saved as a project."""
    prepared, table = redacted.prepared, redacted.prepared.table
    rows, columns = prepared.rows, list(table.columns)
    if not prepared.features:
        distances = [column for column in columns if column.role == "feature"]
        columns = [*(distances[row] for row in rows.tolist()), *(c for c in columns if c.role != "feature")]
    columns = [column.take(rows) for column in columns if column.role != "label"]
    if prepared.shaped.derived or table.is_distances:
        columns = [_spelled_out(column) if column.role == "feature" else column for column in columns]
    if table.label or prepared.left_out or not prepared.features:
        # A row with no name keeps its number in the file.
        title = table.label.name if table.label else distinct_names([*(c.name for c in columns), "Row"])[-1]
        columns.insert(0, Column(title, Cells.of(row_names(table, rows)), "text", "label"))
    table = replace(table, columns=columns)
    recipe = _already_shaped(prepared.recipe)
    if recipe.kind == "mixed":  # Or they would be weighed afresh, without the columns that were left behind.
        recipe = replace(recipe, columns=[c.name for c in columns if c.role == "feature"])
    elif prepared.shaped.variables and recipe.scale == "z":  # Each time will be z-scored by itself.
        spreads = zip(prepared.features, np.nanstd(prepared.matrix, axis=0).round(6).tolist(), strict=True)
        recipe = replace(recipe, weights={feature.column: spread or 1 for feature, spread in spreads})
    prepared = replace(
        prepared,
        table=table,
        rows=np.arange(len(rows)),
        filled=prepared.filled[rows],
        left_out=[],
        shaped=Shaped(table, table),
        recipe=recipe,
        plan=Plan([step.for_rows(table) for step in prepared.plan.steps]),
    )
    return replace(redacted, table=table, asked=recipe, prepared=prepared)


def _already_shaped(recipe: Recipe) -> Recipe:
    """The Recipe that does the rest of what `recipe` does, to a table that has just the rows it clusters."""
    spent: dict[str, object] = dict.fromkeys(["transpose", "top", *GATHERING, "leave_out", "only"])
    spent |= {"levels": None, "check": False, "merge": recipe.merge, "depth": recipe.depth and "none"}
    if recipe.blanks in ("zero", "interpolate"):
        spent["blanks"] = "fill"
    return recipe.changed(spent | ({"kind": "measurements"} if recipe.kind == "places" else {}))


def _numbered_columns(result: Result, disclosure: DisclosureValues) -> dict[str, str]:
    """New names for the columns of a distance matrix or a transposed table, which are named after rows."""
    prepared = result.prepared
    if prepared.features and prepared.shaped.has_file_rows:
        return {}
    names = [column.name for column in prepared.table.columns if column.role == "feature"]
    named = prepared.rows.tolist() if not prepared.features else range(len(names))
    kept = set(named) if disclosure["row_names"] else set()
    return {name: f"Row {place + 1}" for place, name in enumerate(names) if place not in kept}


def _disclosed_table(
    prepared: Prepared, disclosure: DisclosureValues, is_named: bool, renamed: Mapping[str, str]
) -> Work[Table]:
    table, columns = prepared.table, []
    is_clustered = np.zeros(table.row_count, bool)
    is_clustered[prepared.rows] = True
    for column in table.columns:
        if column.role == "label" and is_named:
            columns.append(Column(column.name, column.cells.only(is_clustered), "text", "label"))
        elif column.role == "feature" or (column.role == "picture" and is_named):
            columns.append(replace(column, name=renamed.get(column.name, column.name), aside=None))
        elif column.name in disclosure["columns"]:
            columns.append(replace(column, role="describe", aside=None, fault=None))
        yield Progress(STAGE, 0)
    features = {column.name for column in table.columns if column.role == "feature"}
    annotations = {
        title: {renamed.get(name, name): text for name, text in texts.items() if name in features}
        for title, texts in table.column_annotations.items()
        if title in disclosure["columns"]
    }
    return Table(
        table.name,
        columns,
        is_distances=table.is_distances,
        column_annotations=annotations,
        edited_cells=table.edited_cells,
        added_rows=table.added_rows,
    )


def _disclosed_source(prepared: Prepared, table: Table, renamed: Mapping[str, str]) -> Table:
    """`table`, but with the features as the file has them: raw counts, say, or latitude and longitude."""
    if prepared.shaped.owners is not None or not prepared.features:
        return table
    unused = {column.name for column in prepared.table.columns if column.role == "ignore"}
    features = {
        column.name: replace(column, name=renamed.get(column.name, column.name), aside=None)
        for column in prepared.source.columns
        if column.role == "feature" and column.name not in unused
    }
    others = [column for column in table.columns if column.role != "feature" and column.name not in features]
    return replace(table, columns=[*others, *features.values()])


def _spelled_out(column: Column) -> Column:
    """With the numbers that were derived from its cells in their place, since a project reads those."""
    if column.numbers is None:
        return column
    return Column(column.name, StoredNumbers(column.numbers, "."), "number", "feature", column.numbers)


def _for_table(recipe: Recipe, table: Table, renamed: Mapping[str, str]) -> Recipe:
    """Without the choices that read the file, or that name a column which `table` lacks."""
    values = {name: value for name, value in recipe.to_values().items() if CHOICES[name].stage != "read"}
    values.pop("text_model", None)  # It is a path on the sharer's machine.
    lost = dict.fromkeys(name for name in named_columns(values) if name not in table.named)
    return Recipe.from_values(with_columns_renamed(values, {**lost, **renamed}))


def _disclosed_notes(result: Result, table: Table) -> list[str]:
    """Without those from reading, which quote skipped lines and other sheets, or any on a withheld column."""
    prepared, present = result.prepared, table.named
    from_reading = {*result.table.notes, *prepared.table.notes}
    withheld = [
        quoted(c.name) for c in prepared.table.columns if c.name not in present and c.role != "feature"
    ]
    left_out = zip(
        *(left_out_notes(each, prepared.left_out) for each in (prepared.table, table)), strict=True
    )
    reworded = dict(left_out)
    return [
        reworded.get(note, note)
        for note in prepared.notes
        if note not in from_reading and not any(name in note for name in withheld)
    ]


def _withheld_names(before: Table, after: Table, text: str) -> Work[dict[str, str]]:
    """The rows' names that `after` lacks and `text` mentions, each with its row's number."""
    found: dict[str, str] = {}

    def look(part: slice) -> None:
        rows = np.arange(part.start, part.stop)
        for old, new in zip(row_names(before, rows), row_names(after, rows), strict=True):
            if old != new and shortened(old) in text:
                found[old] = new

    if before.label:
        yield from in_parts(before.row_count, 20, look, STAGE)
    return found


def _with_aliases(text: str, aliases: Mapping[str, str]) -> str:
    for name, alias in aliases.items():
        if shortened(name) in text:
            text = text.replace(quoted(name), quoted(alias))
            # Unquoted, a short name or a number is more likely a word or a count of the sentence.
            if len(name) > 4:
                text = re.sub(rf"(?<!\w){re.escape(shortened(name))}(?!\w)", alias, text)
    return text
