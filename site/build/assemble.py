"""Puts the steps' folders together as the static site."""

import base64
import hashlib
import json
import shutil
from pathlib import Path

import kernels
import text_model
from bundles import bundle_pages
from cache import BUILD, PACKAGE, digest, files_in
from checkout import ROOT, SITE
from first_answers import build_first_answers
from heads import with_head
from notices import write_notices
from platforms import host
from protocol import write_protocol
from runtime import build_runtime
from samples import build_samples
from wheels import build_for_pyodide
from widget import build_widget

STATIC = PACKAGE / "static"


def build_site() -> Path:
    """Builds whatever is stale. The folder is replaced whole."""
    kernels.compile_for(host())
    write_protocol()
    build_widget()
    runtime = build_runtime()
    first = build_first_answers()
    pages = bundle_pages({"RUNTIME": runtime.manifest, "FIRST_ANSWERS": first.name})
    # The name of the pages' folder stands for all the others, since the pages hold their addresses.
    in_wheel = [
        *(ROOT / name for name in ("LICENSE", "README.md", "pyproject.toml")),
        *files_in(PACKAGE, "*.py"),
    ]
    version = digest([pages.name, *in_wheel, *files_in(SITE / "public"), *files_in(BUILD)])
    stamp = STATIC / "covey-build.txt"
    if stamp.exists() and stamp.read_text() == version:
        return STATIC

    shutil.rmtree(STATIC, ignore_errors=True)
    for source, place in [
        (pages, STATIC),
        (SITE / "public", STATIC),
        (first, STATIC / first.name),
        (build_samples(), STATIC / "samples"),
        *((folder, STATIC / "runtime" / folder.name) for folder in runtime.folders),
    ]:
        # Fresh dates, so that a browser never takes a changed file for the one it has.
        shutil.copytree(source, place, copy_function=shutil.copyfile, dirs_exist_ok=True)
    for page in STATIC.glob("*.html"):
        page.write_bytes(with_head(page.name, page.read_text("utf-8")).encode())
    write_notices(STATIC / "NOTICES.txt")
    list_for_offline(STATIC)
    # No page uses the wheel, so it stays out of the offline copy.
    build_for_pyodide(STATIC / "wheels")
    stamp.write_text(version)
    return STATIC


def list_for_offline(site: Path) -> None:
    """Tells the service worker every file's hash. A half-uploaded site then fails to install."""
    worker = site / "service-worker.js"
    entries = []
    for path in files_in(site):
        # Most visitors never need the text model. The page keeps it for those who do.
        if path != worker and path.stem != text_model.NAME:
            hashed = base64.b64encode(hashlib.sha256(path.read_bytes()).digest()).decode()
            url = path.relative_to(site).as_posix()
            entries.append({"url": url, "revision": hashed, "integrity": f"sha256-{hashed}"})
    worker.write_bytes(f"self.SITE_FILES={json.dumps(entries)};\n".encode() + worker.read_bytes())
