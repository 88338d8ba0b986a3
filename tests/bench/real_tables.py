"""Tables with the faults of real ones: skew, ties, blanks and categories. All are seeded."""

import numpy as np
import pandas as pd


def customers(rows):
    """Four overlapping segments, with skewed amounts, small counts, dates and 3% blanks."""
    random = np.random.default_rng(4)
    segment = random.choice(4, rows, p=[0.5, 0.25, 0.2, 0.05])

    def level(spread):
        return (spread * random.normal(size=4))[segment]

    frame = pd.DataFrame({"customer": [f"C{row:07}" for row in range(rows)]})
    for name in ("income", "spend", "balance", "basket"):
        amounts = random.lognormal(6 + level(1), 0.6).round(2)
        frame[name] = np.where(random.random(rows) < 0.03, np.nan, amounts)
    for name in ("visits", "returns", "children", "complaints"):
        frame[name] = random.poisson(np.exp(level(0.8)))
    frame["age"] = random.normal(45 + level(8), 10).clip(18, 90).astype(int)
    frame["plan"] = np.array(["free", "basic", "gold"])[(segment + (random.random(rows) < 0.3)) % 3]
    frame["town"] = [f"town {code}" for code in random.zipf(1.5, rows) % 200]
    frame["joined"] = np.datetime64("2020-01-01") + random.integers(0, 1500, rows)
    return frame


def survey(rows):
    """Thirty answers from 1 to 5, driven by three attitudes, with 5% blanks."""
    random = np.random.default_rng(5)
    attitudes = random.normal(size=(3, 3))[random.integers(0, 3, rows)] + 0.6 * random.normal(size=(rows, 3))
    answers = (3 + attitudes[:, np.arange(30) % 3] + 0.8 * random.normal(size=(rows, 30))).round().clip(1, 5)
    answers[random.random(answers.shape) < 0.05] = np.nan
    frame = pd.DataFrame(answers, columns=[f"Q{item}" for item in range(1, 31)]).astype("Int64")
    return frame.assign(region=random.choice(["north", "south", "east", "west"], rows))


def cells(rows):
    """Counts of 500 genes in six kinds of cell, mostly zeros, at uneven depths."""
    random = np.random.default_rng(6)
    rates = random.lognormal(-1.5, 1.5, 500) * np.where(random.random((6, 500)) < 0.1, 6, 1)
    depths = random.lognormal(0, 0.4, (rows, 1))
    counts = random.negative_binomial(2, 2 / (2 + rates[random.integers(0, 6, rows)] * depths))
    frame = pd.DataFrame(counts, columns=[f"GENE{gene}" for gene in range(500)])
    frame.insert(0, "cell", [f"cell-{row}" for row in range(rows)])
    return frame


def amounts(rows):
    """Nine skewed amounts of money, in four overlapping segments."""
    random = np.random.default_rng(7)
    levels = random.normal(size=(4, 9))[random.integers(0, 4, rows)]
    return pd.DataFrame(random.lognormal(5 + levels, 0.7).round(2)).add_prefix("amount")


def categories(rows, columns=8, kept=0.7):
    """Columns of five levels. A cell is that of its row's class with the chance `kept`, or else random."""
    random = np.random.default_rng(8)
    typical = random.integers(0, 5, (4, columns))[random.integers(0, 4, rows)]
    codes = np.where(random.random(typical.shape) < kept, typical, random.integers(0, 5, typical.shape))
    return pd.DataFrame(np.array(["red", "green", "blue", "black", "white"])[codes]).add_prefix("choice")


def wide(rows, columns=300):
    """Five groups that differ in a tenth of the columns."""
    random = np.random.default_rng(9)
    shifts = 1.5 * random.normal(size=(5, columns)) * (np.arange(columns) % 10 == 0)
    X = shifts[random.integers(0, 5, rows)] + random.normal(size=(rows, columns))
    return pd.DataFrame(X.round(4)).add_prefix("gene")


USUAL_ROWS = {customers: 5_000, survey: 1_000, cells: 500}
