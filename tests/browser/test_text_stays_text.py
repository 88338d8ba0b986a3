"""Markup, quotes, formula signs and very long text stay text, and a stranger's table sends nothing away."""

import io
import re
import sqlite3
import zipfile
from contextlib import closing
from urllib.parse import quote
from xml.etree import ElementTree

import openpyxl
import pytest
from playwright.sync_api import expect

from browser.helpers import ROOT, axe_violations
from browser.hosting import Host
from browser.workbench import as_csv, colour_by, download, enter, go, press, records, unfold, upload
from text.tickets import MESSAGES

MARKUP = """</script><img src=x onerror="document.title='ran'" class=planted>'"""
TEXTS = [MARKUP, "<b>x</b>", "=1+1", "00123", "NA", 'say "when"', "long " * 2000 + "tail"]
HEADER = ["name", f"a {MARKUP}", "=b", "w" * 300, "kind"]
ROWS = [
    [TEXTS[row] if row < len(TEXTS) else f"row {row}", row % 3 * 5.5, -row, row * row % 7, TEXTS[row % 3]]
    for row in range(24)
]


def assert_nothing_ran(page):
    assert page.locator(".planted").count() == 0
    assert page.title() != "ran"
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")


@pytest.fixture(scope="module")
def page(open_shared_page):
    return open_shared_page()


@pytest.fixture
def planted(page):
    upload(page, f"{MARKUP}.csv", as_csv(HEADER, ROWS))
    press(page, "Tree")
    enter(page, "Name of cluster 1", MARKUP)
    return page


def test_in_every_figure_and_its_drawing(planted):
    unfold(planted, "Columns")
    expect(planted.locator("h1")).to_have_text(f"{MARKUP}.csv")
    for row, text in enumerate(TEXTS):
        expect(planted.locator(".rows tbody tr").nth(row).locator("td").nth(2)).to_have_text(text)
    for figure in ("Heatmap", "Dendrogram", "Scatter"):
        press(planted, figure)
        if figure == "Scatter":
            colour_by(planted, "kind")
        planted.locator(".stage [data-view]").hover()
        drawing = ElementTree.fromstring(download(planted, "Drawing"))
        assert "<b>x</b>" in drawing.itertext()
        assert not {element.tag.split("}")[-1] for element in drawing.iter()} & {"script", "img", "b"}
        assert_nothing_ran(planted)


def test_in_the_profiles_the_rules_and_the_lines(planted):
    press(planted, "Lines")
    assert MARKUP in "".join(ElementTree.fromstring(download(planted, "Drawing")).itertext())
    assert_nothing_ran(planted)
    press(planted, "Describe")
    expect(planted.locator(".describe")).to_contain_text(f"a {MARKUP}")
    assert_nothing_ran(planted)
    press(planted, "Rules")
    drawing = "".join(ElementTree.fromstring(download(planted, "Drawing")).itertext())
    assert "held-out rows" in drawing and MARKUP in drawing
    assert_nothing_ran(planted)
    with closing(sqlite3.connect(":memory:")) as database:
        names = ", ".join('"{}"'.format(name.replace('"', '""')) for name in HEADER)
        database.execute(f"CREATE TABLE data ({names})")
        database.executemany("INSERT INTO data VALUES (?, ?, ?, ?, ?)", ROWS)
        found = database.execute(download(planted, "Rules SQL").decode()).fetchall()
    assert [list(row[:-1]) for row in found] == ROWS and len({row[-1] for row in found}) > 1


def test_in_the_clusters_cards_and_their_levels(page):
    rows = [[n % 2 * 9 + n / 50, n * 7 % 11, TEXTS[n % 2]] for n in range(60)]
    upload(page, "cards.csv", as_csv([MARKUP, "b", "kind"], rows))
    expect(page.locator(".traits").first).to_contain_text(MARKUP[:40])
    expect(page.locator(".clusters textarea[placeholder*='<b>x</b>']")).to_have_count(1)
    levels = page.get_by_label("Level of detail")
    levels.select_option(levels.locator("option").last.inner_text())
    expect(page.locator(".clusters > li").nth(2).locator(".traits")).to_be_visible()
    assert_nothing_ran(page)
    assert axe_violations(page) == []


def test_in_what_one_point_is(page):
    orders = (ROOT / "site/samples/orders.csv").read_text("utf-8")
    upload(page, "orders.csv", orders.replace("Customer", "Customer <b class=planted>", 1))
    options = page.get_by_role("combobox", name="One point for each").locator("option")
    expect(options.filter(has_text="<b class=planted>").first).to_be_attached()
    assert_nothing_ran(page)
    assert axe_violations(page) == []


def test_in_topics(page):
    upload(page, "tickets.csv", as_csv(["message"], [[f"{MARKUP} {text}"] for text in MESSAGES[:120]]))
    press(page, "Describe")
    expect(page.locator(".describe-topics blockquote").first).to_contain_text(MARKUP)
    expect(page.locator(".traits").first).not_to_be_empty()
    assert MARKUP in "".join(ElementTree.fromstring(download(page, "Drawing")).itertext())
    assert_nothing_ran(page)
    assert axe_violations(page) == []


def test_in_the_tables_the_script_and_the_report(planted, tmp_path):
    names = [row["name"] for row in records(download(planted, "Table CSV"))]
    assert names[: len(TEXTS)] == [f"'{text}" if text.startswith("=") else text for text in TEXTS]
    sheet = openpyxl.load_workbook(io.BytesIO(download(planted, "Workbook"))).worksheets[0]
    assert [cell.value for cell in sheet["A"][1 : len(TEXTS) + 1]] == TEXTS
    assert all(cell.data_type != "f" for row in sheet for cell in row)
    assert "ran" not in compile(download(planted, "Script"), "script", "exec").co_names

    (tmp_path / "report.html").write_bytes(download(planted, "Report"))
    report = planted.context.new_page()
    report.goto((tmp_path / "report.html").as_uri())
    expect(report.locator("[data-view]").first).to_be_visible()
    expect(report.locator("body")).to_contain_text(MARKUP)
    assert_nothing_ran(report)
    report.close()


def test_in_a_project_whose_choices_were_tampered_with(planted):
    saved = zipfile.ZipFile(io.BytesIO(download(planted, "Project")))
    upload(planted, "same.covey", download(planted, "Project"))
    expect(planted.get_by_label("Name of cluster 1")).to_have_value(MARKUP)
    tampered = io.BytesIO()
    with zipfile.ZipFile(tampered, "w") as archive:
        for name in saved.namelist():
            display = b'"display": {"figure": 7, "flipped": "abc", "axes": {"a": 1}, "strips": 3}'
            archive.writestr(name, re.sub(rb'"display": \{[^}]*\}', display, saved.read(name)))
    assert b'"flipped"' in b"".join(map(zipfile.ZipFile(tampered).read, saved.namelist()))
    upload(planted, "tampered.covey", tampered.getvalue())
    expect(planted.locator("[data-view=dendrogram]")).to_be_visible()
    assert_nothing_ran(planted)


@pytest.mark.parametrize("field", ["sample", "k", "linkage", "columns", "weights", "table", "work", "label"])
def test_in_a_fragment_that_is_refused(page, field):
    go(page, f"algorithm=tree&{field}={quote(MARKUP + 'x' * 5000)}", state="error")
    expect(page.get_by_role("alert")).to_be_visible()
    assert_nothing_ran(page)


def test_pictures_on_another_host_wait_for_a_click_that_names_it(open_page, tmp_path):
    (tmp_path / "owl.svg").write_text('<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 1 1"/>')
    with Host(tmp_path, name="localhost") as host:
        page = open_page(allow_origins=[host.url])
        asked = []
        page.on("request", lambda request: request.url.startswith(host.url) and asked.append(request))
        rows = [[f"owl {row}", row, row % 3, f"{host.url}owl.svg?{row}"] for row in range(6)]
        upload(page, "owls.csv", as_csv(["name", "a", "b", "picture"], rows))
        download(page, "Drawing")
        download(page, "Report")
        assert asked == []
        with page.expect_request(lambda request: request.url.startswith(host.url)) as first:
            press(page, f"Load pictures from {host.url.split('/')[2]}")
        assert not {"cookie", "referer"} & set(first.value.all_headers())
