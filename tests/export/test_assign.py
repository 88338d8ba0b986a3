"""New rows go into old clusters, with the old scaling."""

import io

import numpy as np
import openpyxl
import pytest
from sklearn.metrics import pairwise_distances_argmin
from sklearn.preprocessing import StandardScaler

import covey
from covey.analysis.assign import assign_file
from covey.engine.operations import exports
from covey.tables.table import Reading
from covey.work import finish
from export.helpers import (
    RECIPES,
    analysed,
    as_csv,
    column,
    csv_rows,
    data,
    distances,
    download,
    file,
    shoppers,
)

KMEANS = {
    name: recipe for name, recipe in RECIPES.items() if not {"algorithm", "metric", "linkage"} & set(recipe)
}


def assign(rows, recipe=None):
    return covey.assign(analysed(data(shoppers()), recipe), covey.read_table(as_csv(rows).encode()))


@pytest.mark.parametrize("recipe", KMEANS.values(), ids=KMEANS)
def test_the_training_file_gets_its_own_labels_back_from_a_project(recipe, tmp_path):
    result = analysed(data(shoppers()), recipe)
    covey.save(result, tmp_path / "p.covey")
    assigned = covey.assign(covey.open_project(tmp_path / "p.covey").result, result.table)
    assert [new for new, old in zip(assigned.clusters, result.clusters, strict=True) if old] == [
        old for old in result.clusters if old
    ]


def test_a_column_of_codes_is_not_assigned_as_if_it_were_a_sample():
    values = np.random.default_rng(0).normal(size=(12, 4)).round(2)
    table = covey.read_table({"batch": [1, 2, 3] * 4, **dict(zip("abcd", values.T.tolist(), strict=True))})
    result = covey.analyse(table, covey.Recipe(k=2, transpose=True, categories=["batch"]))
    assert covey.assign(result, table).names == list("abcd")


@pytest.mark.parametrize("seed", range(5))
def test_even_on_a_lattice_full_of_ties(seed):
    table = covey.read_table(np.random.default_rng(seed).integers(4, size=(80, 2)) + 0.5)
    result = covey.analyse(table, covey.Recipe(k=3 + seed, scale="none", seed=seed))
    assert covey.assign(result, table).clusters == result.clusters


def test_new_rows_are_scaled_by_the_old_means_and_sds():
    random = np.random.default_rng(0)
    old, new = random.normal(size=(200, 3)) * [1, 50, 0.1], random.normal(0.5, 0.5, (100, 3)) * [1, 50, 0.1]
    result, scaler = covey.analyse(covey.read_table(old), covey.Recipe(k=6)), StandardScaler().fit(old)
    expected = pairwise_distances_argmin(scaler.transform(new), scaler.transform(result.centroids)) + 1
    assert covey.assign(result, covey.read_table(new)).clusters == expected.tolist()


def test_a_row_alone_lands_where_it_does_among_others():
    header, *rows = shoppers(12, seed=1)
    together = assign([header, *rows]).clusters
    assert len(set(together)) == 4
    assert [assign([header, row]).clusters[0] for row in rows if row[4]] == [
        each for each in together if each
    ]


def test_columns_may_be_reordered_and_extra_ones_come_back_unused():
    table = shoppers(seed=1)
    shuffled = [[*row[::-1], place * 1e6 if place else "noise"] for place, row in enumerate(table)]
    answer = finish(exports.assign(data(shoppers()), {}, file(shuffled, "new.csv"), "csv", ["A", "B", "C"]))
    rows, expected = csv_rows(answer.download.content), assign(table)
    assert [row[:6] for row in rows] == [list(map(str, row)) for row in shuffled]
    assert column(rows, "cluster_name") == [" ABC"[each or 0].strip() for each in expected.clusters]
    assert (answer.sizes, answer.download.name) == (expected.sizes, "new-clusters.csv")
    assert "1 of 36 rows got no cluster." in answer.notes


def test_a_blank_gets_the_old_median():
    result = analysed(data(shoppers()))
    median = np.nanmedian(result.table.columns[2].numbers)
    assigned = assign(
        [shoppers()[0], ["a", 44, "", 12, ""], ["b", 44, median, 12, ""], ["c", 44, 99, 12, ""]]
    )
    assert np.array_equal(*assigned.points.matrix[:2])
    assert assigned.points.filled.tolist() == [1, 0, 0]


def test_a_column_that_is_blank_throughout_is_filled_and_noted():
    assigned = assign([shoppers()[0], ["a", 25, "", 30, "free"], ["b", 65, "", 4, "basic"]])
    assert len(set(assigned.clusters)) == 2 and "“spend” is blank in every row" in " ".join(assigned.notes)


def test_an_unseen_category_is_named_and_the_numbers_decide():
    rows = [shoppers()[0], ["a", 45, 5000, 12, "platinum"], ["b", 45, 5000, 12, "gold"]]
    assigned = assign(rows, {"roles": {"plan": "feature"}})
    assert assigned.clusters[0] == assigned.clusters[1]
    assert "“platinum”" in " ".join(assigned.notes)


def test_a_level_means_what_it_did_even_where_alone_it_would_be_a_blank_or_a_number():
    header, regions = ["size", "region"], ["EU", "NA", "7"]
    old = data([header, *([row % 2 + 0.5, regions[row % 3]] for row in range(18))])
    result = analysed(old, {"columns": header, "weights": {"region": 9}})
    for row, region in enumerate(regions):
        assigned = covey.assign(result, covey.read_table([header, [0.5, region]]))
        assert (assigned.clusters, assigned.notes) == ([result.clusters[row]], [])


def test_rows_in_other_units_are_pointed_out_and_usual_ones_are_not():
    assert "unfamiliar" not in " ".join(assign(shoppers()).notes)
    rows = [shoppers()[0], ["cents", 45, 500_000, 12, "gold"], ["usual", 45, 5000, 12, "gold"]]
    assert "1 row was marked unfamiliar, being unlike any seen before: “cents”" in " ".join(
        assign(rows).notes
    )


def test_a_value_with_no_log_is_limited_or_leaves_out_only_its_row():
    rows = [shoppers()[0], ["a", 45, -5, 12, ""], ["b", 45, 5000, 12, ""]]
    assigned = assign(rows, {"log": True, "wild": "keep"})
    assert assigned.clusters[0] is None and assigned.clusters[1]
    limited = assign(rows, {"log": True})
    assert all(limited.clusters) and "-5 in “spend” (a)" in " ".join(limited.notes)


@pytest.mark.parametrize(
    "rows, recipe, words",
    [
        ([["shopper", "age", "visits"], ["a", 1, 2]], {}, "lacks “spend”"),
        ([shoppers()[0], ["a", 1, "lots", 2, ""]], {}, "“spend” must hold numbers"),
        ([shoppers()[0], ["a", "", "", "", "free"]], {}, "No row .* can be assigned"),
        ([[*shoppers()[0], "age"], ["a", 1, 2, 3, "", 4]], {}, "more than one column called “age”"),
    ],
)
def test_what_cannot_be_assigned_is_refused_with_its_cause(rows, recipe, words):
    with pytest.raises(covey.CoveyError, match=words):
        assign(rows, recipe)


def test_clusters_found_from_distances_alone_take_no_new_rows():
    result = analysed(data(distances()))
    with pytest.raises(covey.CoveyError, match="from distances alone"):
        covey.assign(result, result.table)


def test_the_library_says_what_it_takes_when_given_something_else(tmp_path):
    result, fit = analysed(data(shoppers())), covey.kmeans([[1], [2]], 1)
    for call, words in (
        (lambda: covey.assign(fit, result.table), "what covey.analyse returns"),
        (lambda: covey.assign(result, 7), "Give a path, a DataFrame"),
        (lambda: covey.save(fit, tmp_path / "a.csv"), "what covey.analyse or covey.assign returns"),
        (lambda: covey.save(result, tmp_path / "a.csv", names="ABC"), "list of texts"),
        (lambda: covey.save(covey.assign(result, result.table), tmp_path / "a.covey"), ".csv .tsv .xlsx$"),
    ):
        with pytest.raises(covey.CoveyError, match=words):
            call()


def test_a_choice_that_reading_the_first_file_needed_holds_for_the_next_if_it_fits():
    doubtful = "name;a;b\nx;1,000;2,000\ny;1,100;2,500\nz;9,000;9,500\nw;9,100;9,000\n"
    recipe = {"separator": ";", "decimal": ",", "k": 2}
    project = data(download(data(doubtful), "covey", recipe).content, "p.covey")
    for new, sizes in ((doubtful, [2, 2]), ("name,a,b\nv,9.25,9.5\n", [0, 1])):
        assert finish(exports.assign(project, recipe, file(new), "csv")).sizes == sizes


def test_names_and_levels_that_differ_only_in_spelling_are_matched_and_come_back_as_written(tmp_path):
    recipe, header = {"roles": {"plan": "feature"}}, ["Shopper", "AGE", "spend_", "(visits)", "Plan"]
    rows = [
        header,
        *([*row[:4], row[4].title() if n % 2 else row[4]] for n, row in enumerate(shoppers()[1:])),
    ]
    assigned, plain = assign(rows, recipe), assign(shoppers(), recipe)
    assert np.array_equal(assigned.points.matrix, plain.points.matrix) and assigned.names == plain.names
    assert "“AGE” for “age”" in assigned.notes[1] and "“Gold” for “gold”" in assigned.notes[2]
    covey.save(assigned, tmp_path / "a.csv")
    assert [row[:5] for row in csv_rows((tmp_path / "a.csv").read_bytes())] == [
        list(map(str, r)) for r in rows
    ]


@pytest.mark.parametrize(
    "old, new, same",
    [
        ("3", "3.0", True),
        ("New York", "new.york", True),
        ("A+", "A-", False),
        ("A", "A-", False),
        ("1.5", "15", False),
        ("1-2", "12", False),
        ("1 2", "12", False),
        ("-1", "1", False),
    ],
)
def test_a_level_is_matched_only_where_it_can_mean_nothing_else(old, new, same):
    table = data([["size", "kind"], *([row + 0.5, [old, "other"][row % 2]] for row in range(8))])
    result = analysed(table, {"columns": ["size", "kind"], "categories": ["kind"]})
    notes = covey.assign(result, covey.read_table([["size", "kind"], [0.5, new]])).notes
    assert ("new level" not in " ".join(notes)) == same


def rates(*cells, shown=None):
    rows = [["name", "rate"], *([f"r{row}", cell] for row, cell in enumerate(cells))]
    if not shown:
        return covey.read_table(as_csv(rows).encode())
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
        book.active.cell(book.active.max_row, 2).number_format = shown
    book.save(saved := io.BytesIO())
    return covey.read_table(saved.getvalue())


def test_percentages_mean_the_same_in_a_csv_and_in_a_workbook():
    written, stored = rates("5%", "7%", "50%", "60%"), rates(0.05, 0.07, 0.5, 0.6, shown="0%")
    for old, new in ((written, stored), (stored, written), (written, rates(5, 7, 50, 60))):
        assert covey.assign(covey.analyse(old, covey.Recipe(k=2)), new).clusters == [1, 1, 2, 2]


@pytest.mark.parametrize(
    "old, new",
    [(("5%", "60%"), (0.05, 0.6)), ((0.05, 0.6), ("5%", "60%")), (("5 kg", "9 kg"), ("6 g", "7 g"))],
)
def test_a_column_that_is_written_in_another_unit_is_refused(old, new):
    with pytest.raises(covey.CoveyError, match=f"like “{old[0]}”, and now has ones like “{new[0]}”"):
        covey.assign(covey.analyse(rates(*old)), rates(*new))


def assigned_like(first, later, tmp_path, edits=()):
    """Through a project, which must remember how its file was read."""
    result = covey.analyse(covey.edited(covey.read_table(first, header=1), edits), covey.Recipe(k=2))
    covey.save(result, tmp_path / "p.covey")
    saved = covey.open_project(tmp_path / "p.covey").result
    return result, finish(assign_file(saved, later, "new", Reading()))


@pytest.mark.parametrize(
    ("first", "later"),
    [
        ("n;a;b\nw;1.100;1,5\nx;9.100;8,5\ny;1.200;1\nz;9.900;9\n", "n;a;b\ny;1.200;1\nz;9.900;9\n"),
        ("n,2020,2021\nw,1,2\nx,2030,2050\ny,2,1\nz,2040,2020\n", "n,2020,2021\ny,2,1\nz,2040,2020\n"),
        ("n,a,b\nw,1,2\nx,9,8\ny,0,3\nz,3,0\n", "A title\n\nn,a,b\ny,0,3\nz,3,0\n"),
        ("n,a,b\nSørensen,1,2\nKøbenhavn Århus,9,8\nNæs,2,1\nForlì,8,9\n", "n,a,b\nNæs,2,1\nForlì,8,9\n"),
        ("n,a,b\nw,1,2\nx,9,8\na,0,3\nb,3,0\n", "n,a,b\na,0,3\nb,3,0\n"),
    ],
    ids=["decimal mark", "header", "another header", "encoding", "not a matrix"],
)
def test_a_few_new_rows_are_read_as_the_first_file_was(first, later, tmp_path):
    result, assigned = assigned_like(first.encode("cp1252"), later.encode("cp1252"), tmp_path)
    assert (assigned.names, assigned.clusters) == (result.names[2:], result.clusters[2:])
    assert np.array_equal(assigned.points.matrix, result.prepared.matrix[2:])


def test_a_column_that_was_renamed_is_found_under_the_name_in_the_file(tmp_path):
    content, rename = as_csv(shoppers()).encode(), {"kind": "rename", "column": 1, "name": "Years"}
    result, assigned = assigned_like(content, content, tmp_path, [rename])
    assert assigned.clusters == result.clusters
