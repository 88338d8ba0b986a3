"""The ways in which people write "no value"."""

import re

from covey.arrays import Flags
from covey.tables.cells import Cells, has_byte, read_each
from covey.work import Work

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
_OPENERS = b" \tN\xc2" + bytes(word.encode()[0] for word in ANYWHERE if word)
_PLACE_CODE = re.compile(r"(?!NA|NO|OK)[A-Z]{2}|EMEA|APAC|LATAM")


def blank_texts(cells: Cells) -> Work[Flags]:
    """Which cells of a column of text are blank."""
    # "Na" is sodium and "Nan" a name; beside other place codes, "NA" is Namibia or North America.
    words = {"Na", "Nan", "Nat"}
    if any(map(_PLACE_CODE.fullmatch, cells.sample(200))):
        words.add("NA")
    blank: Flags = cells.lengths == 0
    short = has_byte(cells, 0, _OPENERS) & (cells.lengths <= _LONGEST)
    blank[short] = yield from read_each(
        cells[short], lambda t: t.strip().lower() in ANYWHERE and t.strip() not in words
    )
    return blank
