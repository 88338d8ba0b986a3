"""Carries edits, and the choices that name columns or rows, to the table as it is after a change."""

from contextlib import suppress

import numpy as np

from covey.analysis.names.identity import row_hashes
from covey.arrays import Flags, Ints
from covey.engine.carry.change import Change
from covey.engine.stages import Data, table_for
from covey.errors import CoveyError
from covey.prepare.draft import Shaped, row_names
from covey.prepare.prepare import shape
from covey.prepare.propose.proposal import sheet_means_columns
from covey.prepare.recipe import row_sets
from covey.prepare.recipe.column_choices import named_columns, with_columns_renamed
from covey.prepare.recipe.recipe import GATHERING, Recipe, RecipeValues
from covey.tables.edits import row_lines
from covey.tables.table import Table, distinct_names
from covey.wording import quoted_list
from covey.work import Work

_CHOSEN_ROWS = {"leave_out": "your choice of rows to leave out", "only": "your selection of rows"}
_SHOWN_COLUMNS = ("axes", "colour", "classes", "strips")


def carry_table(change: Change) -> Work[None]:
    _carry_roles(change)
    yield from _carry_reading(change)
    if change.data.get("annotations") and not change.before["data"].get("annotations"):
        with suppress(CoveyError):
            table = yield from table_for(change.data, change.recipe)
            if (yield from sheet_means_columns(table, Recipe.from_values(change.recipe))):
                change.choose("transpose", True)
    if change.alters("transpose"):
        yield from _carry_across_transposing(change)
    yield from _carry_columns(change)
    if not change.alters("transpose"):
        yield from _carry_rows(change)


def _carry_reading(change: Change) -> Work[None]:
    """An edit names a line and a column, so it holds for as long as the file has the same grid."""
    if change.alters("sheet"):
        change.drop("header", "range", "lines", loss="your corrections to the other sheet")
    if change.alters("header"):
        lines = change.recipe.get("lines", {})
        change.choose("lines", {n: use for n, use in lines.items() if n != str(change.recipe.get("header"))})
    edits, old_edits = change.data.get("edits") or [], change.before["data"].get("edits")
    if not old_edits:
        return
    new = yield from table_for({"file": change.data["file"]}, change.recipe)
    with suppress(CoveyError):
        old = yield from table_for({"file": change.before["data"]["file"]}, change.before["recipe"])
        if edits and _grid(old) != _grid(new):
            change.data = {**change.data, "edits": edits[len(old_edits) :]}
            change.lost.append("your edits")


def _grid(table: Table) -> object:
    places = list(table.origin.places) if table.origin else None
    return table.reading.sheet, table.reading.separator, table.is_distances, places, len(table.columns)


def _carry_roles(change: Change) -> None:
    """A column has one use, so a new one takes it from the choices that gave it another."""
    recipe, old_roles = change.recipe, change.before["recipe"].get("roles", {})
    if "kind" in change.named:
        change.drop(*GATHERING, *(["blanks"] if recipe.get("blanks") == "interpolate" else []))
    roles = dict(recipe.get("roles", {}))
    recast = {name: role for name, role in roles.items() if old_roles.get(name) != role}
    if "label" in recipe and change.alters("label"):
        recast[recipe["label"]] = "label"
        roles.pop(recipe["label"], None)
    for name, role in recast.items():
        if role in ("label", "picture"):
            roles = {other: its for other, its in roles.items() if other == name or its != role}
        if (role == "label") != (name == recipe.get("label")):
            change.drop("label")
        if role == "feature" and name == recipe.get("truth"):
            change.drop("truth")
    if "columns" in recipe and change.named & {"roles", "label"}:
        uses = dict.fromkeys(recipe["columns"], "feature") | roles | recast
        recipe["columns"] = [name for name, role in uses.items() if role == "feature"]
    change.choose("roles", roles)


def _carry_columns(change: Change) -> Work[None]:
    """One that has only changed its name, by an edit or another encoding, is known by its place."""
    before, display = change.before, change.display
    if change.alters("transpose", "sheet", *GATHERING):
        change.drop(*_SHOWN_COLUMNS, "components", "column_k", "limits")
    chosen = named_columns(change.recipe)
    shown = [name for field in _SHOWN_COLUMNS for name in np.ravel(display.get(field, [])).tolist()]
    present = yield from column_names(change.data, change.recipe, [*chosen, *shown])
    missing, renamed = [name for name in [*chosen, *shown] if name not in present], {}
    is_same_file = change.data["file"] == before["data"]["file"]
    if missing and is_same_file and not change.alters("sheet", "separator", "transpose", *GATHERING):
        with suppress(CoveyError):
            old = yield from column_names({**before["data"], "annotations": []}, before["recipe"], missing)
            new = yield from column_names({**change.data, "annotations": []}, change.recipe, missing)
            successors = {place: name for name, place in new.items() if name not in old}
            renamed = {name: successors[old[name]] for name in missing if old.get(name) in successors}
    if lost := [name for name in chosen if name not in present and name not in renamed]:
        change.lost.append(f"your choices about {quoted_list(lost)}, which the table no longer has")
    successor = {**dict.fromkeys(lost), **renamed}
    change.recipe = with_columns_renamed(change.recipe, successor)
    change.earlier = [with_columns_renamed(each, successor) for each in change.earlier]
    for field in display.keys() & set(_SHOWN_COLUMNS):
        names = [renamed.get(name, name) for name in np.ravel(display[field]).tolist()]
        display[field] = names[0] if isinstance(display[field], str) else names


def column_names(data: Data, recipe: RecipeValues, wanted: list[str]) -> Work[dict[str, tuple[bool, int]]]:
    """The names that a Recipe may use, each with its place and whether that is in the reshaped table."""
    table = yield from table_for(data, recipe)
    places = {column.name: (False, place) for place, column in enumerate(table.columns)}
    if all(name in places for name in wanted):
        return places
    # A transposed table, or a long one made wide, has columns of its own.
    with suppress(CoveyError):
        reshaped = (yield from _shaped(data, recipe)).table
        places = {column.name: (True, place) for place, column in enumerate(reshaped.columns)} | places
    return places


def _shaped(data: Data, recipe: RecipeValues) -> Work[Shaped]:
    """The table whose rows `leave_out` and `only` count."""
    table = yield from table_for(data, recipe)
    absent = set(named_columns(recipe)) - table.named.keys()
    values = with_columns_renamed(recipe, dict.fromkeys(absent)) | dict.fromkeys(_CHOSEN_ROWS)
    return (yield from shape(table, Recipe.from_values(values)))


def _carry_across_transposing(change: Change) -> Work[None]:
    """Rows that were left out become unticked columns, and the other way round."""
    recipe = change.recipe
    left_out, unticked = recipe.get("leave_out"), {n for n, w in recipe.get("weights", {}).items() if not w}
    change.drop("weights", *(["log"] if isinstance(recipe.get("log"), list) else []), loss="weights and logs")
    change.drop("truth", *GATHERING)
    change.drop("only", loss=_CHOSEN_ROWS["only"])
    change.forget_other_selections()
    roles = dict(recipe.get("roles", {})) | dict.fromkeys(unticked, "describe")
    if "leave_out" in change.named or not (left_out or roles):
        return
    try:
        old = (yield from _shaped(**change.before)).table
        new = (yield from _shaped(change.data, recipe)).table
    except CoveyError:
        return change.drop("leave_out", loss=_CHOSEN_ROWS["leave_out"])
    old_names, new_names = (distinct_names(row_names(t, np.arange(t.row_count))) for t in (old, new))
    roles |= {old_names[row]: "ignore" for row in np.flatnonzero(row_sets.flags_of(left_out, old.row_count))}
    # The file's own columns keep their roles, which apply before it is turned.
    turned = roles.keys() & set(new_names) - (yield from table_for(change.data, recipe)).named.keys()
    flags = np.array([name in turned and roles[name] != "feature" for name in new_names])
    _set_rows(change, "leave_out", flags)
    change.choose("roles", {name: role for name, role in roles.items() if name not in turned})


def _carry_rows(change: Change) -> Work[None]:
    """`leave_out` and `only` count the points, whose numbers shift. Each is found again by its lines."""
    fields = [field for field in _CHOSEN_ROWS if field in change.recipe and field not in change.named]
    if not fields:
        return
    is_same_file = change.data["file"] == change.before["data"]["file"]
    keys, points = yield from _points(change.data, change.recipe, by_line=is_same_file)
    try:
        old_keys, old_points = yield from _points(**change.before, by_line=is_same_file)
    except CoveyError:  # As from a link that was refused: its numbers were meant for this table.
        return
    if change.alters("sheet", "pairs"):
        old_keys = old_keys[:0]
    if np.array_equal(old_keys, keys) and np.array_equal(old_points, points):
        return
    for field in fields:
        chosen = row_sets.flags_of(change.recipe[field], old_points.max() + 1)[old_points]
        found = np.isin(keys, old_keys[chosen[: len(old_keys)]])
        # A point that is made of several rows is chosen if all of them were.
        flags = np.bincount(points, found) == np.bincount(points)
        _set_rows(change, field, flags)
        if not flags.any() or (found & ~flags[points]).any():
            change.lost.append(_CHOSEN_ROWS[field])
    change.forget_other_selections()


def _points(data: Data, recipe: RecipeValues, by_line: bool) -> Work[tuple[Ints, Ints]]:
    """For each row that is in a point: what it is known by, and that point."""
    table, shaped = (yield from table_for(data, recipe)), (yield from _shaped(data, recipe))
    rows = np.arange(shaped.source.row_count)
    if not shaped.has_file_rows:
        places = {column.name: place for place, column in enumerate(table.columns)}
        keys = np.array([places[name] for name in row_names(shaped.source, rows)])
    else:
        keys = row_lines(table) if by_line else (yield from row_hashes(table))[0]
    points = rows if shaped.owners is None else shaped.owners.astype(np.intp)
    return keys[points >= 0], points[points >= 0]


def _set_rows(change: Change, field: str, flags: Flags) -> None:
    change.choose(field, row_sets.spell(np.flatnonzero(flags)) if flags.any() else None)
