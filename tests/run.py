"""Sets up the checkout and runs every check.

With --no-pytest, all but pytest run. Other arguments go to pytest, which then runs alone.
"""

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
    "vitest": (SITE, [*NPX, "vitest", "run", "--no-cache"]),
}


def check(name: str) -> bool:
    folder, command = CHECKS[name]
    started = time.monotonic()
    done = subprocess.run(command, cwd=folder, env=ENVIRONMENT, capture_output=True, errors="replace")
    outcome = f"FAILED\n{done.stdout}{done.stderr}" if done.returncode else "ok"
    print(f"{name} ({time.monotonic() - started:.0f} s): {outcome}", flush=True)
    return not done.returncode


def failed_checks() -> "list[str]":
    # tsc and Vitest run beside the build, and need the generated types too.
    if subprocess.call([PYTHON, SITE / "build" / "protocol.py"], env=ENVIRONMENT):
        return ["protocol"]
    with ThreadPoolExecutor(2) as pool:
        return [name for name, passed in zip(CHECKS, pool.map(check, CHECKS), strict=True) if not passed]


def pytest(arguments: "list[str]") -> bool:
    has_chromium = shutil.which("chromium") or shutil.which("chromium-browser")
    if not has_chromium and subprocess.call([PYTHON, "-m", "playwright", "install", "chromium"]):
        sys.exit("The tests need Chromium, and Playwright could not install it. Put one on PATH.")
    # A file's tests share a page, so they stay together. In folder order, the quick ones fill in at the end.
    spread = ["-n", "2", "--dist", "loadfile", "--no-loadscope-reorder"]
    return not subprocess.call([PYTHON, "-m", "pytest", "-q", *spread, *arguments], cwd=ROOT, env=ENVIRONMENT)


def main(arguments: "list[str]") -> None:
    set_up("build", "test", *(["notebooks"] if "slow" in arguments else []))
    checks_only = arguments == ["--no-pytest"]
    failed = failed_checks() if checks_only or not arguments else []
    if not checks_only and not pytest(arguments):
        failed.append("pytest")
    if failed:
        sys.exit(f"Failed: {', '.join(failed)}")


if __name__ == "__main__":
    main(sys.argv[1:])
