"""The licences of everything that the site bundles: from its packages, or else from licences/."""

import json
import re
import textwrap
import tomllib
import zipfile
from collections.abc import Iterator
from email import message_from_bytes
from pathlib import Path
from typing import Any

import text_model
from cache import BUILD, BuildError
from checkout import ROOT, SITE
from first_answers import SAMPLES
from node_licences import TERMS, manifest_in, node_notices
from runtime import wheels

_LICENCES = BUILD / "licences"
_HOLDERS = tomllib.loads((_LICENCES / "holders.toml").read_text("utf-8"))
_WIDTH = 78
_PYTHON = "The standard library is served as bytecode, without its docstrings and some of its modules.\n\n"
_TEXT_MODEL = """Covey carries the first half of each of its vectors, rounded to bytes. Its makers
publish it under the licence below. They trained it from the token embeddings of
Llama 2 and Phi-3 (MIT, Copyright (c) Microsoft Corporation), and it has Llama 2's
vocabulary, so the terms of LicenseRef-Llama-2 are given too, with their notice:

Llama 2 is licensed under the LLAMA 2 Community License,
Copyright (c) Meta Platforms, Inc. All Rights Reserved.

"""


def write_notices(path: Path) -> None:
    rule = "=" * _WIDTH
    sections = [f"{rule}\n{title}\n{rule}\n\n{text.strip()}\n" for title, text in _notices()]
    # With a byte-order mark, since few hosts name the encoding of a text file.
    path.write_bytes("\n".join(sections).encode("utf-8-sig"))


def _notices() -> Iterator[tuple[str, str]]:
    yield "Covey", (ROOT / "LICENSE").read_text("utf-8")
    samples = json.loads((SAMPLES / "catalogue.json").read_bytes())
    yield "Sample tables", "\n".join(f"{sample['title']}: {sample['credit']}" for sample in samples)
    for title, parts in _HOLDERS["parts"].items():
        yield title, "\n".join(_credit(name, *facts) for name, facts in parts.items())
    yield "WordLlama, the text model", _TEXT_MODEL + (text_model.original() / "LICENSE").read_text("utf-8")
    yield "Python", _PYTHON + (_LICENCES / "python.txt").read_text("utf-8")
    yield "musl", (_LICENCES / "musl.txt").read_text("utf-8")
    for wheel in wheels():
        yield " ".join(wheel.name.split("-")[:2]), "\n\n".join(_wheel_notices(wheel))
    yield from node_notices(name for name in manifest_in(SITE)["dependencies"] if name != "vite")
    for name, path in TERMS.items():
        yield f"{name}: the terms for each part above that names this licence", path.read_text("utf-8")


def _wheel_notices(wheel: Path) -> Iterator[str]:
    with zipfile.ZipFile(wheel) as archive:
        licences = [
            name for name in archive.namelist() if re.search(r"-info/(licenses/.*[^/]$|LICENSE)", name)
        ]
        yield from (archive.read(name).decode(errors="replace") for name in licences)
        for name in archive.namelist():
            if name.endswith("-info/METADATA") and not licences:
                about = message_from_bytes(archive.read(name))
                yield _credit(about["Name"], about["License-Expression"], _of_authors(about["Name"], ""))
            elif name.endswith(".cyclonedx.json"):
                parts = json.loads(archive.read(name))["components"]
                crates = (_crate_credit(part) for part in parts if part.get("scope") != "excluded")
                yield "Compiled into it:\n\n" + "\n".join(crates)


def _crate_credit(crate: dict[str, Any]) -> str:
    name = crate["name"]
    licence = " AND ".join(each.get("expression") or each["license"]["id"] for each in crate["licenses"])
    holder = _HOLDERS["crates"].get(name) or _of_authors(name, crate.get("author", ""))
    return _credit(f"{name} {crate['version']}", licence, holder)


def _of_authors(name: str, authors: str) -> str:
    return f"Copyright (c) {re.sub(r' *<[^>]*>', '', authors) or f'the authors of {name}'}"


def _credit(name: str, licence: str, holder: str) -> str:
    """Stops the build unless the terms that the SPDX expression `licence` asks for are at hand."""
    for choices in licence.split(" AND "):
        if choices != "public domain" and TERMS.keys().isdisjoint(re.findall(r"[\w.-]+", choices)):
            raise BuildError(f"{name} is under {choices}. Add that text to site/build/licences/terms/.")
    return f"{name} ({licence})\n" + textwrap.indent(textwrap.fill(holder, _WIDTH - 4), "    ")
