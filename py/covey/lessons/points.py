"""What a figure starts from: a seeded set of points on the lessons' board, and its settings."""

import re
from collections.abc import Callable, Collection, Mapping, Sequence

import numpy as np

from covey.arrays import Floats, Ints
from covey.errors import CoveyError
from covey.randomness import Random
from covey.tables.read import read_bytes
from covey.tables.table import Reading, Table
from covey.work import Work

BOARD = (15, 10)
_MARGIN = 0.4


def _uniform(random: Random, count: int) -> Floats:
    extent: Floats = np.array(BOARD) - 2 * _MARGIN
    return _MARGIN + random.uniform(2 * count).reshape(count, 2) * extent


def _jitter(random: Random, places: Floats, spread: float) -> Floats:
    # Clipped, so that no stray blurs the gap that a lesson is about.
    return places + spread * np.clip(random.normal(places.size), -2.3, 2.3).reshape(places.shape)


def _blobs(random: Random, centres: Sequence[tuple[float, float]], count: int, spread: float) -> list[Floats]:
    return [_jitter(random, np.tile(centre, (count, 1)), spread) for centre in centres]


def _line(
    random: Random, start: tuple[float, float], end: tuple[float, float], count: int, spread: float
) -> Floats:
    return _jitter(random, np.linspace(start, end, count), spread)


def _ring(random: Random, radius: float, count: int, spread: float) -> Floats:
    angles = np.arange(count) * 2 * np.pi / count
    return _jitter(
        random, np.array(BOARD) / 2 + radius * np.column_stack([np.cos(angles), np.sin(angles)]), spread
    )


def _moon(random: Random, centre: tuple[float, float], start: float) -> Floats:
    angles = np.pi * np.linspace(start, start + 1, 90)
    return _jitter(random, centre + 4 * np.column_stack([np.cos(angles), np.sin(angles)]), 0.22)


# Each gives its points as the groups that they were drawn in.
_SHAPES: dict[str, Callable[[Random], list[Floats]]] = {
    "uniform": lambda random: [_uniform(random, 50)],
    "three": lambda random: _blobs(random, [(3.2, 3), (7.2, 7.2), (11.8, 3.8)], 20, 1.05),
    "four": lambda random: _blobs(random, [(4.2, 7.6), (5, 2.2), (10, 7.8), (10.8, 2.4)], 25, 0.75),
    "five": lambda random: _blobs(
        random, [(2, 7.8), (2.6, 2.4), (7.4, 5.2), (12.4, 8), (12.8, 2.6)], 20, 0.65
    ),
    "rings": lambda random: [_ring(random, 4.2, 80, 0.16), _ring(random, 1.3, 40, 0.2)],
    "stripes": lambda random: [_line(random, (1, y), (14, y + 1.4), 60, 0.28) for y in (2.7, 5.9)],
    "unequal": lambda random: _blobs(random, [(6, 5)], 160, 1.8) + _blobs(random, [(12, 5)], 16, 0.3),
    "few": lambda random: _blobs(random, [(3.2, 6.6), (7.4, 2.8), (11.8, 6.4)], 4, 1.15),
    "bridge": lambda random: [
        *_blobs(random, [(3, 4), (11.6, 4)], 18, 0.75),
        _line(random, (4.6, 4.2), (10, 4.2), 9, 0.1),
        *_blobs(random, [(13.4, 8.6)], 1, 0.2),
    ],
    "lines": lambda random: [_line(random, (1.4, y), (13.6, y + 1), 18, 0.14) for y in (3.2, 5.8)],
    "moons": lambda random: [
        _moon(random, (5.5, 4.3), 0),
        _moon(random, (9.5, 5.7), 1),
        _uniform(random, 14),
    ],
    "uneven": lambda random: (
        _blobs(random, [(2.6, 4.1), (2.9, 6.1)], 50, 0.32) + _blobs(random, [(10, 5)], 70, 1.7)
    ),
    "noise": lambda random: [_uniform(random, 300)],
    "groups": lambda random: _blobs(random, [(3, 3), (7.3, 7.2), (12, 3.4)], 100, 0.95),
}


def draw_points(shape: str, seed: int) -> tuple[Floats, Ints]:
    """The points, and the group that each was drawn in.

    They are rounded to hundredths, which a link spells exactly and every platform agrees on.
    """
    groups = _SHAPES[shape](Random(seed))
    points = np.clip(np.concatenate(groups), _MARGIN, np.array(BOARD) - _MARGIN)
    return points.round(2), np.repeat(
        np.arange(len(groups), dtype=np.int64), [len(group) for group in groups]
    )


def as_table(points: Floats) -> Work[Table]:
    """The points as the workbench would read them, so that a lesson gets the workbench's answers."""
    text = "x,y\n" + "".join(f"{x:.2f},{y:.2f}\n" for x, y in points)
    return read_bytes(text.encode(), "points.csv", Reading())


class FigureSettings:
    """They arrive as text, because links and HTML attributes spell them."""

    def __init__(self, texts: Mapping[str, str]) -> None:
        self._texts = texts

    def integer(self, name: str, default: int, low: int, high: int) -> int:
        text = self._texts.get(name, str(default)).strip()
        if not re.fullmatch(r"[0-9]{1,10}", text) or not low <= int(text) <= high:
            raise CoveyError(f"{name} must be a whole number from {low} to {high}, not “{text[:40]}”.")
        return int(text)

    def count(self, name: str) -> int:
        """A seed or a counter of tries: 0 unless given."""
        return self.integer(name, 0, 0, 2**31 - 1)

    def choice(self, name: str, choices: Collection[str]) -> str:
        """One of `choices`: the first unless given."""
        text = self._texts.get(name, next(iter(choices)))
        if text not in choices:
            raise CoveyError(f"{name} must be one of {', '.join(choices)}, not “{text[:40]}”.")
        return text

    def points(self, name: str, most: int) -> Floats | None:
        """Points on the board, written as "1,2 3.5,4", or None unless given."""
        if name not in self._texts:
            return None
        pairs = self._texts[name].split()
        if len(pairs) > most:
            raise CoveyError(f"This figure takes at most {most} {name}, not {len(pairs)}. Leave some out.")
        return np.array([_parse_point(name, pair) for pair in pairs]).reshape(-1, 2)


def _parse_point(name: str, pair: str) -> tuple[float, float]:
    try:
        x, y = map(float, pair.split(","))
    except ValueError:
        raise CoveyError(f"“{pair[:40]}” is not a place. Write {name} as x,y pairs: 1,2 3.5,4") from None
    if not (0 <= x <= BOARD[0] and 0 <= y <= BOARD[1]):
        raise CoveyError(
            f"{pair[:40]} is off the board: x runs from 0 to {BOARD[0]}, y from 0 to {BOARD[1]}."
        )
    return x, y
