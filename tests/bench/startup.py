"""Start-up

From the request for a page to its first live result, in a fresh browser profile. The stock page is PyScript,
Pyodide and NumPy's wheel as their makers ship them, from the same server, and only averages Iris's columns.
"""

import json
import shutil
import statistics
import sys
import time

from browser.helpers import ROOT, wait_for_state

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
}).observe(document, { subtree: true, attributeFilter: ["data-state"] })"""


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


def measure(bench):
    name = "First live result"
    if not bench.wants(name):
        return
    add_stock_page(bench)
    pages = ["index.html", "stock/index.html"]
    rounds = [[seconds_to_result(bench, url) for url in pages] for _ in range(ROUNDS)]
    covey, stock = map(statistics.median, zip(*rounds, strict=True))
    bench.table("Job", "Covey", "Stock PyScript and NumPy", "Ratio", "Target")
    bench.row(
        name, f"{covey:.2f} s", f"{stock:.2f} s", f"{covey / stock:.2f}", TARGET, ok=covey / stock <= TARGET
    )
