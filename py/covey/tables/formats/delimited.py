"""CSV and its relatives: bytes to a grid of cells."""

import re

import numpy as np

from covey.errors import CoveyError
from covey.kernels.loader import loops
from covey.tables.cells import Cells, cell_bytes, has_byte, offset_type
from covey.tables.formats.separators import find_separator, fit_of
from covey.tables.grid import Grid, check_cells, grid_of_cells
from covey.tables.infer.numbers import STAGE, is_number, is_word
from covey.work import Progress, Work

_BLOCK_CELLS = 50_000
_OPENING_BYTES = 2_000_000
_LINE_END = re.compile(rb"\r\n?|\n")
_FENCE = re.compile(rb"```\w*(?=[\r\n])")
_FORMULA = re.compile(rb"'*\s*[-+=@]+[^-+=@]")
_GUARDED = re.compile(rb"'\s*[-+=@]")


def without_fence(text: bytes) -> bytes:
    """A table copied from Markdown comes between two lines of backticks."""
    opening = _FENCE.match(text)
    return text[opening.end() :].rstrip().removesuffix(b"```") if opening else text


def first_lines(text: bytes, count: int) -> list[str]:
    lines = _LINE_END.split(text[:_OPENING_BYTES].rstrip(b"\r\n"), count)
    return [line.decode(errors="ignore") for line in lines[:count]]


def split(text: bytes, separator: str) -> Work[Grid]:
    """The cells are spans of `text` itself, unless it has quotes to take off."""
    if len(separator) != 1 or not separator.isascii() or separator in '"\r\n':
        raise CoveyError("The separator must be one plain character, such as a comma, a semicolon or a tab.")
    codes = np.frombuffer(text, np.uint8)
    copy = codes.copy() if b'"' in text else np.empty(0, np.uint8)
    (cells, rows), reached = np.empty((2, 2, _BLOCK_CELLS), np.int64), np.zeros(4, np.int64)
    spans, edges, at, line, total = [], [np.array([[0], [1]], np.int64)], 0, 1, 0
    while at <= len(text):
        yield Progress(STAGE, at / (len(text) + 1))
        if unclosed := loops.split_cells(codes, copy, cells, rows, reached, at, line, ord(separator)):
            raise CoveyError(
                f"Line {unclosed:,} opens a quote that is never closed, which would swallow the rows "
                "below it. Close the quote, or remove it."
            )
        at, line, count, ended = reached.tolist()
        spans.append(cells[:, :count].astype(offset_type(len(text))))
        edges.append(rows[:, :ended] + np.array([[total], [0]], np.int64))
        check_cells(total := total + count)
    ends, lines = np.hstack(edges)
    found = _without_guards(Cells(copy.tobytes() or text, *np.hstack(spans)))
    return (yield from grid_of_cells(found, np.diff(ends), lines[:-1]))


def split_again(grid: Grid, notes: list[str]) -> Work[Grid]:
    """A spreadsheet that expects another separator puts each whole line in one cell, and saves it so."""
    sample = grid.cells[:200]
    if not sample.starts.size or sample[:, 1:].lengths.any() or grid.cells[:, 1:].lengths.any():
        return grid
    lines = [line for line in sample[:, 0].texts() if line.strip()]
    separator = find_separator("\n".join(lines).encode())
    if separator == " " or len(lines) < 2 or all(map(is_number, lines[1:])) or separator not in lines[0]:
        return grid
    fit = fit_of("\n".join(lines).splitlines(), separator)
    if fit.evenness < 0.9 or not fit.numbers:
        return grid
    notes.append(f"Each row was all in one cell, so it was split at “{separator}”.")
    text = "\n" * (int(grid.lines[0]) - 1) + "\n".join(grid.cells[:, 0].texts())
    return (yield from split(text.encode(), separator))


def needs_guard(text: bytes) -> bool:
    """Whether a CSV must put an apostrophe before `text`, lest a spreadsheet run it as a formula.

    A text that looks guarded already gets another, so that reading can always take one off.
    """
    return bool(_FORMULA.match(text)) and is_word(text.decode().lstrip("'"))


def _without_guards(cells: Cells) -> Cells:
    if b"'" not in cells.buffer or not _GUARDED.search(cells.buffer):
        return cells
    places, starts = np.flatnonzero(has_byte(cells, 0, b"'")), cells.starts.copy()
    starts[places] += np.array([needs_guard(text[1:]) for text in cell_bytes(cells[places])], np.bool_)
    return Cells(cells.buffer, starts, cells.stops)
