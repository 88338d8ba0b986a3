"""Runs in Pyodide: packs each folder in /sources as a zip in /target, with bytecode in place of source."""

import importlib.util
import marshal
import warnings
import zipfile
from pathlib import Path

# The flags of bytecode that is never checked against a source, and the source's hash, unused.
_HEADER = importlib.util.MAGIC_NUMBER + (1).to_bytes(4, "little") + bytes(8)


def precompile(optimize: int) -> None:
    warnings.simplefilter("ignore")
    for folder in Path("/sources").iterdir():
        # Not compressed: the browser unpacks the gzip around it far faster than Python could.
        with zipfile.ZipFile(f"/target/{folder.name}.zip", "w") as archive:
            for path in sorted(path for path in folder.rglob("*") if path.is_file()):
                name, content = path.relative_to(folder).as_posix(), path.read_bytes()
                if path.suffix == ".py":
                    code = compile(content, name, "exec", dont_inherit=True, optimize=optimize)
                    name, content = f"{name}c", _HEADER + marshal.dumps(code)
                archive.writestr(zipfile.ZipInfo(name), content)
