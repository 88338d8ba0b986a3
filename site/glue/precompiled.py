"""Gives `dataclasses` and `re` the code that the build saw them compile, which is a seventh of the start.

Importing this is enough. Anything that `site/build/python/record.py` did not see is compiled as usual.
"""

import _sre  # type: ignore[import-not-found]
import dataclasses
import marshal
import re
from pathlib import Path
from typing import Any

_COMPILED: dict[object, bytes] = marshal.loads(Path(__file__).with_suffix(".marshal").read_bytes())
_compiler = vars(re)["_compiler"]
_compile_pattern = _compiler.compile


def _exec(source: str, *scopes: Any) -> None:
    exec(marshal.loads(_COMPILED[source]) if source in _COMPILED else source, *scopes)


def _pattern(source: object, flags: int = 0) -> Any:
    known = _COMPILED.get((source, flags))
    return _sre.compile(*marshal.loads(known)) if known else _compile_pattern(source, flags)


vars(dataclasses)["exec"], _compiler.compile = _exec, _pattern
