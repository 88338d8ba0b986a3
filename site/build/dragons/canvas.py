"""A small SVG writer. Points are complex numbers, with y downward, and angles are degrees clockwise."""

import cmath
import math
import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import pairwise

INK = "#33263f"
WHITE = "#ffffff"
LINE = 5


def heading(degrees: float) -> complex:
    return cmath.rect(1, math.radians(degrees))


def angle_of(direction: complex) -> float:
    return math.degrees(cmath.phase(direction))


def blend(start: str, end: str, share: float) -> str:
    channels = zip(bytes.fromhex(start[1:]), bytes.fromhex(end[1:]), strict=True)
    return "#" + bytes(round(a + (b - a) * share) for a, b in channels).hex()


def xy(*points: complex) -> str:
    return " ".join(f"{round(point.real)} {round(point.imag)}" for point in points)


def curve(points: Sequence[complex]) -> str:
    """A smooth path from the first point, where the pen must be, to the last, steered by the rest."""
    ends = [(a + b) / 2 for a, b in pairwise(points[1:-1])] + [points[-1]]
    return "Q" + xy(*(point for pair in zip(points[1:-1], ends, strict=True) for point in pair))


class Canvas:
    """Shapes are outlined in ink unless `line` says otherwise. It keeps track of where they reach."""

    def __init__(self) -> None:
        self.markup = ""
        self.reach: list[complex] = []
        self._origin, self._turn = 0j, 1 + 0j

    @contextmanager
    def frame(self, at: complex, angle: float = 0, scale: float = 1) -> Iterator[None]:
        """Draws in a part's own coordinates. Its paths are then the same text in every portrait."""
        before = self._origin, self._turn
        self._origin, self._turn = self._origin + self._turn * at, self._turn * heading(angle) * scale
        moves = f"translate({xy(at)})" + f"rotate({round(angle)})" * bool(angle)
        if scale != 1:
            moves += f"scale({scale:.2f})' stroke-width='{LINE / abs(self._turn):.1f}"
        self.markup += f"<g transform='{moves}'>"
        yield
        self.markup += "</g>"
        self._origin, self._turn = before

    def path(self, path: str, fill: str | None, line: str | None = INK, width: float | None = None) -> None:
        """`path` uses only absolute M, L, Q, C and Z."""
        pen = 0j
        for command, numbers in re.findall(r"([MLQC])([^A-Z]+)", path):
            values = [float(number) for number in numbers.split()]
            points = [complex(x, y) for x, y in zip(values[::2], values[1::2], strict=True)]
            stride = {"Q": 2, "C": 3}.get(command, 1)
            for start in range(0, len(points), stride):
                steering = [pen, *points[start : start + stride]]
                pen = steering[-1]
                self._note(pen)
                if stride > 1:
                    self._note(sum(math.comb(stride, i) * p for i, p in enumerate(steering)) / 2**stride)
        self._add(f"path d='{path.replace(' -', '-')}'", fill, line, width)

    def stroke(self, path: str, colour: str = INK, width: float | None = None) -> None:
        self.path(path, None, colour, width)

    def disc(self, centre: complex, radius: float, fill: str, line: str | None = None) -> None:
        self._note(*(centre + radius * heading(angle) for angle in range(0, 360, 45)))
        x, y = xy(centre).split()
        self._add(f"circle cx='{x}' cy='{y}' r='{round(radius)}'", fill, line, None)

    def _note(self, *points: complex) -> None:
        self.reach += [self._origin + self._turn * point for point in points]

    def _add(self, shape: str, fill: str | None, line: str | None, width: float | None) -> None:
        shape += f" fill='{fill}'" if fill else ""
        shape += f" stroke='{line or 'none'}'" if line != INK else ""
        shape += f" stroke-width='{round(width)}'" if width else ""
        self.markup += f"<{shape}/>"
