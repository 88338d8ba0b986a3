"""A report or a packed link holds the clustered rows and columns, what the user chose, and nothing else."""

import io
import zipfile

import numpy as np
import pytest
from click.testing import CliRunner

import covey
from covey.cli.main import main
from covey.engine.operations import sharing
from covey.export.report import Views
from covey.export.sharing.disclosure import disclosed_display, looks_like_contact_details
from covey.work import finish
from export.helpers import RECIPES, analysed, as_csv, data, distances, file, shoppers
from prepare.test_points import TABLES

LEFT_OUT = [{"kind": "leave_out", "row": 7, "out": True}]


def patients():
    """Every text that must not leave has "secret" in it."""
    values = (np.random.default_rng(0).normal(size=(24, 3)) + 6 * (np.arange(24) % 2)[:, None]).round(2)
    rows = [
        [
            f"secret{row}@example.org",
            x,
            y,
            z,
            770_001 + 13 * (row % 5),
            f"secret-{'AB'[row % 2]}",
            "NS"[row % 2] * 4,
        ]
        for row, (x, y, z) in enumerate(values.tolist())
    ]
    rows[7][1] = 4321.5
    header = ["who", "x", "y", "z", "secret salary", "secret diagnosis", "ward"]
    return "Secret clinic\n\n" + as_csv([header, *rows]) + "\nSource: the secret register\n"


def packed(given, recipe, display=None, **changes):
    display = display or {}
    disclosure = finish(sharing.contents(given, recipe, display)).disclosure | changes
    content = finish(sharing.project(given, recipe, disclosure, [], [], display)).content
    archive = zipfile.ZipFile(io.BytesIO(content))
    inside = b"".join(map(archive.read, archive.namelist())).decode(errors="replace")
    return inside, analysed(data(content, "shared.covey"))


def reported(given, recipe, **changes):
    disclosure = finish(sharing.contents(given, recipe, {})).disclosure | changes
    return finish(sharing.report(given, recipe, disclosure, [], [], {}, "", "")).decode()


CLUSTERED = {"columns": ["x", "y", "z"], "k": 2}
UNTICKED = {"roles": {"secret salary": "describe", "secret diagnosis": "describe"}, "k": 2}


@pytest.mark.parametrize(
    "recipe",
    [
        CLUSTERED,
        UNTICKED,
        {"weights": {"secret salary": 0}, "algorithm": "tree"},
        CLUSTERED | {"transpose": True},
    ],
)
def test_the_page_passes_on_no_other_column_contact_left_out_row_or_skipped_line(recipe):
    given = data(patients(), edits=LEFT_OUT)
    for inside in (packed(given, recipe)[0], reported(given, recipe)):
        assert [
            text for text in ("secret", "4321.5", "770014", "770,0", "nnnn") if text in inside.lower()
        ] == []


def test_the_command_and_the_library_show_only_what_was_chosen(tmp_path, monkeypatch):
    monkeypatch.setattr(Views, "installed", lambda: Views("", ""))
    source, report = tmp_path / "patients.csv", tmp_path / "r.html"
    source.write_text(patients())
    command = ["kmeans", str(source), "--k", "2", "--columns", "x,y", "-o", str(report)]
    for flags, shown in {
        (): [],
        ("--truth", "ward"): ["NNNN"],
        ("--roles", "ward=describe"): ["NNNN"],
        ("--label", "who"): ["secret3@"],
    }.items():
        assert CliRunner().invoke(main, [*command, *flags]).exit_code == 0
        inside = report.read_text()
        assert [text for text in ("NNNN", "secret3@", "secret-A", "salary") if text in inside] == shown
    covey.save(covey.analyse(covey.read_table(source), covey.Recipe(**CLUSTERED)), report)
    assert "secret" not in report.read_text().lower()


def test_what_the_user_chose_travels_and_names_can_stay_behind():
    given = data(patients(), edits=LEFT_OUT)
    inside, result = packed(given, CLUSTERED | {"label": "who"}, {"colour": "ward"})
    assert [column.name for column in result.table.columns] == ["who", "x", "y", "z", "ward"]
    assert "secret6@" in inside and "secret7@" not in inside
    inside, result = packed(
        given, CLUSTERED | {"label": "who"}, {"colour": "ward"}, row_names=False, columns=[]
    )
    assert "secret" not in inside and "ward" not in inside
    assert result.names[6:8] == ["Row 7", "Row 9"]


def test_an_annotation_file_counts_as_chosen_only_where_it_is_drawn():
    rows = [[f"S{row:03}", ["east", "west"][row % 2], f"secret-{row}"] for row in range(36)]
    given = data(shoppers(), annotations=[file([["shopper", "region", "remark"], *rows])])
    assert finish(sharing.contents(given, {"k": 3}, {})).disclosure["columns"] == ["region"]
    assert finish(sharing.contents(given, {"k": 3}, {"strips": []})).disclosure["columns"] == []


@pytest.mark.parametrize("name", RECIPES)
def test_a_packed_table_gives_the_same_clusters_from_the_same_points(name):
    given = data(shoppers(), edits=LEFT_OUT)
    original, shared = analysed(given, RECIPES[name]), packed(given, RECIPES[name])[1]
    assert shared.table.row_count == len(original.labels)
    assert np.array_equal(shared.labels, original.labels)
    if not original.recipe.distance.mixed:  # There, the levels are numbered afresh.
        assert np.array_equal(shared.prepared.matrix, original.prepared.matrix, equal_nan=True)


@pytest.mark.parametrize("points", TABLES)
def test_a_packed_log_holds_its_points_and_none_of_its_lines(points):
    given = data(TABLES[points]().to_csv(index=False).encode())
    original, (inside, shared) = analysed(given, {"k": 2}), packed(given, {"k": 2})
    assert shared.table.row_count == len(original.labels) and "N17" not in inside
    assert np.array_equal(shared.labels, original.labels)


def test_a_distance_matrix_loses_the_column_of_a_row_left_out_and_its_names():
    rows = [[f"secret {cell}" if cell in tuple("abcd") else cell for cell in row] for row in distances()]
    given = data(rows, edits=[{"kind": "leave_out", "row": 1, "out": True}])
    inside, result = packed(given, {"k": 2})
    assert "secret b" not in inside and result.names == ["secret a", "secret c", "secret d"]
    assert result.prepared.matrix.tolist() == [[0, 10, 9], [10, 0, 2], [9, 2, 0]]
    assert "secret" not in packed(given, {"k": 2}, row_names=False)[0] + reported(
        given, {"k": 2}, row_names=False
    )


def test_a_link_to_similarities_holds_the_distances_that_they_stand_for():
    given = data(",a,b,c\na,1,0.75,0.25\nb,0.75,1,0.5\nc,0.25,0.5,1\n")
    assert packed(given, {"k": 2})[1].prepared.matrix[0].tolist() == [0, 0.25, 0.75]


def test_contact_details_stay_behind_where_they_name_the_subjects_of_a_long_table_or_the_columns():
    people = [f"secret{person}@example.org" for person in range(9)]
    long = [
        [who, year, n * (year - 1990) + n % 3] for n, who in enumerate(people) for year in range(2000, 2006)
    ]
    wide = [[f"item {row}", *(row * n % 7 + n / 4 for n in range(9))] for row in range(6)]
    for rows, recipe in [
        ([["who", "year", "spend"], *long], {}),
        ([["item", *people], *wide], {"transpose": True}),
    ]:
        inside, result = packed(data(rows), recipe | {"k": 2})
        assert len(result.labels) == 9 and "secret" not in inside + reported(data(rows), recipe | {"k": 2})


def test_a_level_that_only_a_left_out_row_has_stays_behind():
    rows = shoppers()
    rows[8][4] = "secret"
    assert "secret" not in packed(data(rows, edits=LEFT_OUT), {"columns": ["age", "plan"], "k": 3})[0]


@pytest.mark.parametrize(
    ("heading", "cell", "is_contact"),
    [
        ("who", "Ann Lee <ann{}@mail.example>", True),
        ("who", "+44 20 7946 09{:02}", True),
        ("who", "(415) 555-01{:02}", True),
        ("who", "07700 9001{:02}", True),
        ("who", "{} Mill Lane, Leeds", True),
        ("who", "Hauptstraße {}", True),
        ("who", "192.0.2.{}", True),
        ("E-Mail", "ann{}", True),
        ("home_address", "Flat {}", True),
        ("gene", "ENSG000001234{:02}.5", False),
        ("hotel", "Hotel {}", False),
        ("order", "#10{:02}", False),
        ("day", "2024-03-{:02}", False),
        ("cell", "AAACCTG-{}", False),
        ("model", "Mazda RX{} Wag", False),
    ],
)
def test_contact_details_are_told_from_other_names(heading, cell, is_contact):
    table = covey.read_table(
        {heading: [cell.format(row) for row in range(1, 21)], "x": np.arange(20) % 7 / 3}
    )
    assert looks_like_contact_details(table.columns[0]) == is_contact


def test_a_damaged_display_is_not_passed_on():
    table = covey.read_table({"x": [1, 2, 8], "y": [3, 1, 2]})
    whole = {"axes": ["x", "y"], "limits": [0, 2.5], "column_order": "file", "cells": False}
    assert disclosed_display(table, whole | {"figure": 7, "flipped": "abc", "strips": 3, "other": 1}) == whole


def test_the_strips_that_a_heatmap_drew_by_itself_go_with_it_unless_they_are_contact_details():
    rows = [[row, row * row % 7, ["East", "West"][row % 2], f"gp{row % 3}@example.org"] for row in range(20)]
    given, recipe = data([["x", "y", "ward", "doctor"], *rows]), {"k": 2, "columns": ["x", "y"]}

    def held(**display):
        return finish(sharing.contents(given, recipe, display)).disclosure["columns"]

    assert held(figure="heatmap") == ["ward"]
    assert held(figure="scatter") == held(figure="heatmap", strips=[]) == []


def test_a_link_clustered_again_keeps_each_column_and_its_weight():
    """`lone` counts fully only for what it shares with `echo`, which stays behind."""
    noise = np.random.default_rng(0).normal(size=(5, 200))
    a, b, lone, idle = noise[0], noise[0] + noise[1] / 3, noise[2], noise[3]
    rows = np.column_stack([a, 100 * b, lone, idle, lone + noise[4] / 2 > 0]).round(2).tolist()
    given, recipe = data(as_csv([["a", "b", "lone", "idle", "echo"], *rows])), {"k": 3}
    shared = packed(given, recipe)[1]
    assert "echo" not in [column.name for column in shared.table.columns]
    again = covey.analyse(shared.table, shared.recipe)
    np.testing.assert_allclose(again.prepared.matrix, shared.prepared.matrix)


def test_a_link_of_several_series_clustered_again_keeps_one_scale_for_each():
    random = np.random.default_rng(0)
    rows = [
        [f"firm {firm}", 2000 + year, *(random.normal(size=2) * [1 + year, 50]).round(2).tolist()]
        for firm in range(20)
        for year in range(5)
    ]
    shared = packed(data(as_csv([["firm", "year", "growth", "profit"], *rows])), {"k": 2})[1]
    again = covey.analyse(shared.table, shared.recipe).prepared.matrix
    assert again.shape == (20, 10)
    np.testing.assert_allclose(again, shared.prepared.matrix - shared.prepared.matrix.mean(axis=0), atol=1e-5)
