"""PHYLIP distance matrices: a count, then each item's name and its distances, over any number of lines.

A triangle with a name on each line and no count is read too.
"""

import re
from collections.abc import Callable, Iterator, Sequence
from itertools import product

from covey.tables.grid import check_cells, grid_of_values
from covey.tables.infer.numbers import STAGE
from covey.tables.table import Located, Origin, distinct_names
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


def locate_phylip(text: bytes, decimal: str | None) -> Work[Located | None]:
    """The square matrix, or None unless every line of `text` fits one."""
    count = _COUNT.match(text)
    if not count and not _TRIANGLE.match(text[:1000]):
        return None
    lines = [line for line in text[count.end() if count else 0 :].decode().splitlines() if line.strip()]
    size = int(count[1]) if count else len(lines)
    # A column of numbers has one word on each line, and a matrix cannot have fewer lines than rows.
    if not 3 <= size <= len(lines) or not any(_SEPARATOR.search(line.strip()) for line in lines[:3]):
        return None
    for is_strict, shape in product((False, True), _SHAPES) if count else product([False], _SHAPES[1:3]):
        remaining, records = iter(lines), list[tuple[str, list[str]]]()
        while len(records) < size and (
            record := _record(remaining, len(shape(len(records), size)), is_strict)
        ):
            yield Progress(STAGE, 0)
            records.append(record)
        names = [name for name, _ in records]
        # If most are called "Sample", the numbers that follow belong to their names.
        if len(records) == size < 2 * len(set(names)) and next(remaining, None) is None:
            check_cells(size * size)
            rows = (_padded(*record, shape(row, size), size) for row, record in enumerate(records))
            origin = Origin([distinct_names([*names, "Name"])[-1], *names], decimal=decimal or ".")
            return (yield from grid_of_values(rows)).columns(), origin
    return None


def _record(lines: Iterator[str], count: int, is_strict: bool) -> tuple[str, list[str]] | None:
    """The next name and its `count` numbers. A strict name is the first ten characters, whatever they are."""
    line = next(lines, "")
    if is_strict:
        name, values = line[:_NAME_WIDTH], _words(line[_NAME_WIDTH:])
    elif len(parts := re.split(r"[\t,;]", line.strip(), maxsplit=1)) > 1 and len(_words(parts[1])) == count:
        name, values = parts[0], _words(parts[1])
    else:
        words = _words(line)
        start = len(words)
        while start > 1 and _IS_NUMBER(words[start - 1]):
            start -= 1
        name, values = " ".join(words[:start]), words[start:]
    while len(values) < count and (more := _words(next(lines, ""))):
        values += more
    is_whole = name.strip() and len(values) == count and all(map(_IS_NUMBER, values))
    return (name.strip().strip('"'), values) if is_whole else None


def _words(line: str) -> list[str]:
    return [word for word in _SEPARATOR.split(line) if word]


def _padded(name: str, values: Sequence[str], filled: range, size: int) -> list[str]:
    return [name, *[""] * filled.start, *values, *[""] * (size - filled.stop)]
