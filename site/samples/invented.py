"""The invented samples: gene counts, a survey, plane shapes and orders, each from a fixed seed."""

import numpy as np
import pandas as pd

STAGES = ("Control", "Early", "Late")
# Each response as log2 fold changes at the three stages.
RESPONSES = {
    "early": (0, 2.5, 0.3),
    "late": (0, 0.3, 2.5),
    "lasting": (0, 2.2, 2.2),
    "falling": (0, -2, -2.3),
}
AGREEMENT = ["Strongly disagree", "Disagree", "Neither agree nor disagree", "Agree", "Strongly agree"]
FREQUENCY = ["Never", "Rarely", "Sometimes", "Often", "Always"]
SHOPPERS = ("cook", "saver", "hurried")
# Each question's scale, and the typical step on it, from 0 to 4, of each sort of shopper.
QUESTIONS = {
    "I enjoy cooking": (AGREEMENT, (3.6, 2.2, 0.6)),
    "Price comes first": (AGREEMENT, (0.9, 3.7, 1.4)),
    "I am short of time": (AGREEMENT, (1.2, 1.3, 3.6)),
    "Origin matters": (AGREEMENT, (3.5, 0.8, 1.2)),
    "I try new foods": (AGREEMENT, (3.4, 0.8, 2.4)),
    "Uses a list": (FREQUENCY, (2.6, 3.6, 0.6)),
    "Buys ready meals": (FREQUENCY, (0.4, 1.1, 3.4)),
    "Uses coupons": (FREQUENCY, (0.8, 3.4, 0.7)),
}
TICKS = {"Market": (0.9, 0.08, 0.05), "Discounter": (0.08, 0.93, 0.08), "Delivery": (0.07, 0.05, 0.9)}
# Each sort of customer's number of orders, their size, and the days of the year between which they fall.
HABITS = {
    "regular": (20, 35, 0, 365),
    "big spender": (7, 160, 60, 365),
    "lapsed": (8, 40, 0, 150),
    "once": (1, 28, 150, 365),
}


def genes() -> pd.DataFrame:
    """Negative binomial counts for 240 genes, in four samples of unequal depth at each of three stages."""
    random, count = np.random.default_rng(13), 240
    responses = random.permutation(np.repeat(list(RESPONSES), [60, 50, 40, 90]))
    changes = np.array([RESPONSES[name] for name in responses]) * random.uniform(0.7, 1.3, (count, 1))
    levels, depths = random.lognormal(5.5, 1.6, (count, 1)), random.uniform(0.5, 2, 12)
    means = levels * 2.0 ** changes.repeat(4, axis=1) * depths
    samples = [f"{stage} {replicate}" for stage in STAGES for replicate in range(1, 5)]
    table = pd.DataFrame(random.poisson(means * random.gamma(25, 1 / 25, means.shape)), columns=samples)
    table.insert(0, "Gene", [f"G{number:03}" for number in range(1, count + 1)])
    return table.assign(Response=responses)


def survey() -> pd.DataFrame:
    """Worded answers and ticks from three sorts of shopper, with a few questions skipped."""
    random, count = np.random.default_rng(13), 180
    sorts = random.choice(3, count, p=[0.3, 0.4, 0.3])
    ages = np.rint(random.normal(np.array([48, 52, 34])[sorts], 11)).clip(18, 85).astype(int)
    table = pd.DataFrame({"Respondent": [f"R{number:03}" for number in range(1, count + 1)], "Age": ages})
    for question, (scale, typical) in QUESTIONS.items():
        steps = np.rint(random.normal(np.array(typical)[sorts], 0.7)).clip(0, 4).astype(int)
        table[question] = np.where(random.random(count) < 0.01, "", np.array(scale)[steps])
    for place, chances in TICKS.items():
        table[place] = np.where(random.random(count) < np.array(chances)[sorts], "x", "")
    return table.assign(Segment=np.array(SHOPPERS)[sorts])


def shapes() -> pd.DataFrame:
    """A spot within a ring, two interlocked moons and a stripe: groups that no straight borders part."""
    random = np.random.default_rng(13)

    def arc(count: int, centre: tuple[float, float], radius: float, start: float, stop: float) -> np.ndarray:
        angles = np.pi * np.linspace(start, stop, count, endpoint=False)
        return np.asarray(centre + radius * np.column_stack([np.cos(angles), np.sin(angles)]))

    curves = {
        "ring": arc(220, (3.5, 6), 3, 0, 2),
        "spot": random.normal((3.5, 6), 0.4, (70, 2)),
        "upper moon": arc(130, (10.8, 5.6), 2.6, 0, 1),
        "lower moon": arc(120, (13.4, 6.6), 2.6, 1, 2),
        "stripe": np.linspace((2, 0.6), (14.5, 1.6), 160),
    }
    points = np.concatenate(list(curves.values()))
    table = pd.DataFrame((points + random.normal(0, 0.17, points.shape)).round(2), columns=["x", "y"])
    table["Shape"] = np.repeat(list(curves), [len(curve) for curve in curves.values()])
    return table.iloc[random.permutation(len(table))]


def orders() -> pd.DataFrame:
    """A year of a shop's orders from four sorts of customer, with some refunds and some guests."""
    random, lines = np.random.default_rng(13), []
    for number, habit in enumerate(random.choice(list(HABITS), 300, p=[0.22, 0.18, 0.25, 0.35]), 1001):
        count, size, first, last = HABITS[habit]
        days = random.integers(first, last, max(1, round(count * random.uniform(0.75, 1.25))))
        lines += [(day, f"C{number}", size * random.lognormal(0, 0.25), habit) for day in days]
    lines += [(day + 3, who, -amount, habit) for day, who, amount, habit in lines[::90] if day < 360]
    lines += [(day, "", 30 * random.lognormal(0, 0.25), "") for day in random.integers(0, 365, 25)]
    table = pd.DataFrame(sorted(lines), columns=["Date", "Customer", "Amount", "Habit"]).round(2)
    table.insert(0, "Order", [f"A{number}" for number in range(10_001, 10_001 + len(table))])
    return table.assign(Date=pd.Timestamp("2025-01-01") + pd.to_timedelta(table.Date, "D"))
