"""The user's corrections to what lines are: `--lines 14=row,2=annotation,30-35=skip`."""

import re
from collections.abc import Mapping

import numpy as np

from covey.arrays import Flags, Ints
from covey.errors import CoveyError
from covey.tables.layout.skipped import Use, Uses
from covey.wording import flag, quoted

LINE_CHOICES = {"row": Use.ROW, "annotation": Use.ANNOTATION, "skip": Use.CHOSEN}
_RANGE = re.compile(r"\s*([0-9]{1,10})(?:\s*-\s*([0-9]{1,10}))?\s*")
# Each becomes a text for every column, and a strip over the heatmap.
_MOST_ANNOTATIONS = 200


def chosen_uses(choices: Mapping[str, str], lines: Ints, found: Uses) -> Uses:
    """What each of `lines` is, where `choices` overrule what was `found`. One line's beats a range's."""
    uses = _overruled(choices, lines, found)
    if choices and np.count_nonzero(uses == Use.ANNOTATION) > _MOST_ANNOTATIONS:
        raise CoveyError(f"At most {_MOST_ANNOTATIONS} lines can be annotations. Choose fewer.")
    if choices and not (uses == Use.ROW).any():
        raise CoveyError("No line is left as a row. Skip fewer lines.")
    return uses


def are_chosen_as_rows(choices: Mapping[str, str], lines: Ints) -> Flags:
    is_row: Flags = _overruled(choices, lines, np.full(len(lines), Use.CHOSEN, np.uint8)) == Use.ROW
    return is_row


def _overruled(choices: Mapping[str, str], lines: Ints, found: Uses) -> Uses:
    uses = found.copy()
    for spelling, choice in sorted(choices.items(), key=lambda pair: "-" not in str(pair[0])):
        span = _RANGE.fullmatch(str(spelling))
        if not span or choice not in LINE_CHOICES or not 0 < int(span[1]) <= int(span[2] or span[1]):
            raise CoveyError(
                f"{quoted(f'{spelling}={choice}')} does not say what a line is. Give a line's number or a "
                "range, and row, annotation or skip, as in 14=row or 2-3=skip."
            )
        first, last = int(span[1]), int(span[2] or span[1])
        # A line that the file lacks is passed over, since a table at an address may shrink.
        within = slice(int(np.searchsorted(lines, first)), int(np.searchsorted(lines, last, side="right")))
        if first == last and (found[within] == Use.HEADER).any():
            raise CoveyError(f"Line {first:,} is the header. Choose another header first{flag('--header')}.")
        uses[within] = np.where(found[within] == Use.HEADER, Use.HEADER, LINE_CHOICES[choice])
    return uses
