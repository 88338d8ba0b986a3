"""The rules as one SQL query.

It is written for the table as a database holds it after importing the file: each cell may be text, spelt
as in the file, or a number.
"""

import math
import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from covey.analysis.added_columns import cluster_names
from covey.analysis.result import Result
from covey.arrays import Flags, Floats, Ints
from covey.assess.describe.phrases import duration_text, percent
from covey.assess.describe.rules.conditions import Condition
from covey.assess.describe.rules.find import Rule, find_rules
from covey.errors import CoveyError
from covey.prepare.kinds.panel import moments_of
from covey.prepare.prepare import Prepared
from covey.tables.cells import TEXT_BLOCK
from covey.tables.table import Column, Table
from covey.work import Progress, Work

STAGE = "Writing the rules"
# What CAST reads of a text. Without such an opening it gives 0.
_CAST = re.compile(r"[ \t]*([-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?)", re.ASCII)
_BEFORE_THE_LAST_DIGIT = re.compile(r".*\d", re.DOTALL | re.ASCII)
# Each needs a nested call, and databases limit the depth. Any further cells are listed by their text.
_MOST_REPLACEMENTS = 6


@dataclass(frozen=True)
class _Source:
    """How a query gets at a column."""

    column: str
    texts: list[str]
    """The distinct cells, without spaces around them."""
    rows: Ints
    """A row that has each."""
    number: str = ""
    """An expression for the column's number, or NULL."""
    numbers: Floats | None = None
    """What that gives for each of the texts."""


def rules_sql(result: Result, names: Sequence[str] = ()) -> Work[bytes]:
    """`SELECT *, CASE ... END AS cluster FROM data`, with one WHEN a rule. Noise is NULL."""
    fitted, table = (yield from find_rules(result.prepared, result.labels)), result.prepared.table
    if not fitted.rules:
        raise CoveyError(f"{fitted.rules.notes[0]} Save the clusters as CSV instead.")
    sources: dict[str, _Source] = {}
    for column in (condition.column for conditions in fitted.conditions for condition in conditions):
        if column.name not in sources:
            sources[column.name] = yield from _source(column, _reference(result.prepared, column.name))

    notes = [f"Rules for the clusters of {table.name}, written by Covey.", *fitted.rules.notes]
    if result.recipe.transpose:
        notes.append("The table was transposed, and data must be too, as it is in the CSV that Covey saves.")
    titles, lines = cluster_names(names, len(result.sizes)), ["SELECT *,", "  CASE"]
    for rule, conditions in zip(fitted.rules, fitted.conditions, strict=True):
        yield Progress(STAGE, 1)
        tests = "\n     AND ".join(_test(each, sources[each.column.name]) for each in conditions)
        lines += [f"    {_comment(_about(rule, titles))}", f"    WHEN {tests or 'TRUE'}"]
        lines.append(f"    THEN {rule.cluster or 'NULL'}")
    lines += ["  END AS cluster", *(f"  {_comment(note)}" for note in notes), "FROM data", ""]
    return "\n".join(lines).encode(errors="replace")


def _about(rule: Rule, titles: Sequence[str]) -> str:
    title = titles[rule.cluster - 1] if rule.cluster else "Noise"
    if rule.coverage is None or rule.accuracy is None:
        return title
    return f"{title}: covers {percent(rule.coverage)} of rows, {percent(rule.accuracy)} right"


def _comment(text: str) -> str:
    """On one line, and with nothing that a tool which splits statements could take for syntax."""
    return "-- " + " ".join(re.sub(r"""[\x00-\x1f;"\\]|\*/|/\*""", " ", text).replace("'", "’").split())


def _literal(text: str) -> str:
    return "'" + text.replace("'", "''").replace("\0", "' || CHAR(0) || '") + "'"


def _identifier(table: Table, name: str) -> str:
    # A database keeps a heading's odd spaces, which Covey's name for the column lacks.
    heading = table.headings[[column.name for column in table.columns].index(name)]
    if heading.strip() and table.headings.count(heading) == 1:
        name = heading
    # Qualified, because SQLite takes a bare quoted name that it does not know for a string.
    return 'data."' + name.replace('"', '""').replace("\0", "") + '"'


def _reference(prepared: Prepared, name: str) -> str:
    """A row's cell in this column. In a long table, that is a cell of its subject's row at one time."""
    table, recipe = prepared.source, prepared.recipe
    if (variable := prepared.shaped.variables.get(name)) is None:
        return _identifier(table, name)
    columns = {column.name: column for column in table.columns}
    times = [columns[each] for each in recipe.time or ()]
    step = [each for each, of in prepared.shaped.variables.items() if of == variable].index(name)
    rows = np.flatnonzero(moments_of(times)[1] == step)
    spellings = (
        ", ".join(sorted({_literal(text.strip(" ")) for text in time.texts(rows)})) for time in times
    )
    moment = " AND ".join(
        f"TRIM({_identifier(table, time.name)}) IN ({texts})"
        for time, texts in zip(times, spellings, strict=True)
    )
    subject = f"TRIM({_identifier(table, str(recipe.subject))})"
    return f"MAX({_identifier(table, variable)}) FILTER (WHERE {moment}) OVER (PARTITION BY {subject})"


def _source(column: Column, name: str) -> Work[_Source]:
    rows: dict[str, int] = {}
    for start in range(0, len(column.cells), TEXT_BLOCK):
        yield Progress(STAGE, 0)
        texts = column.texts(slice(start, start + TEXT_BLOCK))
        rows.update((text.strip(" "), row) for row, text in enumerate(texts, start))
    texts, examples = list(rows), np.fromiter(rows.values(), np.int64)
    if column.numbers is None:
        return _Source(name, texts, examples)

    is_blank = np.isnan(column.numbers[examples]).tolist()
    spellings = sorted({text for text, blank in zip(texts, is_blank, strict=True) if blank} - {""})
    blanks = ["", *spellings[:_MOST_REPLACEMENTS]]
    replacements = _replacements((t for t, blank in zip(texts, is_blank, strict=True) if not blank), column)
    text = f"TRIM({name})"
    for blank in blanks:
        text = f"NULLIF({text}, {_literal(blank)})"
    for old, new in replacements.items():
        text = f"REPLACE({text}, {_literal(old)}, {_literal(new)})"
    if "." in replacements:  # In a cell that is already a number, the point is the decimal mark.
        text = f"IIF(TYPEOF({name}) = 'text', {text}, {name})"
    numbers, translation = np.empty(len(texts)), str.maketrans(replacements)
    for place, cell in enumerate(texts):
        if place % TEXT_BLOCK == 0:
            yield Progress(STAGE, 0)
        opening = _CAST.match(cell.translate(translation))
        numbers[place] = np.nan if cell in blanks else float(opening[1]) if opening else 0
    return _Source(name, texts, examples, f"CAST({text} AS FLOAT)", numbers)


def _replacements(texts: Iterable[str], column: Column) -> dict[str, str]:
    """What stands between CAST and the numbers: currency signs, thousands' marks and a decimal comma."""
    numerals = (match[0] for text in texts if (match := _BEFORE_THE_LAST_DIGIT.match(text)))
    marks = Counter("".join(numerals))
    spelt = {"−": "-", "(": "-", column.decimal: "."}
    odd = [mark for mark, _ in marks.most_common() if mark not in "0123456789+-eE"]
    changes = {mark: spelt.get(mark, "") for mark in odd[:_MOST_REPLACEMENTS] if spelt.get(mark) != mark}
    # The decimal comma becomes a point only once the other points are gone.
    return dict(sorted(changes.items(), key=lambda change: change[1]))


def _test(condition: Condition, source: _Source) -> str:
    """True for just the cells that the condition holds for."""
    wanted = condition.holds(source.rows)
    if source.numbers is None:
        blank = [""] if condition.takes_blank != condition.excludes else []
        return _among(source, "NOT IN" if condition.excludes else "IN", wanted != condition.excludes, blank)
    if not np.nan_to_num(source.numbers).any():  # A scale of words.
        blank = [""] if condition.takes_blank and "" not in source.texts else []
        return _among(source, "IN", wanted, blank)
    above, at_most = (_as_cast(at, condition.column) for at in (condition.above, condition.at_most))
    bounds = (">", above), ("<=", at_most)
    test = " AND ".join(f"{source.number} {sign} {_numeral(at)}" for sign, at in bounds if math.isfinite(at))
    if condition.takes_blank:
        test = f"COALESCE({test}, TRUE)"
    within = (source.numbers > above) & (source.numbers <= at_most)
    passed = np.where(np.isnan(source.numbers), condition.takes_blank, within)
    # Cells that CAST cannot read, such as "<0.5" or "1h 5m", go by their text.
    if (passed & ~wanted).any():
        test = f"{test} AND {_among(source, 'NOT IN', passed & ~wanted)}"
    if (wanted & ~passed).any():
        test = f"({test} OR {_among(source, 'IN', wanted & ~passed)})"
    return test


def _as_cast(bound: float, column: Column) -> float:
    """Without its colons, 1:05:00 reads as 10500, and such numbers keep the durations' order."""
    is_duration = column.notation.durations and math.isfinite(bound)
    return float(duration_text(bound).replace(":", "")) if is_duration else bound


def _among(source: _Source, operator: str, chosen: Flags, more: Sequence[str] = ()) -> str:
    texts = {source.texts[place] for place in np.flatnonzero(chosen).tolist()}.union(more)
    return f"COALESCE(TRIM({source.column}), '') {operator} ({', '.join(map(_literal, sorted(texts)))})"


def _numeral(number: float) -> str:
    return repr(number).removesuffix(".0")
