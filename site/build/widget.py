"""The notebook's widget, as one module that holds its whole page."""

import json
import shutil
from pathlib import Path

from bundles import TOOLS, vite
from cache import PACKAGE, cached, files_in
from checkout import SITE

# The kernel computes, so the page has no runtime to fetch and no first answers.
_CONSTANTS = {"RUNTIME": '{"on_demand": {}}', "FIRST_ANSWERS": '""', "SITE_ROOT": '""', "import.meta": "{}"}


def build_widget() -> None:
    def make(folder: Path) -> None:
        shared = {"folder": str(folder), "define": _CONSTANTS}
        page = {"name": "page", "script": "src/notebook/page.tsx", "format": "iife", "notices": True}
        vite([shared | page, shared | {"name": "widget", "script": "src/notebook/widget.ts", "format": "es"}])
        script, style, widget = (
            (folder / name).read_text("utf-8") for name in ("page.js", "page.css", "widget.js")
        )
        held = json.dumps({"script": script, "style": style})
        (folder / "widget.js").write_bytes(f"const NOTEBOOK_PAGE = {held};\n{widget}".encode())

    sources = [Path(__file__), *files_in(SITE / "src"), SITE / "samples" / "catalogue.json"]
    shutil.copyfile(cached("widget", [*TOOLS, *sources], make) / "widget.js", PACKAGE / "notebook/widget.js")
