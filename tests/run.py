"""Sets up the checkout and runs every check. Arguments go to pytest, which then runs alone."""

import shutil
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "site" / "build"))

from checkout import ENVIRONMENT, PYTHON, ROOT, SITE, set_up

NPX = [shutil.which("npx") or "npx", "--no", "--"]
CHECKS: "dict[str, tuple[Path, list[str | Path]]]" = {
    "build": (ROOT, [PYTHON, SITE / "build"]),
    "mypy": (ROOT, [PYTHON, "-m", "mypy"]),
    "ruff check": (ROOT, [PYTHON, "-m", "ruff", "check"]),
    "ruff format": (ROOT, [PYTHON, "-m", "ruff", "format", "--check"]),
    "import order": (ROOT, [PYTHON.with_name("lint-imports")]),
    "biome": (SITE, [*NPX, "biome", "check", "--error-on-warnings", ".", "../tests"]),
    "tsc": (SITE, [*NPX, "tsc"]),
}


def check(name: str) -> bool:
    folder, command = CHECKS[name]
    started = time.monotonic()
    done = subprocess.run(command, cwd=folder, env=ENVIRONMENT, capture_output=True, errors="replace")
    outcome = f"FAILED\n{done.stdout}{done.stderr}" if done.returncode else "ok"
    print(f"{name} ({time.monotonic() - started:.0f} s): {outcome}", flush=True)
    return not done.returncode


def main(arguments: "list[str]") -> None:
    set_up("build", "test")
    has_chromium = shutil.which("chromium") or shutil.which("chromium-browser")
    if not has_chromium and subprocess.call([PYTHON, "-m", "playwright", "install", "chromium"]):
        sys.exit("The tests need Chromium, and Playwright could not install it. Put one on PATH.")
    names = [] if arguments else list(CHECKS)
    with ThreadPoolExecutor(2) as pool:
        failed = [name for name, passed in zip(names, pool.map(check, names), strict=True) if not passed]
    # A file's tests stay together, since they share a page.
    pytest = [str(PYTHON), "-m", "pytest", "-q", "-n", "2", "--dist", "loadfile", *arguments]
    if subprocess.call(pytest, cwd=ROOT, env=ENVIRONMENT):
        failed.append("pytest")
    if failed:
        sys.exit(f"Failed: {', '.join(failed)}")


if __name__ == "__main__":
    main(sys.argv[1:])
