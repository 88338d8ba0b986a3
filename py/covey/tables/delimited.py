"""CSV and its relatives: bytes to a grid of cells."""

import codecs
import csv
import re
from collections import deque
from collections.abc import Iterator
from itertools import chain

import numpy as np

from covey.arrays import Ints
from covey.errors import CoveyError
from covey.tables.cells import Cells, offset_type
from covey.tables.grid import Grid, GridBuilder
from covey.tables.numbers import STAGE, is_number
from covey.tables.separators import find_separator, fit_of
from covey.wording import flag
from covey.work import Progress, Work

# What spreadsheets save. Left to choose among all encodings, chardet misreads small tables.
_ENCODINGS = (
    "utf-8 utf-16 utf-16-le utf-16-be utf-32 cp1252 cp1250 cp1251 cp1253 cp1254 cp1255 cp1256 cp1257 cp874 "
    "cp932 gb18030 big5hkscs cp949 mac-roman"
)
_UTF_16_MARKS = (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)
# Standing alone, this byte would be taken for the Polish letter Ł.
_POUND_SIGN = re.compile(rb"(?<![A-Za-z\x80-\xff])\xa3(?![A-Za-z\x80-\xff])")
_BLOCK_BYTES = 250_000
_OPENING_BYTES = 2_000_000
_LINE_END = re.compile(rb"[\r\n](?:(?<=\r)\n)?")
_FENCE = re.compile(rb"```\w*(?=[\r\n])")

# A picture in a cell is longer than the module's default allows.
csv.field_size_limit(2**31 - 1)


def as_utf8(content: bytes, encoding: str | None) -> tuple[bytes, str]:
    """`content` in UTF-8 with no byte-order mark, and the encoding that it had."""
    encoding = encoding or _encoding_of(content)
    try:
        encoding = codecs.lookup(encoding).name
        if encoding != "utf-8" or not content.isascii():
            content = content.decode(encoding).encode()
    except UnicodeError as error:
        line = content.count(b"\n", 0, getattr(error, "start", 0)) + 1
        raise CoveyError(
            f"Line {line:,} is not text in the encoding {encoding}. "
            f"Choose another encoding{flag('--encoding')}, or save the file again as UTF-8."
        ) from error
    except (LookupError, ValueError) as error:
        raise CoveyError(f"There is no encoding called “{encoding}”. Try utf-8, utf-16 or cp1252.") from error
    return content.removeprefix(codecs.BOM_UTF8), encoding


def _encoding_of(content: bytes) -> str:
    # UTF-16 can pass for UTF-8, but for a zero byte beside every letter.
    if content.count(0, 0, 1000) * 8 > len(content[:1000]) or content.startswith(_UTF_16_MARKS):
        evidence = content[:200_000]
    else:
        try:
            if not content.isascii():
                content.decode()
            return "utf-8"
        except UnicodeDecodeError as error:
            # Rows of plain digits would drown out the few letters that tell one encoding from another.
            nearby = _POUND_SIGN.sub(b"", content[max(0, error.start - 1000) : error.start + 500_000])
            evidence = b"\n".join(line for line in nearby.splitlines() if not line.isascii())[:50_000]
    import chardet

    found = chardet.detect(evidence, include_encodings=_ENCODINGS.split(), empty_input_encoding="cp1252")[
        "encoding"
    ]
    if not found:
        raise CoveyError("This is not a table that Covey can read. Save it as CSV or XLSX.")
    return found


def without_fence(text: bytes) -> bytes:
    """A table copied from Markdown comes between two lines of backticks."""
    opening = _FENCE.match(text)
    return text[opening.end() :].rstrip().removesuffix(b"```") if opening else text


def first_lines(text: bytes, count: int) -> list[str]:
    lines = _LINE_END.split(text[:_OPENING_BYTES].rstrip(b"\r\n"), count)
    return [line.decode(errors="ignore") for line in lines[:count]]


def split(text: bytes, separator: str) -> Work[Grid]:
    """NumPy splits the blocks whose quotes are regular, and the csv module splits the rest."""
    if len(separator) != 1 or not separator.isascii() or separator in '"\r\n':
        raise CoveyError("The separator must be one plain character, such as a comma, a semicolon or a tab.")
    padded = separator == " " or f'{separator} "'.encode() in text[:_BLOCK_BYTES]
    builder, lines, line, size = GridBuilder(), [np.zeros(0, np.int64)], 0, 0
    blocks = _blocks(text)
    for block in blocks:
        yield Progress(STAGE, size / len(text))
        if separator != " " and (plain := _split_plain(block, separator)):
            cells, widths = plain
            ends = np.arange(1, len(widths) + 1, dtype=np.int64)
        else:
            cells, widths, ends = _split_quoted(block, blocks, separator, padded, line)
        builder.extend(cells, widths)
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
    codes = np.frombuffer(block, np.uint8)
    is_end = (codes == ord(separator)) | (codes == ord("\n"))
    if b'"' in block:
        is_quote = codes == ord('"')
        quotes, inside = np.flatnonzero(is_quote), np.logical_xor.accumulate(is_quote)
        opening, closing, is_edge = quotes[::2], quotes[1::2], is_end | is_quote
        if (inside & (codes == ord("\n"))).any() or not (is_edge[opening - 1] & is_edge[closing + 1]).all():
            return None
        kept = ~is_quote
        kept[opening[is_quote[opening - 1]]] = True  # Two quotes in a row stand for one.
        codes, is_end = codes[kept], (is_end & ~inside)[kept]
        block = codes.tobytes()
    stops = np.flatnonzero(is_end).astype(offset_type(len(block)))
    starts = np.concatenate([np.zeros(1, stops.dtype), stops[:-1] + 1])
    widths = np.diff(np.flatnonzero(codes[stops] == ord("\n")), prepend=-1)
    return Cells(block, starts, stops), widths.astype(np.int64)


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
        record.clear()
        rows.append(row)
        ends.append(reader.line_num)
        if not pending:
            break
    widths = np.array([len(row) for row in rows], np.int64)
    return Cells.of(list(chain.from_iterable(rows))), widths, np.array(ends[1:], np.int64)
