"""Writing a file never loses another, and leaves nothing behind."""

import signal
import subprocess
import sys

import openpyxl
import pytest
from click.testing import CliRunner

import covey
from covey.cli.main import main
from export.helpers import shoppers


@pytest.fixture
def books(tmp_path):
    book = openpyxl.Workbook()
    for row in shoppers():
        book.active.append(row)
    book.create_sheet("Notes")
    for name in ("source.xlsx", "other.xlsx"):
        book.save(tmp_path / name)
    return tmp_path / "source.xlsx", tmp_path / "other.xlsx"


def sheets(path):
    return openpyxl.load_workbook(path).sheetnames


def test_save_never_replaces_what_the_table_was_read_from(books):
    source, _ = books
    with source.open("rb") as file:
        tables = [covey.edited(covey.read_table(file), [{"kind": "add_row"}]), covey.read_table(source)]
    results = [covey.analyse(table, covey.Recipe(k=3)) for table in tables]
    for result in [*results, covey.assign(results[1], tables[1])]:
        with pytest.raises(covey.CoveyError, match="is an input"):
            covey.save(result, source, force=True)
    assert "Notes" in sheets(source)


def test_another_programs_workbook_is_replaced_only_by_force_and_coveys_own_freely(books):
    source, other = books
    result = covey.analyse(covey.read_table(source), covey.Recipe(k=3))
    with pytest.raises(covey.CoveyError, match="force=True"):
        covey.save(result, other)
    covey.save(result, other, force=True)
    covey.save(result, other)
    assert "Notes" not in sheets(other)

    book = openpyxl.load_workbook(other)
    book.create_sheet("Notes")
    book.save(other)
    command = ["kmeans", str(source), "-o", str(other)]
    refused = CliRunner().invoke(main, command)
    assert (refused.exit_code, "--force" in refused.output, "Notes" in sheets(other)) == (1, True, True)
    assert CliRunner().invoke(main, [*command, "--force"]).exit_code == 0
    assert "Notes" not in sheets(other)


@pytest.mark.skipif(sys.platform == "win32", reason="Windows ends a process without a signal")
def test_sigterm_while_writing_keeps_the_old_file_and_leaves_no_part(tmp_path):
    (tmp_path / "out.csv").write_text("old")
    script = (
        "import os, signal, sys, pathlib; from covey.export.files import write_whole\n"
        "os.fsync = lambda _: signal.raise_signal(signal.SIGTERM)\n"
        "write_whole(pathlib.Path(sys.argv[1]), b'new')"
    )
    done = subprocess.run([sys.executable, "-c", script, tmp_path / "out.csv"], cwd=covey.__path__[0] + "/..")
    assert done.returncode == -signal.SIGTERM
    assert [(path.name, path.read_text()) for path in tmp_path.iterdir()] == [("out.csv", "old")]
