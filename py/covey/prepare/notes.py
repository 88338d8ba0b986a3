"""Sentences on what was skipped, filled and scaled. Few and short, since all are shown."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from covey.arrays import Floats, Ints
from covey.prepare.draft import Draft, Feature, LeftOut, row_names
from covey.tables.table import Table
from covey.wording import EXAMPLES, counted, listed, quoted, quoted_list, shortened, were

# How many times a typical column's size one must be before it drowns out the rest.
_DOMINANT = 10


def left_out_notes(table: Table, left_out: Sequence[LeftOut]) -> list[str]:
    notes = []
    for group in left_out:
        names, count = list(map(shortened, row_names(table, group.rows[:EXAMPLES]))), len(group.rows)
        notes.append(f"{were(count, 'row')} left out ({group.reason}): {listed(names, count)}.")
    return notes


def filled_note(filled: Ints, filling: str) -> list[str]:
    if not filled.any():
        return []
    cells, rows = int(filled.sum()), int(np.count_nonzero(filled))
    verb = "was" if cells == 1 else "were"
    return [f"{counted(cells, 'blank')} in {counted(rows, 'row')} {verb} filled with {filling}."]


def wild_notes(draft: Draft) -> list[str]:
    if not draft.wild:
        return []
    columns, examples = {column.name: column for column in draft.table.columns}, []
    for name, rows in draft.wild[:EXAMPLES]:
        farthest = rows[[np.argmax(abs(np.asarray(columns[name].numbers)[rows]))]]
        (text,), (row,) = columns[name].texts(farthest), row_names(draft.table, farthest)
        examples.append(f"{shortened(text.strip())} in {quoted(name)} ({shortened(row)})")
    count = sum(len(rows) for _, rows in draft.wild)
    return [
        f"{were(count, 'wild value')} limited to the farthest ordinary one, so as not to take a cluster: "
        f"{listed(examples, count)}."
    ]


def log_formula(features: Sequence[Feature], of: str = "x", log: str = "log₂") -> str:
    """Such as "log₂(x + 1)", for the logged ones among `features`."""
    shifts = {feature.shift for feature in features if feature.log}
    if len(shifts) > 1:
        return f"{log}({of} + c)"
    return f"{log}({of} + {shifts.pop():,.15g})" if any(shifts) else f"{log}({of})"


def shift_note(features: Sequence[Feature]) -> list[str]:
    shifts = {feature.shift for feature in features if feature.log}
    if not any(shifts):
        return []
    each = (
        ", where c is 0 for a column with none, and otherwise a small one of its values"
        if len(shifts) > 1
        else ""
    )
    return [f"Some values are 0, so the logs are {log_formula(features)}{each}."]


def thinned_categories(features: Sequence[Feature], table: Table) -> list[tuple[str, int, int]]:
    """Each category with a feature for only some of its levels: its name, how many, and of how many."""
    kept = Counter(feature.column for feature in features if feature.level is not None)
    counts = {column.name: len(column.levels()[0]) for column in table.columns if column.name in kept}
    return [(name, kept[name], count) for name, count in counts.items() if kept[name] < count]


def category_note(features: Sequence[Feature], table: Table) -> list[str]:
    names = {feature.column for feature in features if not feature.numeric}
    sizes = {column.name: len(column.levels()[0]) for column in table.columns if column.name in names}
    if not sizes:
        return []
    subject = "is a category" if len(sizes) == 1 else "are categories"
    notes = [
        f"{quoted_list(list(sizes))} {subject}: two rows either match or differ, "
        "and that counts as one column."
    ]
    notes += [
        f"Only the {kept} commonest of the {count:,} levels of {quoted(name)} draw rows together, "
        "as the table is long. Gower distance, in a tree or k-medoids, uses them all."
        for name, kept, count in thinned_categories(features, table)
    ]
    if varied := [name for name, size in sizes.items() if size > max(10, table.row_count / 2)]:
        notes.append(
            f"Few rows share a value of {quoted_list(varied)}, so there is little there to group by."
        )
    return notes


def constant_note(features: Sequence[Feature], sds: Floats) -> list[str]:
    varying = {feature.column for feature, sd in zip(features, sds.tolist(), strict=True) if sd > 0}
    constant = list(dict.fromkeys(feature.column for feature in features if feature.column not in varying))
    if not constant:
        return []
    ending = "never varies, so it adds" if len(constant) == 1 else "never vary, so they add"
    return [f"{quoted_list(constant)} {ending} nothing."]


def size_note(features: Sequence[Feature], sizes: Floats) -> list[str]:
    """For unscaled columns."""
    lines = np.flatnonzero((sizes > 0) & [feature.numeric for feature in features])
    if len(lines) < 2:
        return []
    largest, typical = lines[sizes[lines].argmax()], np.sort(sizes[lines])[(len(lines) - 1) // 2]
    if sizes[largest] < _DOMINANT * typical:
        return []
    return [
        f"The columns are unscaled and differ widely in size: {quoted(features[largest].column)} is about "
        f"{float(f'{sizes[largest] / typical:.2g}'):,.15g} times a typical one, so it may drown out "
        "the rest. Scale them to give each an equal say."
    ]
