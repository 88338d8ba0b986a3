"""Exports, opened by the programs that people hand them on to. Each must be on PATH."""

import os
import subprocess

import pytest

from export.helpers import HOSTILE, as_csv, column, csv_rows, data, download, hostile_table, shoppers
from export.test_workbook_formats import COLUMNS, book

pytestmark = pytest.mark.slow

# Comma, double quote, UTF-8; cells as shown; every sheet to a file of its own.
AS_SHOWN = "csv:Text - txt - csv (StarCalc):44,34,76,1,,1033,false,true,true,false,false,-1"


def run(*command, cwd):
    environment = {**os.environ, "LC_ALL": "C.UTF-8"}
    return subprocess.run(command, cwd=cwd, env=environment, capture_output=True, check=True).stdout


@pytest.fixture(scope="module")
def shown(tmp_path_factory):
    """The sheets that LibreOffice Calc shows for a file, by name."""
    profile = tmp_path_factory.mktemp("profile").as_uri()

    def sheets(content, suffix):
        folder = tmp_path_factory.mktemp("calc")
        (folder / f"t.{suffix}").write_bytes(content)
        reading = ["--infilter=CSV:44,34,76"] if suffix == "csv" else []
        office = ["soffice", f"-env:UserInstallation={profile}", "--headless", *reading]
        run(*office, "--convert-to", AS_SHOWN, "--outdir", "out", f"t.{suffix}", cwd=folder)
        return {path.stem.removeprefix("t-"): csv_rows(path.read_bytes()) for path in folder.glob("out/*")}

    return sheets


def sheet_with(sheets, name):
    (rows,) = (
        rows for rows in sheets.values() if {name, "cluster"} <= set(rows[0]) and "rows" not in rows[0]
    )
    return rows


def test_libreoffice_shows_every_sheet_and_the_clusters_of_the_csv(shown):
    given, recipe = data(shoppers()), {"k": 3}
    sheets, rows = (
        shown(download(given, "xlsx", recipe).content, "xlsx"),
        csv_rows(download(given, "csv", recipe).content),
    )
    assert {"Profile", "Rules"} < set(sheets) and all(len(each) > 1 for each in sheets.values())
    assert column(sheet_with(sheets, rows[0][0]), "cluster") == column(rows, "cluster")
    assert [
        cell for each in sheets.values() for row in each for cell in row if cell.startswith(("#", "Err:"))
    ] == []


def test_libreoffice_shows_each_cell_as_it_shows_the_original(shown):
    original = shown(book(), "xlsx")["R&D <1>"][2:]
    exported = sheet_with(shown(download(data(book(), "t.xlsx"), "xlsx").content, "xlsx"), "lasted")
    assert {name: column(exported, name) for name in COLUMNS} == {
        name: column(original, name) for name in COLUMNS
    }


@pytest.mark.parametrize("suffix", ["xlsx", "csv"])
def test_libreoffice_runs_no_cell_as_a_formula(shown, suffix):
    sheets = shown(download(data(hostile_table()), suffix, {"k": 2}).content, suffix)
    cells = {cell.removeprefix("'") for row in sheet_with(sheets, "cluster") for cell in row}
    assert {*HOSTILE[:5], "Zoë 東京 🐦", "two\nlines", 'say "when", twice'} <= cells


def test_r_opens_the_workbook_with_openxlsx_and_the_tree_with_ape(tmp_path):
    rows = [["name", "gap", "size"], ["E_coli", "", 1.5], ["Muñoz", "x & y", 2], ["K-12|a", "", 9]]
    for suffix in ("xlsx", "nwk"):
        content = download(data(as_csv(rows)), suffix, {"algorithm": "tree", "k": 2}).content
        (tmp_path / f"t.{suffix}").write_bytes(content)
    script = """
        write.csv(openxlsx::read.xlsx("t.xlsx")[1:4], na = "", row.names = FALSE)
        cat(sort(ape::read.tree("t.nwk")$tip.label), sep = ",")
    """
    *sheet, leaves = csv_rows(run("Rscript", "-e", script, cwd=tmp_path))
    assert sheet == [
        [*map(str, row), cluster] for row, cluster in zip(rows, ["cluster", *"112"], strict=True)
    ]
    assert leaves == ["E_coli", "K-12|a", "Muñoz"]
