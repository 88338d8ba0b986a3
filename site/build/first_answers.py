"""Answers computed ahead by the same engine, so that a page shows its first picture before Python loads."""

import gzip
import json
from collections.abc import Callable
from itertools import pairwise
from pathlib import Path
from typing import Any

from cache import BuildError, cached, files_in
from checkout import SITE
from runtime import package_sources
from samples import build_samples

SAMPLES = SITE / "samples"

_Request = tuple[str, str, dict[str, Any]]
"""The key that `firstAnswer` takes, an operation, and its request."""


def _ask_all(ask: Callable[[_Request], dict[str, Any]]) -> None:
    from covey.algorithms.registry import ALGORITHMS, MAIN_ALGORITHMS
    from covey.engine.operations.lessons import FIGURES
    from covey.engine.wire import File
    from covey.prepare.recipe.recipe import AUTO

    for sample in json.loads((SAMPLES / "catalogue.json").read_bytes()):
        name = f"{sample['id']}.csv"
        data = {"file": File(name, (build_samples() / name).read_bytes(), key=name)}
        display = {"colour": sample["colour"]} if "colour" in sample else {}
        own = sample.get("recipe", {})
        variants = {
            "default": own,
            AUTO: {field: own[field] for field in own if field != "k"} | {"algorithm": AUTO},
            **{name: own | {"algorithm": name} for name in list(ALGORITHMS)[:MAIN_ALGORITHMS]},
        }
        for variant, recipe in variants.items():
            key, subject = f"sample/{sample['id']}/{variant}", {"data": data, "recipe": recipe}
            first = ask((key, "results.analyse", subject))["figures"][0]
            ask((f"{key}/profiles", "results.profiles", subject))
            for figure in dict.fromkeys([first, "scatter"]):
                ask((f"{key}/{figure}", "results.figure", subject | {"kind": figure, "display": display}))
    for figure in FIGURES:
        ask((f"lesson-{figure}", "lessons.figure", {"name": figure, "settings": {}}))


def _pointing_into(table: bytes, analysis: dict[str, Any]) -> dict[str, Any]:
    """The page fetches the table too, so the answer says only where in it each picture starts."""
    utf8, ends = analysis["pictures"]["utf8"].tobytes(), analysis["pictures"]["ends"]
    starts = [table.index(utf8[start:end]) for start, end in pairwise([0, *ends])]
    return analysis | {"pictures": {"utf8": b"", "ends": ends}, "picture_starts": starts}


def build_first_answers() -> Path:
    return cached(
        "first", [Path(__file__), *package_sources(), *files_in(SAMPLES), build_samples().name], _answer_all
    )


def _answer_all(folder: Path) -> None:
    from covey.engine import wire
    from covey.engine.engine import Engine

    engine = Engine()

    def ask(asked: _Request) -> dict[str, Any]:
        key, name, request = asked
        replies: list[wire.Blocks] = []
        engine.receive(wire.encode({"id": key, "name": name, "request": request}), replies.append)
        while engine.step():
            pass
        answer = b"".join(replies[-1])
        reply, _ = wire.decode(answer)
        if reply["kind"] != "answer":
            raise BuildError(f"No first answer for {key}: {reply.get('traceback') or reply.get('message')}")
        if reply["value"].get("pictures"):
            table = request["data"]["file"].content
            answer = wire.encode({"value": _pointing_into(table, reply["value"])})
        path = folder / f"{key}.bin"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(gzip.compress(answer, mtime=0))
        return dict(reply["value"])

    _ask_all(ask)
