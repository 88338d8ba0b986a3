"""A later file seldom spells everything as the first did. This lines its columns up with the old ones."""

import re
from collections.abc import Collection, Iterable
from dataclasses import replace

import numpy as np

from covey.analysis.result import Result
from covey.errors import CoveyError
from covey.prepare.roles import with_role
from covey.tables.formats.workbook.number_formats import shows_percent
from covey.tables.infer.faults import LEAVE_IT_OUT
from covey.tables.infer.notation import Notation, read_notated
from covey.tables.infer.numbers import parse
from covey.tables.table import Column, Table, tidy
from covey.wording import listed, quoted
from covey.work import finish


def as_before(table: Table, result: Result) -> tuple[Table, list[str]]:
    """`table` with the names, roles, levels and units that `result` knows; and notes. No cell changes."""
    turned, notes = not result.prepared.shaped.has_file_rows, list[str]()
    categories = {feature.column for feature in result.prepared.features if feature.level or feature.coded}
    levels = {c.name: set(c.levels()[0]) for c in result.prepared.table.columns if c.name in categories}
    features = set() if turned else {feature.column for feature in result.prepared.features}
    old = result.table.named
    names = _old_names(table, result.table)
    if taken := [f"{quoted(new)} for {quoted(name)}" for new, name in names.items() if name in features]:
        notes.append(f"Took {listed(taken)}.")

    present = {names.get(column.name, column.name) for column in table.columns} - old.keys()
    if twice := [quoted(name) for name in old if name in features and f"{name} (2)" in present]:
        raise CoveyError(f"{table.name} has more than one column called {listed(twice)}. Keep only one.")

    columns = []
    for given in table.columns:
        column = replace(given, name=names[given.name]) if given.name in names else given
        if column.name in features and column.name not in levels:
            column = _in_the_notation_of(old[column.name], column)
        if column.name in levels:
            column = _as_category(column, levels[column.name], notes)
        elif column.name in features and column.blank.all():
            notes.append(f"{quoted(column.name)} is blank in every row, so it tells none of them apart.")
        elif column.name in features:
            column = _in_the_unit_of(old[column.name], column, notes)
        if column.fault and column.name in features:  # The clusters need it, so it cannot be left out.
            column = replace(column, fault=column.fault.replace(LEAVE_IT_OUT, " in the file,"))
        columns.append(column)
    table = replace(table, columns=columns)

    named_by = (result.table if turned else result.prepared.table).label
    label = result.recipe.label or (named_by and named_by.name)
    if label and label in table.named:
        table = with_role(table, [table.label.name] if table.label else [], "describe")
        table = with_role(table, [label], "label")
    if turned:
        table = with_role(table, result.asked.categories or (), "describe")
        table = with_role(table, set(result.names), "feature")
    return table, notes


def has_features(table: Table, result: Result) -> bool:
    """Whether `table` has a column for each feature, under any name that `as_before` accepts."""
    present = {*table.named, *_old_names(table, result.table).values()}
    prepared = result.prepared
    return not prepared.shaped.has_file_rows or all(f.column in present for f in prepared.features)


def _old_names(new: Table, old: Table) -> dict[str, str]:
    """For each column of `new` that `old` has under another name, that name."""
    # The user may have renamed a column, and the new file still has the name that the first had.
    current = {old.former_names.get(c.name, c.name): c.name for c in old.columns if c.name not in new.named}
    free = [name for name in new.named if name not in old.named]
    found = {name: name for name in free if name in current} | _respellings(free, current)
    return {name: current[former] for name, former in found.items()}


def _respellings(new: Collection[str], old: Collection[str]) -> dict[str, str]:
    """Each new name that differs only in case, spaces and the like from one old name that has no match."""
    ours, theirs = _by_key(set(old) - set(new)), _by_key(name for name in new if name not in old)
    return {name: ours[key] for key, name in theirs.items() if name and ours.get(key)}


def _by_key(texts: Iterable[str]) -> dict[str, str]:
    """Empty where two texts share a key."""
    found: dict[str, str] = {}
    for text in texts:
        key = _key(text)
        found[key] = "" if key in found else text
    return found


def _key(text: str) -> str:
    """Signs count, so that A+ is not A-, nor "Price ($)" "Price (€)"."""
    if re.fullmatch(r"-?\d+\.0+", text):  # As pandas writes codes, once one is blank.
        return text.partition(".")[0]
    words = re.split(r"(?:[\s_()\[\]]|(?<=[^\W\d])[-.](?=\w)|\.(?!\d))+", text.casefold())
    return re.sub(r"(?<!\d) | (?!\d)", "", " ".join(words))


def _as_category(column: Column, levels: set[str], notes: list[str]) -> Column:
    """If "NA" was North America before, it still is in a file with no other region to show that."""
    column = replace(column, kind="category", role="feature", numbers=None, fault=None)
    marked = np.flatnonzero(column.blank & (column.cells.lengths > 0))
    column.blank[marked] = [tidy(text) not in levels for text in column.texts(marked)]
    known = _by_key(levels)
    same = {new: old for new in column.levels()[0] if new not in levels and (old := known.get(_key(new)))}
    if not same:
        return column
    taken = listed([f"{quoted(new)} for {quoted(old)}" for new, old in same.items()])
    notes.append(f"In {quoted(column.name)}, took {taken}.")
    return column.with_levels_as(same)


def _in_the_notation_of(old: Column, new: Column) -> Column:
    """A few new rows cannot show that 12:10 is a duration, or that -999 is a blank."""
    before, now = old.notation, new.notation
    if before == Notation():
        return new
    notation = replace(before, flags=before.flags or now.flags, limits=before.limits or now.limits)
    notation = replace(notation, marks=before.marks + now.marks, codes=before.codes + now.codes)
    numbers, strays = finish(read_notated(new.cells, new.decimal, notation))
    if strays.any():
        return new
    return replace(new, kind="number", numbers=numbers, notation=notation, fault=None)


def _in_the_unit_of(old: Column, new: Column, notes: list[str]) -> Column:
    """A CSV's 5% is read as 5, but a workbook's as the 0.05 that it stores."""
    if old.numbers is None or new.numbers is None:
        return new
    (before, was), (now, written) = _unit(old), _unit(new)
    if before == now:
        return new
    bare = new if before else old
    if "%" in (before, now) and not (before and now) and shows_percent(bare.number_format):
        notes.append(f"{quoted(new.name)} holds percentages, which were put on their earlier scale.")
        return replace(new, numbers=new.numbers * 100 if before else new.numbers / 100)
    share, percent = (
        np.fmax.reduce(np.abs(each)) for each in (old.numbers, new.numbers)[:: -1 if before else 1]
    )
    if (before and now) or ("%" in (before, now) and 0 < share <= 1 < percent):
        raise CoveyError(
            f"{quoted(new.name)} had values like {quoted(was)}, and now has ones like {quoted(written)}, "
            "which may be in another unit. Write them as they were before."
        )
    return new


def _unit(column: Column) -> tuple[str, str]:
    """The unit that its numbers are written with, if any, and one of them."""
    texts = column.cells[~column.blank].sample(200)
    units = {parsed[1]: text for text in reversed(texts) if (parsed := parse(text, column.decimal))}
    return max(units.items(), default=("", ""))
