"""CSV and its relatives: bytes to a grid of cells."""

import csv
import re
from collections import deque
from collections.abc import Iterator
from itertools import chain

import numpy as np

from covey.arrays import Ints
from covey.errors import CoveyError
from covey.kernels.loader import loops
from covey.tables.cells import Cells, cell_bytes, has_byte, offset_type
from covey.tables.formats.separators import find_separator, fit_of
from covey.tables.grid import Grid, GridBuilder
from covey.tables.infer.numbers import STAGE, is_number, is_word
from covey.work import Progress, Work

_BLOCK_BYTES = 250_000
_OPENING_BYTES = 2_000_000
_LINE_END = re.compile(rb"[\r\n](?:(?<=\r)\n)?")
_FENCE = re.compile(rb"```\w*(?=[\r\n])")
_FORMULA = re.compile(rb"'*\s*[-+=@]+[^-+=@]")
_GUARDED = re.compile(rb"'\s*[-+=@]")

# A picture in a cell is longer than the module's default allows.
csv.field_size_limit(2**31 - 1)


def without_fence(text: bytes) -> bytes:
    """A table copied from Markdown comes between two lines of backticks."""
    opening = _FENCE.match(text)
    return text[opening.end() :].rstrip().removesuffix(b"```") if opening else text


def first_lines(text: bytes, count: int) -> list[str]:
    lines = _LINE_END.split(text[:_OPENING_BYTES].rstrip(b"\r\n"), count)
    return [line.decode(errors="ignore") for line in lines[:count]]


def split(text: bytes, separator: str) -> Work[Grid]:
    """A C loop splits the blocks whose quotes are regular, and the csv module splits the rest."""
    if len(separator) != 1 or not separator.isascii() or separator in '"\r\n':
        raise CoveyError("The separator must be one plain character, such as a comma, a semicolon or a tab.")
    padded = separator == " " or f'{separator} "'.encode() in text[:_BLOCK_BYTES]
    builder, lines, line, size = GridBuilder(source=text), [np.zeros(0, np.int64)], 0, 0
    blocks = _blocks(text)
    for block in blocks:
        yield Progress(STAGE, size / len(text))
        if separator != " " and (plain := _split_plain(block, separator)):
            cells, widths = plain
            ends = np.arange(1, len(widths) + 1, dtype=np.int64)
        else:
            cells, widths, ends = _split_quoted(block, blocks, separator, padded, line)
        expected = len(cells) * len(text) // len(block) * 21 // 20
        builder.extend(_without_guards(cells), widths, expected)
        lines.append(line + 1 + np.concatenate([np.zeros(1, np.int64), ends[:-1]]))
        line, size = line + int(ends[-1]), size + len(block)
    return (yield from builder.grid(np.concatenate(lines)))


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


def _blocks(text: bytes) -> Iterator[bytes]:
    start = 0
    while start < len(text):
        end = _LINE_END.search(text, start + _BLOCK_BYTES)
        stop = end.end() if end else len(text)
        yield text[start:stop]
        start = stop


def _split_plain(block: bytes, separator: str) -> tuple[Cells, Ints] | None:
    """None if a quote stands inside an unquoted cell, or a quoted cell holds a line break."""
    if b"\r" in block:
        block = block.replace(b"\r\n", b"\n").replace(b"\r", b"\n")
    block = block if block.endswith(b"\n") else block + b"\n"
    copy, counts = np.empty(len(block), np.uint8), np.zeros(3, np.int32)
    stops, widths = np.empty((2, len(block)), np.int32)
    text = np.frombuffer(block, np.uint8)
    if offset_type(len(block)) is not np.int32 or not loops.split_cells(
        text, copy, stops, widths, counts, ord(separator)
    ):
        return None
    size, cells, rows = counts.tolist()
    starts = np.concatenate([np.zeros(1, np.int32), stops[: cells - 1] + 1])
    return Cells(copy[:size].tobytes(), starts, stops[:cells]), widths[:rows].astype(np.int64)


def _split_quoted(
    block: bytes, later: Iterator[bytes], separator: str, padded: bool, line: int
) -> tuple[Cells, Ints, Ints]:
    """Also gives the line on which each row ends. A row that runs past the block draws on `later`."""
    pending = deque(block.splitlines(keepends=True))
    record: list[str] = []

    def feed() -> Iterator[str]:
        while True:
            if not pending:
                pending.extend(next(later, b"").splitlines(keepends=True))
            if not pending:  # The module would silently close the open quote here.
                record.append("")
                return
            text = pending.popleft().decode()
            record.append(text.replace("\t", " ").strip() + "\n" if separator == " " else text)
            yield record[-1]

    rows, ends = [], [0]
    reader = csv.reader(feed(), delimiter=separator, skipinitialspace=padded)
    for row in reader:
        if len(record) > 1:
            try:
                list(csv.reader(record, delimiter=separator, skipinitialspace=padded, strict=True))
            except csv.Error as error:
                raise CoveyError(
                    f"Line {line + ends[-1] + 1:,} opens a quote that is never closed, which would swallow "
                    "the rows below it. Close the quote, or remove it."
                ) from error
        elif separator == "\t" and _quotes_are_text(cells := record[0].rstrip("\r\n").split("\t")):
            row = cells
        record.clear()
        rows.append(row)
        ends.append(reader.line_num)
        if not pending:
            break
    widths = np.array([len(row) for row in rows], np.int64)
    return Cells.of(list(chain.from_iterable(rows))), widths, np.array(ends[1:], np.int64)


def _quotes_are_text(cells: list[str]) -> bool:
    """Excel copies a cell such as `"Best" buy` as it is, where a writer that quotes would end with one."""
    opened = [cell.rstrip() for cell in cells if cell.startswith('"')]
    return bool(opened) and all(cell.count('"') % 2 == 0 and not cell.endswith('"') for cell in opened)
