"""Work stored in format 1 holds only a file's bytes, and keeps the rows and features that it had then."""

import io

import pytest
import xlsxwriter

from covey.engine.operations import stored
from covey.engine.stages import result_for
from covey.work import finish
from export.helpers import data

TWELVE = "".join(f"n{i},{3 + i * 7 % 11}.5,{20 + i * i % 13}\n" for i in range(12))
ARFF = "@relation r\n@attribute n numeric\n@attribute a numeric\n@attribute b numeric\n@data\n"
ORDERS = "Order,a,b,c\n" + "".join(f"#{1001 + i},{i * 7 % 5},{i % 3},{'x' * (i < 5)}\n" for i in range(40))
RUNS = "n,time,km,pvalue\n" + "".join(
    f"r{i},{20 + i}:1{i},{[3, 8, -999][i % 3] if i < 3 else i},0.{i + 1}\n" for i in range(9)
)


def with_hidden_row():
    with xlsxwriter.Workbook(content := io.BytesIO()) as book:
        sheet = book.add_worksheet()
        for row, line in enumerate(f"n,a,b\n{TWELVE}".splitlines()):
            sheet.write_row(row, 0, line.split(","))
        sheet.set_row(3, None, None, {"hidden": True})
    return content.getvalue()


@pytest.mark.parametrize(
    ("content", "rows", "features"),
    [
        (ORDERS, 5, "a,b"),
        ("firm,a,b\nAlder,60,25\nBirch,90,32\nCedar,40,22\nElm,20,7\nTotal,200,100\n", 4, "a,b"),
        (f"n,a,b\nEd,absent,sick\n{TWELVE}", 12, "a,b"),
        (f"n,a,b\n{TWELVE}Celkem,97,311\n", 13, "a,b"),
        (RUNS, 9, "km,pvalue"),
        (with_hidden_row(), 12, "a,b"),
        ("from,to,km\nAsh,Elm,3\nAsh,Fir,10\nAsh,Oak,11\nElm,Fir,8\nElm,Oak,9\nFir,Oak,2\n", 6, "km"),
        (ARFF + TWELVE.replace("n", "", 12), 12, "Column 2,Column 3"),
    ],
    ids=["footnotes", "total", "words", "foreign total", "notations", "hidden row", "list of pairs", "ARFF"],
)
def test_it_is_read_as_it_was_then(content, rows, features):
    migrated = finish(stored.migrate({"version": 1, "recipe": {}, "edits": []}, data(content)["file"]))
    result = finish(result_for(data(content, edits=migrated.record["edits"]), migrated.record["recipe"]))
    assert len(result.clusters) == sum(result.sizes) == rows and not result.prepared.filled.any()
    assert [line.name for line in result.prepared.receipt.features] == features.split(",")
