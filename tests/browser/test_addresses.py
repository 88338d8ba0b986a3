"""Tables from the web, served by hosts on loopback. Google's addresses are answered by one of them."""

from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect

import covey
from browser.helpers import ROOT
from browser.hosting import Host
from browser.workbench import download, downloaded_clusters, go, press, records

GOOGLE = "https://docs.google.com"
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
        allow_origins=[host.url, closed_host.url, GOOGLE],
        allow_errors=["Failed to load resource", "CORS policy"],
    )

    def as_google(route):
        address = urlsplit(route.request.url)
        if "PRIVATE" in address.path:  # Its sign-in page answers, but no other site may read it.
            return route.fulfill(body="") if route.request.method == "HEAD" else route.abort()
        return route.fulfill(response=route.fetch(url=f"{host.origin}{address.path}?{address.query}"))

    opened.context.route(f"{GOOGLE}/**", as_google)
    return opened


def fetch(page, address):
    page.get_by_role("button", name="Other ways…").click()
    page.get_by_label("From an address").fill(address)
    page.get_by_role("button", name="Fetch").click()


def expect_rows(page, count):
    expect(page.locator(".stage")).to_contain_text(f"{count} rows in")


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
    "/spreadsheets/d/KEY/edit?usp=sharing": "d/KEY/export?format=csv",
    "/spreadsheets/d/KEY/edit?gid=7#gid=7": "d/KEY/export?format=csv&gid=7",
    "/spreadsheets/u/1/d/KEY/edit#gid=8": "d/KEY/export?format=csv&gid=8",
    "/spreadsheets/d/e/2PACX-1/pubhtml": "d/e/2PACX-1/pub?output=csv",
    "/spreadsheets/d/e/2PACX-1/pubhtml?gid=9&single=true": "d/e/2PACX-1/pub?output=csv&gid=9&single=true",
    "/spreadsheets/d/KEY/gviz/tq?sheet=Two": "d/KEY/gviz/tq?sheet=Two&tqx=out%3Acsv",
}


@pytest.mark.parametrize(("extra", "link"), list(enumerate(LINKS, 2)))
def test_a_google_sheets_link_is_turned_into_its_csv(page, host, extra, link):
    host.pages[f"spreadsheets/{LINKS[link]}"] = TABLE + "z,9\n" * extra
    fetch(page, GOOGLE + link)
    expect_rows(page, 4 + extra)


@pytest.mark.parametrize(
    ("address", "message"),
    [
        ("{closed}t.csv", "does not let other sites read this address (CORS). Download the file"),
        ("{open}missing.csv", "has nothing at this address (404). Check that the link is whole"),
        ("{open}private.csv", "asks for a sign-in, and Covey never sends yours. Download the file"),
        ("{open}article", "is a web page, not a table"),
        ("{open}login", "asks for a sign-in"),
        (GOOGLE + "/spreadsheets/d/PRIVATE/edit", "set General access to “Anyone with the link”"),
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
