"""A `repr` that fits a screen, however large the table."""

import dataclasses
import reprlib
from collections.abc import Mapping
from typing import Any

import numpy as np

_LINE = 100


class _Abridged(reprlib.Repr):
    def __init__(self) -> None:
        super().__init__()
        self.maxlevel, self.maxstring, self.maxother = 2, 1000, 1000

    def repr_ndarray(self, array: np.ndarray, level: int) -> str:
        return f"<array of {' x '.join(f'{size:,}' for size in array.shape)} {array.dtype}>"

    def repr_instance(self, value: object, level: int) -> str:
        name, text = type(value).__name__, super().repr_instance(value, level)
        return f"{name}(...)" if text.startswith(f"{name}(") and len(text) > _LINE else text


def brief(name: str, fields: Mapping[str, object]) -> str:
    """As `name(field=value, ...)`, with at most a line for each field."""
    parts = [f"{field}={_Abridged().repr(value)}" for field, value in fields.items()]
    if len(line := f"{name}({', '.join(parts)})") <= _LINE:
        return line
    lines = (part if len(part) <= _LINE else f"{part[: _LINE - 3]}..." for part in parts)
    return "".join([f"{name}(\n", *(f"    {each},\n" for each in lines), ")"])


class Brief:
    """Gives a dataclass, and its subclasses, a brief `repr`."""

    def __init_subclass__(cls) -> None:
        # `dataclass` keeps only a `__repr__` that is the class's own.
        cls.__repr__ = Brief.__repr__  # type: ignore[method-assign]

    def __repr__(self: Any) -> str:
        shown = (field.name for field in dataclasses.fields(self) if field.repr)
        return brief(type(self).__name__, {name: getattr(self, name) for name in shown})
