"""A small table that stands for the user's work, and the clusters that CPython finds in it."""

from functools import cache

import numpy as np

import covey
from browser.workbench import as_csv

_ROWS = np.random.default_rng(5).normal(size=(90, 3)).round(2) + 3 * (np.arange(90) % 3)[:, None]
OWN_TABLE = as_csv(["length", "width", "depth"], _ROWS.tolist())


@cache
def library_clusters(**recipe):
    return list(covey.analyse(covey.read_table(OWN_TABLE.encode()), covey.Recipe(**recipe)).clusters)


def library_sizes(**recipe):
    return np.bincount(library_clusters(**recipe))[1:].tolist()
