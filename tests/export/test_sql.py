"""The rules as SQL, on a table that each database loaded in its usual way."""

import csv
import io
import os
import shutil
import sqlite3
import subprocess
import tempfile
from contextlib import closing
from dataclasses import replace
from pathlib import Path

import duckdb
import numpy as np
import pandas as pd
import pytest

from covey.export.sql import rules_sql
from covey.work import finish
from describe.test_rules import SPELLINGS, kinds_of_table, predicted
from export.helpers import analysed, as_csv, data

ORDER = "ORDER BY data.line"


def sqlite_import(path, query):
    """As `.import --csv` does, with every column as text."""
    return _sqlite(pd.read_csv(path, dtype=str, keep_default_na=False).astype({"line": int}), query)


def sqlite_from_pandas(path, query):
    return _sqlite(pd.read_csv(path), query)


def _sqlite(frame, query):
    with closing(sqlite3.connect(":memory:")) as database:
        frame.to_sql("data", database, index=False)
        return [row[-1] for row in database.execute(query + ORDER)]


def duckdb_read_csv(path, query):
    with duckdb.connect() as database:
        database.execute("CREATE TABLE data AS SELECT * FROM read_csv(?)", [str(path)])
        return [row[-1] for row in database.execute(query + ORDER).fetchall()]


@pytest.fixture(scope="module")
def postgresql():
    """A server of its own, which listens only on a socket in a temporary folder."""
    debian = os.pathsep.join(map(str, Path("/usr/lib/postgresql").glob("*/bin")))
    initdb = shutil.which("initdb") or shutil.which("initdb", path=debian)
    assert initdb, "Install PostgreSQL."
    tools, owner = Path(initdb).resolve().parent, "nobody" if os.geteuid() == 0 else None

    def run(tool, *arguments, **more):
        command = [tools / tool, *arguments]
        done = subprocess.run(command, user=owner, cwd=folder, text=True, capture_output=True, **more)
        assert not done.returncode, done.stderr
        return done.stdout

    def ask(path, query):
        with duckdb.connect() as guesser:
            types = guesser.execute("DESCRIBE SELECT * FROM read_csv(?)", [str(path)]).fetchall()
        kinds = {"DOUBLE": "NUMERIC"} | {name: name for name in ("BIGINT", "BOOLEAN", "DATE")}
        columns = ", ".join(f'"{name}" {kinds.get(kind, "TEXT")}' for name, kind, *_ in types)
        script = f"CREATE TEMP TABLE data ({columns});\nCOPY data FROM STDIN CSV HEADER;\n{path.read_text()}"
        options = ["-h", folder, "-U", "covey", "-d", "postgres", "-Xqt", "--csv", "-v", "ON_ERROR_STOP=1"]
        found = run("psql", *options, input=f"{script}\\.\n{query}{ORDER};")
        return [int(row[-1]) if row[-1] else None for row in csv.reader(io.StringIO(found))]

    with tempfile.TemporaryDirectory() as folder:
        if owner:
            shutil.chown(folder, owner)
        run("initdb", "-D", "db", "-U", "covey", "-E", "UTF8", "--no-locale", "--no-sync")
        run("pg_ctl", "-D", "db", "-l", "log", "-o", f"-k {folder} -c listen_addresses=''", "-w", "start")
        yield ask
        run("pg_ctl", "-D", "db", "-m", "immediate", "stop")


@pytest.fixture(
    params=[
        sqlite_import,
        sqlite_from_pandas,
        duckdb_read_csv,
        pytest.param("postgresql", marks=pytest.mark.slow),
    ]
)
def check(request, tmp_path):
    """Holds the query to what the rules say of each row, and to NULL for rows that were not clustered."""
    ask = request.getfixturevalue("postgresql") if request.param == "postgresql" else request.param

    def check(rows, recipe, labels=None):
        result = analysed(data(rows), {"k": 2, **recipe})
        if labels is not None:
            result = replace(result, model=replace(result.model, labels=labels[result.prepared.rows]))
        numbered = [[*row, line or "line"] for line, row in enumerate(rows)]
        (path := tmp_path / "table.csv").write_text(as_csv(numbered, lineterminator="\n"))
        query = finish(rules_sql(result)).decode()
        expected = result.prepared.by_row(np.array(predicted(result), object), None).tolist()
        assert ask(path, query) == expected and len(set(expected) - {None}) > 1, query
        return query

    return check


RANDOM = np.random.default_rng(0)
GROUP = np.arange(120) % 2
AMOUNTS = RANDOM.normal(5000 * GROUP, 1500)
LEVELS = {
    "booleans": ("True", "False", ""),
    "capitals": ("TRUE", "FALSE", ""),
    "yes and no": ("Yes", "No", ""),
    "words": ("it's", "Zoë ", "N/A"),
    "codes": ("01", "2", ""),
    "dates": ("2020-01-05", "2021-12-31", ""),
}


@pytest.mark.parametrize("kind", LEVELS)
def test_categories_whatever_type_the_database_gives_them(check, kind):
    codes = np.where(np.arange(120) % 11 == 0, 2, GROUP)
    rows = [["member", "x"], *([LEVELS[kind][code], row % 7] for row, code in enumerate(codes))]
    coded = {"categories": ["member"]} if kind in ("codes", "dates") else {}
    assert "member" in check(rows, {"columns": ["member", "x"], **coded}, codes % 2)


NUMBERS = {name: each[1:] for name, each in SPELLINGS.items()} | {
    "code": ("{:.1f}".format, "-999999"),
    "nan": ("{:.1f}".format, "NaN"),
}


@pytest.mark.parametrize("spelling", NUMBERS)
def test_numbers_however_the_file_spells_them(check, spelling):
    spell, blank = NUMBERS[spelling]
    rows = [["a", "x"], *([spell(value) if row % 9 else blank, row % 7] for row, value in enumerate(AMOUNTS))]
    check(rows, {"columns": ["a", "x"]}, GROUP)


def test_a_column_of_plain_numbers_is_not_parsed(check):
    query = check([["a", "b"], *zip(AMOUNTS.round(2), AMOUNTS.round(-2), strict=True)], {})
    assert "TEXT" not in query and "REPLACE" not in query


@pytest.mark.parametrize("rows", [{"only": "1-30"}, {"only": "1-100"}, {"leave_out": "3,8"}], ids=str)
@pytest.mark.parametrize("told_by", ["name", "long numbers", "several columns"])
def test_rows_that_were_not_clustered_are_null(check, rows, told_by):
    table = {"a": GROUP * 50 + np.arange(120) % 5, "b": [row // 10 or "" for row in range(120)]}
    table |= {
        "name": {"name": [f"shop {row}" for row in range(120)]},
        "long numbers": {"c": AMOUNTS.tolist()},
        "several columns": {"member": [["Yes", "No"][row % 3 > 0] for row in range(120)]},
    }[told_by]
    assert "not clustered" in check([list(table), *zip(*table.values(), strict=True)], rows)


@pytest.mark.parametrize("kind", kinds_of_table())
def test_a_table_that_was_reshaped(check, kind):
    check(kinds_of_table()[kind], {"kind": kind})


def test_a_line_of_units_under_the_header_stops_nothing(tmp_path):
    rows = [
        ["line", "a", "b"],
        [0, "(kg)", "(cm)"],
        *zip(range(1, 121), AMOUNTS.round(1), GROUP, strict=True),
    ]
    (path := tmp_path / "table.csv").write_text(as_csv(rows))
    result = analysed(data(rows), {"k": 2, "columns": ["a"], "lines": {"2": "skip"}})
    query = finish(rules_sql(result)).decode()
    assert duckdb_read_csv(path, query)[1:] == sqlite_import(path, query)[1:] == predicted(result)
