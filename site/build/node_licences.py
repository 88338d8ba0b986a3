"""The licences of the Node packages in a bundle."""

import json
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from cache import BUILD, MODULES
from checkout import ROOT

TERMS = {path.stem: path for path in sorted((BUILD / "licences" / "terms").glob("*.txt"))}
"""The text of each licence, by its SPDX name."""


def manifest_in(folder: Path) -> Any:
    return json.loads((folder / "package.json").read_bytes())


def node_notices(packages: Iterable[str]) -> Iterator[tuple[str, str]]:
    """Those of `packages` and all that they depend on, since a package may have bundled the others."""
    names = list(packages)
    for found in names:
        names.extend(
            need for need in manifest_in(MODULES / found).get("dependencies", {}) if need not in names
        )
    for name in sorted(names):
        manifest = manifest_in(MODULES / name)
        texts = [path.read_text("utf-8") for path in (MODULES / name).glob("[Ll][Ii][Cc][Ee][Nn]*")]
        if not texts:
            holder = manifest.get("author", f"the authors of {name}")
            texts = [f"Copyright (c) {holder}\n", TERMS[manifest["license"]].read_text("utf-8")]
        yield f"{name} {manifest['version']}", "\n".join(texts).strip()


def prepend_notices(script: Path, packages: Iterable[str]) -> None:
    """For a script that travels without the site and its NOTICES.txt."""
    titles = {(ROOT / "LICENSE").read_text("utf-8").strip(): ["Covey"]}
    for title, text in node_notices(packages):
        titles.setdefault(text, []).append(title)
    notices = "\n\n".join(f"== {', '.join(each)} ==\n\n{text}" for text, each in titles.items())
    script.write_bytes(f"/*! Licences\n\n{notices.replace('*/', '* /')}\n*/\n".encode() + script.read_bytes())
