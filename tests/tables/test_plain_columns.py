"""Columns that are read many at a time must come out as they do one by one."""

import numpy as np
import pytest

import covey
from covey.tables.cells import Cells
from covey.tables.formats import delimited
from covey.tables.infer.column_types import find_type
from covey.tables.infer.notation import PLAIN
from covey.tables.infer.plain import find_plain_numbers
from covey.tables.table import Column, Origin, Reading
from covey.work import finish

USUAL = [["1.5", "-2.25", "3e-2"], ["0", "7", "12", "350"], ["03.2024", "11.1999"], ["1,5", "2"], ["", "NA"]]
ODD = ["", "NA", " n/a ", "-", "007", "-999", "9999", "1" * 17, "$4", "<0.5", "x", "1e400", "12:30", "1,234"]


@pytest.mark.parametrize("decimal", ".,")
def test_the_quick_look_agrees_with_the_close_one(decimal):
    random, texts = np.random.default_rng(0), []
    for _ in range(400):
        column = random.choice(USUAL[random.integers(len(USUAL))], 12).tolist()
        for row in random.integers(12, size=random.integers(3)):
            column[row] = ODD[random.integers(len(ODD))]
        texts += column
    cells = Cells.of(texts).reshape(-1, 12)
    columns = [cells[place] for place in range(len(cells))]
    pairs = zip(columns, finish(find_plain_numbers(columns, decimal)), strict=True)
    passed = [(column, quick) for column, quick in pairs if quick]
    assert 50 < len(passed) < 350
    for column, quick in passed:
        close = finish(
            find_type(Column("", column, "text", "feature"), 0, Origin([]), Reading(decimal=decimal))
        )
        assert (close.kind, close.decimal, len(close.strays)) == ("number", decimal, 0), column.texts()
        assert close.notation == PLAIN
        np.testing.assert_array_equal(close.numbers, quick[0])


def test_a_table_is_read_whole_when_its_offsets_outgrow_their_type(monkeypatch):
    monkeypatch.setattr(delimited, "offset_type", lambda size: np.int32 if size < 300_000 else np.int64)
    values = np.random.default_rng(0).normal(size=(20_000, 2))
    table = covey.read_table("\n".join(["a,b", *(f"{a},{b}" for a, b in values)]).encode())
    assert table.columns[0].cells.starts.dtype == np.int64
    np.testing.assert_array_equal([column.numbers for column in table.columns], values.T)
