"""What a section is given: the exported site in Chromium, and a way to print its rows."""

from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from urllib.parse import urljoin

import psutil
from playwright.sync_api import Browser, Playwright

from browser.hosting import Host


@dataclass
class Bench:
    playwright: Playwright
    browser: Browser
    site: Host
    folder: Path
    """What `site` serves. A section may add files."""
    only: list[str]
    cpu: bool
    """Whether to count CPU time in place of the clock's, where a section can."""
    failures: list[str] = field(default_factory=list)
    _header: tuple[str, ...] = ()

    def wants(self, name):
        """Whether the row of this name was asked for."""
        return not self.only or any(text.lower() in name.lower() for text in self.only)

    @contextmanager
    def open(self, url="blank.html", *, script=None, **options):
        """A page in a fresh context. `script` runs before its own, and `options` go to `new_context`."""
        defaults = {"viewport": {"width": 1440, "height": 900}, "service_workers": "block"}
        with self.browser.new_context(**defaults | options) as context:
            context.set_default_timeout(600_000)
            if script:
                context.add_init_script(script)
            page = context.new_page()
            page.goto(urljoin(self.site.url, url))
            yield page

    def tab(self):
        """The process of the page that holds the most memory, which its workers share."""
        session = self.browser.new_browser_cdp_session()
        listed = session.send("SystemInfo.getProcessInfo")["processInfo"]
        session.detach()
        tabs = [psutil.Process(each["id"]) for each in listed if each["type"] == "renderer"]
        return max(tabs, key=lambda tab: tab.memory_info().rss)

    def table(self, *header):
        """Starts a table, which is printed with its first row."""
        self._header = header

    def row(self, *cells, ok=True):
        """Prints a row. One that is not `ok` is marked, and fails the run."""
        if self._header:
            print(f"\n| {' | '.join(self._header)} |\n{'|---' * len(self._header)}|")
            self._header = ()
        if not ok:
            self.failures.append(str(cells[0]))
        print(f"| {' | '.join(map(str, cells))}{'' if ok else ' **missed**'} |", flush=True)
