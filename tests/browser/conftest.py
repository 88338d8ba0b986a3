"""The exported site under a sub-path of a plain server, in Chromium.

Its pages compute on the local-server transport, which starts at once. `worker=True` gives the real worker, as
does a page of any other host.

Every test fails on a console error or a request to another origin, unless it allowed that.
"""

from contextlib import contextmanager
from urllib.parse import urljoin

import pytest
from click.testing import CliRunner
from playwright.sync_api import expect

from browser.helpers import LATE_OPTIMIZER, SUB_PATH, TIMEOUT_MS, Watch, launch_chromium, wait_for_state
from browser.hosting import Host
from covey.cli.main import main

expect.set_options(timeout=TIMEOUT_MS / 3)
_watches = []
_CONSENT = "if (location.href.startsWith(SITE)) try { sessionStorage['covey-local-server'] = SITE } catch {}"


@pytest.fixture(scope="session")
def site_folder(built_site, tmp_path_factory):
    folder = tmp_path_factory.mktemp("site")
    CliRunner().invoke(main, ["export", str(folder)], catch_exceptions=False)
    return folder


@pytest.fixture(scope="session")
def site(site_folder):
    """A `Host` that sends no special headers. `site.url` ends with a slash."""
    with Host(site_folder, prefix=SUB_PATH) as host:
        host.pages["blank.html"] = "<!doctype html><title>Blank</title>"
        yield host


@pytest.fixture(scope="session")
def cors_site(site_folder):
    """The site for other origins to embed: with CORS headers, and cross-site by the name localhost."""
    with Host(
        site_folder, prefix=SUB_PATH, name="localhost", headers={"Access-Control-Allow-Origin": "*"}
    ) as host:
        yield host


@pytest.fixture(scope="session")
def browser(playwright):
    launched = launch_chromium(playwright, f"--js-flags={LATE_OPTIMIZER}")
    yield launched
    launched.close()


@contextmanager
def _opener(default_browser, site):
    opened = []

    def open_page(
        url="index.html",
        *,
        ready=True,
        worker=False,
        allow_errors=(),
        allow_origins=(),
        script=None,
        **options,
    ):
        """Opens `url`, whole or relative to the site, in a fresh browser context.

        `script` runs before the page's own. `options` go to Playwright's `new_context`, but for
        `browser`, which is one to use in place of the shared one. `page.watch` is its `Watch`.
        """
        url = urljoin(site.url, url)
        defaults = {"viewport": {"width": 1440, "height": 900}, "service_workers": "block"}
        # Without a GPU, transitions cost a tenth of the CPU.
        defaults["reduced_motion"] = "reduce"
        context = options.pop("browser", default_browser).new_context(**defaults | options)
        context.set_default_timeout(TIMEOUT_MS if worker or not url.startswith(site.url) else TIMEOUT_MS / 2)
        watch = Watch(context, [url, *allow_origins], allow_errors)
        opened.append((context, watch))
        _watches.append(watch)
        if not worker:
            context.add_init_script(_CONSENT.replace("SITE", repr(site.url)))
        if script:
            context.add_init_script(script)
        page = context.new_page()
        page.watch = watch
        page.goto(url)
        if ready:
            wait_for_state(page)
        return page

    yield open_page
    for context, watch in opened:
        _watches.remove(watch)
        context.close()


@pytest.fixture
def open_page(browser, site):
    """Pages that close when the test ends."""
    with _opener(browser, site) as opener:
        yield opener


@pytest.fixture(scope="module")
def open_shared_page(browser, site):
    """Pages for a module-scoped fixture, so that its tests share one page."""
    with _opener(browser, site) as opener:
        yield opener


@pytest.hookimpl(wrapper=True)
def pytest_runtest_call():
    try:
        outcome = yield
    except BaseException as failure:
        failure.add_note("\n".join(_take_problems()))
        raise
    if problems := _take_problems():
        pytest.fail("\n".join(problems), pytrace=False)
    return outcome


def _take_problems():
    return [problem for watch in _watches for problem in watch.take_problems()]
