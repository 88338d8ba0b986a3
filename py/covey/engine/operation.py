"""Marks the functions that a page may call, and finds them by name."""

import importlib
import importlib.util
from collections.abc import Callable
from typing import TypeVar

from covey.errors import CoveyError

Function = TypeVar("Function", bound=Callable[..., object])

_PACKAGE = "covey.engine.operations"
_operations: dict[str, Callable[..., object]] = {}


def operation(function: Function) -> Function:
    """Offers `function` as "area.name". It takes the request's fields and returns a value or `Work`.

    The build makes the page's types from its annotations, so an answer with fields is a dataclass.
    """
    _operations[f"{function.__module__.rpartition('.')[2]}.{function.__name__}"] = function
    return function


def find(name: str) -> Callable[..., object]:
    """The operation called `name`. Its area is imported on first use, which keeps start-up short."""
    area = name.partition(".")[0]
    if area.isidentifier() and importlib.util.find_spec(f"{_PACKAGE}.{area}"):
        importlib.import_module(f"{_PACKAGE}.{area}")
    if found := _operations.get(name):
        return found
    raise CoveyError(f'The engine has no operation "{name}". Reload the page: it may be out of date.')


def all_operations() -> dict[str, Callable[..., object]]:
    """Every operation by its name, with all areas imported."""
    import pkgutil

    for area in pkgutil.iter_modules(importlib.import_module(_PACKAGE).__path__):
        importlib.import_module(f"{_PACKAGE}.{area.name}")
    return dict(sorted(_operations.items()))
