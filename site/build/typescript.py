"""Python's annotations as TypeScript, for values that travel as `covey.engine.wire` sends them."""

import ast
import dataclasses
import inspect
import json
import sys
import textwrap
from collections.abc import Callable, Generator, Mapping, Sequence
from itertools import pairwise
from types import NoneType, UnionType
from typing import (
    Annotated,
    Any,
    Literal,
    NotRequired,
    Union,
    get_args,
    get_origin,
    get_type_hints,
    is_typeddict,
)

import numpy as np
from numpy.typing import NDArray

from covey.engine.wire import File

_PLAIN: dict[object, str] = {
    Any: "unknown",
    object: "unknown",
    NoneType: "null",
    bool: "boolean",
    int: "number",
    float: "number",
    str: "string",
    bytes: "Uint8Array<ArrayBuffer>",
    NDArray[np.float64]: "Float64Array",
    NDArray[np.float32]: "Float32Array",
    NDArray[np.int64]: "Int32Array",
    NDArray[np.int32]: "Int32Array",
    NDArray[np.uint8]: "Uint8Array",
    NDArray[np.bool_]: "Uint8Array",
    File: "File",
}


class Declarations:
    """Spells types, and collects a declaration of each class and each named union that they mention.

    A dataclass has all its fields, with null for None. `Annotated[dict, SomeDataclass]` is a
    dictionary of any of that class's fields, with none for None.
    """

    def __init__(self) -> None:
        self._sources: dict[str, object] = {}
        self.texts: dict[str, str] = {}

    def spell(self, hint: Any, module: str, readonly: bool = False) -> str:
        """`hint` in TypeScript. A union goes by the name that it has in `module`, if any."""
        origin, parts = get_origin(hint), get_args(hint)
        if origin is Annotated:
            return self._interface(parts[1], partial=True)
        if origin is NotRequired:
            return self.spell(parts[0], module)
        if origin is Generator:
            return self.spell(parts[2], module)
        if origin in (Union, UnionType, Literal):
            return self._union(hint, module, readonly)
        if origin in (dict, Mapping):
            return f"Record<string, {self.spell(parts[1], module)}>"
        if origin is tuple and ... not in parts:
            return f"[{', '.join(self.spell(part, module) for part in parts)}]"
        if origin in (list, tuple, Sequence):
            item = self.spell(parts[0], module)
            return ("readonly " if readonly else "") + (f"({item})[]" if " | " in item else f"{item}[]")
        if hint in _PLAIN:
            return _PLAIN[hint]
        if dataclasses.is_dataclass(hint) or is_typeddict(hint):
            return self._interface(hint)
        raise TypeError(f"A message cannot hold {hint}, which {module} sends or takes.")

    def signature(self, function: Callable[..., object]) -> str:
        """The type of a function that takes the parameters as one object, and gives the final answer."""
        hints, module = get_type_hints(function, include_extras=True), function.__module__
        fields = [
            self._field(name, hints[name], module, parameter.default is not parameter.empty, readonly=True)
            for name, parameter in inspect.signature(function).parameters.items()
        ]
        return f"(request: {{ {'; '.join(fields)} }}) => {self.spell(hints['return'], module)}"

    def _field(self, name: str, hint: Any, module: str, optional: bool, readonly: bool = False) -> str:
        spelled = self.spell(hint, module, readonly)
        return f"{name}?: {spelled.removesuffix(' | null')}" if optional else f"{name}: {spelled}"

    def _union(self, hint: Any, module: str, readonly: bool) -> str:
        members = _members(hint)
        known = [member for member in members if member is not NoneType]
        if get_origin(hint) is Literal:
            spelled = " | ".join(map(json.dumps, known))
        else:
            spelled = " | ".join(dict.fromkeys(self.spell(member, module, readonly) for member in known))
        for name, value in vars(sys.modules[module]).items():
            if _members(value) == tuple(known) and not name.startswith("_"):
                self._claim(name, value)
                self.texts[name], spelled = f"export type {name} = {spelled};", name
                break
        return f"{spelled} | null" if NoneType in members else spelled

    def _interface(self, kind: Any, partial: bool = False) -> str:
        name: str = kind.__name__
        if self._claim(name, (kind, partial)):
            hints, lines = get_type_hints(kind, include_extras=True), []
            docs = {field: doc for base in reversed(kind.__mro__) for field, doc in _field_docs(base).items()}
            for field in hints if is_typeddict(kind) else (each.name for each in dataclasses.fields(kind)):
                optional = partial or field in getattr(kind, "__optional_keys__", ())
                spelled = self._field(field, hints[field], kind.__module__, optional)
                lines.append(f"{comment(docs.get(field))}{spelled};")
            self.texts[name] = interface(name, lines, docs.get(""))
        return name

    def _claim(self, name: str, source: object) -> bool:
        """Returns whether the name is new."""
        is_new = name not in self._sources
        if self._sources.setdefault(name, source) != source:
            raise TypeError(f"Two types are called {name}: {self._sources[name]} and {source}. Rename one.")
        return is_new


def interface(name: str, members: list[str], doc: str | None) -> str:
    body = textwrap.indent("\n".join(members), "  ")
    return f"{comment(doc)}export interface {name} {{\n{body}\n}}"


def comment(doc: str | None) -> str:
    text = inspect.cleandoc(doc or "").replace("*/", "*\\/").replace("\n", "\n * ")
    return text and f"/** {text} */\n"


def _members(hint: object) -> tuple[Any, ...]:
    return get_args(hint) if get_origin(hint) in (Union, UnionType, Literal) else ()


def _field_docs(kind: type) -> dict[str, str]:
    """The string under each field, and the class's own as "". Python keeps only the latter."""
    if kind.__module__ == "builtins":
        return {}
    [node] = ast.parse(inspect.getsource(kind)).body
    assert isinstance(node, ast.ClassDef)
    docs = {"": ast.get_docstring(node) or ""}
    for pair in pairwise(node.body):
        match pair:
            case ast.AnnAssign(target=ast.Name(id=field)), ast.Expr(value=ast.Constant(value=str(doc))):
                docs[field] = doc
    return docs
