"""Cells that are more than plain numbers, and the columns and lines that other programs add."""

import io
from datetime import time

import numpy as np
import openpyxl
import pandas as pd
import pytest

import covey
from tables.reading import column_of, features, lines, read, said

SCATTERED = [row * 37 % 41 for row in range(40)]


def numbers(column):
    column.check()
    return np.where(column.blank, None, column.numbers).tolist()


@pytest.mark.parametrize(
    ("name", "cells", "seconds"),
    [
        ("v", ["25:10", "48:05", "1:05:00"], [1510, 2885, 3900]),
        ("v", ["3:45", "4:02", "", "2:59"], [225, 242, None, 179]),
        ("v", ["12:01.5", "9:58.25", "10:00.0"], [721.5, 598.25, 600]),
        ("Duration", ["08:15:00", "12:00:30", "09:00:00"], [29700, 43230, 32400]),
        ("v", ["0 days 01:05:00", "2 days 00:00:01", "-1 days +23:00:00"], [3900, 172801, -3600]),
        ("v", ["1h 5m", "45m", "2h"], [3900, 2700, 7200]),
        ("v", ["PT1H5M", "PT30S", "P1DT1S"], [3900, 30, 86401]),
    ],
)
def test_durations_are_seconds(name, cells, seconds):
    column = column_of(*cells, name=name)
    assert (numbers(column), column.role) == (seconds, "feature")


@pytest.mark.parametrize(
    ("name", "cells"),
    [
        ("Time", ["13:08", "10:29", "20:33"]),
        ("Start", ["4:30", "5:15", "3:00"]),
        ("v", ["1:05 PM", "2:10 PM", "3:00 AM"]),
        ("v", ["00:00", "00:15", "00:30", "00:45"]),
        ("v", ["2024-03-01 01:05", "2024-03-02 02:10", "2024-03-04 00:10"]),
        ("Seat", ["3D", "12D", "4H"]),
    ],
)
def test_times_of_day_are_not_durations(name, cells):
    assert column_of(*cells, name=name).numbers is None


@pytest.mark.parametrize(
    ("cells", "expected", "note"),
    [
        (
            ["9.0 b", "8.5", "7.25 ep", ": c", "6.5 s", "3.5*", "2 (p)"],
            [9, 8.5, 7.25, None, 6.5, 3.5, 2],
            "flags",
        ),
        (["<0.5", "< 0.5", "<0.5", "2.5", ">50", "10+"], [0.25, 0.25, 0.25, 2.5, 50, 10], "half its limit"),
        (["<0,5", "<0.5", "1,5", "2,5"], [0.25, 0.25, 1.5, 2.5], "half its limit"),
        (
            ["1.5", "**", "2.5", "**", "(D)", "x", "x"],
            [1.5, None, 2.5, *[None] * 4],
            "“**” was read as a blank",
        ),
        (["1.5", "-", "2.5"], [1.5, None, 2.5], '(blanks="zero")'),
        ([3, 8, -999, 5, 1, 2], [3, 8, None, 5, 1, 2], "-999 is far from the other values"),
        ([1, 2, 5, 4, 3, 98, 99, 99], [1, 2, 5, 4, 3, None, None, None], '(blank_codes="keep")'),
    ],
)
def test_flags_limits_marks_and_codes_are_read_by_a_stated_rule(cells, expected, note):
    table = read("name\tv\n" + "".join(f"r{row}\t{cell}\n" for row, cell in enumerate(cells)))
    assert numbers(table.columns[1]) == expected
    assert note in said(table)


@pytest.mark.parametrize(
    "cells",
    [
        [12, 45, 60, 33, 71, 99],
        [-40, 25, -99, 60, -80, 3],
        [0, 0, 0, 1, 2, 0, 99],
        [199, 499, 299, 349, 150, 999],
    ],
)
def test_a_number_that_only_looks_like_a_code_stays(cells):
    assert numbers(column_of(*cells)) == cells


def test_codes_can_be_kept():
    cells = [3, 8, -999, 5, 1, 2]
    assert numbers(column_of(*cells, blank_codes="keep")) == cells


@pytest.mark.parametrize("stray", ["5 m", "12 in", "3 cup", "about 5"])
def test_a_unit_or_a_word_is_no_flag(stray):
    assert stray in column_of("1.5", "2.5", stray, "3.5", "4.5", strays="refuse").fault


def test_a_project_and_new_rows_are_read_in_the_notation_of_the_first_file(tmp_path):
    rows = [
        f"r{i},{25 + v}:10,{-999 if i == 3 else v},{'<0.5' if i % 5 == 0 else v + 1}\n"
        for i, v in enumerate(SCATTERED)
    ]
    result = covey.analyse(read("n,a,b,c\n" + "".join(rows)), covey.Recipe(k=2))
    covey.save(result, tmp_path / "saved.covey")
    assert features(covey.open_project(tmp_path / "saved.covey").table) == features(result.table)
    assigned = covey.assign(result, read("n,a,b,c\nx,12:10,-999,<0.5\n"))
    assert features(assigned.points.table) == {"a": [730], "b": [None], "c": [0.25]}


def test_a_stored_duration_is_one_however_like_a_time_of_day_it_looks():
    lengths = pd.to_timedelta([9, 13.5, 11], unit="h")
    frame = pd.DataFrame({"v": lengths, "w": [time(9), time(13, 30), time(11)], "x": [1, 5, 2]})
    book = openpyxl.Workbook()
    for row in [list(frame), *frame.to_numpy().tolist()]:
        book.active.append(row)
    book.save(saved := io.BytesIO())
    for table in (covey.read_table(frame), read(saved.getvalue())):
        assert features(table) == {"v": [32400, 48600, 39600], "x": [1, 5, 2]}


def test_serial_numbers_are_an_id_whatever_their_heading():
    ids = np.random.default_rng(0).choice(np.arange(10**6, 10**7), 40, replace=False)
    body = "".join(f"{serial},{v / 4},{v % 7}\n" for serial, v in zip(ids, SCATTERED, strict=True))
    assert read(body).label.name == "Column 1"
    assert column_of(*range(500_003, 500_283, 7), name="Kennung").role != "feature"
    assert column_of(*ids, name="Umsatz").role == "feature"


def test_names_that_repeat_still_name_the_rows():
    assert (
        read("gene,a,b\nTP53,1,2\nTP53,1.2,2\nEGFR,9,9\nEGFR,9.5,8\nACTB,9,8\nMYC,1,1\n").label.name == "gene"
    )
    assert read("kind,a\n" + "oak,1\nash,2.5\n" * 6).label is None


def test_every_column_that_is_set_aside_is_named():
    notes = said(
        read("n,when,kind,remark,a\n" + lines("{n},2024-03-1{b},tree,seen by {n},{a}").replace("-110", "-20"))
    )
    assert all(f"“{name}”" in notes for name in ("when", "kind", "remark"))


def table_with(names):
    rows = np.random.default_rng(0).random((12, len(names))).round(3)
    return (
        "\t".join(["n", *names])
        + "\n"
        + "".join(f"r{i}\t" + "\t".join(map(str, r)) + "\n" for i, r in enumerate(rows))
    )


@pytest.mark.parametrize(
    ("aside", "data"),
    [
        ("baseMean,log2FoldChange,lfcSE,stat,pvalue,padj", "ctrl1,ctrl2"),
        ("lfcSE,stat,pvalue,padj", "baseMean,log2FoldChange"),
        ("logFC,logCPM,F,PValue,FDR", "s1,s2"),
        ("logFC,AveExpr,t,P.Value,adj.P.Val,B", "s1,s2"),
        ("Majority protein IDs,Peptides,Score,Intensity A,Intensity B", "LFQ intensity A,LFQ intensity B"),
        ("StartDate,EndDate,Progress,Duration (in seconds),ResponseId,LocationLatitude", "Q1,Q2"),
        ("Respondent ID,Collector ID,Custom Data 1", "How old?,How tall?"),
        ("", "Score,Progress,Length,stat,t,B"),
    ],
)
def test_the_statistics_and_bookkeeping_of_other_programs_are_set_aside(aside, data):
    assert list(
        features(read(table_with([*filter(None, aside.split(",")), *data.split(",")])))
    ) == data.split(",")


def test_the_lines_that_other_programs_add_are_not_rows():
    qualtrics = (
        "StartDate,EndDate,ResponseId,Q1,Q2\nStart Date,End Date,Response ID,Tea,Coffee\n"
        + ",".join(['"{""ImportId"":""x""}"'] * 5)
        + "\n"
        + lines("2024-03-01,2024-03-02,R_{n},Agree,No")
    )
    star = "N_unmapped\t9\t9\nN_noFeature\t70\t80\n" + lines("{n}\t{b}\t{i}1")
    assert [read(content).row_count for content in (qualtrics, star)] == [12, 12]


def test_coded_lines_over_a_matrix_annotate_its_columns():
    matrix = lines("{n},{a},{b}.5,{a}1,1{a},2{a},{i}.1")
    table = read("gene,u,v,w,x,y,z\nER,0,0,0,1,1,1\nGrade,1,3,2,2,1,3\n" + matrix)
    assert (table.row_count, list(table.column_annotations)) == (12, ["ER", "Grade"])
    counts = lines("g{i},{b},{i},1{b},0,7,{i}1")
    assert list(read("gene,u,v,w,x,y,z\nGroup,1,1,1,2,2,2\n" + counts).column_annotations) == ["Group"]
    assert read("gene,u,v,w,x,y,z\ng99,1,1,0,0,1,0\n" + counts).row_count == 13
    assert read("gene,u,v,w,x,y,z\nXist,0,0,0,0,0,0\n" + matrix).row_count == 13


def test_a_flat_first_series_is_a_row():
    header = "shop," + ",".join(f"week {week}" for week in range(30))
    table = read(f"{header}\nShut{',0' * 30}\n" + lines("{n}" + ",{i}.5" * 30))
    assert (table.row_count, list(table.column_annotations)) == (13, [])
