"""`covey serve FILE`, in a browser that has no workers or no WebAssembly."""

import os
import re
import subprocess
import sys
from contextlib import contextmanager
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect

from browser.helpers import ROOT, axe_violations, launch_chromium, wait_for_state
from browser.own_table import OWN_TABLE, library_clusters
from browser.workbench import downloaded_clusters, fragment, open_from_menu, press


@pytest.fixture(scope="module")
def without(playwright):
    """Options for `open_page`. A browser's strictest security mode turns off its JIT, and so WebAssembly."""
    with launch_chromium(playwright, "--js-flags=--jitless") as strict:
        yield {"web workers": {"script": "delete window.Worker"}, "WebAssembly": {"browser": strict}}


@contextmanager
def serving(*arguments):
    command = [sys.executable, "-m", "covey", "serve", *arguments, "--no-open"]
    environment = os.environ | {"PYTHONPATH": str(ROOT / "py")}
    with subprocess.Popen(command, env=environment, stdout=subprocess.PIPE, text=True) as server:
        try:
            yield re.search(r"http\S+", server.stdout.readline())[0]
        finally:
            server.terminate()


@pytest.fixture(scope="module")
def served_url(built_site, tmp_path_factory):
    table = tmp_path_factory.mktemp("own") / "my table #1.csv"
    table.write_bytes(OWN_TABLE.encode())
    with serving(table, "--port", "0") as url:
        yield url


@pytest.mark.parametrize("lacking", ["web workers", "WebAssembly"])
def test_the_page_asks_before_sending_and_the_server_gives_the_workers_clusters(
    open_page, served_url, without, lacking
):
    page = open_page("about:blank", ready=False, allow_origins=[served_url], **without[lacking])
    posts = []
    page.on("request", lambda request: request.method == "POST" and posts.append(request.url))
    page.goto(served_url)
    offer = page.locator("[data-engine=offer]")
    expect(offer).to_contain_text(re.compile(f"needs {lacking}.*Your data would be sent"))
    assert (posts, axe_violations(page)) == ([], [])
    press(page, "Compute on the local server")
    assert downloaded_clusters(page) == library_clusters()
    press(page, "Tree")
    assert downloaded_clusters(page) == library_clusters(algorithm="tree", k=3)
    page.reload()
    wait_for_state(page)
    assert page.locator("[data-offline]").get_attribute("data-offline") == "no"


def test_a_stopped_server_is_named_and_try_again_goes_on_once_it_is_back(built_site, open_page):
    with serving("--port", "0") as url:
        page = open_page(url, ready=False, script="delete window.Worker", allow_errors=["net::ERR_"])
        press(page, "Compute on the local server")
    page.get_by_role("button", name="Download").click()
    page.get_by_role("button", name="Table CSV").click()
    toast = page.locator(".toast.problem")
    expect(toast).to_contain_text("Start covey serve again")
    with serving("--port", str(urlsplit(url).port)), page.expect_download():
        toast.get_by_role("button", name="Try again").click()


def test_a_browser_with_a_worker_gives_the_same_clusters_and_sends_the_server_nothing(open_page, served_url):
    page = open_page(served_url)
    posts = []
    page.on("request", lambda request: request.method == "POST" and posts.append(request.url))
    assert downloaded_clusters(page) == library_clusters()
    assert posts == []
    # The server's address for the file ends with the server, so the page keeps the file as its own.
    assert fragment(page).startswith("work=")
    open_from_menu(page, "Link or embed…")
    assert "#table=" in page.get_by_label("Link", exact=True).input_value()


def test_on_a_static_host_the_page_says_what_is_missing_and_still_shows_the_sample(open_page, without):
    page = open_page(ready=False, worker=True, **without["WebAssembly"])
    expect(page.locator("html")).to_have_attribute("data-state", "error")
    expect(page.locator("[data-engine=failed]")).to_contain_text(re.compile("needs WebAssembly.*covey serve"))
    expect(page.locator("[data-view=scatter]")).to_be_visible()
