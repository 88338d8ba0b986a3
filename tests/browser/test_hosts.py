"""Hosts and networks that get in the way: the page works anyway, or says why and offers a way on."""

import gzip

import pytest
from playwright.sync_api import expect

from browser.helpers import axe_violations, wait_for_state
from browser.hosting import Host
from browser.own_table import OWN_TABLE, library_sizes
from browser.workbench import listed_sizes, upload

FAILED_LOAD = ["Failed to load resource", "Failed to load module script"]
TREE_OF_THREE = """async (url) => {
    const engine = await (await import(url)).start();
    return [...(await engine.linkage({ data: [0, 1, 4], columns: 1, method: "single" }))];
}"""


@pytest.fixture
def host(site_folder):
    with Host(site_folder, headers={"Cache-Control": "no-store"}) as host:
        yield host


def cut_off(request):
    request.send_response(200)
    request.send_header("Content-Length", "9999999")
    request.end_headers()
    request.wfile.write(gzip.compress(bytes(9999), compresslevel=0)[:1000])
    return True


def test_each_broken_download_is_named_and_a_retry_keeps_the_users_table(open_page, host):
    def break_file(name, answer):
        host.intercept = lambda request: request.path.endswith(name) and answer(request)

    break_file("numpy.bin", cut_off)
    page = open_page(host.url, ready=False, allow_errors=FAILED_LOAD)
    notice = page.locator("[data-engine=failed]")
    expect(notice).to_contain_text("cut off. Check the connection")
    expect(page.locator("[data-view=scatter]")).to_be_visible()
    assert axe_violations(page) == []
    upload(page, "mine.csv", OWN_TABLE, state="error")

    for name, answer, message in [
        ("wasm.bin", lambda request: request.answer(b"", status=404), "wasm.bin (HTTP 404)"),
        ("stdlib.bin", lambda request: request.answer(b"<h1>Sign in</h1>"), "something else in place of"),
        ("pyodide.asm.js", lambda request: request.answer(b"//", "text/plain"), "serves .js as JavaScript"),
    ]:
        break_file(name, answer)
        notice.get_by_role("button", name="Try again").click()
        expect(notice).to_contain_text(message)

    host.intercept = None
    # The network's return is enough, with no click.
    for offline in (True, False):
        page.context.set_offline(offline)
        page.wait_for_function("(offline) => navigator.onLine !== offline", arg=offline)
    wait_for_state(page)
    assert listed_sizes(page) == library_sizes()


def test_a_host_that_serves_scripts_as_text_gets_a_message_and_not_a_blank_page(open_page, host):
    message = "getComputedStyle(document.body, '::before').content"
    host.intercept = lambda request: request.path.endswith(".js") and request.answer(b"//", "text/plain")
    page = open_page(host.url, ready=False, script="delete window.Worker", allow_errors=FAILED_LOAD)
    assert "does not serve .js as JavaScript" in page.evaluate(message)
    host.intercept = None
    page.reload()
    assert page.evaluate(message) == "none"


def test_readers_are_fetched_when_a_file_needs_them_and_again_after_a_failure(open_page, host):
    page = open_page(host.url + "#sample=iris", allow_errors=FAILED_LOAD)
    upload(page, "mine.csv", OWN_TABLE)
    assert not [path for path in host.requests if "chardet" in path or "calamine" in path]
    windows = OWN_TABLE.replace("length", "Länge der Blüte").encode("cp1252")
    host.intercept = lambda request: "chardet" in request.path and cut_off(request)
    upload(page, "windows.csv", windows, state="error")
    expect(page.get_by_role("alert")).to_contain_text("Check the connection")
    host.intercept = None
    upload(page, "windows.csv", windows)
    expect(page.get_by_role("columnheader", name="Länge der Blüte")).to_be_attached()


def test_a_frame_with_no_origin_runs_the_plain_worker(open_page, host, cors_site):
    host.pages["notes.html"] = f'<iframe sandbox="allow-scripts" src="{cors_site.url}#sample=iris"></iframe>'
    page = open_page(
        host.url + "notes.html", ready=False, allow_origins=[cors_site.url], service_workers="allow"
    )
    wait_for_state(page.frames[1])
    assert not [path for path in cors_site.requests if "service-worker" in path]


def policy_page(open_page, host, policy):
    host.pages["notes.html"] = f'<meta http-equiv="Content-Security-Policy" content="{policy}">'
    errors = ["Content Security Policy"]
    return open_page(host.url + "notes.html", ready=False, allow_errors=errors)


def test_a_policy_that_forbids_eval_still_runs_the_engine(open_page, host):
    page = policy_page(
        open_page, host, "default-src 'self'; script-src 'self' 'wasm-unsafe-eval'; worker-src 'self' blob:"
    )
    assert page.evaluate(TREE_OF_THREE, host.url + "covey.js") == [0, 1, 1, 2, 2, 3, 3, 3]


@pytest.mark.parametrize(
    "policy",
    ["script-src 'self' 'unsafe-eval'; worker-src 'none'", "script-src 'self'; worker-src 'self' blob:"],
)
def test_a_policy_that_forbids_the_worker_or_webassembly_is_named(open_page, host, policy):
    page = policy_page(open_page, host, policy)
    with pytest.raises(Exception, match="security policy"):
        page.evaluate(TREE_OF_THREE, host.url + "covey.js")


def test_the_pages_own_policy_stops_injected_script(open_page):
    page = open_page(
        ready=False, worker=True, script="delete window.Worker", allow_errors=["Content Security Policy"]
    )
    blocked = page.evaluate("""() => new Promise((resolve) => {
        addEventListener("securitypolicyviolation", (event) => resolve(event.effectiveDirective));
        document.body.insertAdjacentHTML("beforeend", '<img src="data:," onerror="window.ran = true">');
    })""")
    assert (blocked, page.evaluate("window.ran")) == ("script-src-attr", None)


@pytest.mark.parametrize("name", ["index", "learn", "embed", "gallery"])
def test_no_page_tells_a_host_where_a_request_came_from(open_page, host, name):
    referrers = []
    host.intercept = lambda request: referrers.append(request.headers["Referer"])
    page = open_page(f"{host.url}{name}.html#sample=iris", ready=False, script="delete window.Worker")
    expect(page.locator("[data-view]").first).to_be_attached()
    page.evaluate("fetch('NOTICES.txt')")
    assert referrers[-1] is None
