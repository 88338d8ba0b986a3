"""Small generated tables, one of each kind. Another seed gives new rows for the same columns."""

import numpy as np
import pandas as pd

ROWS = 48
HALF, THIRD = np.arange(ROWS) % 2, np.arange(ROWS) % 3
AGREEMENT = np.array(["Strongly disagree", "Disagree", "Neutral", "Agree", "Strongly agree"])


def frame(values, prefix, first="name", **others):
    table = pd.DataFrame(values, columns=[f"{prefix}{j + 1}" for j in range(np.shape(values)[1])])
    table.insert(0, first, [f"r{i}" for i in range(len(table))])
    return table.assign(**others)


def blobs(random):
    values = random.normal(0, 1, (ROWS, 4)) + np.array([[0, 0, 5, 9], [5, 0, 0, 9], [0, 5, 0, 12]])[THIRD]
    values[5, 1] = values[9, 2] = np.nan
    values[11] = 9, -6, 9, 4
    return frame(values.round(2), "v", site=np.array(["north", "south", "east"])[THIRD], code=HALF + 1)


def amounts(random):
    spend = np.exp(random.normal(0, 0.6, (ROWS, 3)) + np.array([[2, 2, 7], [7, 2, 2]])[HALF]).round(2)
    spend[3, 1] = 0
    height = random.normal(170, 5, ROWS).round()
    height[7] = 1700
    return frame(spend, "spend ", height=height, member=THIRD // 2)


def mixed(random):
    plan = np.array(["basic", "plus", "pro"], object)[THIRD]
    plan[4] = None
    values = (random.normal(20, 2, (ROWS, 2)) + 9 * THIRD[:, None]).round(1)
    return frame(values, "v", plan=plan, region=random.choice(["EU", "US"], ROWS), paid=HALF == 1)


def words(random):
    answers = np.array(["red", "green", "blue"])[(THIRD[:, None] + (random.random((ROWS, 4)) < 0.15)) % 3]
    return frame(answers, "choice ")


def dummies(random):
    return frame(np.eye(4, dtype=int)[random.integers(0, 4, ROWS)], "region_", a=HALF, b=THIRD // 2)


def counts(random):
    level, depth = np.exp(random.uniform(3, 10, (120, 1))), np.array([1, 4, 0.5, 3, 1, 0.4])
    fold = np.where(np.arange(120)[:, None] % 2 == (np.arange(6) < 3), 6, 1)
    return frame(random.poisson(level * fold * depth), "s", "gene")


def species(random):
    present = random.random((ROWS, 8)) < np.where(HALF[:, None] == (np.arange(8) < 4), 0.85, 0.15)
    return frame(np.where(present, random.integers(1, 30, (ROWS, 8)), np.nan), "species")


def survey(random):
    answers = AGREEMENT[3 * HALF[:, None] + random.integers(0, 2, (ROWS, 5))].astype(object)
    answers[5, 0], answers[7, 2] = "Don't know", "Agre"
    ticks = {"owns": np.where(HALF, "x", ""), "rare": np.where(np.arange(ROWS) < 2, "TRUE", "FALSE")}
    return frame(answers, "q", age=random.integers(20, 70, ROWS), **ticks)


def ratings(random):
    return frame(1 + 3 * HALF[:, None] + random.integers(0, 2, (ROWS, 6)), "item")


def wide_series(random):
    values = 50 + np.arange(-4, 4) * (4 * HALF[:, None] - 2) + random.normal(0, 1, (ROWS, 8))
    values[3, 4] = values[6, 0] = np.nan
    return frame(values.round(1), "sales 200")


def long_panel(random):
    rows = [
        (f"Land {i}", 2000 + t, "AB"[i % 3 > 0], 50 + (t - 2.5) * (8 * (i % 2) - 4), 3.0 * t * (i % 2))
        for i in range(12)
        for t in range(6)
    ]
    table = pd.DataFrame(rows, columns=["country", "year", "bloc", "output", "rate"])
    table[["output", "rate"]] += random.normal(0, 0.5, (len(rows), 2))
    return table.drop(index=[8, 40]).round(2)


def places(random):
    longitude = (random.normal(180 - 25 * HALF, 2) + 180) % 360 - 180
    latitude = random.normal(-20 + 14 * HALF, 1)
    return pd.DataFrame({"lat": latitude, "lon": longitude, "depth": random.uniform(0, 600, ROWS)}).round(3)


def square(random):
    points = random.normal(0, 1, (12, 2)) + 6 * THIRD[:12, None]
    return frame(np.linalg.norm(points[:, None] - points, axis=2).round(2), "r").set_axis(
        ["", *(f"r{i}" for i in range(12))], axis=1
    )


def pair_list(random):
    apart = square(random).iloc[:, 1:].to_numpy()
    pairs = [(f"r{i}", f"r{j}", apart[i, j]) for i in range(12) for j in range(i)]
    return pd.DataFrame(pairs, columns=["from", "to", "km"])


def untidy(random):
    """A title, decimal commas, a code for blank, a total in mid-table and at the foot, and free text."""
    values = (random.normal(20, 2, (20, 3)) + 15 * HALF[:20, None]).round(1)
    rows = [
        [f"Town {i}", *row, f"note {i} " + "on this town and its people " * 2] for i, row in enumerate(values)
    ]
    rows[2][2] = -999
    rows.insert(10, ["North", *values[:10].sum(axis=0).round(1), ""])
    rows.append(["Total", *values.sum(axis=0).round(1), ""])
    table = pd.DataFrame(rows, columns=["Town", "Rent", "Wage", "Jobs", "Comment"])
    return "Towns in 2020\n\n" + table.to_csv(index=False, sep=";", decimal=",")


def csv_of(name, seed=0):
    table = globals()[name](np.random.default_rng(seed))
    return (table if isinstance(table, str) else table.to_csv(index=False)).encode()
