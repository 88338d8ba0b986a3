"""The TypeScript, bundled by Vite: every page in site/, and the scripts that stand alone."""

import json
from pathlib import Path

from cache import BUILD, cached, files_in, run
from checkout import ROOT, SITE
from node_licences import prepend_notices

# Served at the site's root as <name>.js, and <name>.css if it has styles: (source, module format).
SCRIPTS = {
    "covey": ("src/embed/covey.ts", "es"),
    "report": ("src/report/main.tsx", "iife"),
    "single-file": ("src/engine/single-file.ts", "es"),
    "service-worker": ("src/engine/service-worker.ts", "iife"),
}

TOOLS = [Path(__file__), BUILD / "bundle.mjs", SITE / "package-lock.json", SITE / "tsconfig.json"]
TOOLS += [BUILD / "node_licences.py", ROOT / "LICENSE"]


def bundle_boot() -> Path:
    source = SITE / "src" / "engine" / "boot.ts"

    def make(folder: Path) -> None:
        vite([{"folder": str(folder), "name": "boot", "script": str(source), "format": "es"}])

    return cached("boot", [*TOOLS, source], make)


def bundle_pages(constants: dict[str, object]) -> Path:
    """`constants` are the values that the TypeScript declares and leaves to the build."""
    pages = sorted(SITE.glob("*.html"))

    def job(folder: Path, name: str, root: str, **entry: object) -> dict[str, object]:
        define = {key: json.dumps(value) for key, value in {**constants, "SITE_ROOT": root}.items()}
        return {"folder": str(folder), "name": name, "define": define, **entry}

    def make(folder: Path) -> None:
        jobs = [
            job(folder, name, "./", script=source, format=form, notices=name == "report")
            for name, (source, form) in SCRIPTS.items()
        ]
        vite([*jobs, job(folder, "pages", "../", pages=list(map(str, pages)))] if pages else jobs)

    sources = [*pages, *files_in(SITE / "src"), SITE / "samples" / "catalogue.json"]
    return cached("pages", [*TOOLS, *sources, json.dumps(constants)], make)


def vite(jobs: list[dict[str, object]]) -> None:
    run("node", BUILD / "bundle.mjs", stdin=json.dumps(jobs))
    for script in (Path(f"{job['folder']}/{job['name']}.js") for job in jobs if job.get("notices")):
        bundled = script.with_suffix(".licences.json")
        prepend_notices(script, [package["name"] for package in json.loads(bundled.read_bytes())])
        bundled.unlink()
