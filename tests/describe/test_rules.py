"""Rules, against scikit-learn's tree, and as SQL that SQLite runs on the file's own cells."""

import csv
import io
import sqlite3
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from sklearn.tree import DecisionTreeClassifier

import covey
from assess.made import analysed, blobs, distances_csv
from covey.assess.describe.rules.conditions import Condition
from covey.assess.describe.rules.find import find_rules
from covey.assess.describe.rules.tree import roundest
from covey.export.sql import rules_sql
from covey.work import finish
from export import helpers

ODD = """a"b'; DROP TABLE data; --"""


def run(query, rows):
    """The first of `rows` is the header. With no declared types, each cell stays as it is given."""
    database, names = sqlite3.connect(":memory:"), ['"' + name.replace('"', '""') + '"' for name in rows[0]]
    database.execute(f"CREATE TABLE data ({', '.join(names)})")
    database.executemany(f"INSERT INTO data VALUES ({', '.join('?' * len(names))})", rows[1:])
    return [row[-1] for row in database.execute(query)]


def predicted(result):
    """What the rules say of each clustered row, which must meet exactly one."""
    fitted, rows = finish(find_rules(result.prepared, result.labels)), result.prepared.rows
    meets = np.array([np.all([each.holds(rows) for each in rule], axis=0) for rule in fitted.conditions])
    assert (meets.sum(axis=0) == 1).all()
    assert meets.sum(axis=1).tolist() == [rule.rows for rule in fitted.rules]
    return [fitted.rules[rule].cluster for rule in meets.argmax(axis=0).tolist()]


@pytest.mark.parametrize("name", ["wine", "penguins", "countries"])
def test_the_rules_fit_about_as_well_as_scikit_learns_tree_of_that_size(name):
    result = analysed(name, k=4)
    X, y = result.prepared.matrix, result.labels
    reference = DecisionTreeClassifier(max_leaf_nodes=len(result.rules), random_state=0).fit(X, y).score(X, y)
    assert len(result.rules) <= 12
    assert np.mean(np.array(predicted(result)) == y + 1) >= reference - 0.07


def test_accuracy_is_of_rows_that_the_rules_never_saw():
    result = analysed(np.random.default_rng(0).normal(size=(120, 40)), k=2)
    labels = np.random.default_rng(1).integers(2, size=120)
    rules = finish(find_rules(result.prepared, labels)).rules
    assert rules.held_out in (29, 30) and rules.accuracy < 0.7
    assert sum(rule.coverage for rule in rules) == pytest.approx(1)
    assert sum(rule.coverage * (rule.accuracy or 0) for rule in rules) == pytest.approx(rules.accuracy)
    assert "use Assign" in rules.notes[1]


def test_a_rule_is_a_sentence_in_the_tables_units():
    table = covey.read_table({"Mass (g)": [*range(100, 180, 4), *range(830, 890, 5)]})
    assert str(covey.analyse(table, covey.Recipe(k=2)).rules).splitlines() == [
        "If Mass is at most 500 g, then Cluster 1 (covers 62% of rows, 100% right).",
        "If Mass is over 500 g, then Cluster 2 (covers 38% of rows, 100% right).",
        "These 2 rules put 100% of 8 held-out rows in the right cluster.",
    ]


def test_a_threshold_is_the_roundest_number_that_parts_two_values():
    cases = {(3, 4): 3, (2.4, 2.5): 2.4, (1.9, 3.0): 2.5, (48_120, 53_007): 50_000, (-1, 2): 0}
    assert {ends: roundest(*ends) for ends in cases} == pytest.approx(cases, abs=0.101)
    random = np.random.default_rng(0)
    for low in random.normal(size=300) * 10.0 ** random.integers(-200, 200, 300):
        for high in (np.nextafter(low, np.inf), low + abs(low) * random.random()):
            assert low <= roundest(float(low), float(high)) < high


SPELLINGS = {
    "plain": (",", "{:.2f}".format, ""),
    "decimal comma": (";", lambda x: f"{x:,.2f}".translate(str.maketrans(",.", ".,")), "NA"),
    "currency": (",", lambda x: f"-${-x:,.0f}" if x < 0 else f"${x:,.0f}", "n/a"),
    "accounting": (",", lambda x: f"({-x:,.1f})" if x < 0 else f"{x:,.1f}", "-"),
    "unit": (";", lambda x: f" {x:.1f} kg ".replace(".", ","), "?"),
    "duration": (
        ",",
        lambda x: f"{abs(x) // 3600:.0f}:{abs(x) // 60 % 60:02.0f}:{abs(x) % 60 // 1:02.0f}",
        "",
    ),
    "limit": (",", lambda x: "<1500" if x < 500 else f"{x:.0f}", "**"),
}


@pytest.mark.parametrize("spelling", SPELLINGS)
def test_sqlite_gives_what_the_rules_say_however_the_file_spells_its_cells(spelling):
    (separator, spell, blank), random = SPELLINGS[spelling], np.random.default_rng(0)
    levels = [ODD, "it's ", "it's", "two\nlines", "Zoë", "", "N/A"]
    rows = [[ODD, "lap  time", "kind"]]
    for a, b in random.normal(2500, 3000, (400, 2)):
        cells = [blank if random.random() < 0.1 else spell(value) for value in (a, b)]
        rows.append([*cells, levels[random.integers(len(levels))]])
    given = helpers.data(helpers.as_csv(rows, delimiter=separator))
    result = helpers.analysed(given, {"k": 2, "columns": [ODD, "lap time", "kind"]})
    a, b = (column.numbers[result.prepared.rows] for column in result.prepared.table.columns[:2])
    kind = np.isin([row[2].strip() for row in rows[1:]], [ODD, "it's", "", "N/A"])[result.prepared.rows]
    labels = (a > np.nanquantile(a, 0.3)) + 2 * (kind & ~(b < np.nanquantile(b, 0.4)))
    result = replace(result, model=replace(result.model, labels=labels))
    query = finish(rules_sql(result, [ODD, "x\n, 9 AS y"])).decode()
    assert result.rules.accuracy > 0.9
    assert query.startswith("SELECT *,") and query.count("right\n    WHEN") == len(result.rules)
    assert all(word in str(result.rules) for word in ("kind is", "lap time is", "blank")), result.rules
    assert np.array(run(query, rows))[result.prepared.rows].tolist() == predicted(result)

    columns = result.prepared.table.columns
    typed = [
        rows[0],
        *zip(columns[0].numbers.tolist(), columns[1].numbers.tolist(), columns[2].texts(), strict=True),
    ]
    if spelling not in ("duration", "limit"):
        assert run(query, typed) == run(query, rows)


@pytest.mark.parametrize("heading", ["Annual spend", " Income ", "two  spaces", "two\nlines"])
def test_a_heading_keeps_its_spaces_in_the_file_and_in_coveys_own_csv(heading):
    rows = [["y", heading], *([str(row % 3), str(row + 90 * (row % 2))] for row in range(40))]
    given, recipe = helpers.data(rows), {"k": 2, "scale": "none"}
    query, saved = (helpers.download(given, kind, recipe).content for kind in ("sql", "csv"))
    clusters = helpers.analysed(given, recipe).clusters
    assert run(query.decode(), rows) == run(query.decode(), helpers.csv_rows(saved)) == clusters


def test_a_column_that_the_database_lacks_is_an_error():
    query = helpers.download(helpers.data("x\n1\n2\n8\n9"), "sql", {"k": 2}).content.decode()
    with pytest.raises(sqlite3.OperationalError, match="no such column"):
        run(query, [["other"], [1]])


def test_noise_has_its_own_rules_and_is_null():
    random = np.random.default_rng(0)
    X = np.vstack([blobs(random, 200, 2, 2, 15), random.uniform(100, 900, (14, 2))]).round(2)
    text = pd.DataFrame(X, columns=["x", "y"]).to_csv(index=False)
    result = analysed(text, k=2)
    labels = np.append(np.arange(200) % 2, np.full(14, -1))
    rules = finish(find_rules(result.prepared, labels)).rules
    assert [rule.cluster for rule in rules] == [1, 2, None] and rules.accuracy > 0.95
    assert "then no cluster" in str(rules[2])
    noisy = replace(result, model=replace(result.model, labels=labels))
    assert run(finish(rules_sql(noisy)).decode(), list(csv.reader(io.StringIO(text))))[199:].count(None) >= 13


def test_distances_alone_have_no_rules_and_say_why():
    result = analysed(distances_csv(blobs(np.random.default_rng(0), 20, 2, 2, 9)), k=2)
    assert not result.rules
    with pytest.raises(covey.CoveyError, match="no column but the distances"):
        finish(rules_sql(result))


def kinds_of_table():
    random, group = np.random.default_rng(0), np.arange(120) % 2
    words = np.array(["Strongly disagree", "Disagree", "Neutral", "Agree", "Strongly agree"])
    answers = words[(random.integers(3, size=(4, 120)) + 2 * group)].T
    counts = random.poisson(
        np.exp(random.normal(4, 0.3, (120, 1)) + np.outer(group, [0, 0, 2, 2])) * [1, 4, 1, 4]
    )
    return {
        "survey": [["Q1", "Q2", "Q3", "Q4"], *answers.tolist()],
        "counts": [
            ["gene", "s1", "s2", "s3", "s4"],
            *([f"g{n}", *row] for n, row in enumerate(counts.tolist())),
        ],
        "places": [["lat", "lon"], *(random.normal(40, 1, (120, 2)) + 9 * group[:, None]).round(3).tolist()],
        "series": [
            ["shop", "year", "sales"],
            *(
                [f"s{n}", 2020 + t, round(random.normal(50 + 9 * t * group[n]), 1)]
                for t in range(4)
                for n in range(40)
            ),
        ],
    }


@pytest.mark.parametrize("kind", kinds_of_table())
def test_the_rules_speak_of_the_files_columns_however_its_table_was_reshaped(kind):
    rules = helpers.analysed(helpers.data(kinds_of_table()[kind]), {"k": 2, "kind": kind}).rules
    assert rules.accuracy > 0.8
    assert {"survey": "gree", "counts": "If s", "places": "If l", "series": "sales 202"}[kind] in str(rules)


@pytest.mark.parametrize(
    ("lacks", "text"), [(["DSL", "No"], "is Fiber optic"), (["DSL"], "is not DSL")], ids=["has", "lacks"]
)
def test_a_condition_names_the_shorter_of_what_a_row_has_and_what_it_lacks(lacks, text):
    column = covey.read_table(b"x,line\n" + b"1,DSL\n2,No\n3,Fiber optic\n" * 5).columns[1]
    levels = frozenset(map(list(column.levels()[0]).index, lacks))
    assert Condition(column, False, levels=levels, excludes=True).text(np.arange(15)) == f"line {text}"
