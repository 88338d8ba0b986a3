"""Installs the tools inside the checkout: Python's in .venv/ and Node's in site/node_modules/.

This runs before anything is installed, perhaps on a Python too old for the rest, so it keeps to plain syntax.
"""

import json
import os
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
SITE = ROOT / "site"
VENV = ROOT / ".venv"
PYTHON = VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
# Packages are installed without bytecode, so each process would compile them again if it could not keep any.
ENVIRONMENT = {**os.environ, "PYTHONPATH": str(ROOT / "py"), "PYTHONDONTWRITEBYTECODE": ""}


def set_up(*groups: str) -> None:
    """Installs what is missing: Node's packages, Covey's dependencies and these groups of pyproject.toml."""
    if sys.hexversion < 0x030B0000:
        sys.exit(f"Covey needs Python 3.11 or newer, and this is {sys.version.split()[0]}.")
    _check_node()
    with ThreadPoolExecutor() as pool:
        node_modules = pool.submit(install_node_modules, for_tests="test" in groups)
        _install_python_packages(groups)
        node_modules.result()


def _install_python_packages(groups: "tuple[str, ...]") -> None:
    import tomllib

    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))
    wanted = project["project"]["dependencies"] + [n for g in groups for n in project["dependency-groups"][g]]
    pins = ROOT / "constraints.txt"
    stamp, state = VENV / f"installed-{'-'.join(groups)}.txt", "\n".join([*wanted, pins.read_text("utf-8")])
    if PYTHON.exists() and stamp.exists() and stamp.read_text("utf-8") == state:
        return
    print("Installing Python packages into .venv/", flush=True)
    if not (PYTHON.exists() and any(PYTHON.parent.glob("pip*"))):
        remedy = "Could not make .venv/. On Debian and Ubuntu, install python3-venv."
        _run([sys.executable, "-m", "venv", "--clear", str(VENV)], remedy)
    # Compiling all of SciPy and pandas ahead would take longer than the install.
    pip = [str(PYTHON), "-m", "pip", "install", "--quiet", "--disable-pip-version-check", "--no-compile"]
    _run([*pip, "-c", str(pins), *wanted], "Could not install the Python packages. Check the connection.")
    stamp.write_text(state, "utf-8")


def _check_node() -> None:
    node = shutil.which("node")
    if not (node and shutil.which("npm")):
        sys.exit("Building Covey's site needs Node.js 20.19 or newer, with npm. Install it, then try again.")
    version = subprocess.check_output([node, "--version"], text=True).strip()
    major, minor = map(int, version.lstrip("v").split(".")[:2])
    if not ((major == 20 and minor >= 19) or (major, minor) >= (22, 12)):
        sys.exit(f"Building Covey's site needs Node.js 20.19, 22.12 or newer, and this is {version}.")


def install_node_modules(for_tests: bool = False) -> None:
    """The build's packages are package.json's `dependencies`. The others are several times their size."""
    _check_node()
    manifest = json.loads((SITE / "package.json").read_bytes())
    pins = {**manifest["dependencies"], **(manifest["devDependencies"] if for_tests else {})}
    if any(_installed_version(name) != pin for name, pin in pins.items()):
        print("Installing Node packages into site/node_modules/", flush=True)
        command = [str(shutil.which("npm")), "ci", "--include=dev" if for_tests else "--omit=dev"]
        quiet = ["--no-audit", "--no-fund", "--ignore-scripts", "--loglevel=error"]
        _run([*command, *quiet], "Could not install the Node packages. Check the connection.")


def build() -> None:
    _run([str(PYTHON), str(SITE / "build")], "Could not build the site.")


def hand_over(*arguments: str) -> None:
    """Becomes the checkout's Python, so that whatever stops this process stops that one."""
    command = [str(PYTHON), *arguments]
    if os.name == "nt":
        sys.exit(subprocess.call(command, env=ENVIRONMENT))
    os.execve(PYTHON, command, ENVIRONMENT)


def _installed_version(name: str) -> object:
    manifest = SITE / "node_modules" / name / "package.json"
    return manifest.exists() and json.loads(manifest.read_bytes())["version"]


def _run(command: "list[str]", failure: str) -> None:
    if subprocess.call(command, cwd=SITE):
        sys.exit(failure)
