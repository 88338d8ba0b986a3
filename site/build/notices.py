"""The licences of everything that the site bundles, gathered from the packages themselves."""

import json
import re
import zipfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from cache import BUILD, MODULES
from checkout import ROOT, SITE
from first_answers import SAMPLES
from runtime import wheels


def write_notices(path: Path) -> None:
    sections = [f"{'=' * 78}\n{title}\n{'=' * 78}\n\n{text.strip()}\n" for title, text in _notices()]
    # With a byte-order mark, since few hosts name the encoding of a text file.
    path.write_bytes("\n".join(sections).encode("utf-8-sig"))


def _notices() -> Iterator[tuple[str, str]]:
    yield "Covey", (ROOT / "LICENSE").read_text("utf-8")
    samples = json.loads((SAMPLES / "catalogue.json").read_bytes())
    yield "Sample tables", "\n".join(f"{sample['title']}: {sample['credit']}" for sample in samples)
    yield "Pyodide, Python and Emscripten", (BUILD / "python" / "notices.txt").read_text("utf-8")
    for wheel in wheels():
        yield " ".join(wheel.name.split("-")[:2]), "\n\n".join(_wheel_notices(wheel))
    for name in sorted(_node_packages()):
        manifest = _manifest(MODULES / name)
        texts = [path.read_text("utf-8") for path in (MODULES / name).glob("[Ll][Ii][Cc][Ee][Nn]*")]
        yield f"{name} {manifest['version']}", "\n".join(texts) or f"Licence: {manifest['license']}"


def _wheel_notices(wheel: Path) -> Iterator[str]:
    with zipfile.ZipFile(wheel) as archive:
        licences = [
            name for name in archive.namelist() if re.search(r"-info/(licenses/.*[^/]$|LICENSE)", name)
        ]
        yield from (archive.read(name).decode(errors="replace") for name in licences)
        for name in archive.namelist():
            if name.endswith("-info/METADATA") and not licences:
                if not re.search(rb"License-Expression: .*Apache-2\.0", archive.read(name)):
                    raise ValueError(f"{wheel.name} carries no licence, and is not under Apache-2.0")
                yield (BUILD / "python" / "apache-2.0.txt").read_text("utf-8")
            elif name.endswith(".cyclonedx.json"):
                parts = [
                    p for p in json.loads(archive.read(name))["components"] if p.get("scope") != "excluded"
                ]
                yield "Compiled into it:\n" + "\n".join(map(_credit, parts))


def _credit(part: dict[str, Any]) -> str:
    licences = [each.get("expression") or each["license"]["id"] for each in part["licenses"]]
    return f"{part['name']} {part['version']} ({', '.join(licences)}) {part.get('author', '')}".strip()


def _node_packages() -> list[str]:
    """All that the pages' packages depend on, which is more than is bundled. Vite's own list has gaps."""
    names = [name for name in _manifest(SITE)["dependencies"] if name != "vite"]
    for found in names:
        names.extend(need for need in _manifest(MODULES / found).get("dependencies", {}) if need not in names)
    return names


def _manifest(folder: Path) -> Any:
    return json.loads((folder / "package.json").read_bytes())
