"""Covey's wheels for other machines. They hold the site as it was last built."""

import sys
import tempfile
import tomllib
from collections.abc import Iterable, Sequence
from pathlib import Path

from hatchling.builders.wheel import WheelBuilder

import kernels
from checkout import ROOT
from platforms import PLATFORMS, Platform
from runtime import PYODIDE_TAG, webassembly_loops

_SITE, _LOOPS = "py/covey/static", "py/covey/kernels/libloops.*"


def build_for_pyodide(folder: Path) -> Path:
    """It has no command, and of the site only the code that draws a report."""
    left_out = [_SITE, "py/covey/cli", "py/covey/__main__.py"]
    return _build(folder, PYODIDE_TAG, [webassembly_loops()], left_out, [f"{_SITE}/report.*"])


def build_for(platform: Platform, folder: Path) -> Path:
    with tempfile.TemporaryDirectory() as scratch:
        return _build(folder, platform.tag, kernels.compile_for(platform, Path(scratch)))


def _build(
    folder: Path, tag: str, libraries: Iterable[Path], left_out: Sequence[str] = (), kept: Sequence[str] = ()
) -> Path:
    """The wheel of pyproject.toml, with `libraries` in place of this machine's."""
    config = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))
    wheel = config["tool"]["hatch"]["build"]["targets"]["wheel"]
    wheel["exclude"] = [_LOOPS, *left_out]
    wheel["artifacts"] = [*(each for each in wheel["artifacts"] if each not in wheel["exclude"]), *kept]
    wheel["force-include"] = {str(path): f"covey/kernels/{path.name}" for path in libraries}
    wheel["hooks"]["custom"]["tag"] = tag
    (path,) = WheelBuilder(str(ROOT), config=config).build(directory=str(folder), versions=["standard"])
    return Path(path)


if __name__ == "__main__":
    target = Path(sys.argv[1]).resolve() if sys.argv[1:] else ROOT / "dist"
    for each in PLATFORMS:
        print(build_for(each, target), flush=True)
    print(build_for_pyodide(target))
