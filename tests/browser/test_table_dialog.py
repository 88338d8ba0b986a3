"""Checking how a file was read, correcting that, and editing its cells."""

import io

import pandas as pd
import pytest
from playwright.sync_api import expect

from browser.helpers import axe_violations, wait_for_state
from browser.workbench import choose, download, enter, fragment, press, records, upload, use_kmeans

TREES = "name,height,age\nAsh,1,1\nBirch,2,1.5\nCedar,20,30\nElm,21,31\nFir,50,2\nOak,51,3\n"


@pytest.fixture(scope="module")
def shared(open_shared_page):
    return open_shared_page()


@pytest.fixture
def page(shared):
    yield shared
    if shared.get_by_role("dialog").count():
        close(shared)


def open_editor(page, content, name="trees.csv"):
    upload(page, name, content)
    expect(page.get_by_role("heading", name=name)).to_be_visible()
    page.get_by_role("button", name="Check and edit").click()
    expect(cell(page, 1, 1)).not_to_be_empty()


def close(page):
    page.get_by_role("dialog").get_by_role("button", name="Close").click()


def cell(page, row, column):
    """Both count from 1. Row 0 has the names, and column 0 the ticks."""
    return page.locator(f".table-grid [aria-rowindex='{row + 1}'] [aria-colindex='{column + 1}']")


def expect_names(page, *names):
    expect(page.locator(".table-grid .names .cell-text")).to_have_text(list(names))


def correct(page, label, option):
    page.get_by_role("dialog").get_by_role("combobox", name=label).select_option(label=option)


def click(page, name):
    page.get_by_role("dialog").get_by_role("button", name=name, exact=True).click()


def exported(page, k=None):
    wait_for_state(page)
    close(page)
    if k:
        use_kmeans(page, k)
    return records(download(page, "Table CSV"))


def test_the_separator_encoding_header_and_decimal_mark_can_be_corrected(page):
    open_editor(page, "x|y|z\nName|Höhe|Fläche\nA|1.200|5\nB|2.500|7\nC|3.100|9\n".encode("cp1252"))
    expect(page.get_by_role("combobox", name="Separator").locator("option:checked")).to_have_text(
        "Bar (auto)"
    )
    correct(page, "Separator", "Comma")
    expect_names(page, "x|y|z")
    correct(page, "Separator", "Bar")
    correct(page, "Header", "Line 2")
    correct(page, "Encoding", "Cyrillic")
    expect_names(page, "Name", "Hцhe", "Flдche")
    correct(page, "Encoding", "Western")
    expect_names(page, "Name", "Höhe", "Fläche")
    correct(page, "Decimal mark", "Comma, 1,5")
    expect(page.get_by_label("What was assumed")).to_contain_text("Skipped line 1")
    wait_for_state(page)
    close(page)
    assert pd.read_excel(io.BytesIO(download(page, "Workbook")), engine="openpyxl")["Höhe"][1] == 2500


def test_a_skipped_line_is_shown_in_place_and_any_line_can_be_made_another_thing(page):
    open_editor(page, f"Trees of the park\n{TREES}Celkem,145,68.5\n")
    reasons = page.locator(".table-grid .reason")
    expect(reasons).to_have_text(["Line 1: above the table", "Line 9: a total or summary of other rows"])
    expect(cell(page, 8, 2)).to_have_text("145")
    assert axe_violations(page) == []
    cell(page, 4, 2).click()
    page.keyboard.type("22\n")
    for position, use in ((2, "An annotation"), (3, "Skipped")):
        cell(page, position, 1).click()
        expect(page.locator(".table-dialog[aria-busy=false]")).to_contain_text(f"Line {position + 1} is")
        click(page, use)
        expect(reasons).to_have_count(position + 1)
    expect(reasons.nth(1)).to_have_text("Line 3: an annotation of the columns")
    expect(page.locator(".table-dialog")).to_have_attribute("aria-busy", "false")
    page.get_by_role("checkbox", name="Make line 9 a row").click()
    expect(reasons).to_have_count(3)
    assert [(row["name"], row["height"]) for row in exported(page)] == [
        ("Cedar", "22"),
        ("Elm", "21"),
        ("Fir", "50"),
        ("Oak", "51"),
        ("Celkem", "145"),
    ]
    assert "lines=3%3Dannotation,4%3Dskip,9%3Drow" in fragment(page)


def test_another_sheet_can_be_chosen(page):
    book = io.BytesIO()
    with pd.ExcelWriter(book) as writer:
        pd.read_csv(io.StringIO(TREES)).to_excel(writer, sheet_name="Trees", index=False)
        pd.DataFrame({"x": [1, 5, 9], "y": [4, 2, 7]}).to_excel(writer, sheet_name="Points", index=False)
    open_editor(page, book.getvalue(), "book.xlsx")
    expect_names(page, "name", "height", "age")
    correct(page, "Sheet", "Points")
    expect_names(page, "x", "y")
    assert [row["x"] for row in exported(page)] == ["1", "5", "9"]


def test_a_role_changes_what_is_clustered(page):
    open_editor(page, "name,size,shop\na,1,1\nb,2,7\nc,3,2\nd,4,1\ne,5,7\nf,6,2\n", "shops.csv")
    choose(page, "Role of size", "ignore")
    choose(page, "Role of shop", "codes")
    expect(cell(page, 0, 3)).to_contain_text("Categories")
    wait_for_state(page)
    close(page)
    enter(page, "Number of clusters", 3)
    assert [row["cluster"] for row in records(download(page, "Table CSV"))] == list("123123")


def test_cells_are_edited_and_rows_added_and_left_out_by_keyboard_with_undo(page):
    open_editor(page, TREES, "edits.csv")
    page.get_by_role("grid").focus()
    keys = page.keyboard
    keys.press("ArrowRight")
    keys.type("52\n")
    keys.type("99")
    keys.press("Escape")
    expect(cell(page, 2, 2)).to_have_text("2")
    keys.press("Delete")
    expect(cell(page, 2, 2)).to_have_text("")
    keys.press("Control+z")
    expect(cell(page, 2, 2)).to_have_text("2")
    for key in ("ArrowDown", "Home", "ArrowLeft", "Space"):
        keys.press(key)
    expect(page.get_by_role("checkbox", name="Use row 3")).not_to_be_checked()
    click(page, "Add row")
    for text, key in (("Yew", "Tab"), ("22", "Tab"), ("32", "Enter")):
        keys.type(text)
        keys.press(key)
    expect(cell(page, 7, 1)).to_have_attribute("aria-selected", "true")
    click(page, "Undo")
    expect(cell(page, 7, 3)).to_have_text("")
    click(page, "Redo")
    rows = exported(page, k=3)
    assert [row["height"] for row in rows] == ["52", "2", "20", "21", "50", "51", "22"]
    assert [row["cluster"] for row in rows] == ["1", "3", "", "2", "1", "1", "2"]
    assert rows[2]["left_out"] == "by your choice"


def test_an_odd_cell_is_named_above_the_figure_and_corrected_from_there(page):
    upload(page, "stray.csv", TREES + "Tree,1,1\n" * 300 + "Yew,tall,3\n")
    expect(page.locator(".read-as")).to_contain_text("“tall” in row 307 of “height” was read as a blank.")
    page.get_by_role("button", name="Correct it").click()
    expect(cell(page, 307, 2)).to_be_in_viewport()
    page.keyboard.type("44\n")
    assert exported(page)[-1]["height"] == "44"
    expect(page.locator(".read-as")).not_to_contain_text("blank")


def test_an_infinity_is_shown_and_mended(page):
    upload(page, "stray.csv", TREES + "Tree,1,1\n" * 300 + "Yew,Inf,3\n", state="error")
    page.get_by_role("button", name="See how").click()
    expect(page.get_by_role("dialog").get_by_role("alert")).to_contain_text("holds “Inf”")
    click(page, "Show the cell")
    expect(cell(page, 307, 2)).to_be_in_viewport()
    expect(cell(page, 307, 2)).to_have_attribute("aria-invalid", "true")
    assert axe_violations(page) == []
    click(page, "Read such cells as blanks")
    assert exported(page)[-1]["filled_cells"] == "1"


def test_a_file_that_cannot_be_read_shows_its_first_lines_and_can_be_corrected(page):
    upload(page, "slipped.csv", "a,b\nx,y,z\n1,2,3\n4,5,9\n7,9,1\n8,1\n", state="error")
    page.get_by_role("button", name="See how").click()
    expect(page.get_by_role("dialog").get_by_role("alert")).to_contain_text(
        "has 3 cells, but the header has 2"
    )
    expect(page.get_by_label("The file's first lines")).to_contain_text("x,y,z")
    correct(page, "Header", "Line 2")
    expect_names(page, "x", "y", "z")


def test_a_table_is_made_from_nothing_by_typing_and_pasting(page):
    press(page, "Samples and more…")
    page.get_by_role("button", name="Start from an empty table").click()
    expect_names(page, "Name", "A", "B")
    expect(page.get_by_role("dialog").get_by_role("alert")).to_have_count(0)
    cell(page, 0, 2).locator(".cell-text").click()
    page.keyboard.type("Weight\n")
    page.get_by_role("grid").evaluate(
        """(grid, text) => {
          const clipboardData = new DataTransfer();
          clipboardData.setData("text/plain", text);
          grid.dispatchEvent(new ClipboardEvent("paste", { clipboardData, bubbles: true }));
        }""",
        "1\t1\t7\n2\t1\t7\n20\t9\t1\n21\t9\t1\n50\t1\t1\n51\t1\t1\n",
    )
    expect_names(page, "Name", "Weight", "B", "Column 4")
    assert [(row["Weight"], row["cluster"]) for row in exported(page, k=3)][1::2] == [
        ("2", "1"),
        ("21", "2"),
        ("51", "3"),
    ]


def test_the_dialog_fits_a_phone_in_the_dark(page):
    open_editor(page, TREES, "a very long name for a file of trees.csv")
    page.set_viewport_size({"width": 390, "height": 800})
    page.emulate_media(color_scheme="dark")
    assert page.get_by_role("dialog").evaluate("(dialog) => dialog.scrollWidth <= dialog.clientWidth")
    assert axe_violations(page) == []
    page.set_viewport_size({"width": 1440, "height": 900})
