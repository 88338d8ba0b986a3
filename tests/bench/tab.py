"""Runs and times the jobs of tab.js in a fresh tab."""

import base64
import json
import subprocess
import time
from contextlib import contextmanager
from typing import NamedTuple

import numpy as np

from browser.helpers import ROOT

_COUNT_GROWTH = """() => {
    const { grow } = WebAssembly.Memory.prototype;
    self.grown = 0;
    WebAssembly.Memory.prototype.grow = function (pages) {
        self.grown += pages * 65536;
        return grow.call(this, pages);
    };
}"""


class Run(NamedTuple):
    seconds: float
    answer: np.ndarray
    silence: float = 0.0
    """The longest time with no report of progress."""


def runs_of(run):
    """Three runs, or as many as start within three seconds."""
    runs = [run()]
    while len(runs) < 3 and sum(each.seconds for each in runs) < 3:
        runs.append(run())
    return runs


def quickest(runs):
    return min(runs, key=lambda each: each.seconds)


def best_of(run):
    return quickest(runs_of(run))


def natively(bench, work):
    clock = time.process_time if bench.cpu else time.perf_counter
    started = clock()
    answer = work()
    return Run(clock() - started, answer)


@contextmanager
def open_tab(bench):
    if not (bench.folder / "tab.js").exists():
        job = {"folder": str(bench.folder), "script": str(ROOT / "tests/bench/tab.js"), "name": "tab"}
        bundle = ["node", ROOT / "site/build/bundle.mjs"]
        subprocess.run(bundle, input=json.dumps([job | {"format": "es"}]), text=True, check=True)
    with bench.open() as page:
        page.evaluate("async () => { window.tab = await import('./tab.js') }")
        page.evaluate("url => tab.start(url)", bench.site.url + "covey.js")
        yield Tab(bench, page)


class Tab:
    def __init__(self, bench, page):
        self._bench, self.page, self._process = bench, page, bench.tab()
        page.workers[0].evaluate(_COUNT_GROWTH)

    def load(self, content, columns):
        (self._bench.folder / "input").write_bytes(content)
        self.page.evaluate("columns => tab.load('input', columns)", columns)

    def run(self, name, request):
        self.page.evaluate("job => tab.prepare(...job)", [name, request])
        before = sum(self._process.cpu_times()[:2])
        seconds, silence = self.page.evaluate("tab.run()")
        if self._bench.cpu:
            busy = min(seconds, sum(self._process.cpu_times()[:2]) - before + 0.005)
            seconds, silence = busy, silence * busy / seconds
        return Run(seconds, np.frombuffer(base64.b64decode(self.page.evaluate("tab.result()"))), silence)

    def cancel(self, name, request, delay):
        return self.page.evaluate("job => tab.cancel(...job)", [name, request, delay])

    def megabytes(self):
        """What Python's memory has grown by, and all that the tab holds. WebAssembly gives none back."""
        return self.page.workers[0].evaluate("grown") / 1e6, self._process.memory_info().rss / 1e6
