"""A message offers a remedy that exists where it is shown."""

import io
import struct

import openpyxl
import pyarrow as pa
import pytest
from click.testing import CliRunner

import covey
from covey.cli.main import main
from covey.wording import flag

STRAY = b"n,a,b\nx,1,5\ny,Inf,7\nz,3,4\nw,6,1\nv,2,2\n"


def test_a_choice_is_a_keyword_in_the_library_and_a_flag_in_the_command(tmp_path):
    with pytest.raises(covey.CoveyError, match=r'blanks \(strays="blank"\)'):
        covey.analyse(covey.read_table(STRAY), covey.Recipe(k=2))
    (tmp_path / "t.csv").write_bytes(STRAY)
    assert "(--strays blank)" in CliRunner().invoke(main, ["kmeans", str(tmp_path / "t.csv")]).stderr
    assert [flag(each) for each in ("--lines 3=skip", "--subject and --time")] == [
        ' (lines={"3": "skip"})',
        " (subject=... and time=...)",
    ]


def test_a_bad_weight_is_quoted_as_it_is_typed():
    with pytest.raises(covey.CoveyError, match=r"weights cannot be “a=-1”: .* 0 or more"):
        covey.Recipe(weights={"a": -1})


@pytest.mark.parametrize(("typed", "number"), [("15%", 0.15), (" 7,5 %", 0.075), ("-200%", -2), ("0.3", 0.3)])
def test_a_percent_cell_takes_a_percentage(typed, number):
    book, saved = openpyxl.Workbook(), io.BytesIO()
    book.active.append(["size", "share"])
    for row in range(2, 9):
        book.active.append([row * row, row / 10])
        book.active.cell(row, 2).number_format = "0%"
    book.save(saved)
    edit = {"kind": "set", "row": 1, "column": 1, "text": typed}
    share = covey.edited(covey.read_table(saved.getvalue()), [edit]).columns[1]
    assert (share.fault, share.numbers[:3].tolist()) == (None, [0.2, number, 0.4])


@pytest.mark.parametrize("length", [2**50, 8], ids=["a failed allocation", "a panic"])
def test_arrow_bytes_that_abort_their_reader_get_a_message(length, capfd):
    table, saved = pa.table({"a": [float(row) for row in range(77)]}), io.BytesIO()
    with pa.ipc.new_stream(saved, table.schema) as stream:
        stream.write_table(table)
    # The first of these says how long the batch is.
    damaged = saved.getvalue().replace(struct.pack("<q", 77 * 8), struct.pack("<q", length), 1)
    with pytest.raises(covey.CoveyError, match="seems to be damaged"):
        covey.read_table(damaged)
    assert capfd.readouterr().err == ""


def test_a_table_with_nothing_to_cluster_is_told_why():
    with pytest.raises(covey.CoveyError, match="only one column of numbers could be made a row"):
        covey.cluster({"name": list("abc"), "size": [1, 5, 2]}, transpose=True)
    with pytest.raises(covey.CoveyError, match="looks like names, IDs or dates"):
        covey.cluster({"name": ["Ann", "Bo", "Cy"], "town": ["Ayr", "Ely", "Rye"]})
