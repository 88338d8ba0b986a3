"""Starting Chromium, waiting for a page, and checking it. Scripts use these too."""

import re
import shutil
from pathlib import Path
from urllib.parse import urlsplit

ROOT = Path(__file__).parents[2]
TIMEOUT_MS = 90_000
SUB_PATH = "courses/stats/"
# A test's page is short-lived, and optimizing its WebAssembly as eagerly as usual takes a third of the CPU.
LATE_OPTIMIZER = "--wasm-tiering-budget=400000000"


def launch_chromium(playwright, *flags):
    """The Chromium on PATH, or else Playwright's own."""
    path = shutil.which("chromium") or shutil.which("chromium-browser")
    quiet = [
        "--disable-background-networking",
        "--disable-component-update",
        "--disable-quic",
        "--disable-gpu",
        # The address bar's popups, which nobody sees, would cost a second in every new context.
        "--disable-features=WebUIOmniboxPopup,WebUIOmniboxAimPopup,SpareRendererForSitePerProcess,"
        # This list replaces Playwright's, of which these matter here.
        "PaintHolding,MediaRouter,OptimizationHints,NetworkTimeServiceQuerying,AimEnabled,PreconnectToSearch,"
        "AvoidUnnecessaryBeforeUnloadCheckSync,DestroyProfileOnBrowserClose,HttpsUpgrades",
    ]
    return playwright.chromium.launch(executable_path=path, args=[*quiet, *flags])


def wait_for_state(page, state="ready"):
    """Waits for `data-state` on <html>. `page` may be a frame."""
    page.wait_for_selector(f"html[data-state={state}]", state="attached")


def axe_violations(page):
    """axe-core's serious and critical findings, each with the elements at fault."""
    page.evaluate((ROOT / "site/node_modules/axe-core/axe.min.js").read_text("utf-8") + ";0")
    found = page.evaluate("axe.run({ preload: false }).then((results) => results.violations)")
    return [
        (violation["id"], [node["html"][:200] for node in violation["nodes"][:5]])
        for violation in found
        if violation["impact"] in ("serious", "critical")
    ]


def origin_of(url):
    return "{0.scheme}://{0.netloc}".format(urlsplit(url))


class Watch:
    """Collects a browser context's console errors, and its requests to origins that are not allowed."""

    def __init__(self, context, origins, errors=()):
        self.origins, self.errors, self.problems = {origin_of(url) for url in origins}, list(errors), []
        context.on("console", self._on_console)
        context.on("weberror", lambda event: self._on_error(f"uncaught {event.error.stack or event.error}"))
        context.on("request", self._on_request)

    def allow(self, *patterns):
        """Lets through the console errors that match one of these regular expressions."""
        self.errors += patterns

    def take_problems(self):
        problems, self.problems = self.problems, []
        return problems

    def _on_console(self, message):
        if message.type == "error":
            self._on_error(f"console error: {message.text} ({message.location.get('url', '')[:200]})")

    def _on_error(self, text):
        if not any(re.search(pattern, text) for pattern in self.errors):
            self.problems.append(text)

    def _on_request(self, request):
        if request.url.startswith(("http", "ws")) and origin_of(request.url) not in self.origins:
            self.problems.append(f"request to another origin: {request.url[:200]}")
