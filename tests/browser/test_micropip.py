"""The site's WebAssembly wheel, installed by micropip in a stock Pyodide worker on another origin."""

import json
import re
import shutil
import subprocess
import sys

import pytest

from browser.helpers import ROOT
from browser.hosting import Host
from browser.own_table import OWN_TABLE, library_clusters
from covey.algorithms.registry import ALGORITHMS

WORKER = """
import { loadPyodide } from "./pyodide.mjs";
onmessage = async ({ data: [micropip, code] }) => {
  try {
    const pyodide = await loadPyodide();
    await pyodide.loadPackage(micropip);
    postMessage({ value: await pyodide.runPythonAsync(code) });
  } catch (error) {
    postMessage({ error: String(error) });
  }
};
"""
RUN = """(message) => new Promise((resolve) => {
    const worker = new Worker("worker.js", { type: "module" });
    worker.onmessage = ({ data }) => resolve(data);
    worker.postMessage(message);
})"""
NOTEBOOK = """
import json, pathlib, micropip
await micropip.install({wheel!r}, index_urls={index!r})
import covey
pathlib.Path("mine.csv").write_text({table!r})
result = covey.analyse(covey.read_table("mine.csv"))
covey.save(result, "out.xlsx")
covey.save(result, "report.html")
saved = covey.read_table("out.xlsx")
json.dumps(dict(
    auto=result.clusters,
    each={{name: covey.analyse(saved, covey.Recipe(algorithm=name, k=3)).clusters
          for name in {algorithms!r}}},
    report=pathlib.Path("report.html").stat().st_size,
    installed=list(micropip.list()),
))
"""


@pytest.fixture(scope="module")
def lite(tmp_path_factory):
    """Pyodide, and an index that stands in for PyPI with the makers' own wheels."""
    folder = tmp_path_factory.mktemp("lite")
    shutil.copytree(ROOT / "site/node_modules/pyodide", folder, dirs_exist_ok=True)
    # Pyodide's own builds of packages come from a CDN.
    lock = folder / "pyodide-lock.json"
    lock.write_text(json.dumps(json.loads(lock.read_bytes()) | {"packages": {}}))
    (folder / "worker.js").write_text(WORKER)
    target = ["--python-version", "3.14", "--platform", "pyemscripten_2026_0_wasm32", "--only-binary=:all:"]
    wanted = ["-r", ROOT / "site/build/python/wheels.txt", "narwhals", "micropip==0.11.1"]
    subprocess.run(
        [sys.executable, "-m", "pip", "download", "-q", *target, *wanted, "-d", folder], check=True
    )
    with Host(folder) as host:
        host.pages["blank.html"] = "<!doctype html><title>A notebook</title>"
        for wheel in folder.glob("*.whl"):
            name = wheel.name.split("-")[0].replace("_", "-")
            host.pages[f"simple/{name}/"] = f'<a href="{host.url}{wheel.name}">{wheel.name}</a>'
        host.micropip = host.url + next(folder.glob("micropip-*")).name
        yield host


@pytest.mark.slow
def test_micropip_installs_the_documented_wheel_and_it_gives_cpythons_clusters(open_page, cors_site, lite):
    path = re.search(r"wheels/covey-\S+\.whl", (ROOT / "docs/platforms.md").read_text("utf-8"))[0]
    given = {"wheel": cors_site.url + path, "index": f"{lite.url}simple", "algorithms": list(ALGORITHMS)}
    page = open_page(f"{lite.url}blank.html", ready=False, allow_origins=[cors_site.url])
    answer = page.evaluate(RUN, [lite.micropip, NOTEBOOK.format(table=OWN_TABLE, **given)])
    assert "error" not in answer, answer["error"]
    found = json.loads(answer["value"])
    assert found["auto"] == library_clusters()
    assert found["each"] == {name: library_clusters(algorithm=name, k=3) for name in ALGORITHMS}
    assert found["report"] > 100_000
    assert "numpy" in found["installed"] and "psutil" not in found["installed"]
