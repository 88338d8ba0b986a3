"""A report, opened from disk with no network."""

import re
import subprocess

import numpy as np
import pytest
from playwright.sync_api import expect
from scipy.cluster.hierarchy import leaves_list

import covey
from assess.made import analysed, blobs
from browser.helpers import axe_violations
from browser.workbench import as_csv
from covey.analysis.cache import Cache
from covey.analysis.figures.dendrogram import drawn_tree
from covey.export.methods import methods_text
from covey.export.report import write_report
from covey.export.sharing.disclosure import default_disclosure
from covey.project.project import NamedFile, Presentation
from covey.work import finish
from prepare.test_points import log

MARKUP = """<!--<script></script><img src=x onerror="document.title='ran'">'"""
VIEWS = ["dendrogram", "scatter", "heatmap", "gap", "stability"]


def written(folder, result, names=(), pictures=(), **display):
    path, shown = folder / "report.html", Presentation(names, pictures, display)
    path.write_bytes(finish(write_report(result, shown, default_disclosure(result, display))))
    return path


def unfolded(report):
    for summary in report.locator(".report-part > summary").all():
        summary.click()
    expect(report.locator(".report-part:not(:has(> summary + *))")).to_have_count(0)
    return report


@pytest.fixture(scope="module")
def result():
    X = blobs(np.random.default_rng(0), 90, 3, 3, 10).round(2).tolist()
    rows = [[f"{MARKUP}{row}", *values, [MARKUP, "=1+1", "typed"][row % 3]] for row, values in enumerate(X)]
    text = as_csv(["name", f"a {MARKUP}", "typed", "items", "class"], rows)
    return analysed(text, algorithm="tree", check=True, truth="class")


@pytest.fixture(scope="module")
def path(built_site, tmp_path_factory, result):
    return written(tmp_path_factory.mktemp("report"), result, [MARKUP[:40], "", ""])


@pytest.fixture(scope="module")
def report(open_shared_page, path):
    return unfolded(open_shared_page(path.as_uri(), offline=True))


def test_it_is_small_and_holds_every_figure_the_verdict_and_the_methods(report, path, result):
    assert path.stat().st_size < 450_000
    for view in VIEWS:
        expect(report.locator(f"[data-view={view}] svg:not(.figure-tools svg)").first).to_be_visible()
    expect(report.locator(".verdict")).to_contain_text("3 distinct groups")
    expect(report.locator(".report-methods")).to_have_text(methods_text(result))
    expect(report.locator(".notes")).to_contain_text("share of the distance")
    assert report.evaluate("performance.getEntriesByType('resource').length") == 0
    assert axe_violations(report) == []


def test_it_opens_on_a_page_of_findings_with_the_rest_folded_away(open_page, path, result):
    report = open_page(path.as_uri(), offline=True)
    expect(report.locator(".report-cluster:visible")).to_have_count(3)
    expect(report.locator("[data-view]:visible")).to_have_count(1)
    expect(report.locator("table:visible, .question:visible, .report-methods:visible")).to_have_count(0)
    assert report.locator(".report-figure").bounding_box()["y"] < 600
    expect(report.locator("[data-view]").first).to_have_attribute("data-view", "dendrogram")
    expect(report.locator(".describe-table thead")).to_contain_text(MARKUP[:40])
    expect(report.locator(".describe-rules")).to_contain_text(result.rules.notes[0])


def test_it_shows_the_figure_as_the_page_did_and_only_the_chosen_columns(built_site, open_page, tmp_path):
    X = blobs(np.random.default_rng(0), 60, 3, 2, 10).round(2).tolist()
    rows = [[f"owl{n}", *x, "ab"[n % 2], "cd"[n % 3 > 0], ["fit", "ailing"][n % 2]] for n, x in enumerate(X)]
    result = analysed(as_csv(["name", "x", "y", "z", "site", "kind", "health"], rows), algorithm="tree", k=2)
    pictures = [NamedFile("OWL7.svg", "image/svg+xml", b'<svg xmlns="http://www.w3.org/2000/svg"/>')]
    display = {"figure": "scatter", "axes": ["z", "x"], "colour": "site", "classes": "kind"}
    path = written(tmp_path, result, pictures=pictures, **display, flipped=[118])
    assert "ailing" not in path.read_text()
    report = unfolded(open_page(path.as_uri(), offline=True))
    first = report.locator("[data-view]").first
    expect(first.locator(".axis-bottom")).to_contain_text("z")
    expect(first.locator(".figure-legend")).to_contain_text("site")
    expect(report.locator(".cross-table")).to_have_attribute("aria-label", "Clusters against kind")
    expect(report.locator(".describe-table")).to_contain_text("site: a")
    expect(report.locator("[data-view=dendrogram] image[href^='data:image/svg']")).to_have_count(1)
    top = report.locator("[data-view=heatmap] .row-margin .labels text").first.text_content()
    unflipped = finish(drawn_tree(result, Cache())).linkage
    assert top == f"owl{leaves_list(np.vstack([unflipped[:-1], unflipped[-1, [1, 0, 2, 3]]]))[0]}"


def test_the_users_text_stays_text(report):
    expect(report.locator(".cross-table")).to_contain_text(MARKUP[:60])
    assert (report.title(), report.locator("img[src=x]").count()) == ("Clusters in made.csv", 0)


def crowded():
    """As long as a report of eight clusters gets: every row named, with long headings and categories."""
    random = np.random.default_rng(0)
    header = [f"Share of the household's spending on item {column}" for column in range(30)]
    rows = [
        [f"The district of number {row}", *x[:20], *(f"Answer {int(value) % 6}" for value in x[20:])]
        for row, x in enumerate(random.normal(0, 3, (135, 30)).round(2).tolist())
    ]
    return analysed(as_csv(["name", *header], rows), algorithm="tree", k=8, columns=header, label="name")


PRINTED = {
    "penguins": lambda: analysed("penguins", k=3),
    "countries": lambda: analysed("countries", algorithm="tree", k=5),
    "wine": lambda: analysed("wine", k=8),
    "crowded": crowded,
}


@pytest.mark.parametrize("name", PRINTED)
def test_it_prints_on_four_pages_with_its_paragraphs_across_them(built_site, open_page, tmp_path, name):
    result = PRINTED[name]()
    report = open_page(written(tmp_path, result).as_uri(), offline=True)
    report.locator("img.report-printed").wait_for(state="attached")
    for paper in ("A4", "Letter"):
        pdf = report.pdf(format=paper)
        text = subprocess.run(
            ["pdftotext", "-", "-"], input=pdf, capture_output=True, check=True
        ).stdout.decode()
        pages = text.split("\f")[:-1]
        assert len(pages) <= 4
        assert all(f"Cluster {number}" in pages[0] for number in range(1, len(result.sizes) + 1))
        methods = re.split(r"[\n\f]Methods\n", text)[1].splitlines()
        assert methods[:4] and np.median([len(line) for line in methods if len(line) > 1]) > 60
        assert not re.search(r"(\n[a-z]{1,2}){4}\n", text)


def test_the_profiles_headings_stay_apart_and_count_what_was_clustered(built_site, open_page, tmp_path):
    names = [f"Electronegativity {number}" for number in range(8)]
    report = open_page(written(tmp_path, covey.cluster(log(), k=8), names).as_uri())
    unfolded(report)
    heads = report.locator(".describe-table thead th")
    assert "customers" in heads.first.inner_text()
    assert not heads.evaluate_all("(all) => all.some((head) => head.scrollWidth > head.clientWidth + 1)")


def test_it_fits_a_phone(report):
    report.set_viewport_size({"width": 390, "height": 800})
    report.wait_for_function("() => document.documentElement.scrollWidth <= innerWidth")


def test_a_long_table_is_drawn_from_a_sample_and_says_so(built_site, open_page, tmp_path):
    path = written(tmp_path, analysed(blobs(np.random.default_rng(1), 6000, 2, 2, 10), algorithm="tree", k=2))
    report = open_page(path.as_uri(), offline=True)
    expect(report.locator("body")).to_contain_text("Each figure uses 2,000 of the 6,000 rows")
    expect(report.locator("[data-view=dendrogram]")).to_contain_text("3,000")
    assert path.stat().st_size < 600_000


def test_a_sample_gives_no_second_count_of_the_doubtful_rows(built_site, open_page, tmp_path):
    result = analysed(np.random.default_rng(1).normal(size=(5200, 2)), k=4, check=True)
    report = unfolded(open_page(written(tmp_path, result).as_uri(), offline=True))
    expect(report.locator("main")).to_contain_text(f"{result.checked.doubtful_count:,} rows are doubtful")
    expect(report.locator(".figure-legend", has_text="Doubtful")).to_have_count(0)


def test_after_a_merge_nothing_speaks_of_the_cut(built_site, open_page, tmp_path):
    result = analysed("countries", algorithm="tree", k=5, merge=[[1, 4]])
    report = unfolded(open_page(written(tmp_path, result).as_uri(), offline=True))
    assert not re.search("It is cut at|How many clusters", report.locator("main").inner_html())
