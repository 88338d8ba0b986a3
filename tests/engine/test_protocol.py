"""The generator of the page's types, and whether the answers match the annotations that it reads."""

import dataclasses
import importlib
import subprocess
import sys
from collections.abc import Generator, Mapping, Sequence
from pathlib import Path
from types import UnionType
from typing import Literal, Union, get_args, get_origin, get_type_hints

import numpy as np
import pytest

from covey.analysis.figures.heatmap import heatmap
from covey.analysis.figures.scatter import scatter
from covey.arrays import Flags, Floats, Ints
from covey.engine import wire
from covey.engine.engine import find
from covey.engine.operations.lessons import FIGURES
from covey.work import Work, finish

ROOT = Path(__file__).resolve().parents[2]
Mood = Literal["calm", "cross"]


@dataclasses.dataclass
class Bird:
    """One bird."""

    mood: Mood | None
    """May hold */ by accident."""
    weights: list[float | None]
    place: tuple[int, int]
    flock: Sequence["Bird"]
    seen: Flags


@pytest.fixture
def types(monkeypatch):
    monkeypatch.syspath_prepend(ROOT / "site" / "build")
    return importlib.import_module("typescript").Declarations()


def test_an_operation_brings_its_types_and_their_docstrings(types):
    def count(rows: Ints, names: Sequence[str] = (), colour: str | None = None) -> Work[Bird]: ...

    request = "{ rows: Int32Array; names?: readonly string[]; colour?: string }"
    assert types.signature(count) == f"(request: {request}) => Bird"
    assert types.texts["Mood"] == 'export type Mood = "calm" | "cross";'
    assert types.texts["Bird"].splitlines() == [
        "/** One bird. */",
        "export interface Bird {",
        "  /** May hold *\\/ by accident. */",
        "  mood: Mood | null;",
        "  weights: (number | null)[];",
        "  place: [number, number];",
        "  flock: Bird[];",
        "  seen: Uint8Array;",
        "}",
    ]


def test_a_type_that_cannot_travel_or_whose_name_is_taken_is_refused(types):
    with pytest.raises(TypeError, match=r"cannot hold set\[int\]"):
        types.spell(set[int], __name__)
    types.spell(Bird, __name__)
    with pytest.raises(TypeError, match="Two types are called Bird"):
        types.spell(dataclasses.make_dataclass("Bird", []), __name__)


def fits(value, hint):
    """Whether what arrived is what was declared. mypy cannot see an array's dtype or through `Any`."""
    origin, parts = get_origin(hint), get_args(hint)
    if isinstance(value, np.ndarray) and origin not in (Union, UnionType, Generator):
        arrays = {Floats: "float64", Ints: "int32", Flags: "uint8", bytes: "uint8"}
        return value.dtype == arrays.get(hint, "float32" if "float32" in str(hint) else "object")
    if origin in (Union, UnionType):
        return any(fits(value, part) for part in parts)
    if origin is Generator:
        return fits(value, parts[2])
    if origin is Literal:
        return value in parts
    if origin in (list, tuple, Sequence):
        hints = parts if origin is tuple and ... not in parts else parts[:1] * len(value or ())
        return isinstance(value, list) and len(value) == len(hints) and all(map(fits, value, hints))
    if dataclasses.is_dataclass(hint):
        hints, names = get_type_hints(hint), [field.name for field in dataclasses.fields(hint)]
        return isinstance(value, dict) and [*value] == names and all(fits(value[n], hints[n]) for n in names)
    kinds = {float: (int, float), dict: dict, Mapping: dict}
    return isinstance(value, kinds.get(origin or hint) or (hint if origin is None else ()))


def assert_as_declared(name, declaring=None, /, **request):
    answer = find(name)(**request)
    answer = finish(answer) if isinstance(answer, Generator) else answer
    arrived = wire.decode(wire.encode({"value": answer}))[0]["value"]
    assert fits(arrived, get_type_hints(declaring or find(name))["return"]), name


@pytest.mark.parametrize("algorithm", ["kmeans", "tree"])
def test_answers_about_a_table_arrive_as_declared(algorithm):
    file = wire.File("iris.csv", (ROOT / "site/samples/iris.csv").read_bytes(), key="iris")
    subject = {"data": {"file": file}, "recipe": {"algorithm": algorithm, "k": 3}}
    checks = [f"assess.{check}" for check in ("verdict", "settings", "sweep", "scores", "truth")]
    for name in ["tables.preview", "results.analyse", *checks]:
        assert_as_declared(name, **subject)
    for kind, declaring in {"scatter": scatter, "heatmap": heatmap}.items():
        assert_as_declared("results.figure", declaring, kind=kind, **subject)


@pytest.mark.parametrize("lesson", FIGURES)
def test_a_lesson_arrives_as_declared(lesson):
    assert_as_declared("lessons.figure", FIGURES[lesson], name=lesson, settings={})


def test_the_first_result_imports_no_other_area():
    program = "import sys; from covey.engine.engine import find; find('results.analyse'); print(*sys.modules)"
    modules = subprocess.check_output([sys.executable, "-c", program], cwd=ROOT / "py", text=True).split()
    assert "covey.analysis.figures.summary" in modules
    later = ("covey.lessons", "covey.export", "covey.assess.verdict", "covey.analysis.figures.heatmap")
    assert [name for name in modules if name.startswith(later)] == []
