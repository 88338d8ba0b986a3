"""Build steps make a folder each, and keep it under a hash of whatever it was made from."""

import hashlib
import os
import shutil
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterable
from pathlib import Path

from checkout import ROOT, SITE

PACKAGE = ROOT / "py" / "covey"
BUILD = SITE / "build"
MODULES = SITE / "node_modules"
CACHE = Path(os.environ.get("COVEY_CACHE") or ROOT / ".cache").resolve()

_KEPT_VERSIONS = 30


class BuildError(Exception):
    """A failure that the message explains well enough without a traceback."""


def files_in(folder: Path, pattern: str = "*") -> list[Path]:
    return sorted(
        path for path in folder.rglob(pattern) if path.is_file() and "__pycache__" not in path.parts
    )


def digest(inputs: Iterable[Path | str]) -> str:
    """A short hash of these texts, and of these files' names and contents, wherever the checkout is."""
    hashed = hashlib.sha256()
    for item in inputs:
        if isinstance(item, Path):
            hashed.update(item.relative_to(ROOT).as_posix().encode() + b"\0" + item.read_bytes())
        else:
            hashed.update(item.encode())
        hashed.update(b"\0")
    return hashed.hexdigest()[:12]


def cached(step: str, inputs: Iterable[Path | str], make: Callable[[Path], object]) -> Path:
    """The folder that `make` fills. Its name holds the hash, so it can stand for its content."""
    folder = CACHE / step / f"{step}-{digest(inputs)}"
    if not folder.exists():
        folder.parent.mkdir(parents=True, exist_ok=True)
        started = time.monotonic()
        with tempfile.TemporaryDirectory(dir=CACHE) as scratch:
            made = Path(scratch, step)
            made.mkdir()
            make(made)
            try:
                made.rename(folder)
            except OSError:
                # Another build may have made the same folder meanwhile.
                if not folder.exists():
                    raise
        print(f"Built {step} in {time.monotonic() - started:.1f} s", flush=True)
        for old in sorted(folder.parent.iterdir(), key=os.path.getmtime)[:-_KEPT_VERSIONS]:
            shutil.rmtree(old, ignore_errors=True)
    os.utime(folder)
    return folder


def run(*command: str | Path, stdin: str | None = None) -> None:
    program = shutil.which(command[0]) or command[0]
    arguments = [str(part) for part in (program, *command[1:])]
    if subprocess.run(arguments, cwd=SITE, input=stdin, encoding="utf-8").returncode:
        raise BuildError(f"This failed, for the reason above: {' '.join(arguments)}")
