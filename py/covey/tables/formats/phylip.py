"""PHYLIP distance matrices: a count, then each item's name and its distances, over any number of lines.

A triangle with a name on each line and no count is read too.
"""

import re
from collections.abc import Callable, Iterator, Sequence

from covey.tables.formats.typed_rows import TypedRows
from covey.tables.grid import check_cells
from covey.tables.infer.numbers import STAGE
from covey.tables.table import distinct_names
from covey.work import Progress, Work

_NUMBER = r"-?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?"
_IS_NUMBER = re.compile(_NUMBER).fullmatch
_COUNT = re.compile(rb"\s*(\d{1,7})[ \t]*[\r\n]")
_SEPARATOR = re.compile(r"[\s,;]+")
# A name alone or with its zero, then a name with one number more.
_TRIANGLE = re.compile(
    rb"\s*[^\W\d][^\t,;\r\n]*?([ \t,;]+0(?:\.0*)?)?[ \t,;]*[\r\n]+"
    rb"[^\W\d][^\t,;\r\n]*?[ \t,;]+%b(?(1)[ \t,;]+0(?:\.0*)?)[ \t,;]*[\r\n]" % _NUMBER.encode()
)
_NAME_WIDTH = 10
# The columns that a row fills: square; lower triangle, with and without the diagonal; upper likewise.
_SHAPES: list[Callable[[int, int], range]] = [
    lambda row, size: range(size),
    lambda row, size: range(row + 1),
    lambda row, size: range(row),
    lambda row, size: range(row, size),
    lambda row, size: range(row + 1, size),
]


def phylip_rows(text: bytes) -> Work[TypedRows | None]:
    """The square matrix, or None unless every line of `text` fits one."""
    count = _COUNT.match(text)
    if not count and not _TRIANGLE.match(text[:1000]):
        return None
    lines = [line for line in text[count.end() if count else 0 :].decode().splitlines() if line.strip()]
    size = int(count[1]) if count else len(lines)
    # A column of numbers has one word on each line, and a matrix cannot have fewer lines than rows.
    if not 3 <= size <= len(lines) or not any(_SEPARATOR.search(line.strip()) for line in lines[:3]):
        return None
    for shape in _SHAPES if count else _SHAPES[1:3]:
        remaining, records = iter(lines), list[tuple[str, list[str]]]()
        while len(records) < size and (record := _record(remaining, len(shape(len(records), size)))):
            yield Progress(STAGE, len(records) / size)
            records.append(record)
        if len(records) == size and next(remaining, None) is None:
            check_cells(size * size)
            names = [name for name, _ in records]
            rows = (_padded(*record, shape(row, size), size) for row, record in enumerate(records))
            return TypedRows([distinct_names([*names, "Name"])[-1], *names], rows, size)
    return None


def _record(lines: Iterator[str], count: int) -> tuple[str, list[str]] | None:
    """The next name and its `count` numbers."""
    line = next(lines, "").strip()
    words = _words(line)
    start = len(words)
    while start > 1 and _IS_NUMBER(words[start - 1]):
        start -= 1
    # "Sample 2" is a name where a tab ends it, or where it fits the ten characters that PHYLIP gives one.
    spare = len(words) - start - count
    if spare == 1 and words[start].isdigit() and " ".join(words[: start + 1]) == _name_field(line):
        start += 1
    values = words[start:]
    while len(values) < count and (more := _words(next(lines, ""))) and all(map(_IS_NUMBER, more)):
        values += more
    return (" ".join(words[:start]).strip('"'), values) if words and len(values) == count else None


def _name_field(line: str) -> str:
    name, *rest = re.split(r"[\t,;]", line, maxsplit=1)
    return " ".join((name if rest else line[:_NAME_WIDTH]).split())


def _words(line: str) -> list[str]:
    return [word for word in _SEPARATOR.split(line) if word]


def _padded(name: str, values: Sequence[str], filled: range, size: int) -> list[str]:
    return [name, *[""] * filled.start, *values, *[""] * (size - filled.stop)]
