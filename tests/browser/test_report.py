"""A report, opened from disk with no network."""

import numpy as np
import pytest
from playwright.sync_api import expect

from assess.made import analysed, blobs
from browser.helpers import axe_violations
from browser.workbench import as_csv
from covey.export.methods import methods_text
from covey.export.report import write_report
from covey.export.sharing.disclosure import default_disclosure
from covey.work import finish

MARKUP = """<!--<script></script><img src=x onerror="document.title='ran'">'"""
VIEWS = ["dendrogram", "scatter", "heatmap", "gap", "stability", "settings", "sweep", "silhouette"]


def written(folder, result, names=()):
    path = folder / "report.html"
    path.write_bytes(finish(write_report(result, names, default_disclosure(result, {}))))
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
    assert path.stat().st_size < 400_000
    for view in VIEWS:
        expect(report.locator(f"[data-view={view}] svg").first).to_be_visible()
    expect(report.locator(".verdict")).to_contain_text("3 distinct groups")
    expect(report.locator(".report-methods")).to_have_text(methods_text(result))
    expect(report.get_by_role("columnheader", name="Share of the distance")).to_be_visible()
    assert report.evaluate("performance.getEntriesByType('resource').length") == 0
    assert axe_violations(report) == []


def test_the_users_text_stays_text(report):
    expect(report.locator(".cross-table")).to_contain_text(MARKUP[:60])
    assert (report.title(), report.locator("img[src]").count()) == ("Clusters in made.csv", 0)


def test_it_prints_on_a_few_pages_and_fits_a_phone(report):
    assert 3 <= report.pdf(format="A4").count(b"/Type /Page\n") <= 7
    report.set_viewport_size({"width": 390, "height": 800})
    report.wait_for_function("() => document.documentElement.scrollWidth <= innerWidth")


def test_a_long_table_is_drawn_from_a_sample_and_says_so(built_site, open_page, tmp_path):
    path = written(tmp_path, analysed(blobs(np.random.default_rng(1), 6000, 2, 2, 10), algorithm="tree", k=2))
    report = open_page(path.as_uri(), offline=True)
    expect(report.locator("body")).to_contain_text("Each figure uses 2,000 of the 6,000 rows")
    expect(report.locator("[data-view=dendrogram]")).to_contain_text("3,000")
    assert path.stat().st_size < 600_000
