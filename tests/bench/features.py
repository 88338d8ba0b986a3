"""Every feature, from the file to the answer

In seconds, through the page's engine, the command and the library, on the tables of real_tables.py at a usual
size and at ten times that. A feature that needs clusters gets k-means with k = 4, and its time includes that.
The command's `--check` and every report make all six checks, not just the verdict.
"""

import time
from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from click.testing import CliRunner

import covey
from bench.real_tables import USUAL_ROWS
from bench.tab import natively, open_tab
from covey.cli.main import main

QUICK = ("customers: Auto", "customers: Describe")
# Ten times the rows may take this many times as long, or so many seconds. Some work grows with n squared.
MOST_GROWTH, NO_WAIT = 30, 2
KMEANS = {"algorithm": "kmeans", "k": 4}


class Feature(NamedTuple):
    recipe: dict = KMEANS
    operation: str = "results.analyse"
    request: dict | None = None
    flags: tuple[str, ...] | None = ()
    """None if the command has no such feature. OUT stands for a path, and FILE for the table's."""
    then: Callable = lambda result, path: None
    second_command: tuple[str, ...] = ()


def saving(suffix):
    return {
        "flags": ("--force", "-o", f"OUT.{suffix}"),
        "then": lambda result, path: covey.save(result, path.with_name(f"saved.{suffix}"), force=True),
    }


REPORT = {"disclosure": {"columns": [], "row_names": True}, "names": [], "pictures": [], "display": {}}
REPORT |= {"script": "", "style": ""}
FEATURES = {
    "k-means": Feature(),
    "Auto": Feature({"algorithm": "auto"}),
    **{name: Feature({"algorithm": name}) for name in ("density", "mixture", "graph")},
    **{name: Feature({"algorithm": name, "k": 4}) for name in ("tree", "medoids")},
    "map": Feature(
        KMEANS, "results.figure", {"kind": "map"}, None, lambda r, _: covey.umap(r.prepared.matrix)
    ),
    "Describe": Feature(
        KMEANS, "results.figure", {"kind": "describe"}, None, lambda r, _: (r.profile(), r.rules)
    ),
    "rules": Feature(KMEANS, "exports.file", {"format": "sql"}, **saving("sql")),
    "workbook": Feature(KMEANS, "exports.file", {"format": "xlsx"}, **saving("xlsx")),
    "report": Feature(KMEANS, "sharing.report", REPORT, **saving("html")),
    "assign": Feature(
        KMEANS,
        "exports.assign",
        {"format": "csv"},
        ("-o", "OUT.covey"),
        covey.assign,
        ("assign", "OUT.covey", "FILE"),
    ),
    "verdict": Feature(KMEANS, "assess.verdict", None, ("--check",), lambda r, _: r.verdict),
}

_ASK = """async ([operation, recipe, request]) => {
    const file = () => new File([content], "table.csv");
    const added = operation === "exports.assign" ? { file: file() } : {};
    await tab.ask(operation, { data: { file: file() }, recipe, ...request, ...added });
}"""


def measure(bench):
    for make, usual in USUAL_ROWS.items():
        names = [name for name in FEATURES if bench.wants(f"{make.__name__}: {name}")]
        if not names:
            continue
        small, large = (_time_all(bench, make(rows), names) for rows in (usual, 10 * usual))
        ways = [f"{way}, {rows:,}" for rows in (usual, 10 * usual) for way in ("Page", "Command", "Library")]
        bench.table(f"{make.__name__.capitalize()}, by rows", *ways)
        for name in names:
            pairs = [(a, b) for a, b in zip(small[name], large[name], strict=True) if a is not None]
            cells = ("" if seconds is None else f"{seconds:.1f}" for seconds in small[name] + large[name])
            bench.row(name, *cells, ok=all(b <= max(MOST_GROWTH * a, NO_WAIT) for a, b in pairs))


def _time_all(bench, frame, names):
    path = bench.folder / "table.csv"
    frame.to_csv(path, index=False)
    with open_tab(bench) as tab:
        tab.page.evaluate("async () => { window.content = await (await fetch('table.csv')).arrayBuffer() }")
        in_page = {name: _in_page(bench, tab, FEATURES[name], seed) for seed, name in enumerate(names)}
    return {
        name: [
            in_page[name],
            _by_command(bench, path, FEATURES[name]),
            _in_library(bench, path, FEATURES[name]),
        ]
        for name in names
    }


def _in_page(bench, tab, feature, seed):
    """Each has its own seed, so that none is answered from the engine's cache."""
    process = bench.tab()
    clock = (lambda: sum(process.cpu_times()[:2])) if bench.cpu else time.perf_counter
    started = clock()
    tab.page.evaluate(_ASK, [feature.operation, feature.recipe | {"seed": seed}, feature.request])
    return clock() - started


def _by_command(bench, path, feature):
    if feature.flags is None:
        return None
    choices = (f"--{name}={value}" for name, value in feature.recipe.items())
    seconds = 0
    for words in filter(None, [("cluster", "FILE", *choices, *feature.flags), feature.second_command]):
        arguments = [{"FILE": str(path)}.get(w, w.replace("OUT", str(path.with_name("out")))) for w in words]
        run = natively(bench, partial(CliRunner().invoke, main, arguments, catch_exceptions=False))
        assert run.answer.exit_code == 0, run.answer.output
        seconds += run.seconds
    return seconds


def _in_library(bench, path, feature):
    return natively(bench, lambda: feature.then(covey.cluster(path, **feature.recipe), path)).seconds
