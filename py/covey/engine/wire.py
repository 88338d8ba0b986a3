"""The bytes that pass between a page and the engine. `site/src/engine/wire.ts` is the other end.

A message is a 32-bit length, a JSON header of that length, and then blocks of raw bytes, each
starting on a multiple of 8. The header holds the `value`, with null wherever JSON would not do,
and a list of `parts` that give the path to each such place and what belongs there. Parts are kept
apart from the value so that no text of the user's can be mistaken for one.
"""

import dataclasses
import json
import math
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

Message = dict[str, Any]
Blocks = list[bytes | memoryview]
_Path = tuple[str | int, ...]

_ARRAY_KINDS = ("uint8", "int32", "float32", "float64")


@dataclass(frozen=True)
class File:
    """A file that the page holds. Two with the same `key` have the same content."""

    name: str
    content: bytes = dataclasses.field(repr=False, compare=False)
    key: str


def encode(message: Mapping[str, object]) -> bytes:
    return b"".join(as_blocks(message))


def as_blocks(message: Mapping[str, object]) -> Blocks:
    """The encoded message in pieces, which spares a copy of its arrays and files."""
    parts: list[dict[str, object]] = []
    blocks: Blocks = []

    def add_block(content: bytes | memoryview, **part: object) -> None:
        parts.append({**part, "bytes": len(content)})
        blocks.extend((content, bytes(-len(content) % 8)))

    def to_json(value: object, path: _Path) -> object:
        if isinstance(value, np.generic):
            value = value.item()
        if isinstance(value, float) and not math.isfinite(value):
            parts.append({"path": path, "kind": "number", "text": json.dumps(value)})
        elif value is None or isinstance(value, str | int | float):
            return value
        elif isinstance(value, list | tuple):
            return [to_json(item, (*path, index)) for index, item in enumerate(value)]
        elif isinstance(value, Mapping):
            return {str(key): to_json(item, (*path, str(key))) for key, item in value.items()}
        elif isinstance(value, bytes | bytearray):
            add_block(memoryview(value), path=path, kind="uint8")
        elif isinstance(value, np.ndarray):
            kind = _array_kind(value.dtype)
            add_block(value.astype(kind, copy=False).ravel().view(np.uint8).data, path=path, kind=kind)
        elif isinstance(value, File):
            add_block(value.content, path=path, kind="file", name=value.name, key=value.key)
        elif dataclasses.is_dataclass(value):
            return to_json(
                {field.name: getattr(value, field.name) for field in dataclasses.fields(value)}, path
            )
        else:
            raise TypeError(f"A message cannot hold the {type(value).__name__} at {path}.")
        return None

    header = json.dumps({"value": to_json(message, ()), "parts": parts}, separators=(",", ":")).encode()
    header += b" " * (-(4 + len(header)) % 8)
    return [len(header).to_bytes(4, "little") + header, *blocks]


def _array_kind(dtype: np.dtype[Any]) -> str:
    if dtype.name in _ARRAY_KINDS:
        return dtype.name
    if dtype.kind not in "biu":
        raise TypeError(f"A message cannot hold an array of {dtype}.")
    return "uint8" if dtype.kind == "b" else "int32"


def decode(encoded: bytes | bytearray, files: dict[str, File] | None = None) -> tuple[Message, list[str]]:
    """The message, and the keys of its files. Those that come with their content are added to `files`."""
    files = {} if files is None else files
    keys = []
    view = memoryview(encoded)
    offset = 4 + int.from_bytes(view[:4], "little")
    header = json.loads(bytes(view[4:offset]))
    message: Message = header["value"]
    for part in header["parts"]:
        size = part.get("bytes", 0)
        block = view[offset : offset + size]
        offset += size + -size % 8
        *parents, last = part["path"]
        holder = message
        for key in parents:
            holder = holder[key]
        if part["kind"] == "number":
            holder[last] = float(part["text"])
        elif part["kind"] in _ARRAY_KINDS:
            holder[last] = np.frombuffer(block, part["kind"])
        else:
            keys.append(part["key"])
            if "bytes" in part:
                files[part["key"]] = File(part["name"], bytes(block), part["key"])
            holder[last] = files.get(part["key"])
    return message, keys
