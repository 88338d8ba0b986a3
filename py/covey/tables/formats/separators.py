"""Which character separates the cells of a text."""

import csv
import re
from collections import Counter
from typing import NamedTuple

from covey.tables.infer.numbers import is_number

_EXCEL_HINT = re.compile(rb'"?sep=([ -~\t])"?[,;\t]*[\r\n]')
_COMMENT = re.compile(r"#(?!\w+[,;\t|])")  # But not a row named "#1001".
_NO_DECIMAL_COMMA = re.compile(r"[^\d\s;|-],|,\D")

# A picture in a cell is longer than the module's default allows.
csv.field_size_limit(2**31 - 1)


class Fit(NamedTuple):
    evenness: float = 0
    """1 if every line splits into the same number of cells, and that is more than one."""
    numbers: float = 0
    """The share of the cells that are numbers."""


def find_separator(text: bytes) -> str:
    """The separator that gives the most even rows and the most numbers."""
    if hint := _EXCEL_HINT.match(text):
        return hint[1].decode()
    lines = [line for line in text[:300_000].decode(errors="ignore").splitlines()[:400] if line.strip()]
    lines = [line[:20_000] for line in lines if not _COMMENT.match(line)] or lines
    if not lines:
        return ","
    # One column of numbers like 1,5 under a heading is not two columns.
    is_column = not re.search(r"[,;|\t]", lines[0]) and all(map(is_number, lines[1:]))
    if is_column and not all(" " in line.strip() for line in lines):
        return ";" if any("," in line for line in lines) else ","
    if all(re.fullmatch(r"[^;]*;+", line) for line in lines):
        return ";"

    fits = {separator: fit_of(lines, separator) for separator in "\t;|, "}
    scores = {separator: fit.evenness + fit.numbers / 2 for separator, fit in fits.items()}
    # Any prose has spaces, so it takes numbers or very even rows to count them.
    is_spaced = fits[" "].numbers >= 0.3 or (fits[" "].evenness > 0.95 and " " in lines[0].strip())
    if fits[" "].evenness < 1 and any(fits[other].evenness == 1 for other in "\t;|,"):
        is_spaced = False  # The spaces are inside cells, as in "S1,east,floor 2".
    scores[" "] = (scores[" "] - 0.2) * is_spaced
    # Splitting at decimal commas makes numbers too, so those alone are no evidence for the comma.
    only_decimal = not any(map(_NO_DECIMAL_COMMA.search, lines[len(lines) // 2 :]))
    for rival in (fits[separator] for separator in "\t;|"):
        if rival.evenness > 0.5 and (rival.evenness > fits[","].evenness or (only_decimal and rival.numbers)):
            scores[","] = 0
    if fits[" "].evenness == 1 > fits[","].evenness and fits[" "].numbers:
        scores[","] = 0
    best = max(scores, key=scores.__getitem__)
    if best == "\t" and _is_aligned(lines[len(lines) // 4 :]):
        return " "
    return best if scores[best] > 0.5 else ","


def fit_of(lines: list[str], separator: str) -> Fit:
    if not any(separator in line for line in lines):
        return Fit()
    trimmed = map(str.strip, lines) if separator == " " else lines
    rows = [row for row in csv.reader(trimmed, delimiter=separator, skipinitialspace=True) if row]
    widths = Counter(len(row) for row in rows if len(row) > 1)
    if not widths:
        return Fit()
    cells = [text for row in rows[len(rows) // 2 :][:20] for text in row[:30] if text]
    numbers = sum(map(is_number, cells)) / max(len(cells), 1)
    evenness = (max(widths.values()) + widths.total()) / (2 * len(rows))
    return Fit(evenness, numbers * (widths.total() * 2 >= len(rows)))


def _is_aligned(lines: list[str]) -> bool:
    """Whether tabs are doubled only to line the columns up."""
    tabs = {line.strip().count("\t") for line in lines}
    return len(tabs) > 1 and {len(line.split()) for line in lines} == {min(tabs) + 1}
