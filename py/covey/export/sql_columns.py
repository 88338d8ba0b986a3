"""How a query reads a column, whether the database gave it a type or kept the file's text."""

import re
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import datetime

import numpy as np

from covey.arrays import Ints
from covey.assess.describe.phrases import duration_text
from covey.tables.cells import TEXT_BLOCK, distinct
from covey.tables.table import Column
from covey.work import Progress, Work

STAGE = "Writing the rules"
_NUMERAL = re.compile(r" *[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)? *", re.ASCII)
_MARK = re.compile(r"[.,]|[^\d.,+-]+")
# Each needs a nested call, and databases limit the depth. Any further cells are listed by their text.
_MOST_REPLACEMENTS = 6
# A column of these may be loaded as booleans, which SQLite keeps as numbers.
_BOOLEANS = dict.fromkeys(["true", "t", "yes"], ("true", "1")) | dict.fromkeys(
    ["false", "f", "no"], ("false", "0")
)
_DATE_FORMATS = ("%m/%d/%Y", "%d/%m/%Y", "%d.%m.%Y", "%d-%m-%Y", "%Y/%m/%d")
# Programs read numerals of up to this many digits as the same number.
_EXACT_DIGITS = 15


@dataclass(frozen=True)
class SqlColumn:
    column: Column
    rows: Ints
    """A row for each distinct cell."""
    text: str
    """An expression for the cell as text, which is empty for NULL."""
    number: str | None = None
    """An expression for the cell as a number, or NULL. None unless there are numerals."""

    def as_read(self, value: float) -> float:
        """Without its colons, 1:05:00 reads as 10500, and such numbers keep the durations' order."""
        return float(duration_text(value).replace(":", "")) if self.column.notation.durations else value

    def among(self, rows: Ints, operator: str = "IN", with_blank: bool = False) -> str:
        """Whether a cell is one of those in these `rows`."""
        literals = sorted(set().union(*self._literals(rows), ["''"] if with_blank else []))
        return f"{self.text} {operator} ({', '.join(literals) or 'NULL'})"

    def key(self, rows: Ints) -> tuple[str, list[list[str]]]:
        """An expression that is never NULL, and the values that it may have in each of these `rows`."""
        if self.number is None or self.column.numbers is None:
            codes, found = self.column.levels()[1], dict[int, list[str]]()
            for code, literals in zip(codes[self.rows].tolist(), self._literals(self.rows), strict=True):
                found.setdefault(code, []).extend(literals)
            return self.text, [found[code] for code in codes[rows].tolist()]
        largest, expression = self.as_read(np.nanmax(abs(self.column.numbers))), self.number
        values = np.array([v if np.isnan(v) else self.as_read(v) for v in self.column.numbers[rows].tolist()])
        if any(float(f"{value:.{_EXACT_DIGITS}g}") != value for value in values[~np.isnan(values)]):
            scale = 2.0 ** (36 - int(np.frexp(largest)[1]))
            expression, values = f"ROUND({expression} * {numeral(scale)})", np.rint(values * scale)
        if self.column.missing:
            expression, values = f"COALESCE({expression}, 1e300)", np.nan_to_num(values, nan=1e300)
        return expression, [[numeral(value)] for value in values.tolist()]

    def _literals(self, rows: Ints) -> list[list[str]]:
        typed = _typed(self.cells(self.rows[~self.column.blank[self.rows]]))
        return [
            list(map(_literal, [cell, *([""] if is_blank else typed.get(cell, ()))]))
            for cell, is_blank in zip(self.cells(rows), self.column.blank[rows], strict=True)
        ]

    def cells(self, rows: Ints) -> list[str]:
        return [text.strip(" ") for text in self.column.texts(rows)]


def sql_column(column: Column, name: str, *, has_strays: bool = False) -> Work[SqlColumn]:
    """`name` is an expression for the cell. With `has_strays`, the file has lines that are no rows."""
    read = SqlColumn(column, distinct(column.cells)[0], f"COALESCE(TRIM(CAST({name} AS TEXT)), '')")
    cells = read.cells(read.rows[~column.blank[read.rows]])
    if column.numbers is None or not any(re.search(r"\d", cell) for cell in cells):
        return read
    numbers = dict(zip(read.cells(read.rows), column.numbers[read.rows].tolist(), strict=True))
    number = yield from _number(read, name, numbers, _replacements(cells, column.decimal), has_strays)
    return replace(read, number=number)


def _typed(cells: list[str]) -> dict[str, Sequence[str]]:
    """How a database may spell each cell, once it has taken the column for more than text."""
    if all(cell.lower() in _BOOLEANS for cell in cells):
        return {cell: _BOOLEANS[cell.lower()] for cell in cells}
    if all(map(_NUMERAL.fullmatch, cells)):
        return {cell: (numeral(float(cell)), repr(float(cell))) for cell in cells}
    for form in (None, *_DATE_FORMATS):
        with suppress(ValueError):
            times = [str(datetime.strptime(c, form) if form else datetime.fromisoformat(c)) for c in cells]
            return {c: (time, time.removesuffix(" 00:00:00")) for c, time in zip(cells, times, strict=True)}
    return {}


def _number(
    read: SqlColumn, name: str, numbers: dict[str, float], changes: dict[str, str], has_strays: bool
) -> Work[str]:
    """A plain CAST if that will do. Cells that it cannot read are listed, or a strict database would fail."""
    text, listed, codes = f"TRIM(CAST({name} AS TEXT))", {}, []
    for place, (cell, number) in enumerate(numbers.items()):
        if place % TEXT_BLOCK == 0:
            yield Progress(STAGE, 0)
        cleaned, wanted = cell, number if np.isnan(number) else read.as_read(number)
        for old, new in changes.items():
            cleaned = cleaned.replace(old, new)
        if not _NUMERAL.fullmatch(cleaned):
            listed[cell] = wanted
        elif np.isnan(wanted):  # Such as -999, which a database may spell -999.0.
            codes.append(float(cleaned))
        elif float(cleaned) != wanted:
            listed[cell] = wanted
    if "NaN" in listed:
        listed["nan"] = np.nan
    value = text if changes or has_strays else name
    if len(listed) == 1 and np.isnan(sum(listed.values())):
        value = text = f"NULLIF({text}, {_literal(listed.popitem()[0])})"
    for old, new in changes.items():
        value = f"REPLACE({value}, {_literal(old)}, {_literal(new)})"
        if old == "." and all("," in cell for cell in numbers if "." in cell):
            # With no comma, the database has read the number, and its point is the decimal mark.
            value = f"CASE WHEN {text} LIKE '%,%' THEN {value} ELSE {text} END"
    if has_strays:
        value = f"CASE LTRIM({value}, '0123456789.+-eE') WHEN '' THEN NULLIF({value}, '') END"
    value = f"CAST({value} AS DOUBLE PRECISION)"
    if listed:
        cases = " ".join(f"WHEN {_literal(cell)} THEN {numeral(number)}" for cell, number in listed.items())
        value = f"CASE {text} {cases} ELSE {value} END"
    for code in codes:
        value = f"NULLIF({value}, {numeral(code)})"
    return value


def _replacements(cells: list[str], decimal: str) -> dict[str, str]:
    """What stands between CAST and the numbers: currency signs, units, thousands' marks, a decimal comma."""
    odd = (cell for cell in cells if decimal != "." or not _NUMERAL.fullmatch(cell))
    marks = Counter(mark for cell in odd if re.search(r"\d", cell) for mark in _MARK.findall(cell))
    spelt = {mark: "-" * bool({*mark} & {*"−("}) for mark, _ in marks.most_common(_MOST_REPLACEMENTS)}
    spelt |= {decimal: "."} if decimal in marks else {}
    # Points go first, and the decimal comma becomes one last.
    order = sorted(spelt, key=lambda mark: (mark != ".", mark == decimal, -len(mark)))
    return {mark: spelt[mark] for mark in order if spelt[mark] != mark}


def _literal(text: str) -> str:
    return "'" + text.replace("'", "''").replace("\0", "") + "'"


def numeral(number: float) -> str:
    return "NULL" if np.isnan(number) else repr(float(number)).removesuffix(".0")
