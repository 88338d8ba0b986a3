"""Runs the benchmarks in Chromium and prints them as Markdown. Exits with 1 if a check or a target fails."""

import argparse
import importlib
import os
import platform
import sys
import tempfile
from pathlib import Path

FOLDER = Path(__file__).resolve().parent


def sections():
    """Each file here that defines `measure(bench)`, by its name. Its `QUICK` is `--only` for `--quick`."""
    names = sorted(path.stem for path in FOLDER.glob("*.py") if "\ndef measure(" in path.read_text("utf-8"))
    return {name: importlib.import_module(f"bench.{name}") for name in names}


def main():
    from click.testing import CliRunner
    from playwright.sync_api import sync_playwright

    from bench.harness import Bench
    from browser.helpers import SUB_PATH, launch_chromium
    from browser.hosting import Host
    from covey.cli.main import main as covey

    found = sections()
    parser = argparse.ArgumentParser("python tests/bench", description=__doc__)
    parser.add_argument("sections", nargs="*", metavar="SECTION", help=f"any of: {', '.join(found)}")
    parser.add_argument(
        "--only", action="append", default=[], metavar="TEXT", help="rows with this in the name"
    )
    parser.add_argument("--cpu", action="store_true", help="CPU time where it can be had, for a busy machine")
    parser.add_argument(
        "--quick", action="store_true", help="a few rows of each kind, in under three minutes"
    )
    options = parser.parse_args()
    if unknown := set(options.sections) - set(found):
        parser.error(f"there is no section called {unknown.pop()}")

    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        CliRunner().invoke(covey, ["export", folder], catch_exceptions=False)
        with Host(folder, prefix=SUB_PATH) as site, launch_chromium(playwright) as browser:
            site.pages["blank.html"] = "<!doctype html><title>Blank</title>"
            bench = Bench(playwright, browser, site, Path(folder), options.only, options.cpu)
            print(f"{os.cpu_count()} cores, {platform.machine()}, Chromium {browser.version}.")
            for name in options.sections or found:
                if options.quick:
                    bench.only = getattr(found[name], "QUICK", ())
                    if not bench.only:
                        continue
                print(f"\n## {found[name].__doc__.splitlines()[0].rstrip('.')}", flush=True)
                found[name].measure(bench)
    if bench.failures:
        sys.exit("\nFailed: " + "; ".join(bench.failures))


if __name__ == "__main__":
    # Covey and the peers get one thread. The peers' libraries read this when they are imported.
    os.environ.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1")
    sys.path[0] = str(FOLDER.parent)
    main()
