"""The widget in JupyterLab and in marimo, each with its own server and kernel."""

import os
import shutil
import sys
from pathlib import Path

import pytest
from playwright.sync_api import expect

import covey
from browser.helpers import ROOT
from browser.notebooks import jupyterlab, marimo, pick_cluster, run_cell, widget_in
from browser.workbench import enter, press, wait_for_verdict

pytestmark = [pytest.mark.slow, pytest.mark.usefixtures("built_site")]

PYTHON, CHECKOUT = Path(sys.executable), os.environ | {"PYTHONPATH": str(ROOT / "py")}
READ = 'print("sizes", widget.result.sizes, "selected", len(widget.selection))'
MARIMO = f"""
import marimo

app = marimo.App()


@app.cell
def _():
    import covey
    import marimo as mo
    import polars as pl

    widget = mo.ui.anywidget(covey.show(pl.read_csv("penguins.csv"), k=3))
    widget
    return covey, widget


@app.cell
def _(widget):
    {READ}
    return


@app.cell
def _(covey):
    covey.show("iris.csv", algorithm="tree", k=2)
    return
"""


@pytest.fixture
def folder(tmp_path):
    for name in ("penguins.csv", "iris.csv"):
        shutil.copy(ROOT / "site/samples" / name, tmp_path)
    return tmp_path


def use(frame, folder):
    """Selects the Gentoos and changes the method. Returns what `READ` should then print."""
    wait_for_verdict(frame)
    expect(frame.locator(".verdict h2")).to_contain_text("At least 2 distinct groups")
    pick_cluster(frame, "Cluster 2")
    press(frame, "Tree")
    enter(frame, "Number of clusters", 4)
    press(frame, "Describe")
    wait_for_verdict(frame)
    return f"sizes {covey.cluster(folder / 'penguins.csv', algorithm='tree', k=4).sizes} selected 123"


def watch_requests(page):
    requests = []
    page.on("request", lambda request: requests.append(request.url))
    return lambda: [url for url in requests if "pyodide" in url.lower() and url.endswith((".wasm", ".zip"))]


def test_jupyterlab(open_page, folder):
    show = 'import covey, pandas\nwidget = covey.show(pandas.read_csv("penguins.csv"), k=3)\nwidget'
    with jupyterlab(PYTHON, folder, [show, READ, "widget.result"], CHECKOUT) as url:
        page = open_page(url, ready=False, viewport={"width": 1440, "height": 1400})
        downloads = watch_requests(page)
        printed = use(widget_in(run_cell(page, 0)), folder)
        expect(run_cell(page, 1)).to_contain_text(printed)
        expect(run_cell(page, 2).locator("tbody tr")).to_have_count(4)

        page.evaluate("jupyterapp.commands.execute('apputils:change-theme', {theme: 'JupyterLab Dark'})")
        expect(widget_in(page).locator("html")).to_have_css("color-scheme", "dark")

        page.evaluate("jupyterapp.commands.execute('docmanager:save')")
        page.reload()
        expect(widget_in(page).get_by_label("Number of clusters")).to_have_value("4")
        expect(run_cell(page, 1)).to_contain_text(printed)
        assert downloads() == []
        page.close()


def test_marimo(open_page, folder):
    with marimo(PYTHON, folder, MARIMO, CHECKOUT) as url:
        page = open_page(url, ready=False, viewport={"width": 1440, "height": 2200}, service_workers="allow")
        downloads = watch_requests(page)
        printed = use(widget_in(page), folder)
        expect(page.get_by_text(printed)).to_be_visible()
        expect(widget_in(page, 1).get_by_label("Number of clusters")).to_have_value("2")
        assert downloads() == []
        page.close()
