"""What a rule asks of one column: a range of numbers or a set of levels, and whether a blank will do."""

import math
from dataclasses import dataclass, field, replace

import numpy as np

from covey.arrays import Flags, Ints
from covey.assess.describe.phrases import duration_text, split_unit
from covey.tables.table import Column
from covey.wording import shortened

# A column with no more values than this is a scale or a count, whose values can be named.
_FEW_VALUES = 11


@dataclass(frozen=True)
class Condition:
    column: Column = field(repr=False)
    takes_blank: bool
    above: float = -math.inf
    at_most: float = math.inf
    levels: frozenset[int] = frozenset()
    """For a category, indices into `column.levels()`."""
    excludes: bool = False
    """Whether `levels` are those that a row must not have."""

    def holds(self, rows: Ints) -> Flags:
        if (numbers := self.column.numbers) is not None:
            values = numbers[rows]
            within = (values > self.above) & (values <= self.at_most)
            return np.where(np.isnan(values), self.takes_blank, within)
        codes = self.column.levels()[1][rows]
        return np.where(codes < 0, self.takes_blank, np.isin(codes, list(self.levels)) != self.excludes)

    def opposite(self) -> "Condition":
        """Of a condition with just an upper bound, or with levels."""
        if self.column.numbers is None:
            return replace(self, takes_blank=not self.takes_blank, excludes=not self.excludes)
        return Condition(self.column, not self.takes_blank, above=self.at_most)

    def __and__(self, other: "Condition") -> "Condition":
        """Both, on the same column."""
        if self.excludes and other.excludes:
            levels = self.levels | other.levels
        elif self.excludes or other.excludes:
            levels = other.levels - self.levels if self.excludes else self.levels - other.levels
        else:
            levels = self.levels & other.levels
        return Condition(
            self.column,
            self.takes_blank and other.takes_blank,
            max(self.above, other.above),
            min(self.at_most, other.at_most),
            levels,
            self.excludes and other.excludes,
        )

    def text(self, rows: Ints) -> str:
        """Such as "Income is over 50,000". It mentions a blank only if one of these `rows` has one."""
        name, unit = split_unit(shortened(self.column.name))
        blank = ["blank"] if self.takes_blank and self.column.blank[rows].any() else []
        if self.column.numbers is None:
            names, codes = self.column.levels()
            others = set(np.unique(codes[rows]).tolist()) - self.levels - {-1}
            # To say what a row has is plainer than to say what it lacks, unless that is the longer list.
            if not self.excludes or 0 < len(others) <= len(self.levels):
                levels = [shortened(names[code]) for code in sorted(others if self.excludes else self.levels)]
                return f"{shortened(self.column.name)} is {_either(levels + blank)}"
            levels = [shortened(names[code]) for code in sorted(self.levels)]
            if not self.takes_blank and self.column.blank[rows].any():
                levels.append("blank")
            denial = f"neither {_either(levels, 'nor')}" if len(levels) > 1 else f"not {_either(levels)}"
            return f"{shortened(self.column.name)} is {denial}"
        if (values := self._named_values(rows)) is not None:
            return f"{shortened(self.column.name)} is {_either(values + blank)}"
        bounds = [(word, at) for word, at in (("over", self.above), ("at most", self.at_most))]
        spell, unit = (duration_text, "") if self.column.notation.durations else (_spelt, unit)
        extent = " but ".join(f"{word} {spell(at)}{unit}" for word, at in bounds if math.isfinite(at))
        return f"{name} is {extent}{' (or blank)' if blank else ''}"

    def _named_values(self, rows: Ints) -> list[str] | None:
        """The values in range as the file spells them, if they are words, or if it is a yes/no column."""
        assert self.column.numbers is not None
        rows = rows[~self.column.blank[rows]]
        if len(np.unique(self.column.numbers[rows[:200]])) > _FEW_VALUES:  # Saves sorting them all.
            return None
        distinct, firsts = np.unique(self.column.numbers[rows], return_index=True)
        if len(distinct) > _FEW_VALUES:
            return None
        texts = [text.strip() or "blank" for text in self.column.texts(rows[firsts])]
        inside = [shortened(t) for t, holds in zip(texts, self.holds(rows[firsts]), strict=True) if holds]
        are_words = not all(any(map(str.isdigit, text)) for text in texts)
        return inside if are_words or len(inside) <= 1 else None


def _either(items: list[str], word: str = "or") -> str:
    return f" {word} ".join(filter(None, [", ".join(items[:-1]), *items[-1:]]))


def _spelt(number: float) -> str:
    # Four digits need no separator, and are often a year.
    text = f"{number:,.15g}" if abs(number) >= 10_000 else f"{number:.15g}"
    return "−" + text[1:] if text.startswith("-") else text
