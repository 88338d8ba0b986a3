"""ARFF, Weka's format: attributes declared with their types, then dense or sparse rows."""

import re
from collections.abc import Iterator

from covey.errors import CoveyError
from covey.tables.grid import grid_of_values
from covey.tables.table import Located, Origin
from covey.wording import listed, quoted
from covey.work import Work

IS_ARFF = re.compile(rb"(?:\s*+%[^\r\n]*+)*+\s*+@relation\s", re.IGNORECASE).match
_QUOTED = r"""'(?:[^'\\]|\\.)*+'|"(?:[^"\\]|\\.)*+\""""
_ATTRIBUTE = re.compile(rf"@attribute\s+({_QUOTED}|[^\s{{]+)\s*(.+)", re.IGNORECASE)
# Weka takes spaces and tabs for separators too, and a percent sign starts a comment.
_WORD = re.compile(rf"{_QUOTED}|[{{}}]|%.*|[^\s,{{}}%]+")
_IS_PLAIN = re.compile(r"[^\s'\"{%]+").fullmatch
_ESCAPES = {"n": "\n", "t": "\t", "r": "\r"}


def locate_arff(text: bytes, decimal: str | None) -> Work[Located]:
    lines = [(number, line.strip()) for number, line in enumerate(re.split(r"\r\n?|\n", text.decode()), 1)]
    lines = [(number, line) for number, line in lines if line and not line.startswith("%")]
    start = next(
        (place for place, (_, line) in enumerate(lines) if line.lower().startswith("@data")), len(lines)
    )
    if not lines[start + 1 :]:
        raise CoveyError(
            "This ARFF file has no @data line with rows below it. If it is cut short, get it again."
        )
    attributes = [match.groups() for _, line in lines[:start] if (match := _ATTRIBUTE.match(line))]
    names = [_unquoted(name) for name, _ in attributes]
    for name, (_, kind) in zip(names, attributes, strict=True):
        if kind.lower().startswith("relational"):
            raise CoveyError(
                f"The attribute {quoted(name)} holds a table in each cell. Save a flat table instead."
            )
    nominal = {
        place: [_unquoted(word) for word in _words(kind)[1:-1]]
        for place, (_, kind) in enumerate(attributes)
        if kind.startswith("{")
    }
    grid = yield from grid_of_values(_rows(lines[start + 1 :], names, nominal))
    return grid.columns(), Origin(names, decimal=decimal or ".", categories=dict.fromkeys(nominal, ()))


def _rows(
    lines: list[tuple[int, str]], names: list[str], nominal: dict[int, list[str]]
) -> Iterator[list[str]]:
    # What a sparse row leaves out is 0, or a nominal attribute's first value.
    absent = [[*nominal.get(place, "0"), ""][0] for place in range(len(names))]
    allowed = {place: {"", *levels} for place, levels in nominal.items()}
    for number, line in lines:
        words = line.split(",") if _IS_PLAIN(line) else _words(line)
        if len(words) > 3 and words[-3] == "{" and words[-1] == "}":  # The row's weight.
            del words[-3:]
        if words[:1] == ["{"]:
            words = _dense(words[1:-1], absent) if words[-1] == "}" else []
        if words[len(absent) :] == [""]:
            words.pop()
        if len(words) != len(absent):
            raise CoveyError(
                f"Line {number:,} does not fit the {len(absent):,} attributes that this ARFF file declares. "
                "Give it one value for each, with quotes around any that holds a space or a comma."
            )
        row = ["" if word == "?" else _unquoted(word) for word in words]
        for place in (place for place in allowed if row[place] not in allowed[place]):
            raise CoveyError(
                f"Line {number:,} gives {quoted(names[place])} the value {quoted(row[place])}, but this ARFF "
                f"file declares only {listed(list(map(quoted, nominal[place])))}. Correct it, or declare it."
            )
        yield row


def _dense(words: list[str], absent: list[str]) -> list[str]:
    """The values that a sparse row's indices and values stand for, or none if they do not fit."""
    indices, row = words[::2], list(absent)
    if len(words) % 2 or not all(re.fullmatch(r"[0-9]{1,9}", i) and int(i) < len(row) for i in indices):
        return []
    for index, value in zip(indices, words[1::2], strict=True):
        row[int(index)] = value
    return row


def _words(line: str) -> list[str]:
    return [word for word in _WORD.findall(line) if not word.startswith("%")]


def _unquoted(word: str) -> str:
    if len(word) < 2 or word[0] not in "'\"" or word[-1] != word[0]:
        return word
    return re.sub(r"\\(.)", lambda escape: _ESCAPES.get(escape[1], escape[1]), word[1:-1])
