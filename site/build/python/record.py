"""Runs in Pyodide: adds to Covey's archive what `glue/precompiled.py` reads, by watching Covey start."""

import dataclasses
import marshal
import re
import site
import sys
import zipfile
from contextlib import suppress
from importlib import import_module
from types import SimpleNamespace
from typing import Any

_ARCHIVE = "/target/covey.zip"


def record(numpy: str) -> None:
    for path in (numpy, _ARCHIVE):
        with zipfile.ZipFile(path) as archive:
            archive.extractall(site.getsitepackages()[0])
            names = archive.namelist()
    sys.path_importer_cache.clear()
    compiled = _watch()
    for name in names:
        if name.startswith("covey/") and name.endswith(".pyc"):
            with suppress(ImportError):  # It needs a package that is fetched on demand.
                import_module(name.removesuffix(".pyc").removesuffix("/__init__").replace("/", "."))
    # Some patterns are compiled only when a table is read and prepared.
    rows = (
        f"item {row},{row % 7}.5,{row * row % 11}.5,{('red', 'green', 'blue')[row % 3]}" for row in range(20)
    )
    import_module("covey").cluster("\n".join(["name,width,height,colour", *rows]).encode(), k=2)
    with zipfile.ZipFile(_ARCHIVE, "a") as archive:
        archive.writestr(zipfile.ZipInfo("precompiled.marshal"), marshal.dumps(compiled))


def _watch() -> dict[object, bytes]:
    compiled: dict[object, bytes] = {}
    compiler = vars(re)["_compiler"]
    engine, compile_pattern, arguments = compiler._sre, compiler.compile, list[tuple[Any, ...]]()

    def run(source: str, *scopes: Any) -> None:
        code = compile(source, "<string>", "exec", dont_inherit=True)
        compiled[source] = marshal.dumps(code)
        exec(code, *scopes)

    def assemble(source: object, flags: int, code: list[int], *groups: object) -> Any:
        arguments.append((source, int(flags), list(map(int, code)), *groups))
        return engine.compile(*arguments[-1])

    def pattern(source: object, flags: int = 0) -> Any:
        made = compile_pattern(source, flags)
        compiled[source, int(flags)] = marshal.dumps(arguments.pop())
        return made

    compiler._sre = SimpleNamespace(**vars(engine) | {"compile": assemble})
    vars(dataclasses)["exec"], compiler.compile = run, pattern
    return compiled
