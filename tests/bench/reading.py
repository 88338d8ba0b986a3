"""Reading, categories and `--check` on awkward shapes

All natively, on one thread. Each time is the best of three runs, or of as many as start within three seconds.
"""

import io
import tracemalloc

import numpy as np
import pandas as pd
from click.testing import CliRunner
from scipy.spatial.distance import pdist, squareform

import covey
from bench.inputs import blobs
from bench.tab import best_of, natively
from covey.cli.main import main

QUICK = ("Reading a wide", "Reading distances", "Levels")


def as_frame(X):
    return pd.DataFrame(X.round(4)).add_prefix("gene")


def as_csv(frame, **options):
    return frame.to_csv(**{"index": False} | options).encode()


def distances(count):
    names = [f"item {row}" for row in range(count)]
    return as_csv(pd.DataFrame(squareform(pdist(blobs(count, 5))).round(4), names, names), index=True)


def workbook(rows):
    content = io.BytesIO()
    as_frame(blobs(rows, 8)).to_excel(content, index=False)
    return content.getvalue()


def measure(bench):
    _reading(bench)
    _levels(bench)
    _checks(bench)


def _best(bench, work):
    return best_of(lambda: natively(bench, work))


def _reading(bench):
    files = {
        "Reading a wide CSV, 100 x 20,000": (lambda: as_csv(as_frame(blobs(100, 20_000))), pd.read_csv, 1),
        "Reading distances, 3,000 x 3,000": (lambda: distances(3000), pd.read_csv, 1),
        "Reading a long CSV, 1,000,000 x 8": (
            lambda: as_csv(as_frame(blobs(1_000_000, 8))),
            pd.read_csv,
            None,
        ),
        "Reading a workbook, 50,000 x 8": (
            lambda: workbook(50_000),
            lambda file: pd.read_excel(file, engine="calamine"),
            None,
        ),
    }
    bench.table("Job", "Covey, s", "pandas, s", "Covey over pandas", "Target")
    for name, (make, read, target) in files.items():
        if bench.wants(name):
            _read_one(bench, name, make(), read, target)


def _read_one(bench, name, content, read, target):
    own = _best(bench, lambda: covey.read_table(content))
    peer = _best(bench, lambda: read(io.BytesIO(content)))
    numbers = [column.numbers for column in own.answer.columns if column.role == "feature"]
    is_same = np.allclose(numbers, peer.answer.select_dtypes("number").T, rtol=1e-15, atol=0)
    ratio = own.seconds / peer.seconds
    cells = f"{own.seconds:.2f}", f"{peer.seconds:.2f}", f"{ratio:.2f}", target or ""
    bench.row(name, *cells, ok=is_same and ratio <= (target or np.inf))


def _levels(bench):
    """Against the fewest levels, where each still has its own column."""
    if not bench.wants("Levels"):
        return
    bench.table("k-means of 100,000 x 3 and two categories", "Time, s", "Peak memory, MB", "Target")
    fewest = None
    for levels in ((40, 40), (500, 300), (1000, 1000)):
        seconds, peak = _with_levels(bench, levels)
        fewest = fewest or (seconds, peak)
        name = "Levels: {:,} and {:,}".format(*levels)
        is_flat = seconds <= 1.5 * fewest[0] and peak <= 1.5 * fewest[1]
        bench.row(name, f"{seconds:.1f}", f"{peak / 1e6:.0f}", "1.5 of the first row", ok=is_flat)


def _with_levels(bench, levels):
    frame, random = as_frame(blobs(100_000, 3)), np.random.default_rng(0)
    for name, count in zip(("town", "job"), levels, strict=True):
        frame[name] = [f"{name} {code}" for code in random.integers(0, count, len(frame))]
    content, roles = as_csv(frame), {"town": "feature", "job": "feature"}
    seconds = _best(bench, lambda: covey.cluster(content, k=5, roles=roles)).seconds
    tracemalloc.start()
    covey.cluster(content, k=5, roles=roles)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return seconds, peak


def _checks(bench):
    bench.table("Job", "With `--check`, s", "Without, s", "Plain runs", "Target")
    for rows, columns, k in ((100, 20_000, 5), (5000, 20, 150)):
        if bench.wants(name := f"Checking {rows:,} x {columns:,}, k = {k}"):
            path = bench.folder / "checked.csv"
            path.write_bytes(as_csv(as_frame(blobs(rows, columns))))
            checked, plain = (command(bench, "kmeans", path, "--k", k, *more) for more in (["--check"], []))
            cells = f"{checked:.1f}", f"{plain:.1f}", f"{checked / plain:.1f}", "3, or 2 s"
            bench.row(name, *cells, ok=checked <= max(3 * plain, 2))


def command(bench, *arguments):
    """The seconds that `covey` takes, without the start of Python."""
    run = _best(bench, lambda: CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False))
    assert run.answer.exit_code == 0, run.answer.output
    return run.seconds
