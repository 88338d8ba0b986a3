"""The browser's Python is trimmed, so check that nothing Covey imports went with the rest."""

import ast
import gzip
import subprocess
import zipfile

from browser.helpers import ROOT

IMPORT_ALL = """
import { loadPyodide } from "pyodide";
const [folder, ...modules] = process.argv.slice(1);
const pyodide = await loadPyodide({ stdLibURL: `${folder}/stdlib.zip` });
pyodide.mountNodeFS("/packages", `${folder}/packages`);
pyodide.pyimport("sys").path.append("/packages");
for (const name of modules) {
  try {
    pyodide.pyimport(name);
  } catch (error) {
    console.log(`${name}: ${error.message.trim().split("\\n").at(-1)}`);
  }
}
process.exit(0);
"""
ONLY_ON_THE_HOST = {
    "psutil",
    "narwhals",
    "safetensors.numpy",
    "tokenizers",
    "covey.analysis.frames",
    "covey.notebook.show",
    "covey.tables.formats.in_memory",
}


def imported_by(path):
    for node in ast.walk(ast.parse(path.read_bytes())):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield node.module


def test_every_module_that_the_engine_names_can_be_imported_in_pyodide(built_site, tmp_path):
    for packed in built_site.glob("runtime/*/*.bin"):
        archive = tmp_path / f"{packed.stem}.zip"
        archive.write_bytes(gzip.decompress(packed.read_bytes()))
        if packed.stem not in ("stdlib", "wasm"):
            with zipfile.ZipFile(archive) as opened:
                opened.extractall(tmp_path / "packages")
    compiled = [path.relative_to(tmp_path / "packages") for path in tmp_path.glob("packages/covey/**/*.pyc")]
    modules = {name for path in compiled for name in imported_by(ROOT / "py" / path.with_suffix(".py"))}
    assert {"arro3.io", "chardet", "python_calamine", "xlrd", "covey.engine.stages"} <= modules
    command = [
        "node",
        "--input-type=module",
        "-e",
        IMPORT_ALL,
        tmp_path,
        "precompiled",
        *sorted(modules - ONLY_ON_THE_HOST),
    ]
    done = subprocess.run(command, cwd=ROOT / "site", capture_output=True, text=True)
    assert (done.returncode, done.stdout) == (0, ""), done.stderr[-2000:]
