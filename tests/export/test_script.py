"""The script is run, and must find the page's clusters."""

import ast
import gzip
import os
import subprocess
import sys
from pathlib import Path

import pytest

import covey
from export.helpers import (
    HOSTILE,
    RECIPES,
    analysed,
    as_csv,
    column,
    csv_rows,
    data,
    download,
    file,
    hostile_table,
    shoppers,
)


@pytest.fixture(autouse=True)
def in_a_fresh_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def run(given, recipe=None, **request):
    """The result that the script leaves, beside the files that the user has."""
    for each in [given["file"], *given.get("annotations", [])] if request.get("has_file", True) else []:
        Path(each.name).write_bytes(each.content)
    exec(download(given, "script", recipe, **request).content, found := {})
    return found["result"]


@pytest.mark.parametrize("recipe", RECIPES.values(), ids=RECIPES)
def test_it_finds_the_same_clusters(recipe):
    given = data(shoppers())
    assert run(given, recipe).clusters == analysed(given, recipe).clusters


def test_it_repeats_the_reading_the_edits_and_the_annotations():
    table = shoppers()
    table[1][1] = "old"
    edits = [
        {"kind": "set", "row": 1, "column": 2, "text": "90000"},
        {"kind": "rename", "column": 3, "name": HOSTILE[12]},
        {"kind": "leave_out", "row": 9, "out": True},
        {"kind": "add_row"},
        {"kind": "set", "row": 36, "column": 1, "text": "30"},
    ]
    extra = file(
        [["shopper", "score"], *([row[0], place % 2 * 9.5] for place, row in enumerate(table[1:]))],
        "more.csv",
    )
    given = data("Shoppers,,,,\n" + as_csv(table), edits=edits, annotations=[extra])
    recipe = {"header": 2, "strays": "blank", "roles": {"score": "feature"}, "k": 4, "wild": "keep"}
    expected = analysed(given, recipe).clusters
    assert run(given, recipe).clusters == expected
    assert (len(expected), expected[9], expected.count(expected[1])) == (37, None, 1)


@pytest.mark.parametrize("pack", [bytes, gzip.compress])
def test_it_holds_a_table_that_the_user_has_no_file_of(pack):
    given = data(pack(as_csv(hostile_table()).encode()), "pasted table.txt")
    assert run(given, has_file=False).clusters == analysed(given).clusters


def test_it_does_not_hold_the_cells_of_a_file():
    assert b"S001" not in download(data(shoppers()), "script").content


def test_it_starts_from_a_project_too():
    given = data(shoppers(), edits=[{"kind": "leave_out", "row": 0, "out": True}])
    project = data(download(given, "covey", {"header": 1}).content, "shoppers.covey")
    assert run(project, {"header": 1, "k": 2}).clusters == analysed(given, {"k": 2}).clusters


def test_hostile_names_stay_text_when_python_runs_it():
    given = data(hostile_table(), '\'"""); raise SystemExit(3) #\n.csv' if os.name == "posix" else "it's.csv")
    recipe = {"k": 3, "columns": hostile_table()[0][1:], "weights": {hostile_table()[0][2]: 2}}
    script = download(given, "script", recipe, names=HOSTILE[11:14])
    called = {
        ast.unparse(node.func) for node in ast.walk(ast.parse(script.content)) if isinstance(node, ast.Call)
    }
    assert called == {"covey.read_table", "covey.Recipe", "covey.analyse", "covey.save", "print"}
    Path(given["file"].name).write_bytes(given["file"].content)
    Path(script.name).write_bytes(script.content)
    environment = os.environ | {"PYTHONPATH": str(Path(covey.__file__).parents[1])}
    subprocess.run([sys.executable, script.name], check=True, env=environment, capture_output=True)
    (written,) = Path().glob("*-reproduced.csv")
    expected = [HOSTILE[10 + cluster] for cluster in analysed(given, recipe).clusters]
    assert column(csv_rows(written.read_bytes()), "cluster_name") == expected
