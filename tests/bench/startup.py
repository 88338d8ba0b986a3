"""Start-up

From the request for a page to its first live result, in a fresh browser profile. The stock page is PyScript,
Pyodide and NumPy's wheel as their makers ship them, from the same server, and only averages Iris's columns.
"""

import json
import shutil
import statistics
import sys
import time

from bench.real_tables import customers
from browser.helpers import ROOT, wait_for_state
from browser.workbench import upload, wait_for_verdict

ROUNDS = 5
TARGET = 0.5

STOCK_PAGE = """<!doctype html>
<html data-state="loading">
<script type="module" src="pyscript/core.js"></script>
<script type="py" config='{config}'>
import numpy as np
from pyscript import document

iris = np.loadtxt("iris.csv", delimiter=",", skiprows=1, usecols=range(4))
document.body.textContent = str(iris.mean(axis=0))
document.documentElement.dataset.state = "ready"
</script>
"""
NOTE_THE_TIME = """new MutationObserver(() => {
    if (document.documentElement.dataset.state === "ready") window.readyAt ??= performance.now();
    if (document.querySelector("[data-view] svg[role=img]")) window.drawnAt ??= performance.now();
}).observe(document, { subtree: true, childList: true, attributeFilter: ["data-state"] })"""


def add_stock_page(bench):
    sys.path.append(str(ROOT / "site/build"))
    from runtime import PYODIDE, PYSCRIPT, wheels

    stock, url = bench.folder / "stock", bench.site.url + "stock/"
    shutil.copytree(PYSCRIPT / "dist", stock / "pyscript")
    shutil.copytree(PYODIDE, stock / "pyodide")
    (numpy,) = (wheel for wheel in wheels() if wheel.name.startswith("numpy"))
    shutil.copy(numpy, stock)
    config = {
        "interpreter": url + "pyodide/pyodide.mjs",
        "packages": [url + numpy.name],
        # Pyodide's own loader, which is faster than micropip.
        "packages_cache": "passthrough",
        "files": {bench.site.url + "samples/iris.csv": "iris.csv"},
    }
    (stock / "index.html").write_text(STOCK_PAGE.format(config=json.dumps(config)), "utf-8")


def seconds_to_result(bench, url):
    # The last page's process takes a moment to end.
    time.sleep(1)
    with bench.open(url, script=NOTE_THE_TIME) as page:
        wait_for_state(page)
        # Always by the clock: CPU time would count the browser's background compiler, which nobody waits for.
        return page.evaluate("readyAt") / 1000


def seconds_to_stored_picture(bench):
    with bench.open("index.html", script=NOTE_THE_TIME) as page:
        wait_for_state(page)
        upload(page, "customers.csv", customers(5000).to_csv(index=False))
        wait_for_verdict(page)
        time.sleep(1)
        page.reload()
        wait_for_state(page)
        drawn, ready = page.evaluate("[drawnAt, readyAt]")
        assert drawn < ready
        return drawn / 1000


def measure(bench):
    name = "First live result"
    if not bench.wants(name):
        return
    add_stock_page(bench)
    pages = ["index.html#sample=iris", "index.html", "stock/index.html"]
    rounds = [[seconds_to_result(bench, url) for url in pages] for _ in range(ROUNDS)]
    iris, penguins, stock = map(statistics.median, zip(*rounds, strict=True))
    bench.table("Job", "Covey", "Stock PyScript and NumPy", "Ratio", "Target")
    for job, seconds, target in (
        (f"{name}: k-means of Iris", iris, TARGET),
        (f"{name}: Auto on the penguins", penguins, None),
        ("Last picture of stored work, 5,000 rows", seconds_to_stored_picture(bench), None),
    ):
        cells = f"{seconds:.2f} s", f"{stock:.2f} s", f"{seconds / stock:.2f}", target or ""
        bench.row(job, *cells, ok=not target or seconds / stock <= target)
