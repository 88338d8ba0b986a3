"""One table, as many programs and people save it."""

import csv
import gzip
import io
import random
import zipfile

import pytest

from covey import CoveyError
from covey.tables.formats import delimited
from covey.work import finish
from tables.reading import NAMES, A, B, features, lines, read, said

CLEAN = "n,a,b\n" + lines("{n},{a},{b}")
ROWS = lines("{n},{a},{b}")
TABBED = lines("{n}\t{a}\t{b}")
FIRST, SECOND = ROWS[: ROWS.index("Larch")], ROWS[ROWS.index("Larch") :]


def zipped(**members):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, text in members.items():
            archive.writestr(name, text)
    return packed.getvalue()


SAVINGS = {
    "Windows line ends": CLEAN.replace("\n", "\r\n"),
    "old Mac line ends": CLEAN.replace("\n", "\r"),
    "Python's doubled line ends": CLEAN.replace("\n", "\r\r\n"),
    "no last line end": CLEAN.strip(),
    "Excel's UTF-8": CLEAN.encode("utf-8-sig"),
    "Excel's Unicode text": CLEAN.replace(",", "\t").encode("utf-16"),
    "German Excel": "n;a;b\n" + lines("{n};{a};{b}", ","),
    "Excel's separator hint": "sep=;\nn;a;b\n" + lines("{n};{a};{b}"),
    "Excel's empty margins": ",,,,\n,n,a,b,\n" + lines(",{n},{a},{b},") + ",,,,\n" * 3,
    "Excel's guarded cells": "n,a,b\n" + lines('{n},="{a}",\'{b}'),
    "German Google Sheets": "n,a,b\n" + lines('{n},"{a}",{b}', ","),
    "every cell quoted": '"n","a","b"\n' + lines('"{n}","{a}","{b}"'),
    "spaces after commas": '"n", "a", "b"\n' + lines('"{n}", {a}, {b}'),
    "a comma after each row": "n,a,b\n" + lines("{n},{a},{b},"),
    "each line in one cell": '"n,a,b"\n' + lines('"{n},{a},{b}"'),
    "each line in one cell, with empty ones after": "n,a,b;;\n" + lines("{n},{a},{b};;"),
    "aligned with spaces": "n      a    b\n" + lines("{n:6} {a:>5} {b:3}"),
    "aligned with tabs": "n\t\ta\tb\n" + TABBED.replace("k\t", "k\t\t").replace("m\t", "m\t\t"),
    "R's write.table": '"a" "b"\n' + lines('"{n}" {a} {b}'),
    "R's write.csv": '"","a","b"\n' + lines('"{n}",{a},{b}'),
    "R's write.csv2": '"";"a";"b"\n' + lines('"{n}";{a};{b}', ","),
    "readr reading R's file back": "...1,n,a,b\n" + lines('{i},"{n}",{a},{b}'),
    "pandas' index": ",n,a,b\n" + lines("{i},{n},{a},{b}"),
    "pandas' index twice": ",Unnamed: 0,n,a,b\n" + lines("{i},{i},{n},{a},{b}"),
    "NumPy's commented header": "# n a b\n" + lines("{n} {a} {b}"),
    "a BIOM table": "# Constructed from biom file\n#OTU ID\ta\tb\n" + TABBED,
    "featureCounts": "# Program:featureCounts\nGeneid\tChr\tStart\tEnd\tLength\ta\tb\n"
    + lines("{n}\tchr1\t1{i}00\t2{i}00\t1{b}1\t{a}\t{b}"),
    "HTSeq's counts": "n\ta\tb\n" + TABBED + "__no_feature\t9000\t8000\n__ambiguous\t50\t40\n",
    "Cluster 3.0's weights": "n\ta\tb\nEWEIGHT\t1\t1\n" + TABBED,
    "QIIME's types": "n\ta\tb\n#q2:types\tnumeric\tnumeric\n" + TABBED,
    "Qualtrics": 'n,a,b\nYour name,How tall?,How old?\n"{""Id"":1}","{""Id"":2}","{""Id"":3}"\n' + ROWS,
    "a row of questions": "n,a,b\nWhich tree,How tall?,How many years has it stood\n" + ROWS,
    "SurveyMonkey": "n,a,b\n,Response,Open-Ended Response\n" + ROWS,
    "a row of units": "n,a,b\n,mg/kg,(cm)\n" + ROWS,
    "a row of dashes for units": "id,n,a,b\n,,-,-\n" + lines("{i},{n},{a},{b}"),
    "Markdown": "| n | a | b |\n|---|--:|--:|\n" + lines("| {n} | {a} | {b} |"),
    "a Markdown code block": f"```csv\n{CLEAN}```\n",
    "psql": " n | a | b\n---+---+---\n" + lines(" {n} | {a} | {b}") + "(12 rows)\n",
    "MySQL": "+---+---+\n| n | a | b |\n+---+---+\n" + lines("| {n} | {a} | {b} |") + "+---+---+\n",
    "a title": "Trees of the park,,\nSpring survey,,\n,,\n" + CLEAN,
    "a title with numbers": "Report,2024,\nRows,12,\n,,\n" + CLEAN,
    "a bank's preamble": '"Konto:";"DE12 34";\n"Stand:";"1.234,56 EUR";\n\n"n";"a";"b";\n'
    + lines('"{n}";"{a} EUR";"{b}";', ","),
    "a heading over the columns": ",Measurements,\n" + CLEAN,
    "footnotes": CLEAN + ",,\nSource: the park's own survey,,\n* estimated,,\n",
    "a total": CLEAN + f"Total,{sum(A)},{sum(B)}\n",
    "a total first": f"n,a,b\nTotal,{sum(A)},{sum(B)}\n" + ROWS,
    "a total first, in another language": f"n,a,b\nCelkem,{sum(A)},{sum(B)}\n" + ROWS,
    "a total with no name": CLEAN + f",{sum(A)},{sum(B)}\n",
    "subtotals": f"n,a,b\n{FIRST}North total,{sum(A[:6])},{sum(B[:6])}\n"
    f"{SECOND}South total,{sum(A[6:])},{sum(B[6:])}\n",
    "statistics": CLEAN + "\nMean,5.31,5.58\nSD,3.2,3.7\nMin,0.5,0\nMax,10.25,12\nN,12,12\n",
    "blank rows": f"n,a,b\n\n{FIRST},,\n\n{SECOND}",
    "a comment among the rows": f"n,a,b\n{FIRST}# second day\n{SECOND}",
    "two files joined": f"n,a,b\n{FIRST}n,a,b\n{SECOND}",
    "a second table below": CLEAN + "\nCosts,,\nyear,spent,earned\nlast,100,200\nthis,300,400\n",
    "gzip": gzip.compress(CLEAN.encode()),
    "zip": zipped(**{"t.csv": CLEAN, "__MACOSX/._t.csv": "x"}),
}


@pytest.mark.parametrize("saving", SAVINGS)
def test_the_table_is_the_same_however_it_was_saved(saving):
    table = read(SAVINGS[saving])
    assert features(table) == {"a": A, "b": B}
    assert [name.strip() for name in table.label.texts()] == NAMES


@pytest.mark.parametrize(
    ("saving", "note"),
    [
        ("a title", "Skipped lines 1 and 2: above the table"),
        ("a total", "Skipped line 14: a total"),
        ("a second table below", "Skipped lines 15, 16, 17 and 18: a second table"),
        ("Qualtrics", "Read lines 2 and 3 as part of the header"),
        ("German Excel", "The decimal mark is a comma."),
        ("each line in one cell", "split at “,”"),
    ],
)
def test_whatever_was_skipped_or_assumed_is_a_note(saving, note):
    assert note in said(read(SAVINGS[saving]))
    assert read(CLEAN).notes == []


@pytest.mark.parametrize("row", ["Total,4,4", "Max,4,4", "Min,4,4", "All Saints,4,4", "Lone,,", "#1 Oak,4,4"])
def test_a_row_that_is_only_named_like_a_footer_stays(row):
    assert read(f"{CLEAN}{row}\n").row_count == 13


def test_a_row_of_words_after_a_blank_line_does_not_end_the_table():
    table = read(f"n,a,b\n{FIRST}\nAnn,refused,refused\n{SECOND}")
    assert table.row_count == 13
    assert "“refused”" in said(table)


def test_a_first_row_of_words_is_named_and_not_taken_for_a_heading():
    table = read("n,a,b\nAnn,refused,refused\n" + ROWS)
    assert "Row 1 (“Ann”, line 2 of the file), column “a”, holds “refused”" in said(table)


def test_a_total_is_found_with_no_names_and_under_a_long_table():
    assert read("a,b\n" + lines("{a},{b}") + f"{sum(A)},{sum(B)}\n").row_count == 12
    assert read("n,a,b\n" + ROWS * 500 + f"Total,{sum(A) * 500},{sum(B) * 500}\nSD,3,3.5\n").row_count == 6000


@pytest.mark.parametrize(
    "names", ["2019,2020,2021", "400,410,420", "4000,3998,3996", "0h,2h,4h", "25%,50%,75%", "1,2,3"]
)
def test_numbers_can_name_the_columns(names):
    table = read(f"Tree,{names}\n" + lines("{n},{a},{b},{a}"))
    assert list(features(table)) == names.split(",")
    assert table.row_count == 12


@pytest.mark.parametrize(
    "first", ["Alder,1.5,2,7.5", "Alder,?,3,4", "Alder,90,99,400.5", "Alder,900,850,20", "Alder,0,0,0"]
)
def test_a_file_with_no_header_keeps_its_first_row(first):
    table = read(f"{first}\n" + lines("{n},{a},{b},{a}"))
    assert (table.row_count, table.reading.header) == (13, 0)
    assert "looks like data" in said(table)


def test_a_file_of_categories_with_no_header_keeps_its_first_row():
    assert read("x,s,n\nx,y,n\nb,s,w\nb,y,n\nx,y,w\n").row_count == 5
    assert read("lived,yes\n" * 9 + "died,no\n" * 3).row_count == 12


def test_a_header_in_two_rows_is_joined_where_one_would_not_do():
    table = read(",tall,tall,old,old\n,mean,sd,mean,sd\ntree,,,,\n" + lines("{n},{a},{b},{b},{a}"))
    assert list(features(table)) == ["tall mean", "tall sd", "old mean", "old sd"]
    assert (table.label.name, table.row_count) == ("tree", 12)


@pytest.mark.parametrize("names", [["say"], ["say", "colour"], ["say", "colour", "shape"]])
def test_words_beside_row_numbers_keep_their_header(names):
    rows = [",".join([str(row), *["ab"[row % 2] + name for name in names]]) for row in range(12)]
    table = read("\n".join([",".join(["", *names]), *rows]))
    assert ([column.name for column in table.columns[1:]], table.row_count) == (names, 12)


def test_repeated_names_are_numbered():
    table = read("n,a,a\n" + ROWS)
    assert features(table) == {"a": A, "a (2)": B}
    assert "“a (2)”" in said(table)


def test_rows_of_words_under_the_header_annotate_the_columns():
    table = read("gene,w,x,y,z\ntissue,liver,liver,brain,brain\n" + lines("{n},{a},{b},{b},{a}"))
    assert table.column_annotations == {"tissue": {"w": "liver", "x": "liver", "y": "brain", "z": "brain"}}
    assert table.row_count == 12


def test_a_geo_series_matrix_gives_its_table_and_what_it_says_of_each_sample():
    table = read(
        '!Series_title\t"A study"\n\n!Sample_title\t"one"\t"two"\n!Sample_taxid_ch1\t"9606"\t"9606"\n'
        '!Sample_characteristics_ch1\t"tissue: liver"\t"tissue: brain"\n!series_matrix_table_begin\n'
        '"ID_REF"\t"a"\t"b"\n' + TABBED + "!series_matrix_table_end\n"
    )
    assert features(table) == {"a": A, "b": B}
    assert table.column_annotations == {
        "title": {"a": "one", "b": "two"},
        "tissue": {"a": "liver", "b": "brain"},
    }


@pytest.mark.parametrize(
    ("name", "encoding"),
    [
        ("Société Générale à Besançon", "cp1252"),
        ("Größe der Bäume", "cp1252"),
        ("Łódź i Gdańsk", "cp1250"),
        ("Málaga y La Coruña", "cp1252"),
        ("Москва и область", "cp1251"),
        ("山田さんの木", "cp932"),
        ("Größe der Bäume", "utf-16-le"),
    ],
)
def test_the_encodings_that_spreadsheets_save_are_recognised(name, encoding):
    table = read(("n,a,b\n" + lines(name + " {i},{a},{b}")).encode(encoding))
    assert table.label.texts()[0] == f"{name} 0"


@pytest.mark.parametrize("name", ["Länge (größte)", "Durée", "Temp °C"])
def test_one_accented_heading_over_many_numbers_is_enough(name):
    assert read(f"n,a,{name}\n{ROWS * 8}".encode("cp1252")).columns[2].name == name


def test_an_encoding_that_is_a_toss_up_is_named_and_can_be_corrected():
    content = f"n,a,Año\n{ROWS * 8}".encode("cp1252")
    guessed, told = read(content), read(content, encoding="cp1252")
    assert any("If letters look wrong" in note for note in guessed.notes)
    assert told.columns[2].name == "Año"
    assert list(features(guessed).values()) == list(features(told).values())


@pytest.mark.parametrize("sign", "£€")
def test_currency_signs_in_a_western_file_stay_so(sign):
    assert features(read(("n,a,b\n" + lines("{n}," + sign + "{a},{b}")).encode("cp1252")))["a"] == A


def test_each_choice_of_reading_can_be_corrected():
    content = "Ünit|x\n1|2\n1.000|3\n2.500|4\n".encode("mac-roman")
    table = read(content, separator="|", encoding="mac-roman", header=2, decimal=",")
    assert features(table) == {"1": [1000, 2500], "2": [3, 4]}
    assert table.findings.opening[0] == (1, "Ünit|x")


def test_quoted_cells_are_as_the_csv_module_reads_them():
    texts = ['say "hi"', "a,b", '"', '""', ',"', "line\nbreak", "line\r\nbreak", " x ", "é,ü"]
    for some in (texts, [text for text in texts if "\n" not in text]):
        saved = io.StringIO()
        csv.writer(saved).writerows([["n", "a"], *([text, row] for row, text in enumerate(some))])
        assert read(saved.getvalue()).columns[0].texts() == some
    assert read('n,a\n5" disk,1\n3" disk,2\n').columns[0].texts() == ['5" disk', '3" disk']


@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
def test_rows_and_their_lines_are_the_csv_modules_wherever_a_block_ends(end, monkeypatch):
    monkeypatch.setattr(delimited, "_BLOCK_CELLS", 3)
    draw = random.Random(0)
    for _ in range(300):
        rows = [
            ["".join(draw.choices('a," é\r\n', k=draw.randrange(4))) for _ in "abc"[: draw.randint(2, 3)]]
            for _ in "abcd"
        ]
        csv.writer(saved := io.StringIO(), quoting=draw.choice([csv.QUOTE_ALL, csv.QUOTE_MINIMAL])).writerows(
            rows
        )
        text = saved.getvalue().replace("\r\n", end).removesuffix(draw.choice(["", end]))
        reader = csv.reader(io.StringIO(text, newline=""))
        rows, ends = map(list, zip(*((row, reader.line_num) for row in reader), strict=True))
        grid = finish(delimited.split(text.encode(), ","))
        assert [grid.cells[row, :width].texts() for row, width in enumerate(grid.widths)] == rows
        assert grid.lines.tolist() == [1, *(line + 1 for line in ends[:-1])]


def test_a_cell_that_only_opens_with_a_quotation_keeps_it():
    assert read('n\ta\n"Best" buy\t1\n"Ash" \t2\n').columns[0].texts() == ['"Best" buy', "Ash"]


def test_a_row_of_blanks_keeps_its_place_where_rows_have_no_names():
    assert features(read('v\n1\n""\n4\n\n5\n7\n')) == {"v": [1, None, 4, None, 5, 7]}
    assert features(read("a,b\n1,2\n,\n4,3\n5,9\n"))["a"] == [1, None, 4, 5]


@pytest.mark.parametrize("separator", ";\t")
@pytest.mark.parametrize("header", ["n;kind;bark;a\n", "Trees, 2024\n\nn;kind;bark;a, cm\n", ""])
def test_one_column_of_decimal_commas_among_words_does_not_make_the_comma_the_separator(header, separator):
    table = read((header + lines("{n};tree;rough;{a}", ",")).replace(";", separator))
    assert list(features(table).values()) == [A]


def test_spaces_separate_even_rows_that_are_mostly_words():
    assert features(read("n kind bark leaf a\n" + lines('{n} tree "rough, grey" flat {a}'))) == {"a": A}


def test_spaces_inside_cells_do_not_make_them_the_separator():
    assert read("n,kind,remark\n" + lines("{n},tree,plot {b}")).headings == ["n", "kind", "remark"]


def test_a_short_row_is_padded_with_a_note():
    table = read(CLEAN + "Last,1")
    assert features(table)["b"][-1] is None
    assert "Cells are missing from line 14" in said(table)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (CLEAN.replace("Elm", "Elm, old"), "Line 5 has 4 cells, but the header has 3"),
        ("n,a,b\n" + lines("{n},{b},200,{b}"), "Line 2 has 4 cells"),
        ("n,a,b\n" + lines('"{n}",{b},200,{b}'), "Line 2 has 4 cells"),
        ("a,b\n" + lines("{a},{b}", ","), "Line 2 has 3 cells"),
        (CLEAN.replace("Elm", '"Elm'), "Line 5 opens a quote that is never closed"),
        ("", "is empty"),
        (",,\n,,\n", "every cell is empty"),
        ("n,a,b\n", "a header but no rows"),
        (b"%PDF-1.7", "is a PDF"),
        (b"BZh91AY&SY", "Unpack it first"),
        (b"$FL2@(#) SPSS", "statistics package's own file"),
        ("<!DOCTYPE html><html>", "a web page"),
        (gzip.compress(CLEAN.encode())[:-20], "damaged.* cut short"),
        (zipped(a=CLEAN, b=CLEAN), "holds 2 files"),
    ],
    ids=range(14),
)
def test_a_file_that_cannot_be_read_rightly_gets_a_message_that_names_the_cause(content, message):
    with pytest.raises(CoveyError, match=message):
        read(content)
