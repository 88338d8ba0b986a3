"""A figure's settings, which arrive as text because links and HTML attributes spell them."""

import re
from collections.abc import Collection, Mapping

import numpy as np

from covey.arrays import Floats
from covey.errors import CoveyError
from covey.lessons.points import BOARD


class FigureSettings:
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
