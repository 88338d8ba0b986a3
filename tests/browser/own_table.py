"""A small table that stands for the user's work, and the clusters that CPython finds in it."""

import tempfile
from pathlib import Path

import numpy as np

import covey
from browser.workbench import as_csv

_ROWS = np.random.default_rng(5).normal(size=(90, 3)).round(2) + 3 * (np.arange(90) % 3)[:, None]
OWN_TABLE = as_csv(["length", "width", "depth"], _ROWS.tolist())


def library_clusters(**recipe):
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "mine.csv")
        path.write_bytes(OWN_TABLE.encode())
        return list(covey.analyse(covey.read_table(path), covey.Recipe(**recipe)).clusters)


def library_sizes(**recipe):
    return np.bincount(library_clusters(**recipe))[1:].tolist()
