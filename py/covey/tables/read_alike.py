"""Reading a later file as an earlier one was read. A few new rows give less evidence than the first had."""

import re
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from covey.errors import CoveyError
from covey.tables.read import read_bytes
from covey.tables.table import FileFacts, Reading, Table
from covey.work import Work


def readings_like(first: Reading, asked: Reading, given: Reading) -> Iterator[Reading]:
    """The ways to try, from the most like the first file's to the least.

    Parameters
    ----------
    first
        How the first file was read, whether by choice or from its own evidence.
    asked
        What the user chose for the first file.
    given
        What the user chose for this one, which always holds.
    """
    # The new table may be longer, so a range loses its last row.
    layout = {
        "header": first.header,
        "range": first.range and re.sub(r"(?<=[A-Za-z])\$?\d+$", "", first.range),
    }
    spelling = {"separator": asked.separator}
    always = Reading(strays=asked.strays, blank_codes=asked.blank_codes, hidden=asked.hidden, pairs="no")
    sheet = {"sheet": first.sheet}
    chosen = {name: value for name, value in vars(given).items() if value is not None}
    ways: list[dict[str, Any]] = [sheet | layout | spelling, layout | spelling, sheet, {}]
    yield from dict.fromkeys(replace(always, **way | chosen) for way in ways)


def read_like(content: bytes, name: str, reading: Reading, first: Reading, found: FileFacts) -> Work[Table]:
    """Where the file does not show its own encoding or decimal mark, it has those of the `first`."""
    table = yield from read_bytes(content, name, reading, found)
    own, borrowed = table.reading, reading
    # Unicode is certain, and any other encoding is a guess.
    if not reading.encoding and not any(
        (each or "utf").startswith("utf") for each in (own.encoding, first.encoding)
    ):
        borrowed = replace(borrowed, encoding=first.encoding)
    # A workbook's stored numbers say nothing of how its owner's programs spell them in a text file.
    is_alike = own.separator == first.separator or (first.decimal == "," and own.separator in (";", "\t"))
    if own.decimal is None and first.decimal and is_alike:
        borrowed = replace(borrowed, decimal=first.decimal)
    if (borrowed.encoding or own.encoding, borrowed.decimal) == (own.encoding, reading.decimal):
        return table
    try:
        return (yield from read_bytes(content, name, borrowed, found))
    except CoveyError:
        return table
