"""A report, opened from disk with no network."""

import numpy as np
import pytest
from playwright.sync_api import expect
from scipy.cluster.hierarchy import leaves_list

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

MARKUP = """<!--<script></script><img src=x onerror="document.title='ran'">'"""
VIEWS = ["dendrogram", "scatter", "heatmap", "gap", "stability", "settings", "sweep", "silhouette"]


def written(folder, result, names=(), pictures=(), **display):
    path, shown = folder / "report.html", Presentation(names, pictures, display)
    path.write_bytes(finish(write_report(result, shown, default_disclosure(result, display))))
    return path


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
    return open_shared_page(path.as_uri(), offline=True)


def test_it_is_small_and_holds_every_figure_the_verdict_and_the_methods(report, path, result):
    assert path.stat().st_size < 450_000
    for view in VIEWS:
        expect(report.locator(f"[data-view={view}] svg:not(.figure-tools svg)").first).to_be_visible()
    expect(report.locator(".verdict")).to_contain_text("3 distinct groups")
    expect(report.locator(".report-methods")).to_have_text(methods_text(result))
    expect(report.get_by_role("columnheader", name="Share of the distance")).to_be_visible()
    assert report.evaluate("performance.getEntriesByType('resource').length") == 0
    assert axe_violations(report) == []


def test_it_opens_with_what_was_found_then_the_verdict_then_the_evidence(report, result):
    titles = report.locator("h2, .question h3").all_inner_texts()
    assert titles[:5] == ["The clusters", "Profiles", "Rules", "Members", "Should you believe them?"]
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
    report = open_page(path.as_uri(), offline=True)
    first = report.locator("[data-view]").first
    expect(first.locator(".axis-bottom")).to_contain_text("z")
    expect(first.locator(".figure-legend")).to_contain_text("site")
    expect(report.locator(".cross-table")).to_have_attribute("aria-label", "Clusters against kind")
    expect(report.locator(".describe-table")).to_contain_text("site: a")
    expect(report.locator("[data-view=dendrogram] image[href^='data:image/svg']")).to_have_count(1)
    top = report.locator("[data-view=heatmap] .row-labels text").first.text_content()
    unflipped = finish(drawn_tree(result, Cache())).linkage
    assert top == f"owl{leaves_list(np.vstack([unflipped[:-1], unflipped[-1, [1, 0, 2, 3]]]))[0]}"


def test_the_users_text_stays_text(report):
    expect(report.locator(".cross-table")).to_contain_text(MARKUP[:60])
    assert (report.title(), report.locator("img[src=x]").count()) == ("Clusters in made.csv", 0)


def test_it_prints_on_a_few_pages_and_fits_a_phone(report):
    pages = report.pdf(format="A4").count(b"/Type /Page\n")
    report.emulate_media(media="print")
    expect(report.locator(".report-printed img:visible")).to_have_count(3)
    # An A4 page holds 1,016 pixels. All but the last are at least five sixths full, on average.
    assert 3 <= pages <= 1 + report.locator(".report").bounding_box()["height"] / (1016 * 5 / 6)
    report.emulate_media(media="screen")
    report.set_viewport_size({"width": 390, "height": 800})
    report.wait_for_function("() => document.documentElement.scrollWidth <= innerWidth")


def test_a_long_table_is_drawn_from_a_sample_and_says_so(built_site, open_page, tmp_path):
    path = written(tmp_path, analysed(blobs(np.random.default_rng(1), 6000, 2, 2, 10), algorithm="tree", k=2))
    report = open_page(path.as_uri(), offline=True)
    expect(report.locator("body")).to_contain_text("Each figure uses 2,000 of the 6,000 rows")
    expect(report.locator("[data-view=dendrogram]")).to_contain_text("3,000")
    assert path.stat().st_size < 600_000
