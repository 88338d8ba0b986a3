"""Tables whose answer is known."""

from pathlib import Path

import numpy as np
from scipy.spatial.distance import pdist, squareform

import covey
from covey.tables.cells import Cells
from covey.tables.read import read_bytes
from covey.tables.table import Column, Reading, Table
from covey.work import finish

SAMPLES = Path(__file__).parents[2] / "site" / "samples"


def analysed(data, **recipe):
    """`data` is a sample's name, the text of a CSV file, or an array."""
    if not isinstance(data, str):
        table = table_of(np.asarray(data, float).reshape(len(data), -1))
    elif "\n" in data:
        table = finish(read_bytes(data.encode(), "made.csv", Reading()))
    else:
        table = covey.read_table(SAMPLES / f"{data}.csv")
    return covey.analyse(table, covey.Recipe(**recipe))


def as_csv(header, rows):
    return "\n".join(",".join(map(str, row)) for row in [header, *rows])


def distances_csv(X):
    names = [f"r{row}" for row in range(len(X))]
    return as_csv(["", *names], ([name, *row] for name, row in zip(names, squareform(pdist(X)), strict=True)))


def table_of(X):
    """Skips the text of the cells, which takes longer to write and read than the verdict does."""
    cells = Cells.of([""] * len(X))
    return Table(
        "made", [Column(f"x{j}", cells, "number", "feature", X[:, j].copy()) for j in range(X.shape[1])]
    )


def elongated(random, n, d):
    turn = np.linalg.qr(random.normal(size=(d, d)))[0]
    return random.normal(size=(n, d)) * [random.uniform(3, 10), *[1] * (d - 1)] @ turn


def correlated(random, n, d):
    shared = random.uniform(0.2, 0.7)
    return shared**0.5 * random.normal(size=(n, 1)) + (1 - shared) ** 0.5 * random.normal(size=(n, d))


def ratings(random, n, d):
    return np.clip(np.round(random.uniform(2.7, 3.8, d) + 1.1 * correlated(random, n, d)), 1, 5)


def with_blanks(random, n, d):
    X = NOISE[random.choice(["uniform", "Gaussian", "log-normal"])](random, n, d)
    return np.where(random.random((n, d)) < 0.08, np.nan, X)


NOISE = {
    "uniform": lambda random, n, d: random.random((n, d)),
    "Gaussian": lambda random, n, d: random.normal(size=(n, d)),
    "elongated": elongated,
    "log-normal": lambda random, n, d: random.lognormal(size=(n, d)),
    "heavy-tailed": lambda random, n, d: random.standard_t(3, (n, d)),
    "ratings": ratings,
    "blanks": with_blanks,
}


def two_gaussians(random, d, n=500):
    """Four standard deviations apart, along the diagonal."""
    return random.normal(size=(n, d)) + (np.arange(n) % 2 * 4 / d**0.5)[:, None]


def rings(random, n):
    angles, radii = random.uniform(0, 2 * np.pi, n), np.where(np.arange(n) % 2, 1, random.uniform(0.3, 0.55))
    return np.column_stack([np.cos(angles), np.sin(angles)]) * radii[:, None] + random.normal(0, 0.04, (n, 2))


def one_column(random, n=500):
    """Ten columns of like noise, one of which also parts two groups by 4 to 8 standard deviations."""
    X = random.normal(size=(n, 10))
    X[::2, random.integers(10)] += random.uniform(4, 8)
    return X


def blobs(random, n, d, k, apart):
    """Round groups of equal chance, whose closest two centres are `apart` standard deviations apart."""
    centres = random.normal(size=(k, d))
    centres *= apart / covey.distances(centres).min()
    return centres[np.arange(n) % k] + random.normal(size=(n, d))


def minority(random, n, d, share, apart):
    return random.normal(size=(n, d)) + (np.arange(n) < share * n)[:, None] * apart / d**0.5


def arc(random, n, turn):
    """Rows spread evenly along this share of a circle."""
    angles = random.uniform(0, 2 * np.pi * turn, n)
    return np.column_stack([np.cos(angles), np.sin(angles)]) + random.normal(0, 0.1, (n, 2))


def broken_arc(random, n):
    """A horseshoe with an eighth missing from its middle."""
    angles = random.uniform(0.075, 0.6, n) * random.choice([-np.pi, np.pi], n)
    return np.column_stack([np.cos(angles), np.sin(angles)]) + random.normal(0, 0.1, (n, 2))


def side_by_side(random, n):
    """Two long groups, which k-means and Ward cut crosswise."""
    X = random.normal(size=(n, 2)) * [8, 1]
    X[::2, 1] += 6
    return X @ [[1, 1], [-1, 1]]


def heaped(random, n, d):
    """Ages, four in ten of them given to the nearest ten."""
    X = np.round(random.normal(45, 12, (n, d)))
    return np.where(random.random((n, d)) < 0.4, np.round(X, -1), X)


def gradient(random, n, d):
    """Each column rises and falls at its own place along one hidden gradient."""
    peaks = np.linspace(0, 1, max(d, 5))
    return np.exp(-(((random.random((n, 1)) - peaks) / 0.25) ** 2)) + random.normal(0, 0.1, (n, len(peaks)))


def raters(random, n):
    """Three kinds of people answer ten questions from 1 to 5. Any two kinds differ on six or seven."""
    means = np.where(np.arange(10) % 3 == np.arange(3)[:, None], 4, 2)
    return np.clip(np.round(means[np.arange(n) % 3] + random.normal(0, 0.8, (n, 10))), 1, 5)


def price_points(random, n, d):
    """Noise, but for one column of five prices, a few of them discounted."""
    prices = random.choice(np.cumsum(random.uniform(1, 2, 5)), n)
    prices -= np.round(random.normal(0, 0.1, n), 2) * (random.random(n) < 0.3)
    return np.column_stack([prices, random.normal(size=(n, d - 1))])


def latent_classes(random, n, d, k, sure):
    """A CSV of categories, each of which shows the row's class with probability `sure`, or else any level."""
    shown = np.where(random.random((n, d)) < sure, np.arange(n)[:, None] % k, random.integers(0, 4, (n, d)))
    return as_csv([f"choice_{j}" for j in range(d)], np.array(["oak", "fir", "elm", "ash"])[shown])
