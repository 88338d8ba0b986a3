"""From named columns of cells to a Table: kinds, roles, and what is wrong with the numbers."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from covey.tables.cells import Cells, columns_a_report
from covey.tables.infer.column_types import (
    SAMPLE,
    ColumnContents,
    Hints,
    ambiguous_row,
    find_contents,
    find_decimal,
)
from covey.tables.infer.faults import Checker
from covey.tables.infer.headings import names_a_measure
from covey.tables.infer.matrix import as_distances
from covey.tables.infer.notation import PLAIN
from covey.tables.infer.numbers import EITHER_MARK, STAGE, is_number
from covey.tables.infer.plain import find_plain_contents
from covey.tables.infer.roles import find_roles
from covey.tables.programs import heading_words
from covey.tables.table import Column, Origin, Reading, Role, Table, distinct_names
from covey.wording import flag, listed, quoted
from covey.work import Progress, Work, as_part


def build_table(
    name: str,
    columns: Sequence[Cells],
    origin: Origin,
    reading: Reading,
    left_out: frozenset[int] = frozenset(),
) -> Work[Table]:
    names = distinct_names(origin.names)
    notes = list(origin.notes)
    repeated = [
        quoted(new)
        for old, new in zip(origin.names, names, strict=True)
        if new.endswith(")") and not old.strip().endswith(new[-3:])
    ]
    if repeated:
        notes.append(f"Columns with the same name were numbered: {listed(repeated)}.")

    decimal = origin.decimal or find_decimal(columns)
    if decimal == "," and not origin.decimal and reading.separator is None:
        decimal = None  # A workbook's true numbers have points, whatever its numbers kept as text have.
    if decimal is None and reading.locale_decimal and (reading.separator != "," or len(columns) == 1):
        decimal = _decimal_by_locale(columns, reading.locale_decimal, notes)
    words = list(map(heading_words, names))
    plain = yield from as_part(find_plain_contents(columns, decimal or "."), STAGE, 0, 0.5)
    found: list[ColumnContents] = []
    for place, (cells, contents) in enumerate(zip(columns, plain, strict=True)):
        if contents and place not in origin.decimal_commas:
            found.append(contents)
            continue
        hints = Hints(
            name=words[place],
            is_measure=origin.roles.get(place) == "feature" or names_a_measure(words[place]),
            is_duration=place in origin.durations or origin.roles.get(place) == "feature",
            may_differ=not origin.decimal,
            keeps_codes=reading.blank_codes == "keep",
        )
        mark = "," if place in origin.decimal_commas else decimal or "."
        work = find_contents(cells, mark, hints)
        start = 0.5 + 0.5 * place / len(columns)
        found.append((yield from as_part(work, STAGE, start, start + 0.5 / len(columns))))
    typed = [
        Column(
            title,
            cells,
            contents.kind,
            "feature",
            contents.numbers,
            contents.decimal,
            notation=contents.notation,
        )
        for title, cells, contents in zip(names, columns, found, strict=True)
    ]
    if (decimal == "," or origin.decimal_commas) and not origin.decimal:
        grouped = [
            quoted(column.name)
            for column in typed[:100]
            if column.decimal == "," and column.numbers is not None
            if ambiguous_row(column.cells[:200], ".") is not None
        ]
        points = f", and points separate thousands in {listed(grouped)}" if grouped else ""
        notes.append(f"The decimal mark is a comma{points}.")

    matrix = as_distances(typed, reading, has_names=any(origin.names))
    square = matrix.columns
    if square:
        placed = square
    else:
        unnamed_first = any(origin.names) and not origin.names[0].strip()
        misread = [place for place, cells in enumerate(columns) if _is_misread(cells, found[place])]
        placing = find_roles(
            typed,
            words,
            [contents.summary for contents in found],
            origin.roles,
            misread,
            unnamed_first=unnamed_first,
        )
        placed = _with_declared_categories((yield from as_part(placing, STAGE, 1, 1)), origin.categories)

    checker = Checker(origin, reading, placed, notes + matrix.notes, unsure=decimal is None)
    strays = {title: contents.strays for title, contents in zip(names, found, strict=True)}
    for flags in strays.values():
        if flags is not None:
            flags[sorted(left_out)] = False
    checked, step = [], columns_a_report(columns[0])
    for row, column in enumerate(placed, -1):
        flags = strays.get(column.name)
        if square and 0 <= row < len(column.cells) and flags is not None:
            flags[row] = False  # People put a cross on the diagonal.
        if flags is not None or checker.doubted or not row % step:
            yield Progress(STAGE, 1)
        checked.append(checker.check(column, flags))
        if checked[-1].numbers is None:
            yield from as_part(checked[-1].find_blank(), STAGE, 1, 1)
    checker.finish(checked)
    if square:  # The label may be new, and the columns in another order.
        headings = dict(zip(names, origin.names, strict=True))
        if not any(origin.names):
            headings = dict(zip((column.name for column in square[1:]), square[0].texts(), strict=False))
        origin = replace(origin, names=[headings.get(c.name, c.name) for c in checked], places=())
    reading = replace(reading, decimal=decimal, pairs=matrix.pairs or reading.pairs)
    return Table(
        name,
        checked,
        checker.notes,
        reading,
        is_distances=bool(square),
        left_out=left_out,
        origin=origin,
        set_aside=origin.set_aside,
    )


def _with_declared_categories(columns: list[Column], orders: Mapping[int, tuple[str, ...]]) -> list[Column]:
    """The numbers of a categorical column are only codes."""
    has_others = any(column.role == "feature" and place not in orders for place, column in enumerate(columns))
    for place, order in orders.items():
        column = columns[place]
        if column.numbers is not None and column.role == "feature":
            role: Role = "describe" if has_others else "feature"
            column = replace(column, kind="category", role=role, numbers=None, notation=PLAIN)
        columns[place] = replace(column, order=order)
    return columns


def _decimal_by_locale(columns: Sequence[Cells], mark: str, notes: list[str]) -> str | None:
    """`mark`, with a note, if some number could be read in two ways."""
    texts = (text for cells in columns for text in cells.sample(SAMPLE))
    example = next((text for text in texts if EITHER_MARK.fullmatch(text) and is_number(text)), None)
    if example is None:
        return None
    meaning = "marks decimals" if mark in example else "separates thousands"
    notes.append(
        f"{quoted(example)} could be read in two ways. Going by your browser’s language, its "
        f"{'comma' if ',' in example else 'point'} {meaning}. "
        f"If not, choose the decimal mark{flag('--decimal')}."
    )
    return mark


def _is_misread(cells: Cells, contents: ColumnContents) -> bool:
    """Whether a column is mostly numbers, if those with another unit or decimal mark count too."""
    if contents.numbers is None or contents.strays is None:
        return False
    is_full = np.count_nonzero(contents.strays | ~np.isnan(contents.numbers)) * 2 >= len(cells)
    return bool(is_full) and all(map(is_number, cells[contents.strays].sample(20)))
