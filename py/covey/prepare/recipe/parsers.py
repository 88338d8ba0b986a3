"""Reads one Recipe field from a Python or JSON value, or from its text in a flag or a link.

Each parser raises `Expected`, saying what the field takes.
"""

import csv
import json
import math
import os
import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from numbers import Real
from typing import Any, Literal, TypeVar, get_args, get_origin

from covey.tables.table import tidy
from covey.wording import quoted, shortened

T = TypeVar("T")


class Expected(Exception):
    """Completes the sentence "It must be ..."."""


def shown(value: object) -> str:
    """A value as it is typed in a flag or a link."""
    if isinstance(value, Mapping):
        return quoted(",".join(f"{name}={part}" for name, part in value.items()))
    return shortened(repr(value))


def for_type(kind: Any, example: str, least: int = 0) -> tuple[str, Callable[[object], object]]:
    """How a value of this type is spelt in a flag or a link, and its parser."""
    if get_origin(kind) is Literal:
        return "text", one_of(*get_args(kind))
    if get_origin(kind) is Mapping:
        form, read = for_type(get_args(kind)[1], "")
        pairs = "pairs" if form == "text" else f"{form}_pairs"
        return pairs, by_name(levels if form == "list" else read, example.lower())
    known: dict[object, tuple[str, Callable[[object], object]]] = {
        str: ("text", text),
        bool: ("switch", switch),
        float: ("number", amount),
        Sequence[str]: ("list", names),
        bool | Sequence[str] | None: ("switch_or_list", switch_or_names),
    }
    return known.get(kind, ("number", whole_from(least)))


def text(value: object) -> str:
    if not isinstance(value, str):
        raise Expected("text")
    return value


def path(value: object) -> str:
    return text(os.fspath(value) if isinstance(value, os.PathLike) else value)


def one_of(*choices: str, **aliases: str) -> Callable[[object], str]:
    def read(value: object) -> str:
        choice = value.strip().lower() if isinstance(value, str) else None
        choice = aliases.get(choice or "", choice)
        if choice is None or choice not in choices:
            raise Expected(f"one of {' '.join(choices)}")
        return choice

    return read


def amount(value: object) -> float:
    with suppress(ValueError, OverflowError):
        if isinstance(value, str | Real) and not isinstance(value, bool) and 0 <= float(value) < math.inf:
            return float(value)
    raise Expected("a number, 0 or more")


def whole_from(least: int, otherwise: str = "") -> Callable[[object], int]:
    def read(value: object) -> int:
        number = -1.0
        with suppress(Expected):
            number = amount(value)
        # From 2**53, JavaScript would hand back another number than the one it was given.
        if number >= 2**53:
            raise Expected(f"a whole number below {2**53:,}{otherwise}")
        if number.is_integer() and least <= number:
            return int(number)
        raise Expected(f"a whole number, {least} or more{otherwise}")

    return read


def count_or_auto(value: object) -> int | str:
    is_auto = isinstance(value, str) and value.strip().lower() == "auto"
    return "auto" if is_auto else whole_from(1, ", or auto")(value)


def switch(value: object) -> bool:
    spellings = {"true": True, "1": True, "": True, "false": False, "0": False}
    try:
        return spellings[str(value).strip().lower()]
    except KeyError:
        raise Expected("true or false") from None


def names(value: object) -> tuple[str, ...]:
    listed = _unpacked(value)
    if isinstance(listed, Iterable) and not isinstance(listed, Mapping):
        found = list(listed)
        if all(isinstance(name, str) for name in found):
            return tuple(dict.fromkeys(found))
    raise Expected("a list of column names, such as a,b")


def levels(value: object) -> list[str]:
    listed = value.split("|") if isinstance(value, str) else value
    if isinstance(listed, Iterable) and not isinstance(listed, Mapping):
        found = [tidy(str(level)) for level in listed]
        if len(set(found)) == len(found) > 1:
            return found
    raise Expected("two or more different levels, lowest first")


def switch_or_names(value: object) -> bool | tuple[str, ...]:
    try:
        return switch(value)
    except Expected:
        return names(value) or False


def by_name(read: Callable[[object], T], example: str) -> Callable[[object], dict[str, T]]:
    def read_all(value: object) -> dict[str, T]:
        given = _unpacked(value)
        if isinstance(given, list | tuple) and all(isinstance(pair, str) and "=" in pair for pair in given):
            given = {name.strip(): part for name, _, part in (pair.rpartition("=") for pair in given)}
        if not isinstance(given, Mapping):
            raise Expected(f"column names with a value each, such as {example}")
        try:
            return {text(name): read(part) for name, part in given.items()}
        except Expected as expected:
            raise Expected(f"like {example}, where each value is {expected}") from None

    return read_all


def merges(value: object) -> str:
    """As "1+3,2+5+6", with groups that share a cluster made one. A link turns a typed + into a space."""
    groups: list[set[int]] = []
    try:
        if isinstance(value, str):
            value = [re.split(r"[+\s]+", group.strip()) for group in value.split(",")]
        for listed in value:  # type: ignore[attr-defined]
            group = set(map(whole_from(1), listed))
            if len(group) < 2 or isinstance(listed, str):
                raise Expected
            groups = [*(g for g in groups if not g & group), group.union(*(g for g in groups if g & group))]
    except (Expected, TypeError):
        groups = []
    if not groups:
        raise Expected("clusters joined by +, such as 1+3,2+5")
    return ",".join("+".join(map(str, group)) for group in sorted(map(sorted, groups)))


def _unpacked(value: object) -> object:
    """Text as the JSON it holds, or as a CSV line, where quotes protect a name's commas."""
    if not isinstance(value, str):
        return value
    with suppress(ValueError, RecursionError):
        if isinstance(parsed := json.loads(value), list | dict):
            return parsed
    try:
        return [part.strip() for part in next(csv.reader([value], skipinitialspace=True)) if part.strip()]
    except csv.Error:
        return None
