"""The ways in which people write "no value"."""

import re

import numpy as np

from covey.arrays import Flags
from covey.tables.cells import TEXT_BLOCK, Cells
from covey.work import Progress, Work

_SPREADSHEET_ERRORS = (
    "#n/a|#na|#div/0!|#value!|#ref!|#num!|#name?|#null!|#spill!|#calc!|#nv|#wert!|#zahl!|#n/d"
)
_MARKS = r"|na|n/a|n.a.|n.a|nan|-nan|nat|null|<na>|(null)|\n|-|--|---|–|—|.|..|...|…|?"
# Among categories these are answers, but among numbers they can only mean that there is none.
_WORDS = "none|nil|missing|unknown|undefined|blank|(blank)|empty|not available|not applicable|no data"
_SHORTHANDS = "nd|n.d.|n/d|k.a.|(na)|:|*|_|−"
ANYWHERE = frozenset(f"{_MARKS}|{_SPREADSHEET_ERRORS}".split("|"))
AMONG_NUMBERS = ANYWHERE.union(f"{_WORDS}|{_SHORTHANDS}".split("|"))

_LONGEST = 12
_OPENERS = np.zeros(256, np.bool_)
_OPENERS[[*b" \tN\xc2", *(word.encode()[0] for word in ANYWHERE if word)]] = True
_PLACE_CODE = re.compile(r"(?!NA|NO|OK)[A-Z]{2}|EMEA|APAC|LATAM")


def blank_texts(cells: Cells) -> Work[Flags]:
    """Which cells of a column of text are blank."""
    # "Na" is sodium and "Nan" a name; beside other place codes, "NA" is Namibia or North America.
    words = {"Na", "Nan", "Nat"}
    if any(map(_PLACE_CODE.fullmatch, cells.sample(200))):
        words.add("NA")
    blank = np.empty(len(cells), np.bool_)
    for start in range(0, len(cells), TEXT_BLOCK):
        yield Progress("Reading the table", start / len(cells))
        block = cells[start : start + TEXT_BLOCK]
        found = block.lengths == 0
        rows = np.flatnonzero(~found & (block.lengths <= _LONGEST))
        rows = rows[_OPENERS[np.frombuffer(block.buffer, np.uint8)[block.starts[rows]]]]
        texts = block[rows].texts()
        spellings = {
            text for text in set(texts) if text.strip().lower() in ANYWHERE and text.strip() not in words
        }
        found[rows] = [text in spellings for text in texts]
        blank[start : start + TEXT_BLOCK] = found
    return blank
