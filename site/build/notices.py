"""The licences of everything that the site bundles, gathered from the packages themselves."""

import json
import zipfile
from collections.abc import Iterator
from pathlib import Path

from cache import BUILD, MODULES
from checkout import ROOT
from first_answers import SAMPLES
from runtime import wheels


def write_notices(path: Path, bundled: list[Path]) -> None:
    notices = dict(_notices(bundled))
    sections = [f"{'=' * 78}\n{title}\n{'=' * 78}\n\n{text.strip()}\n" for title, text in notices.items()]
    path.write_bytes("\n".join(sections).encode())


def _notices(bundled: list[Path]) -> Iterator[tuple[str, str]]:
    yield "Covey", (ROOT / "LICENSE").read_text("utf-8")
    samples = json.loads((SAMPLES / "catalogue.json").read_bytes())
    yield "Sample tables", "\n".join(f"{sample['title']}: {sample['credit']}" for sample in samples)
    yield "Pyodide, Python and Emscripten", (BUILD / "runtime-notices.txt").read_text("utf-8")
    for name in _with_dependencies("@pyscript/core"):
        manifest = json.loads((MODULES / name / "package.json").read_bytes())
        texts = [path.read_text("utf-8") for path in (MODULES / name).glob("LICENSE*")]
        yield f"{name} {manifest['version']}", "\n".join(texts) or manifest["license"]
    for wheel in wheels():
        with zipfile.ZipFile(wheel) as archive:
            names = [
                name for name in archive.namelist() if ".dist-info/licenses/" in name and name[-1] != "/"
            ]
            texts = [archive.read(name).decode(errors="replace") for name in names]
        yield " ".join(wheel.name.split("-")[:2]), "\n\n".join(texts)
    for listing in (path for folder in bundled for path in sorted(folder.glob("licenses/*.json"))):
        for package in json.loads(listing.read_bytes()):
            yield f"{package['name']} {package['version']}", package.get("text") or package["identifier"]


def _with_dependencies(name: str) -> list[str]:
    """PyScript comes already bundled, so Vite cannot list its parts."""
    names = [name]
    for found in names:
        needs = json.loads((MODULES / found / "package.json").read_bytes()).get("dependencies", {})
        names.extend(need for need in needs if need not in names)
    return names
