"""Tables from the web, served by hosts on loopback. One of them stands in for Google, GitHub and Dropbox."""

import io
import re
from urllib.parse import urlsplit

import openpyxl
import pytest
from playwright.sync_api import expect

import covey
from browser.helpers import ROOT
from browser.hosting import Host
from browser.workbench import download, downloaded_clusters, go, press, records

GOOGLE = "https://docs.google.com"
SHEETS = f"{GOOGLE}/spreadsheets"
STOOD_IN_FOR = [GOOGLE, "https://raw.githubusercontent.com", "https://dl.dropboxusercontent.com"]
TABLE = "name,size\na,1\nb,2\nc,20\nd,50\n"


@pytest.fixture(scope="module")
def host(tmp_path_factory):
    with Host(tmp_path_factory.mktemp("open"), headers={"Access-Control-Allow-Origin": "*"}) as running:
        running.intercept = lambda request: request.path == "/private.csv" and request.answer(b"", status=401)
        running.pages["login"] = "<!doctype html><title>Sign in</title><input type=password>"
        running.pages["article"] = "<!doctype html><title>Our data</title>"
        yield running


@pytest.fixture(scope="module")
def closed_host(tmp_path_factory):
    with Host(tmp_path_factory.mktemp("closed")) as running:
        running.pages["t.csv"] = TABLE
        yield running


@pytest.fixture(scope="module")
def page(open_shared_page, host, closed_host):
    opened = open_shared_page(
        allow_origins=[host.url, closed_host.url, *STOOD_IN_FOR],
        allow_errors=["Failed to load resource", "CORS policy"],
    )

    def as_their_host(route):
        address = urlsplit(route.request.url)
        query = f"?{address.query}" if address.query else ""
        return route.fulfill(response=route.fetch(url=f"{host.origin}{address.path}{query}"))

    for origin in STOOD_IN_FOR:
        opened.context.route(f"{origin}/**", as_their_host)
    return opened


def fetch(page, address):
    page.get_by_role("button", name="Samples and more…").click()
    page.get_by_label("From an address").fill(address)
    page.get_by_role("button", name="Fetch").click()


def expect_rows(page, count):
    expect(page.locator(".stage")).to_contain_text(re.compile(rf"(?<!\d){count} rows in"))


def test_an_address_is_fetched_without_credentials_and_reload_picks_up_edits(page, host):
    heard, refuse = [], host.intercept
    host.intercept = lambda request: heard.append(request.headers) or refuse(request)
    page.context.add_cookies([{"name": "session", "value": "1", "url": host.url}])
    host.pages["sizes.csv"] = TABLE
    fetch(page, host.url + "sizes.csv")
    expect_rows(page, 4)
    host.pages["sizes.csv"] = TABLE + "e,51\n"
    press(page, "Reload from its address")
    expect_rows(page, 5)
    assert [row["name"] for row in records(download(page, "Table CSV"))] == list("abcde")
    assert [(headers["Cookie"], headers["Referer"]) for headers in heard] == [(None, None)] * 2


LINKS = {
    f"{SHEETS}/d/KEY/edit?usp=sharing": "spreadsheets/d/KEY/export?format=xlsx",
    f"{SHEETS}/u/1/d/KEY/edit#gid=8&range=B3": "spreadsheets/d/KEY/export?format=xlsx&gid=8",
    f"{SHEETS}/d/ONLY-CSV/edit?gid=7#gid=7": "spreadsheets/d/ONLY-CSV/export?format=csv&gid=7",
    f"{SHEETS}/d/KEY/edit#gid=7&range=Sales": "spreadsheets/d/KEY/export?format=csv&gid=7&range=Sales",
    f"{SHEETS}/d/e/2PACX-1/pubhtml?gid=9": "spreadsheets/d/e/2PACX-1/pub?output=xlsx&gid=9&single=true",
    f"{SHEETS}/d/KEY/gviz/tq?sheet=Two": "spreadsheets/d/KEY/gviz/tq?sheet=Two&tqx=out%3Acsv",
    "github.com/ann/trees/blob/main/data/t.csv?plain=1": "ann/trees/main/data/t.csv",
    "https://www.dropbox.com/scl/fi/abc/t.csv?rlkey=k&dl=0": "scl/fi/abc/t.csv?rlkey=k",
}


@pytest.mark.parametrize(("extra", "link"), list(enumerate(LINKS, 2)))
def test_a_link_to_a_page_is_turned_into_its_file(page, host, extra, link):
    host.pages[LINKS[link]] = TABLE + "z,9\n" * extra
    fetch(page, link)
    expect_rows(page, 4 + extra)


def test_a_google_link_gives_the_stored_values_of_its_range(page):
    book = openpyxl.Workbook()
    for row in [
        ["old", 1, 2],
        [7, "name", "size"],
        [7, "a", 1.2345],
        [7, "b", 2],
        [7, "c", 20],
        [7, "d", 50],
    ]:
        book.active.append(row)
    book.active["C3"].number_format = "0.0"
    book.save(saved := io.BytesIO())
    with page.context.route(
        f"{SHEETS}/d/RANGE/export?format=xlsx&gid=0", lambda route: route.fulfill(body=saved.getvalue())
    ):
        fetch(page, f"{SHEETS}/d/RANGE/edit#gid=0&range=B2:C5")
        expect_rows(page, 3)
    assert [row["size"] for row in records(download(page, "Table CSV"))] == ["1.2345", "2", "20"]


def redirected(page, key, status, target):
    """Google answers an export with a redirect: to the host that has the file, or to its sign-in page."""
    headers = {"Location": target, "Access-Control-Allow-Origin": "*"}
    return page.context.route(
        f"{SHEETS}/d/{key}/**", lambda route: route.fulfill(status=status, headers=headers)
    )


def test_googles_redirect_to_its_content_host_is_followed(page, host):
    # Its CSV has CRLF between rows and none after the last, at an address with no suffix.
    host.pages["export/k3v/1700000000000/*/SHARED"] = "name,size\r\n" + "\r\n".join(
        f'"a, {n}",{n * n}' for n in range(17)
    )
    with redirected(page, "SHARED", 307, f"{host.url}export/k3v/1700000000000/*/SHARED"):
        fetch(page, f"{SHEETS}/d/SHARED/edit?usp=sharing")
        expect_rows(page, 17)


def test_googles_redirect_to_its_sign_in_page_says_how_to_share(page, closed_host):
    closed_host.pages["ServiceLogin"] = "<!doctype html><title>Google Sheets: Sign-in</title>"
    with redirected(page, "UNSHARED", 302, f"{closed_host.url}ServiceLogin"):
        fetch(page, f"{SHEETS}/d/UNSHARED/edit")
        expect(page.get_by_role("alert")).to_contain_text("set General access")


@pytest.mark.parametrize(
    ("status", "message"),
    [
        (404, "nothing at this address"),
        (401, "set General access"),
        (429, "try again later"),
        (200, "Publish to web"),
    ],
)
def test_googles_error_pages_are_never_read_as_tables(page, status, message):
    reply = {"status": status, "content_type": "text/html", "body": '<!DOCTYPE html><html lang="en"><p>1,2'}
    with page.context.route(f"{SHEETS}/d/E{status}/**", lambda route: route.fulfill(**reply)):
        fetch(page, f"{SHEETS}/d/E{status}/edit")
        expect(page.get_by_role("alert")).to_contain_text(message)


@pytest.mark.parametrize(
    ("address", "message"),
    [
        ("{closed}t.csv", "does not let other sites read this address (CORS). Download the file"),
        ("{open}missing.csv", "has nothing at this address (404). Check that the link is whole"),
        ("{open}private.csv", "asks for a sign-in, and Covey never sends yours. Download the file"),
        ("{open}article", "is a web page, not a table"),
        ("{open}login", "asks for a sign-in"),
        ("javascript:alert(1)", "is not a web address"),
    ],
)
def test_each_failure_has_its_own_message_and_leaves_the_last_result(
    page, host, closed_host, address, message
):
    fetch(page, address.format(open=host.url, closed=closed_host.url))
    expect(page.get_by_role("alert")).to_contain_text(message)
    expect(page.locator(".stage [data-view]").first).to_be_visible()


def test_a_link_that_changes_one_choice_of_a_project_keeps_the_others(page, host, tmp_path):
    table = covey.read_table(ROOT / "site/samples/wine.csv")
    saved = {"columns": ["Alcohol", "Hue"], "scale": "range"}
    covey.save(covey.analyse(table, covey.Recipe(**saved)), tmp_path / "wine.covey")
    project = (tmp_path / "wine.covey").read_bytes()
    with page.context.route(f"{host.url}wine.covey", lambda route: route.fulfill(body=project)):
        go(page, f"data={host.url}wine.covey&k=4")
    press(page, "Tree")
    expected = covey.analyse(table, covey.Recipe(algorithm="tree", k=4, **saved))
    assert downloaded_clusters(page) == expected.clusters


def test_a_host_that_fails_for_a_moment_can_be_tried_again(page, tmp_path):
    with Host(tmp_path, headers={"Access-Control-Allow-Origin": "*"}) as busy:
        page.watch.origins.add(busy.url.rstrip("/"))
        busy.pages["later.csv"] = TABLE
        answers = busy.intercept
        busy.intercept = lambda request: request.answer(b"", status=503)
        go(page, f"data={busy.url}later.csv", state="error")
        busy.intercept = answers
        press(page, "Try again")
        expect(page.get_by_role("heading", name="later.csv")).to_be_visible()
