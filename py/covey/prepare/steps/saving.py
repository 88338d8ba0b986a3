"""A step as JSON values, and back. Its class's name and its fields are part of the project's format."""

from collections.abc import Mapping, Sequence
from dataclasses import fields
from types import NoneType, UnionType
from typing import Any, Literal, Union, get_args, get_origin, get_type_hints

import numpy as np

from covey.arrays import Floats
from covey.prepare.steps.base import STEPS, Step


def saved(step: Step) -> dict[str, Any]:
    """Its estimates may be arrays."""
    return {"step": type(step).__name__, **vars(step.to_save())}


def restored(values: Mapping[str, Any]) -> Step:
    """Raises one of Python's own errors if `values` are not those of a step."""
    kind = STEPS[values["step"]]
    types = get_type_hints(kind)
    return kind(**{f.name: _typed(values[f.name], types[f.name]) for f in fields(kind) if f.name in values})


def _typed(value: Any, kind: Any) -> Any:
    origin, arguments = get_origin(kind), get_args(kind)
    if origin in (UnionType, Union):
        return None if value is None and NoneType in arguments else _typed(value, arguments[0])
    if origin is Mapping:
        return {key: _typed(each, arguments[1]) for key, each in value.items()}
    if origin is Sequence and isinstance(value, list):
        return [_typed(each, arguments[0]) for each in value]
    if kind in (float, Floats) and not isinstance(value, str):
        numbers = np.array(value, np.float64)
        if np.isfinite(numbers).all() and numbers.ndim == (kind is not float):
            return float(numbers) if kind is float else numbers
    elif value in arguments if origin is Literal else type(value) is kind:
        return value
    raise ValueError("a step of its preparation cannot be read")
