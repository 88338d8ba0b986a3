"""Cells pasted through the real clipboard, in the forms that Excel puts there.

Excel offers text, HTML and a picture at once. Its text has tabs between cells, a line end after every row,
and numbers as they are shown. It quotes a cell only if that holds a tab or a line break.
"""

import pytest
from playwright.sync_api import expect

import covey
from browser.workbench import download, downloaded_clusters, records

NAMES = ['5" pipe', "two\nlines", "Smith, Ann", '"Best" buy', "Zoë", "tab\there"]
SALES = [1234.5, 1300, -80, 0, 98765.25, 91000]
SHARES = [15, 12.5, 3, 0, 80, 75]
COPIED = {
    "Windows": (
        "\r\n",
        [" $1,234.50 ", " $1,300.00 ", " $(80.00)", " $-   ", " $98,765.25 ", " $91,000.00 "],
        ["15.0%", "12.5%", "3.0%", "0.0%", "80.0%", "75.0%"],
    ),
    "Mac": (
        "\r",
        ["1,234.50", "1,300.00", "-80.00", "0.00", "98,765.25", "91,000.00"],
        ["1.50E+01", "1.25E+01", "3.00E+00", "0.00E+00", "8.00E+01", "7.50E+01"],
    ),
    "German": (
        "\r\n",
        ["1.234,50 €", "1.300,00 €", "-80,00 €", " -   € ", "98.765,25 €", "91.000,00 €"],
        ["15,0%", "12,5%", "3,0%", "0,0%", "80,0%", "75,0%"],
    ),
    "French": (
        "\r\n",
        ["1\u202f234,50", "1\u202f300,00", "-80,00", "0,00", "98\u202f765,25", "91\u202f000,00"],
        ["15,0%", "12,5%", "3,0%", "0,0%", "80,0%", "75,0%"],
    ),
}
COPY = """async ([text, html]) => {
    const canvas = new OffscreenCanvas(40, 20);
    canvas.getContext("2d").fillText("cells", 0, 10);
    const forms = { "text/plain": text, "text/html": html, "image/png": await canvas.convertToBlob() };
    await navigator.clipboard.write([new ClipboardItem(forms)]);
}"""


def as_excel_text(rows, end="\r\n"):
    def cell(text):
        return '"{}"'.format(text.replace('"', '""')) if {"\t", "\n"} & set(text) else text

    return "".join("\t".join(map(cell, row)) + end for row in rows)


def copied(excel):
    end, sales, shares = COPIED[excel]
    remarks = ["new", "", "#N/A", "", "", ""]
    rows = zip(NAMES, sales, shares, remarks, strict=True)
    return as_excel_text([["Name", "Sales", "Share", "Remark"], *rows], end)


@pytest.fixture(scope="module")
def page(open_shared_page):
    return open_shared_page(permissions=["clipboard-read", "clipboard-write"])


def paste(page, text):
    html = '<html xmlns:x="urn:schemas-microsoft-com:office:excel"><table><tr><td x:num>1</td></tr></table>'
    page.evaluate(COPY, [text, html])
    page.keyboard.press("ControlOrMeta+v")


@pytest.mark.parametrize("excel", COPIED)
def test_the_text_is_read_as_the_cells_were_shown(excel):
    name, sales, share, _ = covey.read_table(copied(excel).encode()).columns
    assert (name.texts(), sales.numbers.tolist(), share.numbers.tolist()) == (NAMES, SALES, SHARES)


def test_the_page_takes_the_text_and_not_the_picture(page):
    paste(page, copied("Windows"))
    expect(page.locator(".stage")).to_contain_text("6 rows in")
    assert [row["Name"] for row in records(download(page, "Table CSV"))] == NAMES
    assert downloaded_clusters(page) == covey.analyse(covey.read_table(copied("Windows").encode())).clusters


def test_one_column_with_thousands_separators_stays_one_column(page):
    incomes = ["1,200", "1,350", "980", "54,000", "61,500"]
    paste(page, as_excel_text([["Income"], *([each] for each in incomes)]))
    expect(page.locator(".stage")).to_contain_text("5 rows in")
    assert downloaded_clusters(page) == [1, 1, 1, 2, 2]
