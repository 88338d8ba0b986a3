"""The site with its server gone, an update across two builds, and the single file."""

import gzip
import io
import os
import shutil
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
import xlwt
from click.testing import CliRunner
from playwright.sync_api import expect

from browser.helpers import ROOT, SUB_PATH, wait_for_state
from browser.hosting import Host
from browser.own_table import OWN_TABLE, library_clusters, library_sizes
from browser.workbench import download, downloaded_clusters, go, listed_sizes, press, upload
from covey.cli.main import main


def in_every_format():
    """One file for each package that the page fetches only when it is needed."""
    table = pd.read_csv(io.StringIO(OWN_TABLE))
    yield "windows.csv.gz", gzip.compress(OWN_TABLE.replace("length", "Länge (größte)").encode("cp1252"))
    yield "mine.parquet", table.to_parquet(compression="zstd")
    book = xlwt.Workbook()
    sheet = book.add_sheet("Mine")
    for (line, column), value in np.ndenumerate(np.vstack([table.columns, table.astype(object)])):
        sheet.write(line, column, value)
    book.save(saved := io.BytesIO())
    yield "mine.xls", saved.getvalue()
    table.to_excel(workbook := io.BytesIO(), index=False, engine="openpyxl")
    yield "mine.xlsx", workbook.getvalue()


def read_and_write_every_format(page):
    for name, content in in_every_format():
        upload(page, name, content)
        expect(page.locator(".workbench")).to_contain_text(name)
        assert listed_sizes(page) == library_sizes(), name
    saved = pd.read_excel(io.BytesIO(download(page, "Workbook")), engine="openpyxl")
    assert saved["cluster"].tolist() == library_clusters()
    assert download(page, "Drawing").startswith(b"<?xml")
    assert download(page, "Image").startswith(b"\x89PNG")
    assert b"mine.xlsx" in download(page, "Report")
    upload(page, "mine.covey", download(page, "Project"))
    assert listed_sizes(page) == library_sizes()


def wait_for_offline(page, state):
    page.wait_for_selector(f"[data-offline={state}]")


def test_after_one_visit_every_page_sample_and_format_works_with_the_server_gone(open_page, site_folder):
    with Host(site_folder, prefix=SUB_PATH, headers={"Cache-Control": "no-store"}) as host:
        host.pages["blank.html"] = "<!doctype html><title>Blank</title>"
        page = open_page(host.url + "blank.html", ready=False, service_workers="allow")
        neighbour = f"workbox-precache-v2-{host.url}course/"
        page.evaluate("(name) => caches.open(name)", neighbour)
        page.goto(host.url + "#sample=iris")
        wait_for_offline(page, "ready")
        obstacles = page.context.new_cdp_session(page).send("Page.getInstallabilityErrors")
        assert {error["errorId"] for error in obstacles["installabilityErrors"]} <= {"in-incognito"}
        # As if another app had cleared the copy. The next visit must make it whole before it says so.
        page.evaluate("(name) => caches.delete(name)", f"workbox-precache-v2-{host.url}")
        page.reload()
        wait_for_offline(page, "ready")
        assert neighbour in page.evaluate("caches.keys()")

    page.reload()
    wait_for_state(page)
    expect(page.get_by_text("Works offline")).to_be_visible()
    go(page, "sample=dragons")
    read_and_write_every_format(page)
    for address in ("learn.html?from=a-newsletter", "gallery.html", "embed.html#sample=wine"):
        page.goto(host.url + address)
        expect(page.locator("[data-view]").first).to_be_attached()
    wait_for_state(page)
    files = {path.relative_to(site_folder).as_posix() for path in site_folder.rglob("*") if path.is_file()}
    (model,) = (name for name in files if "text_model" in name)
    assert not [path for path in host.requests if path.endswith(model)]
    wanted = sorted(
        name for name in files - {"service-worker.js", "covey-build.txt", model} if "wheels/" not in name
    )
    assert all(page.evaluate("(urls) => Promise.all(urls.map(async (url) => (await fetch(url)).ok))", wanted))


@pytest.fixture
def second_build(built_site, tmp_path):
    """The site built from a copy of the checkout in which one word of the page has changed."""
    copy = tmp_path / "checkout"
    ignore = shutil.ignore_patterns("node_modules", "static", "__pycache__")
    for folder in ("site", "py"):
        shutil.copytree(ROOT / folder, copy / folder, ignore=ignore)
    for name in ("LICENSE", "README.md", "pyproject.toml"):
        shutil.copy(ROOT / name, copy)
    (copy / "site/node_modules").symlink_to(ROOT / "site/node_modules")
    notice = copy / "site/src/engine/OfflineNotice.tsx"
    notice.write_bytes(notice.read_bytes().replace(b'"Works offline"', b'"Second build"'))
    cache = {"COVEY_CACHE": str(ROOT / ".cache")} | dict(os.environ)
    subprocess.run([sys.executable, copy / "site/build"], env=cache, check=True)
    return copy / "py/covey/static"


@pytest.mark.slow
def test_an_update_waits_for_the_user_and_never_mixes_two_builds(
    open_page, site_folder, second_build, tmp_path
):
    served = shutil.copytree(site_folder, tmp_path / "served")
    check_for_update = """async () => {
        const { installing } = await (await navigator.serviceWorker.ready).update();
        if (installing.state === "installing") await new Promise((next) => (installing.onstatechange = next));
        return installing.state;
    }"""
    with Host(served, headers={"Cache-Control": "no-store"}) as host:
        page = open_page(host.url, service_workers="allow", allow_errors=["integrity", "Failed to fetch"])
        wait_for_offline(page, "ready")
        upload(page, "mine.csv", OWN_TABLE)
        page.evaluate("window.notReloaded = true")

        # Halfway through an upload, the new scripts are there but the pages are still the old ones.
        shutil.copytree(second_build, served, dirs_exist_ok=True, ignore=shutil.ignore_patterns("*.html"))
        assert page.evaluate(check_for_update) == "redundant"

        shutil.rmtree(served)
        shutil.copytree(second_build, served)
        assert page.evaluate(check_for_update) == "installed"
        wait_for_offline(page, "update")
        assert page.evaluate("window.notReloaded && fetch('index.html').then((page) => page.text())") == (
            site_folder / "index.html"
        ).read_text("utf-8")

    other_tab = page.context.new_page()
    other_tab.goto(host.url + "embed.html#sample=none")
    page.get_by_role("button", name="Reload to update").click()
    wait_for_offline(page, "other-tabs")
    other_tab.close()
    page.get_by_role("button", name="Reload to update").click()
    expect(page.get_by_text("Second build")).to_be_visible()
    wait_for_state(page)
    assert listed_sizes(page) == library_sizes()


def test_the_single_file_runs_the_workbench_and_the_lessons_from_disk(open_page, built_site, tmp_path):
    file = tmp_path / "my covey.html"
    CliRunner().invoke(main, ["export", "--single-file", str(file)], catch_exceptions=False)
    page = open_page(file.as_uri() + "#sample=iris", offline=True)
    read_and_write_every_format(page)
    press(page, "Tree")
    assert downloaded_clusters(page) == library_clusters(algorithm="tree", k=3)

    page.get_by_role("link", name="Learn").click()
    page.wait_for_url("**?page=learn")
    wait_for_state(page)
    page.get_by_role("button", name="Initialize").first.click()
    expect(page.get_by_role("button", name="Assign").first).to_be_enabled()
    assert page.get_by_role("navigation", name="Pages").locator("> *").all_inner_texts() == [
        "Workbench",
        "Learn",
    ]
    page.get_by_role("link", name="Workbench", exact=True).click()
    expect(page.locator(".workbench [data-view]").first).to_be_visible()
