"""CSV and its relatives: bytes to a grid of cells."""

import codecs
import csv
import re
from collections import Counter, deque
from collections.abc import Iterator
from itertools import chain, islice

import numpy as np

from covey.arrays import Ints
from covey.errors import CoveyError
from covey.tables.cells import Cells, offset_type
from covey.tables.grid import Grid, check_cells
from covey.tables.numbers import STAGE, is_number
from covey.tables.wording import flag
from covey.work import Progress, Work

# What spreadsheets save. Left to choose among all encodings, chardet misreads small tables.
_ENCODINGS = (
    "utf-8 utf-16 utf-16-le utf-16-be utf-32 cp1252 cp1250 cp1251 cp1253 cp1254 cp1255 cp1256 cp1257 cp874 "
    "cp932 gb18030 big5hkscs cp949 mac-roman"
)
_BLOCK_BYTES = 500_000
_LINE_END = re.compile(rb"\r*\n|\r")
_EXCEL_HINT = re.compile(rb'"?sep=([ -~\t])"?[,;\t]*[\r\n]')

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
    start = 0
    try:
        if not content.isascii():
            content.decode()
        # UTF-16 can pass for UTF-8, but for a zero byte beside every letter.
        if content.count(0, 0, 1000) * 8 <= len(content[:1000]):
            return "utf-8"
    except UnicodeDecodeError as error:
        start = max(0, error.start // 4 * 4 - 1000)
    import chardet

    found = chardet.detect(content[start : start + 200_000], include_encodings=_ENCODINGS.split())["encoding"]
    if not found:
        raise CoveyError("This is not a table that Covey can read. Save it as CSV or XLSX.")
    return found


def first_lines(text: bytes, count: int) -> list[str]:
    return [
        line.decode() for line in islice(chain.from_iterable(map(bytes.splitlines, _blocks(text))), count)
    ]


def find_separator(text: bytes) -> str:
    """The separator that gives the most even rows and the most numbers."""
    if hint := _EXCEL_HINT.match(text):
        return hint[1].decode()
    lines = [line for line in text[:300_000].decode(errors="ignore").splitlines()[:400] if line.strip()]
    lines = [line[:20_000] for line in lines if not line.startswith("#")] or lines
    # One column of numbers like 1,5 under a heading is not two columns.
    if lines and not re.search(r"[,;|\t]", lines[0]) and all(map(is_number, lines[1:])):
        spaced = all(" " in line.strip() for line in lines)
        if not spaced:
            return ";" if any("," in line for line in lines) else ","
    scores = {separator: _evenness(lines, separator) for separator in "\t;|, "}
    best = max(scores, key=scores.__getitem__)
    return best if scores[best] > 0.5 else ","


def _evenness(lines: list[str], separator: str) -> float:
    if not any(separator in line for line in lines):
        return 0
    rows = [
        row
        for row in csv.reader(
            map(str.strip, lines) if separator == " " else lines, delimiter=separator, skipinitialspace=True
        )
        if row
    ]
    widths = Counter(len(row) for row in rows if len(row) > 1)
    if not widths:
        return 0
    cells = [text for row in rows[len(rows) // 2 :][:20] for text in row[:30] if text]
    numbers = sum(map(is_number, cells)) / max(len(cells), 1)
    evenness = (max(widths.values()) + widths.total()) / (2 * len(rows))
    if separator == " ":  # Any prose has spaces, so only numbers are evidence for them.
        return (evenness + numbers / 2 - 0.2) * (numbers >= 0.3)
    return evenness + numbers / 2 * (widths.total() * 2 >= len(rows))


def split(text: bytes, separator: str) -> Work[Grid]:
    """NumPy splits the blocks that have no quotes, and the csv module splits the rest."""
    if len(separator) != 1 or not separator.isascii() or separator in '"\r\n':
        raise CoveyError("The separator must be one plain character, such as a comma, a semicolon or a tab.")
    padded = separator == " " or f'{separator} "'.encode() in text[:_BLOCK_BYTES]
    parts, widths, lines = [Cells.of([])], [np.zeros(0, np.int64)], [np.zeros(0, np.int64)]
    line, size, count = 0, 0, 0
    blocks = _blocks(text)
    for block in blocks:
        yield Progress(STAGE, size / len(text))
        if b'"' in block or separator == " ":
            cells, counts, ends = _split_quoted(block, blocks, separator, padded, line)
        else:
            cells, counts = _split_plain(block, separator)
            ends = np.arange(1, len(counts) + 1, dtype=np.int64)
        parts.append(cells)
        widths.append(counts)
        lines.append(line + 1 + np.concatenate([np.zeros(1, np.int64), ends[:-1]]))
        line, size, count = line + int(ends[-1]), size + len(block), count + len(cells)
        check_cells(count)
    return Grid.of(Cells.join(parts), np.concatenate(widths), np.concatenate(lines))


def _blocks(text: bytes) -> Iterator[bytes]:
    start = 0
    while start < len(text):
        end = _LINE_END.search(text, start + _BLOCK_BYTES)
        stop = end.end() if end else len(text)
        yield text[start:stop]
        start = stop


def _split_plain(block: bytes, separator: str) -> tuple[Cells, Ints]:
    if b"\r" in block:
        block = block.replace(b"\r\n", b"\n").replace(b"\r", b"\n")
    block = block if block.endswith(b"\n") else block + b"\n"
    codes = np.frombuffer(block, np.uint8)
    stops = np.flatnonzero((codes == ord(separator)) | (codes == ord("\n"))).astype(offset_type(len(block)))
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
