"""The page keeps up

The workbench is given a CSV of blobs and used as a person would. A Chromium trace gives the longest task
on the main thread. The engine can be cancelled whenever it speaks, so its longest silence bounds Cancel.
"""

import json
import time
from contextlib import contextmanager
from itertools import pairwise

import numpy as np

from bench.inputs import blobs
from browser.helpers import wait_for_state
from browser.workbench import download, drag_cut, enter, press, select_cluster, use_kmeans, wait_for_verdict

LONGEST_TASK_MS = 100
CANCEL_MS = 250
FLAT_MEMORY = 1.1

LISTEN = """
window.heard = [];
window.Worker = class extends Worker {
  constructor(...given) {
    super(...given);
    this.addEventListener("message", ({ data, timeStamp }) => {
      if (!(data instanceof ArrayBuffer)) return;
      const [, kind] = /"kind": ?"(\\w+)"/.exec(new TextDecoder().decode(data.slice(4, 120)));
      heard.push({ kind, at: timeStamp });
    });
  }
};"""
CANCEL = """async () => {
  const [from, started] = [heard.length, performance.now()];
  document.querySelector(".running button").click();
  for (;;) {
    const reply = heard.slice(from).find(({ kind }) => kind === "cancelled");
    if (reply) return reply.at - started;
    await new Promise((resolve) => setTimeout(resolve, 20));
  }
}"""


def measure(bench):
    bench.table("Job", "Step", "Time", "Longest task", "In CPU time", "Longest silence of the engine")
    jobs = [("Tree", 5_000, 32), ("Tree", 200_000, 4), ("k-means", 1_000_000, 8), ("Map", 100_000, 16)]
    for method, rows, columns in jobs:
        name = f"{method}, {rows:,} × {columns}"
        if bench.wants(name):
            with bench.open("index.html", script=LISTEN) as page:
                use(bench, page, name, method, saved(bench, rows, columns))
    if bench.wants("Fifty runs"):
        with bench.open("index.html") as page:
            fifty_runs(bench, page)


def saved(bench, rows, columns):
    path = bench.folder / f"blobs-{rows}.csv"
    header = ",".join(f"m{column}" for column in range(columns))
    np.savetxt(path, blobs(rows, columns), "%.4f", ",", header=header, comments="")
    return path


def open_file(page, path):
    # Playwright's own way runs a long script in the page, which would count as a task.
    session = page.context.new_cdp_session(page)
    picker = session.send("Runtime.evaluate", {"expression": "document.querySelector('input[name=table]')"})
    session.send("DOM.setFileInputFiles", {"files": [str(path)], "objectId": picker["result"]["objectId"]})
    session.detach()
    page.locator("h1", has_text=path.name).wait_for()
    wait_for_state(page)


def use(bench, page, name, method, path):
    @contextmanager
    def step(title):
        page.evaluate("heard.length = 0")
        bench.browser.start_tracing(page=page, categories=["disabled-by-default-devtools.timeline"])
        started = time.perf_counter()
        yield
        wait_for_state(page)
        page.evaluate("new Promise((drawn) => requestAnimationFrame(() => setTimeout(drawn)))")
        seconds = time.perf_counter() - started
        events = json.loads(bench.browser.stop_tracing())["traceEvents"]
        by_clock, in_cpu = (longest_task(events, duration) for duration in ("dur", "tdur"))
        silence = longest_silence(page.evaluate("heard"))
        ok = (in_cpu if bench.cpu else by_clock) <= LONGEST_TASK_MS and silence <= CANCEL_MS
        waits = (f"{wait:.0f} ms" for wait in (by_clock, in_cpu, silence))
        bench.row(name, title, f"{seconds:.1f} s", *waits, ok=ok)

    # Nobody picks a file within a moment of the start, when the browser is still compiling Python.
    wait_for_state(page)
    wait_for_verdict(page)
    with step("Open, Auto, map as it settles" if method == "Map" else "Open, Auto, draw"):
        open_file(page, path)
        if method == "Map":
            press(page, "Map")
    if method == "Tree":
        with step("Ward, draw"):
            press(page, "Tree")
        with step("Drag the cut"):
            drag_cut(page, 500, steps=30)
        enter(page, "Number of clusters", 20)
    elif method == "k-means":
        with step("k = 12, draw"):
            use_kmeans(page, 12)
    with step("Verdict"):
        wait_for_verdict(page)
    with step("Zoom, select, heatmap"):
        explore(page)
    with step("Download CSV, SVG and PNG"):
        for item in ("Table CSV", "Drawing", "Image"):
            download(page, item)
    if path.stat().st_size > 5e6:
        press(page, "k-means")
        enter(page, "Number of clusters", 150, state="working")
        page.wait_for_timeout(700)
        wait = page.evaluate(CANCEL)
        bench.row(name, "Cancel k = 150", f"{wait / 1000:.2f} s", "", "", "", ok=wait <= CANCEL_MS)


def explore(page):
    first = page.locator(".toolbar .segmented [aria-pressed=true]").inner_text()
    for figure in ("Heatmap", first):
        press(page, figure)
        for button in ("Zoom in", "Zoom in", "Zoom in", "Show all"):
            press(page, button)
        select_cluster(page, 1)
        page.locator(".stage [data-view]").hover()


def longest_task(events, duration):
    main_threads = {
        (event["pid"], event["tid"]) for event in events if event["args"].get("name") == "CrRendererMain"
    }
    return max(
        event.get(duration, 0) / 1000
        for event in events
        if event["name"] == "RunTask" and (event["pid"], event["tid"]) in main_threads
    )


def longest_silence(heard):
    """After a report of progress the engine is surely at work."""
    gaps = [b["at"] - a["at"] for a, b in pairwise(heard) if a["kind"] == "progress"]
    return max(gaps, default=0)


def fifty_runs(bench, page):
    path, session = saved(bench, 30_000, 4), page.context.new_cdp_session(page)
    wait_for_state(page)
    megabytes = []
    for run in range(1, 51):
        if run % 2:
            page.set_input_files("input[name=table]", path)
            wait_for_state(page)
        else:
            press(page, "Tree")
        if run % 10 == 0:
            session.send("HeapProfiler.collectGarbage")
            page.wait_for_timeout(1000)
            megabytes.append(bench.tab().memory_info().rss / 1e6)
    bench.table("Fifty runs", "After 10", "20", "30", "40", "50")
    sizes = [f"{size:.0f} MB" for size in megabytes]
    name = "30,000 × 4, opened anew, Auto and Ward"
    bench.row(name, *sizes, ok=megabytes[-1] <= FLAT_MEMORY * megabytes[1])
