"""Every line of a file is a row, or is skipped with its reason, and no row is lost."""

import csv
import io
import os
import random

import numpy as np
import pytest

from covey import CoveyError
from covey.tables.layout.skipped import Use
from tables.reading import NAMES, A, B, features, lines, read, said

COUNT = int(os.environ.get("COVEY_FUZZ", 100))
CLEAN = "n,a,b\n" + lines("{n},{a},{b}")
IDS = [
    "#{}",
    "†{}",
    "@user{}",
    "!{}",
    "Total {}",
    "Note {}",
    "{}",
    "Saint Vincent and the Grenadines {}",
    "s{}",
]
TITLES = [["Sales by shop"], ["Report", 2024], ["Exported:", "2024-03-01"], ["# made by hand"], []]
NOTES = [
    ["Source: our own records"],
    ["* estimated"],
    ["Note: 2023 is provisional", " see page 4"],
    ["© 2024"],
]


def skipped(table):
    found = table.origin.skipped
    return dict(zip(found.lines.tolist(), map(Use, found.uses), strict=True))


def random_file(seed):
    """A file's lines, and the numbers of those that are rows."""
    draw, numbers = random.Random(seed), np.random.default_rng(seed)
    height, width, digits = draw.choice([8, 20, 60]), draw.choice([2, 3, 6]), draw.choice([0, 1, 2])
    values = draw.choice([numbers.normal, numbers.exponential, numbers.uniform])(size=(height, width))
    values = (values * 10.0 ** numbers.integers(2, 5, width)).round(digits)
    values[numbers.random(values.shape) < draw.choice([0, 0.05])] = np.nan
    values[-1, draw.randrange(2) :] *= draw.choice([1, 1, np.nan])
    pattern, filled = draw.choice(IDS), draw.choice([0, 3, height])

    def line(name, row, remark=""):
        return [name, *("" if value != value else round(float(value), 4) for value in row), remark]

    file = [*draw.sample(TITLES, draw.randrange(3)), ["name", *(f"v{c}" for c in range(width)), "remark"]]
    rows = []
    label = draw.choice([each for each in ("Total", "Celkem", "Yhteensä 2024", "") if each != pattern[:5]])
    sections = np.array_split(np.arange(height), draw.choice([1, 1, height // 4]))
    statistic = draw.choice([np.nansum, np.nansum, np.nanmean]) if len(sections) == 1 else np.nansum
    for section in sections:
        for row in section:
            file.append(line(pattern.format(1001 + 3 * row), values[row], "SAVE10" if row < filled else ""))
            rows.append(len(file))
        if len(sections) > 1:
            file += [
                line(label and f"{label} {section[0]}", np.nansum(values[section], axis=0)),
                *[[]] * (seed % 2),
            ]
    if draw.randrange(2):
        file.append(line(label, statistic(values, axis=0)))
    file += [*[[]] * draw.randrange(2), *draw.sample(NOTES, draw.randrange(3))]
    if draw.randrange(2):  # A spreadsheet pads every line.
        file = [cells + [""] * (width + 2 - len(cells)) for cells in file]
    return file, rows


def test_every_row_comes_back_and_every_other_line_has_a_reason():
    for seed in range(COUNT):
        (file, rows), text = random_file(seed), io.StringIO()
        csv.writer(text).writerows(file)
        table = read(text.getvalue())
        assert table.origin.lines.tolist() == rows, (seed, text.getvalue())
        assert table.columns[0].texts() == [file[row - 1][0] for row in rows]
        assert sorted([*rows, table.reading.header, *skipped(table)]) == list(range(1, len(file) + 1))


def test_small_numbers_that_add_up_by_chance_are_rows():
    for seed in range(COUNT):
        numbers = np.random.default_rng(seed)
        shape = numbers.choice([6, 30, 200]), numbers.choice([1, 2, 5, 12])
        values = [numbers.integers(1, 6, shape), numbers.poisson(0.7, shape), numbers.geometric(0.2, shape)][
            seed % 3
        ]
        body = "".join(f"r{i},{','.join(map(str, row))}\n" for i, row in enumerate(values))
        assert read("id," + ",".join(f"q{c}" for c in range(shape[1])) + "\n" + body).row_count == shape[0], (
            seed
        )


def test_a_running_sum_that_wanders_about_zero_meets_no_row():
    values = np.random.default_rng(0).integers(-99, 99, (21_000, 2)) + 0.5
    assert read("a,b\n" + "".join(f"{a},{b}\n" for a, b in values)).row_count == 21_000


@pytest.mark.parametrize(
    "rows",
    [
        "Alder,60,25\nBirch,90,32\nCedar,40,22\nElm,20,7\nTotal,200,100\n",
        "Ed,absent,sick\nAnn,1,2\nBob,4,3\nCy,9,7\n",
        "Ed,gone,away\nAnn,1,2\nBob,4,3\nCy,9,7\n",
        "Ann,1,2\nBob,4,3\nCy,9,7\nSaint Vincent and the Grenadines,,\n",
        "Ann,1,2\nBob,4,3\nCy,9,7\n\nEd,absent,sick\nDi,3,3\nFay,2,8\n",
        "Ann,1,2\nBob,4,3\nThe United Kingdom of Great Britain and Northern Ireland,,\nA. B. Lee Ltd.,,\n",
        "a,125.5,251\nb,251,502\nc,376.5,753\n",
        "a,1000,10\nb,2000,20\nc,3000,30\nd,5000,50\ne,8000,80\nf,13000,130\n",
        "a,10.5,3.25\na,10.5,3.25\nb,20.5,7.75\nb,20.5,7.75\n",
    ],
)
@pytest.mark.parametrize("header", ["n,a,b\n", "firm,sales,staff\n"])
def test_a_line_with_the_shape_of_the_table_is_a_row(header, rows):
    assert read(header + rows).row_count == len(rows.replace("\n\n", "\n").splitlines())


def test_a_row_that_is_only_called_total_gets_a_note():
    assert "Line 14 is called “Total”, but its numbers are not the sums" in said(
        read(f"{CLEAN}Total,70,90\n")
    )


def test_a_category_named_like_a_statistic_costs_no_row():
    ratings = np.random.default_rng(0).choice(["Good", "Average", "Poor", "N"], 400)
    assert (
        read("rating,v\n" + "".join(f"{r},{i * 37 % 101}\n" for i, r in enumerate(ratings))).row_count == 400
    )


def test_a_first_row_of_words_is_not_taken_for_the_header():
    table = read(",a,b\nEd,absent,sick\n" + lines("{n},{a},{b}"))
    assert (table.reading.header, table.row_count) == (1, 13)
    assert read(",Question\nV1,Are you tall?\nV2,Are you old?\n").row_count == 2


def test_rows_named_like_comments_are_rows_with_no_header_too():
    rows = "".join(
        f"#{1001 + i},{a},{b},{'x' * (i > 2)}\n" for i, (a, b) in enumerate(zip(A, B, strict=True))
    )
    assert read(rows + f"Total,{sum(A)},{sum(B)},\n").row_count == 12


def test_a_pivot_table_keeps_only_its_innermost_rows():
    values = np.random.default_rng(0).integers(100, 999, (2, 3, 4, 2))

    def line(name, part):
        return "{},{},{}\n".format(name, *part.reshape(-1, 2).sum(axis=0))

    def nested(part, heading):
        if part.ndim == 1:
            return line("shop", part)
        inner = "".join(nested(child, heading) for child in part)
        return line("area", part) + inner if heading and part.ndim < 4 else inner + line("area", part)

    for heading in (True, False):
        assert read("n,a,b\n" + nested(values, heading)).columns[0].texts() == ["shop"] * 24


def test_totals_are_found_whatever_the_length_and_the_way_numbers_are_written():
    values = np.random.default_rng(0).integers(10, 20, (5, 5000, 2))
    text = "".join(
        "".join(f"r,{a},{b}\n" for a, b in part) + 'Mezisoučet,"{:,}","{:,}"\n'.format(*part.sum(axis=0))
        for part in values
    )
    table = read("n,a,b\n" + text + "Průměr,{:.3f},{:.3f}\n".format(*values.mean(axis=(0, 1))))
    assert features(table)["a"] == values[..., 0].ravel().tolist()
    european = "Filiale;Umsatz;Marge\nA;1.200;3,5\nB;980;4,25\nC;600;1,5\nGesamt 2024;2.780;9,25\n"
    assert features(read(european))["Umsatz"] == [1200, 980, 600]


def test_a_total_may_be_rounded_hold_a_mean_or_stand_among_its_parts():
    assert read(f"{CLEAN}Celkem,{sum(A)},{np.mean(B):.2f}\n").row_count == 12
    people = np.random.default_rng(1).uniform(1e5, 9e6, (12, 2))
    rows = [f"{name},{a:.0f},{b:.0f}\n" for name, (a, b) in zip(NAMES, people, strict=True)]
    rows.insert(7, "World,{:.0f},{:.0f}\n".format(*people.sum(axis=0)))
    assert read("n,a,b\n" + "".join(rows)).label.texts() == NAMES


def test_a_row_in_mid_table_is_never_skipped_for_its_numbers_alone():
    people = np.random.default_rng(1).integers(1e5, 9e6, (12, 3))
    people[4], people[9] = people[:4].sum(axis=0), people[5:9].sum(axis=0)
    rows = [f"{name},{a},{b},{c}\n" for name, (a, b, c) in zip(NAMES, people, strict=True)]
    assert read("n,a,b,c\n" + "".join(rows)).label.texts() == NAMES


def test_a_named_total_shows_which_rows_are_subtotals():
    north, south = (f"{sum(A[half])},{sum(B[half])}\n" for half in (slice(6), slice(6, 12)))
    rows = lines("{n},{a},{b}").replace("Larch", f"North,{north}Larch")
    assert read(f"n,a,b\n{rows}South,{south}Total,{sum(A)},{sum(B)}\n").label.texts() == NAMES


def test_any_line_can_be_made_a_row_an_annotation_or_skipped():
    content = f"Trees\n{CLEAN}Total,{sum(A)},{sum(B)}\n"
    assert skipped(read(content)) == {1: Use.TITLE, 15: Use.TOTAL}
    table = read(content, lines={"15": "row", "3": "annotation", "4-5": "skip"})
    assert table.label.texts() == [*NAMES[3:], "Total"]
    assert table.column_annotations == {"Ash": {"a": "3.5", "b": "6"}}
    assert skipped(table) == {1: Use.TITLE, 3: Use.ANNOTATION, 4: Use.CHOSEN, 5: Use.CHOSEN}
    assert "Skipped lines 4 and 5: chosen to be skipped (“Birch 10.25 9”)." in said(table)


def test_a_line_that_cannot_be_read_can_be_skipped():
    assert read(CLEAN.replace("Elm", "Elm, old"), lines={"5": "skip"}).row_count == 11


@pytest.mark.parametrize(
    ("choice", "message"),
    [
        ({"1": "row"}, "Line 1 is the header"),
        ({"1-99": "skip"}, "No line is left"),
        ({"9-3": "skip"}, "does not say what a line is"),
        ({"3": "drop"}, "does not say what a line is"),
    ],
)
def test_a_choice_of_lines_that_makes_no_sense_is_refused(choice, message):
    with pytest.raises(CoveyError, match=message):
        read(CLEAN, lines=choice)
