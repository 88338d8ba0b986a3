"""Writes site/src/protocol/index.ts: the engine's types, and the constants that the page shares."""

import json
import sys
from collections.abc import Callable, Mapping
from importlib import import_module
from typing import get_type_hints

from cache import PACKAGE
from checkout import SITE
from registries import registries

TARGET = SITE / "src" / "protocol" / "index.ts"

_OPENING = """// Generated from the Python package by site/build/protocol.py. Do not edit.

export type Operation = keyof Operations;
export type Request<Name extends Operation> = Parameters<Operations[Name]>[0];
export type Answer<Name extends Operation> = ReturnType<Operations[Name]>;"""


def constants() -> dict[str, object]:
    """Values that the page needs without asking the engine."""
    from covey.assess.describe.table import SHADE_COLOURS
    from covey.assess.stability.bootstrap import HIGHLY_STABLE, STABLE, TRUSTED
    from covey.assess.wording import GAP_WORDING
    from covey.lessons.points import BOARD
    from covey.limits import TAB
    from covey.project.migrate.project import FORMAT

    return {
        "STABILITY": {"trusted": TRUSTED, "stable": STABLE, "highlyStable": HIGHLY_STABLE},
        "GAP_WORDING": GAP_WORDING,
        "SHADE_COLOURS": SHADE_COLOURS,
        "MAX_FILE_BYTES": TAB.file_bytes,
        "BOARD": BOARD,
        "FORMAT": FORMAT,
    }


def protocol() -> str:
    from covey.analysis.figures import registry
    from covey.engine.engine import all_operations
    from covey.engine.operations.lessons import FIGURES
    from covey.engine.stages import Subject
    from covey.export.formats import FORMATS
    from covey.export.report_data import Report
    from typescript import Declarations, comment, interface

    types = Declarations()
    operations = [
        f'{comment(function.__doc__)}"{name}": {types.signature(function)};'
        for name, function in all_operations().items()
    ]
    figures = {
        kind: getattr(import_module(f"{registry.__package__}.{kind}"), name)
        for kind, name in registry.FIGURES.items()
    }

    def answers(functions: Mapping[str, Callable[..., object]]) -> list[str]:
        return [
            f"{name}: {types.spell(get_type_hints(function)['return'], function.__module__)};"
            for name, function in functions.items()
        ]

    for kind in (Subject, Report):
        types.spell(kind, kind.__module__)
    parts = [
        _OPENING,
        interface("Operations", operations, "Everything that the engine can be asked."),
        interface("Figures", answers(figures), "What `results.figure` gives for each kind."),
        interface("Lessons", answers(FIGURES), "What each lesson's figure is given."),
        f"export type Format = {' | '.join(map(json.dumps, FORMATS))};",
        *(text for _, text in sorted(types.texts.items())),
        *(f"export const {name} = {json.dumps(value)} as const;" for name, value in constants().items()),
        *(f"export const {name} = {json.dumps(value)};" for name, value in registries().items()),
    ]
    return "\n\n".join(parts) + "\n"


def write_protocol() -> None:
    content = protocol().encode()
    # Left alone if it is current, since tsc may be reading it.
    if not TARGET.exists() or TARGET.read_bytes() != content:
        TARGET.parent.mkdir(exist_ok=True)
        TARGET.write_bytes(content)


if __name__ == "__main__":
    sys.path.insert(0, str(PACKAGE.parent))
    write_protocol()
