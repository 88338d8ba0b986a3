"""Short ways to make a table and cluster it."""

import numpy as np

import covey
from covey.prepare.encoded import encoded
from covey.prepare.prepare import prepare
from covey.work import finish

_ = np.nan


def table_of(rows, names=None):
    """Rows r0, r1, ... of columns a, b, ... unless `names` says otherwise."""
    rows = [list(row) if np.ndim(row) else [row] for row in rows]
    names = names or list("abcdefghijkl")[: len(rows[0])]
    return covey.read_table(
        [{"name": f"r{i}"} | dict(zip(names, row, strict=True)) for i, row in enumerate(rows)]
    )


def prepared(rows, **recipe):
    return finish(prepare(table_of(rows), covey.Recipe(**recipe)))


def applied(ready, table):
    return finish(encoded(finish(ready.plan.apply(table))))


def analysed(rows, **recipe):
    return covey.analyse(table_of(rows), covey.Recipe(**recipe))


def distances_of(ready):
    """Between the points, as the tree is given them."""
    return finish(ready.dataset.distances())[np.triu_indices(len(ready.rows), 1)]


def noise(*shape, seed=0):
    return np.random.default_rng(seed).normal(size=shape)


def said(result):
    return " ".join(result.notes)
