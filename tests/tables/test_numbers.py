import random

import numpy as np
import pytest

from covey import CoveyError
from covey.tables.cells import Cells
from covey.tables.infer.faults import OddCell, first_odd_cell
from covey.tables.infer.numbers import read_numbers
from covey.work import finish
from tables.reading import column_of, features, lines, read, said


@pytest.mark.parametrize(
    ("cells", "numbers"),
    [
        (["1,234.5", "12", "-1,000,000"], [1234.5, 12, -1e6]),
        (["1.234,5", "12", ",5"], [1234.5, 12, 0.5]),
        (["1\xa0234,5 €", "1\u202f000,0 €", "3,0 €"], [1234.5, 1000, 3]),
        (["1'234.50", "1’000.00", "2.5"], [1234.5, 1000, 2.5]),
        (["12,34,567.5", "1,000", "2"], [1234567.5, 1000, 2]),
        (["45%", "+13%", "-2.5 %"], [45, 13, -2.5]),
        (["$1,200.00", "($3.50)", " $ -   ", "-$2"], [1200, -3.5, 0, -2]),
        (["€1.5M", "€565K", "€2bn"], [1.5e6, 565e3, 2e9]),
        (["12.5-", "−3", "\u200e-4"], [-12.5, -3, -4]),
        (["1e3", "2.5E-02", "1.5D+02"], [1000, 0.025, 150]),
        (["70 kg", "65.5kg", "80"], [70, 65.5, 80]),
        (["１２", "٣٫٥", "7"], [12, 3.5, 7]),
        (["1 234,00 руб.", "5,50 руб.", "7,00 руб."], [1234, 5.5, 7]),
    ],
)
def test_numbers_are_read_as_people_write_them(cells, numbers):
    column = column_of(*cells)
    assert (column.numbers.tolist(), column.fault) == (numbers, None)


@pytest.mark.parametrize(
    "blank", ["", " ", "NA", "n/a", "NaN", "NULL", "-", ".", "..", "?", "#N/A", "None", ":"]
)
def test_a_blank_is_never_zero(blank):
    column = column_of("1.5", blank, "2.5", "4")
    assert (column.blank.tolist(), column.fault) == ([False, True, False, False], None)


def test_plain_numbers_are_rounded_exactly_as_python_rounds_them():
    draw = random.Random(0)
    values = [draw.uniform(-1, 1) * 10 ** draw.randint(-30, 30) for _ in range(3000)]
    texts = [form % value for value in values for form in ("%r", "%.6f", "%.18e", "%.15g")]
    numbers, strays = finish(read_numbers(Cells.of(texts), "."))
    assert not strays.any()
    assert np.array_equal(numbers, [float(text) for text in texts])


@pytest.mark.parametrize(
    ("stray", "problem"),
    [
        ("about 5", "is not a number"),
        ("2,5", "has another unit or decimal mark"),
        ("1,125", "has another unit or decimal mark"),
        ("5%", "has another unit or decimal mark"),
    ],
)
def test_one_stray_cell_is_a_blank_that_is_named_by_row_and_column(stray, problem):
    cells = "1.5", "2.5", stray, "3.5", "4.5", "0.5"
    content = "name\tv\n" + "".join(f"r{row}\t{cell}\n" for row, cell in enumerate(cells))
    table, named = (
        read(content),
        f"Row 3 (“r2”, line 4 of the file), column “v”, holds “{stray}”, which {problem}",
    )
    assert features(table) == {"v": [1.5, 2.5, None, 3.5, 4.5, 0.5]}
    assert named in said(table)
    assert first_odd_cell(table, {"v"}) == OddCell(2, 1, f"“{stray}” in row 3 of “v” was read as a blank.")
    assert named in read(content, strays="refuse").columns[1].fault


@pytest.mark.parametrize("cell", ["Inf", "1e999"])
def test_an_infinity_is_no_blank(cell):
    assert f"“{cell}”, which is not a finite number" in column_of("1.5", cell, "3.5").fault


def test_many_numbers_in_another_unit_are_no_slip():
    assert "has another unit" in column_of(*["1.5 kg", "2 kg", "700 g"] * 5).fault


@pytest.mark.parametrize(
    ("cells", "compass", "degrees"),
    [
        (["0.29° S", "12.5° N", "3°S"], "NS", [-0.29, 12.5, -3]),
        (["12°30′W", "E 171°15'36''", "0°"] + ["5° E"] * 3, "EW", [-12.5, 171.26, 0, 5, 5, 5]),
        (["0.29S", "12.5N"], "NS", [-0.29, 12.5]),
        (["12.5 N", "3.5 N"], "", [12.5, 3.5]),
    ],
)
def test_degrees_with_a_letter_are_signed_whatever_the_heading(cells, compass, degrees):
    column = column_of(*cells)
    assert (column.notation.compass, column.numbers.tolist()) == (compass, pytest.approx(degrees))


def test_a_stray_far_down_a_long_column_is_found():
    assert "Row 4,001" in column_of(*["1.5"] * 4000, "oops", *["2.5"] * 333, strays="refuse").fault


def test_a_survey_scale_with_an_answer_in_words_stays_numbers_but_chromosomes_do_not():
    assert column_of(*[1, 2, 3, 4, 5, "Don't know"] * 5).missing == 5
    assert column_of(*[1, 2, 3, 4, 5, "X"] * 5).kind == "category"


def test_a_mark_that_could_be_either_is_refused_until_it_is_chosen():
    content = "town;people;area\nA;1.234;5\nB;12.500;7\nC;980;9\n"
    with pytest.raises(CoveyError, match="could mark decimals or thousands"):
        features(read(content))
    assert features(read(content, decimal=","))["people"] == [1234, 12500, 980]


def test_commas_inside_the_cells_of_a_csv_separate_thousands_with_a_note():
    table = read('town,people\nA,"1,234"\nB,"12,500"\nC,980\n')
    assert features(table)["people"] == [1234, 12500, 980]
    assert "Commas separate thousands in “people”" in said(table)


def test_another_column_can_settle_the_mark():
    table = read("town;people;area\nA;1.234;5,5\nB;12.500;7\nC;980;9\n")
    assert features(table)["people"] == [1234, 12500, 980]
    assert "points separate thousands in “people”" in said(table)


@pytest.mark.parametrize("pattern", ["{a}K", "<{a}", "{a} ± 0.2", "{a} CR"])
def test_a_column_that_is_nearly_numbers_is_not_dropped_in_silence(pattern):
    assert "“a” is not read as numbers" in said(read("n,a,b\n" + lines(f"{{n}},{pattern},{{b}}")))


@pytest.mark.parametrize("code", ["-999", "-99", "9999"])
def test_a_likely_code_for_a_blank_is_pointed_out(code):
    assert "a code for a blank" in said(read("n,a,b\n" + lines("{n},{a},{b}") + f"Last,{code},1\n"))
