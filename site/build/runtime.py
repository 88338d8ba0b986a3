"""Python for the browser: PyScript, Pyodide, the wheels and Covey itself, trimmed and precompiled."""

import gzip
import io
import re
import shutil
import sys
import tempfile
import zipfile
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import kernels
import text_model
from bundles import bundle_boot
from cache import BUILD, MODULES, PACKAGE, cached, files_in, run
from checkout import SITE

WHEEL_PINS = BUILD / "python" / "wheels.txt"
PYODIDE = MODULES / "pyodide"
PYODIDE_TAG = "pyemscripten_2026_0_wasm32"
PYSCRIPT = MODULES / "@pyscript" / "core"

_PRECOMPILE = BUILD / "python" / "precompile.mjs"
_SITECUSTOMIZE = SITE / "glue" / "sitecustomize.py"
_TARGET = ["--python-version", "3.14", "--platform", PYODIDE_TAG]
_UNUSED_IN_WHEELS = re.compile(
    r"\.(dist-info|data)/|/tests/|\.(pyi|pxd|h|a|ini|pc|yaml|md|typed)$|_tests\.cpython|/_simd\.|/conftest\.py"
    r"|^numpy/(f2py|testing|_pyinstaller|random/_examples|_core/include|_core/lib)/"
    r"|^numpy/random/(lib/|mtrand|_generator|_mt19937|_philox|_sfc64|_bounded_integers|_pickle)"
)
_REPLACED_IN_NUMPY = {
    # The rest of numpy.random would take a tenth of the start, and randomness.py needs only these.
    "random/__init__.py": "from ._pcg64 import PCG64\nfrom .bit_generator import SeedSequence\n",
    # These only attach docstrings.
    "_core/_add_newdocs.py": "",
    "_core/_add_newdocs_scalars.py": "",
}
_UNUSED_IN_STDLIB = re.compile(
    r"^(unittest|multiprocessing|xmlrpc|wsgiref|_pyrepl|pydoc_data|dbm|sqlite3|venv|curses|tomllib)/"
    r"|^(email|http|xml/dom)/|^(argparse|bdb|configparser|pickletools|plistlib|pstats|tarfile|trace)\.py"
    r"|^(pydoc|doctest|pdb|mailbox|imaplib|smtplib|ftplib|poplib|_pydecimal|_pydatetime|_pyio|optparse)\.py"
)
# PyScript imports each of its plugins at once. The editors and terminals behind them are never loaded.
_PYSCRIPT_FILES = re.compile(r"(core|(core|deprecations-manager|donkey|error|py-\w+)-[\w-]{8})\.js")


@dataclass(frozen=True)
class Runtime:
    folders: list[Path]
    """Each is served as runtime/<its name>/."""
    manifest: dict[str, object]
    """`RUNTIME` in `site/src/engine/runtime.ts`."""


def build_runtime() -> Runtime:
    tools = [Path(__file__), _PRECOMPILE, _PRECOMPILE.with_suffix(".py"), PYODIDE / "package.json"]
    pyscript = cached("pyscript", [Path(__file__), PYSCRIPT / "package.json"], _copy_pyscript)
    python = cached("python", [*tools, _SITECUSTOMIZE], _pack_python)
    stdlib = python / "stdlib.bin"
    packages = cached("packages", [*tools, WHEEL_PINS], partial(_pack_wheels, stdlib))
    own = [*package_sources(), *files_in(SITE / "glue"), _PRECOMPILE.with_name("record.py"), WHEEL_PINS]
    covey = cached("covey", [*tools, *own], partial(_pack_covey, stdlib, packages / "numpy.bin"))
    boot = bundle_boot()
    model = text_model.build_text_model()
    text = cached("text-model", [Path(__file__), model.name], partial(_pack_text_model, model))

    def served(path: Path) -> str:
        return f"runtime/{path.parent.name}/{path.name}"

    def archive(path: Path) -> dict[str, object]:
        return {"path": served(path), "bytes": path.stat().st_size}

    manifest: dict[str, object] = {
        "scripts": {
            "pyscript": served(pyscript / "core.js"),
            "glue": served(covey / "worker.txt"),
            "boot": served(boot / "boot.js"),
            "loader": served(python / "pyodide.js"),
            "interpreter": served(python / "pyodide.asm.js"),
        },
        "wasm": archive(python / "wasm.bin"),
        "stdlib": archive(stdlib),
        "packages": [archive(packages / "numpy.bin"), archive(covey / "covey.bin")],
        "on_demand": {path.stem: archive(path) for path in files_in(packages) if path.stem != "numpy"},
        "on_use": {path.stem: archive(path) for path in files_in(text)},
    }
    return Runtime([pyscript, python, packages, covey, boot, text], manifest)


def package_sources() -> list[Path]:
    """What the engine is made of. The command line stays out of the browser."""
    sources = [path for pattern in ("*.py", "*.[ch]") for path in files_in(PACKAGE, pattern)]
    outside = {"cli", "notebook", "static", "__main__.py", "estimators.py"}
    return [BUILD / "kernels.py", *(p for p in sources if p.relative_to(PACKAGE).parts[0] not in outside)]


def webassembly_loops() -> Path:
    sources = [BUILD / "kernels.py", *files_in(kernels.SOURCES, "*.[ch]")]
    return cached("loops", sources, kernels.compile_for_webassembly) / "libloops.so"


def wheels() -> list[Path]:
    def download(folder: Path) -> None:
        options = ["--quiet", "--disable-pip-version-check", "--no-deps", "--only-binary=:all:", *_TARGET]
        run(sys.executable, "-m", "pip", "download", *options, "-r", WHEEL_PINS, "--dest", folder)

    return files_in(cached("wheels", [WHEEL_PINS, *_TARGET], download))


def _copy_pyscript(folder: Path) -> None:
    for path in (PYSCRIPT / "dist").iterdir():
        if _PYSCRIPT_FILES.fullmatch(path.name):
            _copy_script(path, folder / path.name)


def _copy_script(source: Path, target: Path) -> None:
    target.write_bytes(re.sub(rb"\n//# sourceMappingURL=\S+\s*$", b"\n", source.read_bytes()))


def _pack_python(folder: Path) -> None:
    # Some hosts send the wrong type for .mjs and .wasm, and a browser then refuses them.
    _copy_script(PYODIDE / "pyodide.mjs", folder / "pyodide.js")
    _copy_script(PYODIDE / "pyodide.asm.mjs", folder / "pyodide.asm.js")
    _gzip(PYODIDE / "pyodide.asm.wasm", folder / "wasm.bin")
    stdlib = PYODIDE / "python_stdlib.zip"

    def gather(sources: Path) -> None:
        _unzip(stdlib, sources / "stdlib", _UNUSED_IN_STDLIB)
        shutil.copy(_SITECUSTOMIZE, sources / "stdlib")

    _precompile(folder, gather, stdlib, optimize=2)


def _pack_wheels(stdlib: Path, folder: Path) -> None:
    def gather(sources: Path) -> None:
        for wheel in wheels():
            # An archive is named for what Python imports, and arro3's two wheels make one package.
            package = re.split(r"-|(?<=^arro3)_", wheel.name)[0].lower()
            _unzip(wheel, sources / package, _UNUSED_IN_WHEELS)
        for name, source in _REPLACED_IN_NUMPY.items():
            (sources / "numpy" / "numpy" / name).write_text(source)

    _precompile(folder, gather, stdlib, optimize=2)


def _pack_covey(stdlib: Path, numpy: Path, folder: Path) -> None:
    def gather(sources: Path) -> None:
        for path in package_sources():
            if path.suffix == ".py" and path.is_relative_to(PACKAGE):
                target = sources / "covey" / path.relative_to(PACKAGE.parent)
                target.parent.mkdir(parents=True, exist_ok=True)
                shutil.copy(path, target)
        for name in ("bridge.py", "plain_worker.py", "precompiled.py"):
            shutil.copy(SITE / "glue" / name, sources / "covey")
        shutil.copy(webassembly_loops(), sources / "covey" / "covey" / "kernels")

    _precompile(folder, gather, stdlib, optimize=0, numpy=numpy)
    # Some hosts would run a .py file, or refuse to serve it.
    shutil.copy(SITE / "glue" / "worker.py", folder / "worker.txt")


def _pack_text_model(model: Path, folder: Path) -> None:
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for path in files_in(model):
            archive.writestr(zipfile.ZipInfo(f"{text_model.NAME}/{path.name}"), path.read_bytes())
    (folder / f"{text_model.NAME}.bin").write_bytes(gzip.compress(packed.getvalue(), mtime=0))


def _precompile(
    folder: Path, gather: Callable[[Path], None], stdlib: Path, optimize: int, numpy: Path | None = None
) -> None:
    """Makes an archive in `folder` of each folder that `gather` fills. Pyodide starts from `stdlib`."""
    with tempfile.TemporaryDirectory() as sources, tempfile.TemporaryDirectory() as packed:
        gather(Path(sources))
        run("node", _PRECOMPILE, sources, packed, stdlib, str(optimize), numpy or "")
        for path in Path(packed).iterdir():
            _gzip(path, folder / f"{path.stem}.bin")


def _unzip(path: Path, folder: Path, unused: re.Pattern[str]) -> None:
    with zipfile.ZipFile(path) as archive:
        archive.extractall(folder, [name for name in archive.namelist() if not unused.search(name)])


def _gzip(source: Path, target: Path) -> None:
    target.write_bytes(gzip.compress(source.read_bytes(), mtime=0))
