"""The rules as one query, which SQLite, DuckDB and PostgreSQL all run."""

import itertools
import math
import re
from collections.abc import Sequence

import numpy as np

from covey.analysis.added_columns import cluster_names, unclashed
from covey.analysis.result import Result
from covey.arrays import Flags, Ints
from covey.assess.describe.phrases import percent
from covey.assess.describe.rules.conditions import Condition
from covey.assess.describe.rules.find import Rule, find_rules
from covey.errors import CoveyError
from covey.export.sql_columns import STAGE, SqlColumn, numeral, sql_column
from covey.prepare.prepare import Prepared
from covey.prepare.steps.points.clock import moments_of
from covey.tables.layout.skipped import Use
from covey.tables.table import Column, Table
from covey.wording import quoted
from covey.work import Progress, Work

_ZONED = re.compile(r"\d:\d\d(\.\d+)? ?(Z|UTC|[+-]\d\d(:?\d\d)?)$")


def rules_sql(result: Result, names: Sequence[str] = ()) -> Work[bytes]:
    """`SELECT *, CASE ... END AS cluster FROM data`, with one WHEN a rule. A row in no cluster is NULL."""
    prepared = result.prepared
    fitted = yield from find_rules(prepared, result.labels)
    if not fitted.rules:
        raise CoveyError(f"{fitted.rules.notes[0]} Save the clusters as CSV instead.")
    skipped = result.table.origin and result.table.origin.skipped
    has_strays = bool(skipped and (skipped.uses > Use.EMPTY).any())
    notes = [f"Rules for the clusters of {prepared.table.name}, written by Covey.", *fitted.rules.notes]
    # A query can look up a subject's reading at one time, but nothing that Covey had to work out.
    if prepared.shaped.owners is not None and (
        result.recipe.points not in (None, "series") or result.recipe.fold
    ):
        whose, sheet = result.recipe.subject or prepared.noun, f"{prepared.noun.capitalize()}s"
        notes.append(f"Here data is not the file, but the table with one row for each {whose}.")
        notes.append(f"Covey saves that as the sheet {sheet} of its workbook, and as .points.csv.")
        prepared, has_strays = prepared.by_point(), False
    columns: dict[str, SqlColumn] = {}
    for column in (condition.column for conditions in fitted.conditions for condition in conditions):
        if column.name not in columns:
            cell = yield from _cell(prepared, column.name)
            columns[column.name] = yield from sql_column(column, cell, has_strays=has_strays)

    if not result.prepared.shaped.has_file_rows:
        notes.append("The table was transposed, and data must be too, as it is in the CSV that Covey saves.")
    titles, lines = cluster_names(names, len(result.sizes)), ["SELECT *,", "  CASE"]
    if not (clustered := prepared.by_row(np.ones(len(result.labels), bool), False)).all():
        test = yield from _left_out(prepared.source, clustered, has_strays)
        lines += ["    -- Rows that were not clustered", f"    WHEN {test}", "    THEN NULL"]
    for rule, conditions in zip(fitted.rules, fitted.conditions, strict=True):
        yield Progress(STAGE, 1)
        tests = "\n     AND ".join(_test(each, columns[each.column.name]) for each in conditions)
        lines += [f"    {_comment(_about(rule, titles))}", f"    WHEN {tests or 'TRUE'}"]
        lines.append(f"    THEN {rule.cluster or 'NULL'}")
    (heading,) = unclashed(["cluster"], prepared.source.headings)
    lines += [f"  END AS {heading}", *(f"  {_comment(note)}" for note in notes), "FROM data", ""]
    return "\n".join(lines).encode(errors="replace")


def _about(rule: Rule, titles: Sequence[str]) -> str:
    title = titles[rule.cluster - 1] if rule.cluster else "Unusual"
    if rule.coverage is None or rule.accuracy is None:
        return title
    return f"{title}: covers {percent(rule.coverage)} of rows, {percent(rule.accuracy)} right"


def _comment(text: str) -> str:
    """On one line, and with nothing that a tool which splits statements could take for syntax."""
    return "-- " + " ".join(re.sub(r"""[\x00-\x1f;"\\]|\*/|/\*""", " ", text).replace("'", "’").split())


def _identifier(table: Table, name: str) -> str:
    # A database keeps a heading's odd spaces, which Covey's name for the column lacks.
    heading = table.headings[[column.name for column in table.columns].index(name)]
    if heading.strip() and table.headings.count(heading) == 1:
        name = heading
    # Qualified, because SQLite takes a bare quoted name that it does not know for a string.
    return 'data."' + name.replace('"', '""').replace("\0", "") + '"'


def _cell(prepared: Prepared, name: str) -> Work[str]:
    """A row's cell in this column. In a long table, that is a cell of its subject's row at one time."""
    table, recipe = prepared.source, prepared.recipe
    if (variable := prepared.shaped.variables.get(name)) is None:
        if name not in table.named:
            raise CoveyError(
                f"The rules use {quoted(name)}, which Covey worked out and the file lacks, so they cannot "
                "be written as SQL. To place new rows, use Assign."
            )
        return _identifier(table, name)
    times, moment = [table.named[each] for each in recipe.time or ()], []
    step = [each for each, of in prepared.shaped.variables.items() if of == variable].index(name)
    row = np.argmax(moments_of(times)[1] == step)
    for time in times:
        read = yield from sql_column(time, _identifier(table, time.name))
        codes = time.levels()[1]
        moment.append(read.among(read.rows[codes[read.rows] == codes[row]]))
    subject = f"TRIM(CAST({_identifier(table, str(recipe.subject))} AS TEXT))"
    then = " AND ".join(moment)
    return f"MAX({_identifier(table, variable)}) FILTER (WHERE {then}) OVER (PARTITION BY {subject})"


def _test(condition: Condition, column: SqlColumn) -> str:
    """True for just the cells that the condition holds for."""
    if column.number is None:
        listed = column.rows[condition.holds(column.rows) != condition.excludes]
        with_blank = condition.takes_blank != condition.excludes
        return column.among(listed, "NOT IN" if condition.excludes else "IN", with_blank)
    bounds = (">", condition.above), ("<=", condition.at_most)
    test = " AND ".join(
        f"{column.number} {sign} {numeral(column.as_read(at))}" for sign, at in bounds if math.isfinite(at)
    )
    return f"COALESCE({test}, TRUE)" if condition.takes_blank else test


def _left_out(table: Table, clustered: Flags, has_strays: bool) -> Work[str]:
    """Lists the rows of one side or the other, whichever is shorter, by columns that tell the sides apart."""
    key, codes = yield from _key(table, clustered)
    kept = np.unique(codes[clustered])
    others = np.setdiff1d(codes, kept)
    operator, shorter = ("IN", others) if len(others) <= len(kept) else ("NOT IN", kept)
    if not len(shorter):  # Each has a twin that was clustered.
        return "FALSE"
    rows, expressions, cells = np.unique(codes, return_index=True)[1][shorter], [], []
    for column in key:
        read = yield from sql_column(column, _identifier(table, column.name), has_strays=has_strays)
        expression, values = read.key(rows)
        expressions.append(expression)
        cells.append(values)
    tuples = [", ".join(each) for row in zip(*cells, strict=True) for each in itertools.product(*row)]
    listing = "), (".join(dict.fromkeys(tuples))
    return f"({', '.join(expressions)})\n      {operator} (VALUES ({listing}))"


def _key(table: Table, clustered: Flags) -> Work[tuple[list[Column], Ints]]:
    """Columns in which no clustered row agrees with one that was left out, and each row's code in them."""

    def twins(codes: Ints) -> int:
        inside, outside = (
            np.bincount(codes[side], minlength=codes.max() + 1) for side in (clustered, ~clustered)
        )
        return int((inside * outside).sum())

    levels = []
    for column in table.columns:
        texts, codes = yield from column.find_levels()
        # A database spells a time in its own zone.
        if not any(map(_ZONED.search, texts[:1])):
            levels.append((len(texts), column, codes + 1))
    levels.sort(key=lambda level: -level[0])
    alone = [level for level in levels if not twins(level[2])]
    key, joint = list[Column](), np.zeros(table.row_count, np.int64)
    for count, column, codes in alone[-1:] or levels:
        finer = np.unique(joint * (count + 1) + codes, return_inverse=True)[1].astype(np.int64)
        if twins(finer) < twins(joint):
            key, joint = [*key, column], finer
    return key, joint
