"""A choice changes only what it names: every control of Columns and Prepare, on every kind of table."""

from contextlib import suppress

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

from covey import CoveyError, Recipe
from covey.prepare.prepare import prepare
from covey.work import finish
from prepare.test_kinds import HALF, TABLES, random, read

NUMBER_CHOICES = ("scale", "log", "wild", "row_z", "top", "blanks", "depth", "kind", "subject", "time")


def customers():
    """Mostly categories, with a few amounts."""
    plans = {
        f"plan_{letter}": np.where(random(seed).random(120) < 0.8, HALF, 2).choose(["Dial", "Fibre", "Cable"])
        for seed, letter in enumerate("abcdefgh")
    }
    return pd.DataFrame(
        {**plans, "tenure": random().integers(1, 72, 120), "bill": random(1).normal(60, 9, 120)}
    )


@pytest.fixture(
    scope="module", params=[customers, *(make for make, *_ in TABLES)], ids=lambda make: make.__name__
)
def table(request):
    return read(request.param())


def prepared(table, **choices):
    return finish(prepare(table, Recipe(k=2, **choices)))


def columns_of(ready):
    return {line.name for line in ready.receipt.features}


def settings(ready, but=()):
    """What is done to the table, with the logs by column."""
    chosen = {name: getattr(ready.recipe, name) for name in NUMBER_CHOICES if name not in (*but, "log")}
    logs = {} if "log" in but else {line.name: line.logged for line in ready.receipt.features}
    return chosen, logs


def assert_alike(before, after, but=()):
    (chosen, logs), (other, other_logs) = settings(before, but), settings(after, but)
    assert chosen == other
    assert all(logs[name] == other_logs[name] for name in logs.keys() & other_logs.keys())


def test_a_tick_adds_or_removes_just_its_column(table):
    before, tried = prepared(table), 0
    for column in before.table.columns:
        if column.role not in ("feature", "describe"):
            continue
        roles = {column.name: "describe" if column.role == "feature" else "feature"}
        with suppress(CoveyError):  # It may be the last column, or one that was made into others.
            after = prepared(table, roles=roles)
            if column.name in columns_of(before) | columns_of(after):
                assert columns_of(before) ^ columns_of(after) == {column.name}
                assert_alike(before, after)
                tried += 1
    assert tried


def test_a_weight_multiplies_just_its_column(table):
    before = prepared(table)
    for name in columns_of(before):
        weight = (before.recipe.weights or {}).get(name, 1)
        after = prepared(table, weights={name: weight / 2})
        assert_alike(before, after)
        halved = [0.5 if feature.column == name else 1 for feature in before.features]
        assert_allclose(after.matrix, before.matrix * halved)


def test_a_log_or_a_label_leaves_the_other_columns(table):
    before = prepared(table)
    logged = {line.name for line in before.receipt.features if line.logged}
    for column in before.table.columns:
        if column.name in columns_of(before) and column.numbers is not None:
            with suppress(CoveyError):  # A negative number has no log.
                after = prepared(table, log=sorted(logged ^ {column.name}) or False)
                assert {line.name for line in after.receipt.features if line.logged} == logged ^ {column.name}
                assert columns_of(after) == columns_of(before)
                assert_alike(before, after, but=["log"])
        elif column.role == "describe" and column.name not in {
            c.name for c in before.source.columns if c.role == "feature"
        }:
            after = prepared(table, label=column.name)
            assert np.array_equal(after.matrix, before.matrix)


@pytest.mark.parametrize(
    "choice",
    [
        *({"scale": scale} for scale in ("z", "range", "robust", "rank")),
        *({"blanks": blanks} for blanks in ("fill", "zero", "drop")),
        *({"wild": wild} for wild in ("limit", "keep")),
        {"log": False},
        {"row_z": False},
        {"depth": "none"},
        {"top": 15},
        {"leave_out": "1-3"},
        {"only": "2-18"},
    ],
    ids=str,
)
def test_a_way_of_preparing_leaves_the_columns_and_the_other_ways(table, choice):
    before = prepared(table)
    if "top" in choice and sum(feature.numeric for feature in before.features) < 2:
        with pytest.raises(CoveyError, match="needs two columns of numbers"):
            prepared(table, **choice)
        return
    after = prepared(table, **choice)
    assert columns_of(after) == columns_of(before)
    assert_alike(before, after, but=choice)


def test_taking_the_columns_as_they_are_undoes_only_what_put_them_on_one_scale(table):
    before, after = prepared(table), prepared(table, scale="none")
    assert columns_of(after) == columns_of(before)
    assert_alike(before, after, but=() if before.recipe.scale == "none" else ("scale", "log", "wild"))


def test_choosing_what_was_proposed_changes_nothing(table):
    before = prepared(table)
    for name in (*NUMBER_CHOICES, "roles", "weights"):
        after = prepared(table, **{name: getattr(before.recipe, name)})
        assert np.array_equal(after.matrix, before.matrix), name
