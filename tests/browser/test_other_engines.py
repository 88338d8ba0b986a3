"""Firefox and WebKit: each method and figure, a log, text, embeds and an offline reload."""

import os
import shutil
import subprocess
from contextlib import ExitStack

import pytest
from selenium import webdriver
from selenium.common import WebDriverException
from selenium.webdriver.support.wait import WebDriverWait

import covey
from browser.helpers import SUB_PATH, TIMEOUT_MS
from browser.hosting import Host
from browser.own_table import OWN_TABLE, library_clusters, library_sizes
from prepare.test_points import log
from text.tickets import as_csv, tickets

NOTES = f"""<!doctype html><title>Notes</title>
<style>covey-view {{{{ float: left; width: 340px; height: 200px }}}}</style>
<script type="module" src="{{site}}covey.js"></script>
<covey-view k="4">{OWN_TABLE}</covey-view>
<covey-view k="4" algorithm="tree">{OWN_TABLE}</covey-view>
<covey-view>{OWN_TABLE}</covey-view>
<covey-view algorithm="density" figure="map">{OWN_TABLE}</covey-view>
<covey-view algorithm="mixture" figure="lines">{OWN_TABLE}</covey-view>
<covey-view algorithm="graph" figure="describe">{OWN_TABLE}</covey-view>
<covey-view algorithm="medoids" figure="heatmap">{OWN_TABLE}</covey-view>
<iframe src="{{site}}embed.html#sample=iris" width="600" height="300"></iframe>"""
EMBEDDED_CLUSTERS = """(() => {
    const results = [...document.querySelectorAll("covey-view[data-state=ready]")].map((view) => view.result);
    return results.length === 7 && results.map(({ clusters }) => [...clusters]);
})()"""
DROP_FILE = """const dataTransfer = new DataTransfer();
dataTransfer.items.add(new File([arguments[0]], arguments[1]));
const picker = document.querySelector("input[name=table]");
picker.files = dataTransfer.files;
picker.dispatchEvent(new Event("change", { bubbles: true }));"""
READY = "document.documentElement.dataset.state === 'ready'"
LISTED_SIZES = """[...document.querySelectorAll(".clusters .size")].map((row) => parseInt(row.innerText))"""


def program(*names):
    return next(filter(None, map(shutil.which, names)), None) or pytest.fail(f"{names[0]} is not on PATH.")


def firefox(_):
    options = webdriver.FirefoxOptions()
    options.binary_location = program("firefox", "firefox-esr")
    options.add_argument("--headless")
    return webdriver.Firefox(options, webdriver.FirefoxService(program("geckodriver")))


def webkit(stack):
    screen = [program("Xvfb"), "-displayfd", "1", "-screen", "0", "1440x900x24"]
    xvfb = stack.enter_context(subprocess.Popen(screen, stdout=subprocess.PIPE, text=True))
    stack.callback(xvfb.terminate)
    environment = os.environ | {"DISPLAY": f":{xvfb.stdout.readline().strip()}"}
    service = webdriver.WebKitGTKService(program("WebKitWebDriver"), env=environment)
    return webdriver.WebKitGTK(webdriver.WebKitGTKOptions(), service)


@pytest.fixture(
    scope="module",
    params=[pytest.param(firefox, marks=pytest.mark.firefox), pytest.param(webkit, marks=pytest.mark.webkit)],
)
def driver(request):
    os.environ.update(SE_OFFLINE="true", SE_AVOID_STATS="true")
    with ExitStack() as stack, request.param(stack) as driver:
        driver.set_window_size(1440, 900)
        yield driver


def until(driver, expression):
    wait = WebDriverWait(driver, TIMEOUT_MS / 1000, 0.2, ignored_exceptions=[WebDriverException])
    try:
        return wait.until(lambda _: driver.execute_script(f"return {expression}"))
    except Exception as error:
        error.add_note(f"Waited for {expression}\n{driver.execute_script('return document.body.innerText')}")
        raise


def sizes_shown(driver, view):
    until(
        driver, f"location.hash.includes('work=') && document.querySelector('[data-view={view}]') && {READY}"
    )
    return until(driver, LISTED_SIZES)


def test_the_page_reloads_with_the_server_gone_and_runs_auto_and_a_tree(driver, site_folder):
    with Host(site_folder, prefix=SUB_PATH, headers={"Cache-Control": "no-store"}) as host:
        driver.get(host.url + "#sample=iris")
        until(driver, f"{READY} && !!document.querySelector('[data-offline=ready]')")
    # WebDriver's own refresh is a forced one, which goes round the offline copy.
    driver.execute_script("window.beforeReload = true; setTimeout(() => location.reload())")
    until(driver, f"!window.beforeReload && {READY}")
    driver.execute_script(DROP_FILE, OWN_TABLE, "mine.csv")
    assert sizes_shown(driver, "scatter") == library_sizes()
    driver.find_element("xpath", "//button[normalize-space()='Tree']").click()
    assert sizes_shown(driver, "dendrogram") == library_sizes(algorithm="tree", k=3)


def test_a_log_and_a_table_of_texts_get_the_librarys_clusters(driver, site):
    driver.get(site.url + "#sample=iris")
    until(driver, READY)
    for name, content, words in [
        ("log.csv", log().to_csv(index=False).encode(), "one point for each “customer”"),
        ("tickets.csv", as_csv(tickets()), "assword"),
    ]:
        driver.execute_script(DROP_FILE, content.decode(), name)
        until(driver, f"document.body.textContent.includes('{words}') && {READY}")
        assert until(driver, LISTED_SIZES) == covey.cluster(covey.read_table(content)).sizes


@pytest.fixture(scope="module")
def notes(cors_site, tmp_path_factory):
    with Host(tmp_path_factory.mktemp("notes")) as host:
        host.pages["notes.html"] = NOTES.format(site=cors_site.url)
        yield host.url + "notes.html"


@pytest.fixture(scope="module")
def chromiums_clusters(open_shared_page, notes, cors_site):
    page = open_shared_page(notes, ready=False, allow_origins=[cors_site.url])
    clusters = page.wait_for_function(EMBEDDED_CLUSTERS).json_value()
    page.close()
    return clusters


def test_embeds_on_another_site_find_chromiums_clusters(driver, notes, chromiums_clusters):
    driver.get(notes)
    assert until(driver, EMBEDDED_CLUSTERS) == chromiums_clusters
    others = [{"algorithm": name} for name in ("density", "mixture", "graph", "medoids")]
    recipes = [{"k": 4}, {"algorithm": "tree", "k": 4}, {}, *others]
    assert chromiums_clusters == [library_clusters(**recipe) for recipe in recipes]
    driver.switch_to.frame(0)
    until(driver, READY)
